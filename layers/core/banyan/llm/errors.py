import re

from banyan.kernel.errors import UnavailableError

# Providers share no code for it, but all name the context or the length.
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|(?:input|prompt) (?:length|is too long)|HTTP 413")


class ModelError(UnavailableError):
    """`code` is one of: no_model, bad_key, no_credit, not_found, rejected, busy, provider_error, unreachable,
    timeout, cut_off, empty and bad_answer."""

    @property
    def worth_retrying(self) -> bool:
        return self.code not in ("bad_key", "no_credit", "not_found", "rejected")

    @property
    def is_overflow(self) -> bool:
        """The request was longer than the model can read."""
        return self.code == "rejected" and bool(_TOO_LONG.search(self.message))


def no_model(purpose: str) -> ModelError:
    return ModelError(f"No model is ready for {purpose}. An administrator can choose one in the console.", "no_model")
