"""Removes `<think>` and `<thinking>` blocks from a stream of text."""

_OPENERS = ("<think>", "<thinking>")
_CLOSERS = ("</think>", "</thinking>")
_TAGS = _OPENERS + _CLOSERS


class ThinkingFilter:
    """Holds back only what may still turn out to be a tag. A tag between backticks is text."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False
        self._in_code = False
        self._after_backtick = False

    def feed(self, text: str) -> str:
        if not (self._held or self._thinking or "<" in text or "`" in text):
            self._after_backtick &= not text
            return text
        return "".join(map(self._take, text))

    def finish(self) -> str:
        held, self._held = self._held, ""
        return "" if self._thinking else held

    def _take(self, character: str) -> str:
        candidate = self._held + character
        if candidate in _TAGS:
            self._held, self._thinking = "", candidate in _OPENERS
            return ""
        if self._held and any(tag.startswith(candidate) for tag in _TAGS):
            self._held = candidate
            return ""
        released = self.finish()
        if not self._thinking:
            self._in_code ^= character == "`" and not self._after_backtick
            self._after_backtick = character == "`"
        if character == "<" and not self._in_code:
            self._held = character
            return released
        return "" if self._thinking else released + character


def without_thinking(text: str) -> str:
    thinking = ThinkingFilter()
    return thinking.feed(text) + thinking.finish()
