class SetupError(Exception):
    """Something on this computer could not be fetched or started. The message says what to do about it."""


class InUseError(SetupError):
    """Another Banyan has the data folder."""
