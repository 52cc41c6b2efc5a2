from banyan.kernel.text import Phrase

BLOCKED = Phrase(
    "这不是公网地址。管理员可以按主机名放行。",
    "That is not a public address. An administrator can allow its host by name.",
)
UNREACHABLE = Phrase("连不上这个服务，或者它拒绝了消息。", "The service could not be reached, or refused the message.")
GONE = Phrase("这个浏览器不再接收通知。", "This browser no longer takes notifications.")
REMOVED = Phrase("这个地址已被移除。", "The address was removed.")
UNUSABLE = Phrase("保存的地址不能用了，请重新添加。", "The saved address no longer works. Add it again.")


class DeliveryError(Exception):
    """`reason` is shown to the person. A final failure is not tried again."""

    def __init__(self, reason: Phrase, *, final: bool = False) -> None:
        super().__init__(reason.en)
        self.reason = reason
        self.final = final
