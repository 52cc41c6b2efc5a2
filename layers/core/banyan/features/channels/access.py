"""Who sees a household's channels: its adults read, its staff answer, and its owners configure."""

from typing import Annotated

from fastapi import Depends

from banyan.features.accounts.auth import Me
from banyan.kernel.errors import ForbiddenError
from banyan.kernel.person import Person


async def _adult(person: Me) -> Person:
    if person.is_minor:
        raise ForbiddenError("Channels are for a household's adults.")
    return person


Adult = Annotated[Person, Depends(_adult)]
