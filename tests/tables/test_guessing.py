import random
import string

import pytest

from banyan.features.tables.guessing import weakness

COLUMNS = {
    "number": lambda n, _: f"A{1000 + n}",
    "invoice": lambda n, _: f"INV-{70_000 + 2 * n}",
    "dated": lambda n, _: f"2027{1 + n // 28 % 12:02}{1 + n % 28:02}-001",
    "with gaps": lambda n, rng: str(880_000_000 + 900 * n + rng.randrange(800)),
    "hex": lambda n, _: f"{0x1A2B3C00 + n:x}",
    "status": lambda _, rng: rng.choice(["paid", "packing", "已发货"]),
    "day": lambda n, _: f"2027-01-{1 + n // 20:02}",
    "name": lambda _, rng: "".join(rng.choices(string.ascii_lowercase, k=9)),
    "last four": lambda _, rng: f"{rng.randrange(10_000):04}",
    "phone": lambda _, rng: f"1{rng.randint(30, 89)}{rng.randrange(10**8):08}",
    "regulars": lambda n, _: f"138-0000-000{n % 2}",
    "masked": lambda _, __: "138********",
    "code": lambda _, rng: "7" + "".join(rng.choices(string.ascii_uppercase + string.digits, k=9)),
}


def is_weak(proof, count):
    rng, names = random.Random(1), proof.split("+")
    return weakness([{name: COLUMNS[name](n, rng) for name in names} for n in range(count)], names) is not None


@pytest.mark.parametrize("count", [12, 400])
def test_proof_is_judged_by_how_near_one_rows_values_are_to_anothers(count):
    weak = ["number", "dated", "with gaps", "hex", "name", "last four", "regulars"]
    weak += ["number+invoice", "number+status", "number+day", "number+masked"]
    sound = ["code", "phone", "number+phone", "number+regulars", "number+last four", "number+name"]
    assert [proof for proof in weak + sound if is_weak(proof, count)] == weak
