import gc
import logging
import os
import signal
import sys
import threading

import click

# Time for the server to begin answering.
_SETTLE_S = 0.1
# At Python's 700 every turn is interrupted by several collections, which find almost nothing.
_OBJECTS_A_COLLECTION = 20_000


@click.command("serve")
@click.option("--port", envvar="BANYAN_HTTP_PORT", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--host", "address", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other devices in.")
def command(port: int, address: str) -> None:
    """Run the database, API, socket, jobs and web app."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # Collecting garbage while modules load finds none, and takes a tenth of the start.
    gc.disable()
    from banyan.features.operations.backups import BackupSettings
    from banyan.features.traces import export
    from banyan.kernel.settings import Settings
    from banyan_app.local import host, server, warming
    from banyan_app.local.settings import LocalSettings

    settings, local_settings = Settings(), LocalSettings()
    BackupSettings()  # A slip in one is reported now, and not at night.
    listener = server.listen(address, port)
    # The server raises the signal again once it has stopped, and the database must still be shut down after that.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with host.local_host(settings, local_settings) as local:
            web_server = server.create_server(local)
            gc.freeze()
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            gc.enable()
            _announce(settings.public_url or _url(address, listener.getsockname()[1]), local.setup_code)
            threading.Timer(_SETTLE_S, warming.warm_up, [local.host]).start()
            web_server.run([listener])
    except KeyboardInterrupt:
        sys.stdout.flush()
        export.flush()
        # A turn that is waiting on its model would hold the exit up. Its job takes it up at the next start.
        os._exit(0)


def _url(address: str, port: int) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"


def _announce(url: str, setup_code: str | None) -> None:
    click.echo(f"Banyan is running at {url}")
    if setup_code:
        click.echo(f"Open this link to create the first account: {url.rstrip('/')}/setup#code={setup_code}")
