"""The real runtime, with the tiny model in the place of the stand-in."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import psutil
import pytest
import urllib3

from banyan_app.local.chat_model import builds, weights
from banyan_app.local.chat_model.models import LocalModels
from banyan_app.local.packages import Packages
from banyan_app.local.settings import LocalSettings
from tests.support.client import eventually
from tests.support.local_model import cache_with_a_tiny_stand_in

pytestmark = pytest.mark.timeout(900)  # the first run downloads

HEAD = [{"role": "system", "content": "You answer questions about places, truthfully and in few words. " * 6}]
QUESTION = {"role": "user", "content": "What is the capital of France?"}


@pytest.fixture
def settings(hub, tmp_path):
    """The hub refuses everything."""
    cache = cache_with_a_tiny_stand_in(tmp_path / "cache")
    return LocalSettings(
        data_dir=tmp_path, cache_dir=cache, hub_mirror=hub.url, local_context_tokens=2048, local_threads=1
    )


@pytest.fixture
def models(settings):
    with closing(LocalModels(settings)) as models:
        yield models


def settled(models, model="local", unlike=None):
    while (state := models.state(model)).status == "preparing" or state == unlike:
        time.sleep(0.02)
    return state


def running():
    processes = psutil.process_iter(["ppid", "cmdline"])
    return [
        each for each in processes if each.info["ppid"] == os.getpid() and "--model" in (each.info["cmdline"] or ())
    ]


def post(state, key=None, **fields):
    request = {"messages": [*HEAD, QUESTION], "max_tokens": 8, "temperature": 0} | fields
    headers = {"authorization": f"Bearer {key or state.api_key}"}
    return urllib3.request("POST", f"{state.url}/chat/completions", json=request, headers=headers, timeout=300)


def streamed(state, **fields):
    lines = post(state, stream=True, **fields).data.splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith(b"data: {")]


def tokens_read(events):
    """Over the head and the rest together. Each of the two starts with a report of what is already known."""
    reports = [event["prompt_progress"] for event in events if event.get("prompt_progress", {}).get("total", 0) > 1]
    return sum(total - cache for total, cache in {(each["total"], each["cache"]) for each in reports})


def test_falls_back_answers_only_with_its_key_and_comes_back_after_dying(models):
    first = settled(models)
    assert (first.status, first.name, first.fell_back, first.tiny) == ("ready", "SmolLM3-3B-Q4_0", True, True)
    assert "Qwen3" in first.detail
    assert "xllamacpp" in first.runtime or builds.this_computer().lacks_avx2
    running()[0].kill()

    state = settled(models, unlike=first)
    assert post(state, key="another").status == 401
    assert post(state).json()["choices"][0]["message"]["content"]
    too_long = post(state, messages=[{"role": "user", "content": "word " * 4000}])
    assert (too_long.status, "context size" in too_long.json()["error"]["message"]) == (400, True)

    models.keep_only({"local"})
    assert models.state("local") == state
    models.keep_only({"another"})
    eventually(lambda: not running())


def test_a_head_is_read_once_and_outlives_other_work_and_a_restart(settings):
    reply = {"fixed_head": HEAD, "prompt_cache_key": "one"}
    with closing(LocalModels(settings)) as models:
        state = settled(models, "tiny")
        first = streamed(state, **reply)
        assert "Paris" in "".join(choice["delta"].get("content") or "" for each in first for choice in each["choices"])
        assert tokens_read(first) > 80
        assert post(state, messages=[{"role": "user", "content": "Sum up the week. " * 10}]).status == 200
        assert tokens_read(streamed(state, **reply)) < 3
    eventually(lambda: not running())

    with closing(LocalModels(settings)) as models:
        assert tokens_read(streamed(settled(models, "tiny"), **reply)) < 25
    (kept,) = settings.data_dir.glob("chat-model/*/*.bin")
    kept.write_bytes(kept.read_bytes()[:100])
    eventually(lambda: not running())

    with closing(LocalModels(settings)) as models:
        assert tokens_read(streamed(settled(models, "tiny"), **reply)) > 80
        models.forget_prompts()
        assert not list(settings.data_dir.glob("chat-model/*/*.bin"))


def test_background_work_gives_way_to_a_person_and_is_finished_afterwards(models, settings):
    state = settled(models)
    log = settings.data_dir / "llama.log"
    with ThreadPoolExecutor() as pool:
        work = pool.submit(post, state, messages=[{"role": "user", "content": "The bus was late again. " * 100}])
        eventually(lambda: "processing task" in log.read_text())
        assert streamed(state, fixed_head=HEAD, prompt_cache_key="one")[-1]["usage"]["completion_tokens"]
        assert not work.done()
        assert work.result().json()["usage"]["prompt_tokens"] > 600


def test_a_second_banyan_on_the_folder_uses_the_running_model_and_then_takes_over(models, settings):
    first = settled(models)
    with closing(LocalModels(settings)) as second:
        assert settled(second) == first
        assert len(running()) == 1
        models.close()
        assert post(settled(second, unlike=first)).status == 200


def test_a_gpu_build_that_cannot_be_had_gives_way_to_the_processor(models, hub, monkeypatch):
    missing = replace(builds.CUDA, source=Packages("CUDA", "cuda", ("xllamacpp",), index=hub.url))
    usable = builds.suited_to(builds.this_computer(), gpu=False)
    monkeypatch.setattr(builds, "suited_to", lambda *_, **__: [missing, *usable])
    assert settled(models).runtime.startswith(usable[0].name)


@pytest.mark.parametrize(
    ("hardware", "gpu", "expected"),
    [
        (builds.Hardware(), True, [builds.PROCESSOR]),
        (builds.Hardware(nvidia_gpu=True, vulkan_gpu=True), True, [builds.CUDA, builds.VULKAN, builds.PROCESSOR]),
        (builds.Hardware(nvidia_gpu=True), False, [builds.PROCESSOR]),
        (builds.Hardware(apple_gpu=True), True, [builds.METAL, builds.PROCESSOR]),
        (builds.Hardware(lacks_avx2=True, vulkan_gpu=True), True, [builds.OLD_PROCESSOR]),
    ],
)
def test_the_build_suits_the_hardware(hardware, gpu, expected):
    assert builds.suited_to(hardware, gpu=gpu) == expected


def test_the_default_model_suits_the_memory_and_an_earlier_download_still_serves(tmp_path):
    settings = LocalSettings(cache_dir=tmp_path)
    assert weights.candidates("local", settings, 4 * 2**30) == [weights.QWEN_2B, weights.SMOL_3B]
    assert weights.candidates("local", settings, 16 * 2**30) == [weights.QWEN_4B, weights.SMOL_3B]
    weights.QWEN_2B.path(settings).parent.mkdir(parents=True)
    weights.QWEN_2B.path(settings).touch()
    assert weights.candidates("local", settings, 16 * 2**30) == [weights.QWEN_4B, weights.QWEN_2B, weights.SMOL_3B]


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("/no/such/file.gguf", "neither a file"),
        ("maker/model/../../../outside.gguf", "neither a file"),
        ("maker/model/refused.gguf", "403"),
        ("maker/model/broken.gguf", "could not load broken.gguf"),
    ],
)
def test_a_named_model_that_cannot_run_says_why_and_is_not_replaced(models, hub, model, cause):
    hub.files["broken.gguf"] = b"not a model"
    state = settled(models, model)
    assert (state.status, state.fell_back) == ("failed", False)
    assert cause in state.detail


def test_a_reply_that_goes_in_circles_is_cut_short_and_the_next_is_answered(models):
    state = settled(models, "tiny")
    for_ever = 'root ::= "It is time to water the plants. "{200}'
    (choice,) = post(state, grammar=for_ever, max_tokens=1500).json()["choices"]
    assert (choice["finish_reason"], 5 <= choice["message"]["content"].count("plants") <= 12) == ("length", True)
    assert "Paris" in post(state).json()["choices"][0]["message"]["content"]
