from pathlib import Path

import click


@click.command("key")
@click.option(
    "--from",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the key from this backup. No data is restored.",
)
@click.option("--new", is_flag=True, help="Make a new key, if the old one is gone for good.")
def command(file: Path | None, new: bool) -> None:
    """Replace a lost master.key. Stop Banyan first."""
    if bool(file) == new:
        raise click.UsageError("Give either --from FILE or --new.")
    from banyan_app.backup.command_line import opened
    from banyan_app.local.backups import replace_lost_key

    if file:
        with opened(file) as backup:
            replace_lost_key(backup)
        click.echo(f"The master key is back, from {file}.")
    else:
        replace_lost_key(None)
        click.echo(
            "Made a new master key. Enter again the keys of model providers, channels, Home Assistant, MCP servers "
            "and notification addresses. Webhook, channel and calendar addresses have changed."
        )
