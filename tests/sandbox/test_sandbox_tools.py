from dataclasses import replace

import pytest

from banyan.features.tools.executor import execute
from banyan.kernel.tool import Caller, Cause
from tests.support.calling import error, grant, result, run

TOOLS = ("host_exec", "host_file", "host_system")


@pytest.fixture
def trusted(app, person):
    for tool in TOOLS:
        grant(app.admin, tool, person)
    return person


def test_only_an_administrator_turns_it_on(person):
    assert error(person, "host_exec", code="true") == "not_granted"
    assert person.refusal("PUT", "/tools/grants", permission="host_exec", subject="household", allowed=True)[0] == 403
    assert person.get("/sandbox") == {"available": True, "granted": []}


def test_programs_and_the_file_tool_share_a_folder_that_lasts(trusted):
    result(trusted, "host_file", action="write", path="data/in.txt", text="3 4")
    code = "print(sum(map(int, open('data/in.txt').read().split())), file=open('out', 'w'))"
    result(trusted, "host_exec", language="python", code=code)
    result(trusted, "host_exec", code="rm -r data")
    assert result(trusted, "host_file", action="list") == {"files": [{"path": "out", "size": 2}]}
    assert result(trusted, "host_file", action="read", path="out")["text"] == "7\n"
    for path in ("../out", "/out", "out/below"):
        assert error(trusted, "host_file", action="write", path=path) == "bad_path"
    assert result(trusted, "host_system")["cpus"] >= 1


def test_a_program_that_fails_or_overruns_is_not_reported_done(trusted):
    assert run(trusted, "host_exec", code="echo no >&2; exit 2")["error"]["message"].endswith("status 2.\nno")
    assert error(trusted, "host_exec", code="sleep 9", seconds=0.1) == "time_limit"


def test_with_no_sandbox_the_tools_are_unavailable(app, trusted):
    caller = Caller.acting(replace(app.host, sandbox=None), app.person_of(trusted), Cause("page"))
    for tool, arguments in zip(TOOLS, ({"code": "true"}, {"action": "list"}, {}), strict=True):
        assert execute(caller, tool, arguments).error.code == "no_sandbox"
