"""The function that has the speech engines: it serves their two routes, and transcribes long recordings."""

from dataclasses import replace
from typing import Any

from banyan.features.voice import recordings
from banyan_app import runtime
from banyan_app.local.settings import LocalSettings
from banyan_app.speech.engines import SpeechEngines


@runtime.entry_point
def handler(event: dict[str, Any], context: Any) -> dict[str, Any] | None:
    if runtime.current().speech is None:
        runtime.use(replace(runtime.current(), speech=SpeechEngines(LocalSettings())))
    if "requestContext" in event:
        # Only Lambda sends requests here, and only Lambda has Mangum.
        from banyan_app.handlers import http

        return http.handler(event, context)
    host = runtime.current()
    host.db.wait_until_awake()
    recordings.transcribe(host, event["transcription_id"])
    return None
