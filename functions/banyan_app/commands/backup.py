from pathlib import Path

import click

from banyan_app.backup.command_line import aws_option, passphrase, undone_if_terminated


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--encrypt", is_flag=True, help="Ask for a passphrase. With BANYAN_BACKUP_PASSPHRASE set, that is used.")
@aws_option
def command(file: Path, encrypt: bool, aws: str | None) -> None:
    """Write everything to a new FILE: database, files and keys. Banyan may be running."""
    from banyan.features.operations.backups import BackupSettings
    from banyan_app.backup import encryption

    if file.exists():
        raise click.ClickException(f"{file} already exists. Choose another name.")
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    is_encrypted = encrypt or BackupSettings().backup_passphrase
    key = encryption.new_key(passphrase("--encrypt needs a passphrase.", new=True)) if is_encrypted else None
    with undone_if_terminated():
        if aws:
            from banyan_app.local.remote import deployed

            with deployed(aws) as remote:
                manifest = remote.back_up(file, key)
        else:
            from banyan_app.local.backups import back_up

            manifest = back_up(file, key)
    click.echo(f"Wrote {file}, {max(file.stat().st_size / 10**6, 0.1):,.1f} MB ({manifest.summary()}).")
    if key:
        click.echo("It is encrypted. Without the passphrase, nobody can restore it.")
    else:
        click.echo("It holds every conversation and key, and is not encrypted. Keep it private, or use --encrypt.")
