from banyan.kernel.speech import Sound
from banyan_app.speech import audio


class Engines:
    """The models are too large for this test, so a recording is its own transcript, and all speech is one tone."""

    mp3, opus = staticmethod(audio.mp3), staticmethod(audio.opus)

    def amr(self, sound):
        """The encoder is a large download. This is silence, as long as a minute of speech."""
        return b"#!AMR\n" + (b"\x3c" + bytes(31)) * 3000

    def prepare(self):
        pass

    def decode(self, content, seconds, rate=16_000):
        return Sound(content) if content.isascii() else audio._decoded(content, seconds, rate)

    def has_speech(self, _):
        return True

    def transcribe(self, sound, *_, **__):
        return sound.pcm.decode()

    def piper(self, *_):
        return Sound((b"\x00\x20" * 20 + b"\x00\xe0" * 20) * 400)
