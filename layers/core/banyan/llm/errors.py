from banyan.kernel.errors import UnavailableError


class ModelError(UnavailableError):
    """`code` is one of: no_model, bad_key, no_credit, not_found, rejected, busy, provider_error, unreachable,
    timeout, cut_off, empty and bad_answer."""

    @property
    def worth_retrying(self) -> bool:
        return self.code not in ("bad_key", "no_credit", "not_found", "rejected")


def no_model(purpose: str) -> ModelError:
    return ModelError(f"No model is ready for {purpose}. An administrator can choose one in the console.", "no_model")
