"""The `banyan` command. Only the module of the command asked for is imported, so each starts quickly."""

import importlib
import pkgutil

import click
from pydantic import ValidationError

from banyan_app import commands
from banyan_app.local.errors import SetupError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (SetupError, PermissionError) as error:
            raise click.ClickException(str(error)) from error
        except ValidationError as error:
            if not error.title.endswith("Settings"):
                raise
            problems = [f"BANYAN_{'_'.join(map(str, each['loc'])).upper()}: {each['msg']}" for each in error.errors()]
            raise click.ClickException("\n".join(problems)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="banyan-companion")
def main() -> None:
    """Banyan (伴言), a self-hosted AI companion."""
