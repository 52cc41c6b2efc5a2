import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from banyan.features.voice.models import ENDPOINTS, SpeechEndpoint, SpeechEndpoints
from banyan.llm.config import SAVED, ModelConfig, StoredProvider
from tests.support.speech import command, wav


@pytest.fixture(scope="session")
def utterance():
    return command()


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        service.requests.append((self.headers["authorization"], self.rfile.read(int(self.headers["content-length"]))))
        answer = service.audio if self.path == "/v1/audio/speech" else json.dumps({"text": service.text}).encode()
        self.send_response(service.status)
        self.send_header("content-length", len(answer))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(still, utterance):
    """An OpenAI-compatible speech service, which `still` both hears and speaks with."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.requests, server.status, server.audio, server.text = [], 200, wav(utterance), "from the service"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url, key = f"http://127.0.0.1:{server.server_port}/v1", still.host.keys.seal("speech-key")
        provider = StoredProvider(id=uuid.uuid4().hex, base_url=url, sealed_key=key)
        SAVED.save(still.host.db, ModelConfig(providers=[provider]))
        endpoint = SpeechEndpoint(provider=provider.id, model="speech-1")
        ENDPOINTS.save(still.host.db, SpeechEndpoints(hearing=endpoint, speaking=endpoint))
        yield server
        server.shutdown()
