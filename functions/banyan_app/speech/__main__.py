"""`python -m banyan_app.speech` downloads every engine and voice now: for the container image, or to work offline."""

import sys

from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings
from banyan_app.speech import packages, speaker, whisper_model

settings = LocalSettings()
try:
    packages.make_importable(settings)
    whisper_model.fetch(settings)
    packages.PIPER.fetch(settings)
except SetupError as error:
    sys.exit(str(error))
for voice in speaker.VOICES:
    try:
        speaker.fetch_voice(settings, voice)
    except SetupError as error:
        print(f"eSpeak NG will stand in for {voice}. {error}", file=sys.stderr)
