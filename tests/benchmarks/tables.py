"""Importing, querying and exporting a large table. Run: python -m tests.benchmarks.tables"""

import csv
import io
import json
import random
import tempfile
import threading
import time
from datetime import date, timedelta
from pathlib import Path

import httpx
import psutil

from tests.samples import workbook
from tests.support.process import Server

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


def measured(server, label, work):
    process, done, peak = psutil.Process(server.process.pid), threading.Event(), [0]

    def watch():
        while not done.wait(0.02):
            peak.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    began, cpu = time.monotonic(), sum(process.cpu_times()[:2])
    try:
        answer = work()
    finally:
        done.set()
    cpu = sum(process.cpu_times()[:2]) - cpu
    print(f"{label}: {time.monotonic() - began:.2f} s ({cpu:.2f} s of CPU), the server at most {max(peak) >> 20} MB")
    return answer


def run(folder, name, count, content):
    """A new server each time, since memory that was once taken is not all given back."""
    with Server(folder) as server:
        person = server.admin()
        ticket = person.post("/files/uploads", name=name, size=len(content), temporary=True)
        httpx.put(httpx.URL(server.url).join(ticket["url"]), content=content, trust_env=False).raise_for_status()
        given = {"file_id": person.post(f"/files/{ticket['id']}/complete")["id"]}
        table = measured(
            server, f"import {count:,} rows of {name}", lambda: person.call("POST", "/tables/import", data=given)
        )
        assert table["row_count"] == count
        path, filters = f"/tables/{table['id']}", json.dumps([{"column": "金额", "operator": ">", "value": 5000}])
        measured(server, "  filter and sort", lambda: person.get(f"{path}/rows", filters=filters, sort="日期"))
        measured(server, "  export", lambda: person.request("GET", f"{path}/export"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        run(Path(folder), "small.csv", 10_000, as_csv(10_000))
        run(Path(folder), "orders.csv", 100_000, as_csv(100_000))
        run(Path(folder), "orders.xlsx", 100_000, workbook(HEADER, *orders(100_000)))


if __name__ == "__main__":
    main()
