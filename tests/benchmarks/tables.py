"""Importing, querying and exporting a large table of eight columns, over HTTP."""

import csv
import io
import json
import random
import time
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date, timedelta

import httpx

from tests.benchmarks.figures import Figure, ms, p95, timed
from tests.benchmarks.household import serving
from tests.support.samples import workbook

SIZES = (10_000, 100_000)
HEADER = ["订单号", "客户", "电话", "商品", "数量", "金额", "日期", "备注"]


def orders(count):
    rng = random.Random(1)
    for number in range(count):
        day = date(2026, 1, 1) + timedelta(rng.randrange(365))
        customer, phone = f"客户{rng.randrange(20_000)}", f"138{rng.randrange(10**8):08}"
        amount = rng.randrange(10**6) / 100
        yield [
            f"{number:07}",
            customer,
            phone,
            f"商品{rng.randrange(500)}",
            rng.randint(1, 20),
            amount,
            day,
            f"请在第{number}号门口放下",
        ]


def as_csv(count):
    csv.writer(out := io.StringIO()).writerows([HEADER, *orders(count)])
    return out.getvalue().encode("gb18030")


def peak_mb(server, work):
    """What `work` returns, and the most memory that the server had meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        running, peak = pool.submit(work), server.memory_mb()
        while not wait([running], 0.02).done:
            peak = max(peak, server.memory_mb())
        return running.result(), peak


def measure(name, count, content):
    """A new server each time, since memory that was once taken is not all given back."""
    with serving() as (server, _):
        person = server.admin()
        ticket = person.post("/files/uploads", name=name, size=len(content), temporary=True)
        httpx.put(httpx.URL(server.url).join(ticket["url"]), content=content, trust_env=False).raise_for_status()
        given, began = {"file_id": person.post(f"/files/{ticket['id']}/complete")["id"]}, time.perf_counter()
        table, peak = peak_mb(server, lambda: person.call("POST", "/tables/import", data=given))
        imported = f"{time.perf_counter() - began:.1f} s, {peak} MB"
        assert table["row_count"] == count
        path, filters = f"/tables/{table['id']}", json.dumps([{"column": "金额", "operator": ">", "value": 5000}])

        def rows_p95(**query):
            return ms(p95([timed(person.get, f"{path}/rows", **query) for _ in range(20)]))

        exported = ms(timed(person.request, "GET", f"{path}/export"))
        return imported, rows_p95(filters=filters, sort="日期"), rows_p95(q="客户1234"), exported


def figures():
    of_csv = (measure("orders.csv", count, as_csv(count)) for count in SIZES)
    imports, filtering, searching, exports = zip(*of_csv, strict=True)
    of_xlsx = [measure("orders.xlsx", count, workbook(HEADER, *orders(count)))[0] for count in SIZES]
    yield Figure("Importing 10,000 and 100,000 rows of CSV in GBK, and the server's peak memory", *imports)
    yield Figure("The same from an Excel workbook", *of_xlsx)
    yield Figure("Filtering and sorting those tables, p95", *filtering)
    yield Figure("Searching all their cells, p95", *searching)
    yield Figure("Exporting them", *exports)
