from typing import Annotated

from fastapi import Depends

from banyan.features.accounts.auth import Me
from banyan.kernel.errors import ForbiddenError
from banyan.kernel.person import Person


async def _adult(person: Me) -> Person:
    if person.is_minor:
        raise ForbiddenError("Only an adult may do this.")
    return person


Adult = Annotated[Person, Depends(_adult)]
