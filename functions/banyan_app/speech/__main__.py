"""`python -m banyan_app.speech` downloads every engine and voice now: for the container image, or to work offline."""

import sys
from functools import partial

from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings
from banyan_app.speech import model_files, packages, whisper_model

settings = LocalSettings()
try:
    packages.make_importable(settings)
    whisper_model.fetch(settings)
    for package in (packages.PIPER, packages.MANDARIN, packages.SHERPA, packages.SILK, packages.FFMPEG):
        package.fetch(settings)
except SetupError as error:
    sys.exit(str(error))
fetches = [partial(model_files.piper_voice, settings, voice) for voice in model_files.PIPER_VOICES]
fetches += [partial(model_files.kokoro, settings), partial(model_files.sense_voice, settings)]
for fetch in fetches:
    try:
        fetch()
    except SetupError as error:
        print(f"Another engine will stand in. {error}", file=sys.stderr)
