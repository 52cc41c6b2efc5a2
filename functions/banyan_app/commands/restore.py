from pathlib import Path

import click

from banyan_app.backup.command_line import aws_option, opened, undone_if_terminated


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete the data that is there now.")
@click.option("--run-plugin-sql", is_flag=True, help="Run the file's SQL for plugins that are not installed here.")
@aws_option
def command(file: Path, replace: bool, run_plugin_sql: bool, aws: str | None) -> None:
    """Bring back everything from a backup FILE, or from a pipe with -. On this computer, stop Banyan first."""
    from banyan_app.backup.plugin_sql import refuse_unknown

    with undone_if_terminated(), opened(file) as backup:
        if not run_plugin_sql:
            refuse_unknown(backup)
        if aws:
            from banyan_app.local.remote import deployed

            with deployed(aws) as remote:
                click.echo(remote.restore(backup, replace))
        else:
            from banyan_app.local.backups import restore

            click.echo(restore(backup, replace))
