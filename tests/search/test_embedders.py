import json
import math
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from banyan.llm.config import Model
from banyan.llm.embeddings import Embedder
from banyan.llm.errors import ModelError
from banyan.llm.routing import Route
from banyan_app.local.embedder import PIECES, WEIGHTS, BuiltInEmbedder
from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings
from tests.support.client import eventually


class Fussy(BaseHTTPRequestHandler):
    """Takes two texts of 500 characters at most, answers out of order, and serves no files."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        data = [{"index": n, "embedding": [len(text), 1]} for n, text in enumerate(texts) if text != "lost"]
        self.send_response(400 if len(texts) > 2 or max(map(len, texts)) > 500 or "banned" in texts else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data[::-1]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with HTTPServer(("127.0.0.1", 0), Fussy) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def endpoint(url):
    return Embedder("fussy", Route(Model(id="fussy", provider="fussy", name="fussy"), url, "", {}), None)


def test_a_providers_limits_are_found_by_halving(endpoint):
    vectors = endpoint.embed(["a", "bb", "x" * 1600, "dddd", "eeeee"])
    assert [round(first / second) for first, second in vectors] == [1, 2, 400, 4, 5]
    assert [math.hypot(*vector) for vector in vectors] == pytest.approx([1] * 5)


def test_a_missing_vector_is_an_error_and_not_a_shift(endpoint):
    with pytest.raises(ModelError, match="not in the OpenAI format"):
        endpoint.embed(["lost", "kept"])


def test_one_refused_query_does_not_rest_the_endpoint(endpoint):
    assert endpoint.try_embed("banned", 5) is None
    assert endpoint.try_embed("fine", 5)


def test_a_failed_conversion_names_its_cause_and_keeps_the_download(tmp_path):
    settings = LocalSettings(cache_dir=tmp_path)
    WEIGHTS.path(settings).parent.mkdir(parents=True)
    for file in (WEIGHTS, PIECES):
        file.path(settings).write_text("not a model")
    with pytest.raises(SetupError, match=r"Converting .* failed: .*header"):
        BuiltInEmbedder(settings).prepare()
    assert WEIGHTS.path(settings).exists()


def test_a_failed_download_is_logged_and_never_blocks(url, tmp_path, caplog):
    embedder = BuiltInEmbedder(LocalSettings(cache_dir=tmp_path, hub_mirror=url))
    assert embedder.embed(["hello"]) is None
    eventually(lambda: "BANYAN_HUB_MIRROR" in caplog.text)
    assert embedder.embed(["hello"]) is None


@pytest.mark.optional
@pytest.mark.timeout(900)
def test_the_built_in_model_matches_meaning_across_languages():
    embedder = BuiltInEmbedder(LocalSettings())
    embedder.prepare()
    question, *others = embedder.embed(
        ["Am I allergic to peanuts?", "对花生严重过敏", "明天去修自行车", "", "字" * 9000]
    )
    close, *far = (sum(a * b for a, b in zip(question, other, strict=True)) for other in others)
    assert close > 0.6
    assert max(far) < 0.35
