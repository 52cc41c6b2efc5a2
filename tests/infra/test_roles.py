"""The `cloud` fixture fails any test in which a call is not granted. These cover the calls that others do not make."""

from datetime import timedelta

import pytest
from botocore.exceptions import ClientError

from banyan.kernel import clock


def use_the_common_ports(host):
    host.secrets.master_key()
    host.db.run("SELECT")
    host.push.send("gone=", b"{}")
    host.push.close("gone=")
    host.wake.at(clock.now())
    host.wake.at(clock.now() + timedelta(days=1))
    assert host.reader(["Hello"], 0)
    host.blobs.put("users/u/file", b"x", "text/plain")
    assert (host.blobs.get("users/u/file"), host.blobs.size("users/u/file")) == (b"x", 1)
    assert list(host.blobs.keys("users/u/")) == ["users/u/file"]
    host.blobs.delete("users/u/file")


@pytest.mark.parametrize(
    ("function", "may_start"),
    [
        *((name, {"turn", "stages", "voice", "sandbox"}) for name in ("http", "turn", "stage", "jobs")),
        ("socket", {"turn", "stages"}),
        ("voice", {"turn", "voice"}),
    ],
)
def test_a_role_allows_the_ports_that_its_function_needs_and_no_others(cloud, function, may_start):
    host = cloud.host(function)
    use_the_common_ports(host)
    starts = {
        "turn": lambda: host.invoke.start("turn", {}),
        "voice": lambda: host.invoke.start("voice", {}),
        "stages": lambda: host.stages.start("turn", {}),
        "sandbox": lambda: host.sandbox.run("household", {}),
    }
    for name in may_start:
        starts[name]()
    assert {call.function for call in cloud.services.calls} == {function}
    assert cloud.services.denied == []
    for name in starts.keys() - may_start:
        with pytest.raises(ClientError, match="not authorized"):
            starts[name]()
    cloud.services.denied.clear()


def test_the_authorizer_admits_a_ticket_with_one_secret_and_no_database(cloud):
    tab = cloud.open_tab()
    assert tab.holder["user_id"] == cloud.api("GET", "/me")["id"]
    (call,) = (call for call in cloud.services.calls if call.function == "authorizer")
    assert "MasterKey" in call.resource
