from tests.website import allow, site  # noqa: F401
