from pathlib import Path

import click

from banyan_app.backup.command_line import aws_option, undone_if_terminated


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@aws_option
def command(file: Path, aws: str | None) -> None:
    """Write everything to a new FILE: database, files and keys. Banyan may be running."""
    if file.exists():
        raise click.ClickException(f"{file} already exists. Choose another name.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    with undone_if_terminated():
        if aws:
            from banyan_app.local.remote import deployed

            with deployed(aws) as remote:
                manifest = remote.back_up(file)
        else:
            from banyan_app.local.backups import back_up

            manifest = back_up(file)
    click.echo(f"Wrote {file}, {max(file.stat().st_size / 10**6, 0.1):,.1f} MB ({manifest.summary()}).")
    click.echo("It holds every conversation and key, and is not encrypted. Keep it private.")
