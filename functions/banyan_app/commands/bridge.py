import logging
import threading
from contextlib import suppress
from functools import partial

import click

from banyan.features.home.assistant.bridge import Bridge
from banyan.features.home.assistant.client import Assistant
from banyan.features.home.assistant.socket import connect
from banyan.kernel.errors import BanyanError


def _web_address(_: click.Context, __: click.Parameter, value: str) -> str:
    if not value.startswith(("http://", "https://")):
        raise click.BadParameter("it must start with http:// or https://")
    return value


@click.command(context_settings={"show_default": True})
@click.option("--server", envvar="BANYAN_BRIDGE_SERVER", required=True, callback=_web_address, help="Banyan's address.")
@click.option("--token", envvar="BANYAN_BRIDGE_TOKEN", prompt="Bridge token", hide_input=True, show_envvar=True)
@click.option(
    "--home-assistant",
    envvar="BANYAN_HOME_ASSISTANT_URL",
    prompt="Home Assistant's address",
    callback=_web_address,
    show_envvar=True,
)
@click.option(
    "--home-assistant-token",
    envvar="BANYAN_HOME_ASSISTANT_TOKEN",
    prompt="Home Assistant's long-lived access token",
    hide_input=True,
    show_envvar=True,
)
@click.option("--sensor-interval", type=click.FloatRange(1), default=60, help="Seconds between reports of readings.")
def command(server: str, token: str, home_assistant: str, home_assistant_token: str, sensor_interval: float) -> None:
    """Connect a Home Assistant at home to a Banyan in the cloud."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    open_assistant = partial(connect, home_assistant, home_assistant_token.strip())
    try:
        try:
            with open_assistant() as socket:
                assistant = Assistant(socket)
                assistant.load()
            click.echo(f"Home Assistant exposes {len(assistant.devices)} devices.")
        except BanyanError as error:
            if error.code == "bad_token":
                raise
            click.echo(f"{error.message} The bridge will keep trying.", err=True)
        with suppress(KeyboardInterrupt):
            Bridge(server, token.strip(), open_assistant).run(threading.Event(), sensor_interval)
    except BanyanError as error:
        raise click.ClickException(error.message) from error
