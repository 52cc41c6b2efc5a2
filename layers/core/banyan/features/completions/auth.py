from typing import Annotated

from fastapi import Depends

from banyan.features.accounts.auth import Bearer
from banyan.features.completions import tokens
from banyan.kernel.web import CurrentHost


def _token_holder(host: CurrentHost, bearer: Bearer) -> tokens.Holder:
    # A satellite would not ask again, and most of its requests find the database paused.
    host.db.wait_until_awake()
    return tokens.holder(host.db, bearer.credentials if bearer else "")


TokenHolder = Annotated[tokens.Holder, Depends(_token_holder)]
