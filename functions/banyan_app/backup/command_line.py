"""What `banyan backup` and `banyan restore` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import click

from banyan.kernel.errors import BanyanError


def _needs_sdk(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name and not find_spec("botocore"):
        raise click.ClickException("--aws needs the AWS extra: run `make dev-env`, or pip install '.[aws]' in a clone.")
    return name


aws_option = click.option(
    "--aws",
    metavar="NAME",
    callback=_needs_sdk,
    help="Use the AWS deployment of this name (`banyan`, unless cdk.json gives another) instead of this computer.",
)


@contextmanager
def explained() -> Iterator[None]:
    import psycopg
    from sqlalchemy.exc import DBAPIError

    try:
        yield
    except BanyanError as error:
        raise click.ClickException(error.message) from error
    except OSError as error:
        raise click.ClickException(str(error)) from error
    except psycopg.ProgrammingError as error:
        # With no SQLSTATE it is about the address, and quotes its password.
        detail = error.diag.message_primary or "BANYAN_DATABASE_URL cannot be read"
        raise click.ClickException(f"The database failed: {detail}.") from error
    except (psycopg.Error, DBAPIError) as error:
        # Only the first line: the rest can quote a row.
        raise click.ClickException(f"The database failed: {str(error).splitlines()[0]}") from error
