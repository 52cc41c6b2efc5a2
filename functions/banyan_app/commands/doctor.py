import sys

import click

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command("doctor")
def command() -> None:
    """Check the folders, programs, database and models, and say how to fix each. Downloads nothing."""
    from banyan.kernel.settings import Settings
    from banyan_app.local.checkup import examine
    from banyan_app.local.settings import LocalSettings

    failed = False
    for finding in examine(Settings(), LocalSettings()):
        verdict = click.style(f"{finding.verdict:4}", fg=_COLOURS[finding.verdict])
        click.echo(f"{verdict}  {finding.subject}: {finding.detail}")
        if finding.fix:
            click.echo(f"      Fix: {finding.fix}")
        failed |= finding.verdict == "FAIL"
    sys.exit(int(failed))
