from banyan.kernel.outbound import OutboundError


class DeliveryError(Exception):
    """`message` is shown to the person. A final failure is not tried again; a gone target is removed."""

    def __init__(self, message: str, *, final: bool = False, gone: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.final = final or gone
        self.gone = gone

    @classmethod
    def of(cls, error: OutboundError) -> "DeliveryError":
        return cls(error.message, final=error.code in ("bad_url", "blocked_address"))
