import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
import urllib3

from banyan_app.local import smol
from banyan_app.local.llama import LlamaServer
from banyan_app.local.programs import LLAMA
from banyan_app.local.settings import LocalSettings
from tests.support.client import eventually

pytestmark = pytest.mark.timeout(900)  # the first run downloads


@pytest.fixture
def server(hub, tmp_path):
    """A cache that holds only the program and the fallback, and a hub that refuses everything."""
    real = LocalSettings()
    folders = LocalSettings(data_dir=tmp_path, cache_dir=tmp_path, hub_mirror=hub.url, local_context_tokens=1024)
    for link, target in {
        smol.path(folders): smol.fetch(real),
        LLAMA.prefix(folders): LLAMA.install(real).parent,
    }.items():
        link.parent.mkdir()
        link.symlink_to(target)
    with closing(LlamaServer(folders)) as server:
        yield server


def settled(server, model, unlike=None):
    while (state := server.state(model)).status == "preparing" or state == unlike:
        time.sleep(0.02)
    return state


def running():
    return [child for child in psutil.Process().children() if child.name() == "llama-server"]


def test_falls_back_answers_only_with_its_key_and_comes_back_after_dying(server):
    first = settled(server, "local")
    assert (first.status, first.name, first.fell_back, first.tiny) == ("ready", smol.NAME, True, True)
    assert "Qwen3" in first.detail
    running()[0].kill()

    state = settled(server, "local", unlike=first)
    question = {"messages": [{"role": "user", "content": "What is the capital of France?"}]}
    request = {"method": "POST", "url": f"{state.url}/chat/completions"}
    request["json"] = question | {"max_tokens": 8, "temperature": 0}
    assert urllib3.request(**request).status == 401
    answer = urllib3.request(**request, headers={"authorization": f"Bearer {state.api_key}"}, timeout=100)
    assert "Paris" in answer.json()["choices"][0]["message"]["content"]

    server.keep_only({"local"})
    assert server.state("local") == state
    server.keep_only({"another"})
    eventually(lambda: not running())


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("/no/such/file.gguf", "neither a file"),
        ("maker/model/../../../outside.gguf", "neither a file"),
        ("maker/model/refused.gguf", "403"),
        ("maker/model/broken.gguf", "could not load broken.gguf"),
    ],
)
def test_a_named_model_that_cannot_run_says_why_and_is_not_replaced(server, hub, model, cause):
    hub.files["broken.gguf"] = b"not a model"
    state = settled(server, model)
    assert (state.status, state.fell_back) == ("failed", False)
    assert cause in state.detail


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    fifo = tmp_path / "output"
    os.mkfifo(fifo)
    start = "import sys, pathlib; from banyan_app.local.child import Child; "
    start += "child = Child(['sh', '-c', 'echo up; exec sleep 600'], pathlib.Path(sys.argv[1])); input()"
    with subprocess.Popen([sys.executable, "-c", start, fifo], stdin=subprocess.PIPE) as parent, fifo.open() as output:
        assert output.readline() == "up\n"
        parent.kill()
        assert output.read() == ""  # the end of the file comes only once the child has gone
