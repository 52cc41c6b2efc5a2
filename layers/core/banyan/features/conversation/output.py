"""A reply's text on its way to bubbles. It is the listener of a model race."""

from banyan.features.conversation.bubbles import BubbleSplitter
from banyan.features.conversation.first_reply import FirstReply
from banyan.features.conversation.live import Live


class Output:
    def __init__(self, live: Live) -> None:
        self.live = live
        self.said = ""
        """The reply as it will be stored, with its actions' brackets."""
        self.first_reply: FirstReply | None = None
        self._settled = 0
        self._splitter = BubbleSplitter()

    @property
    def silent(self) -> bool:
        return not self.live.parts

    def text(self, text: str) -> None:
        self.said += text
        self.live.show(self._splitter.feed(text))

    def paragraph(self, text: str = "") -> None:
        """Begin a new bubble. What came before it now outlasts a reset."""
        if self.said.strip() and not self.said.endswith("\n\n"):
            self.text("\n\n")
        self._settled = len(self.said)
        self.text(text)

    def reset(self) -> None:
        self.replace(self.said[: self._settled])

    def replace(self, text: str) -> None:
        """Take back all that was shown, and say this instead."""
        self.said, self._splitter, self._settled = "", BubbleSplitter(), min(self._settled, len(text))
        self.live.reset()
        self.text(text)

    def tick(self) -> None:
        if self.first_reply:
            self.first_reply.tick(self.silent)
        self.live.tick()

    def finish(self) -> None:
        if self.first_reply:
            self.first_reply.cancel()
        self.live.show(self._splitter.finish())
