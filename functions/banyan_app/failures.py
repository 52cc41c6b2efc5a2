"""What the command line says when a command fails. It is imported only then."""

import psycopg
from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError

from banyan.kernel.db import DatabaseDownError
from banyan.kernel.errors import BanyanError
from banyan.kernel.validation import cause as cause_of
from banyan_app.local.errors import SetupError


def in_words(error: BaseException | None) -> str | None:
    """None for a fault of Banyan's own, which keeps its traceback."""
    match error:
        case DBAPIError():
            return in_words(error.orig)
        case DatabaseDownError(__cause__=psycopg.Error() as cause):
            return in_words(cause)
        case psycopg.ProgrammingError(sqlstate=None):
            return None  # The driver was misused, and the database was never asked.
        case psycopg.Error():
            # Only the first line: the rest can quote a row.
            return "The database failed: " + str(error).partition("\n")[0]
        case ValidationError() if error.title.endswith("Settings"):
            return "\n".join(f"{_variable(each['loc'][0])}: {cause_of(each)}" for each in error.errors())
        case BanyanError() | SetupError() | OSError():
            return str(error)
    return None


def _variable(field: str | int) -> str:
    """A setting with several names is reported under the one that was used, which is in capitals already."""
    name = str(field)
    return name if name.isupper() else f"BANYAN_{name.upper()}"
