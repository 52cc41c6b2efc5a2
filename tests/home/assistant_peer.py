"""Starts a real Home Assistant core with its demo devices. Run by Home Assistant's own Python, not by ours.

It runs in a network namespace with nothing but loopback, and serves on a listening socket that the test hands down.
It prints an access token when it is ready, and stops when its input closes.
"""

import asyncio
import fcntl
import socket
import struct
import sys
from datetime import timedelta

from aiohttp import web
from homeassistant import bootstrap, config_entries, core, core_config, loader, setup
from homeassistant.components.network import util as network

SET_INTERFACE_FLAGS, UP = 0x8914, 1
COMPONENTS = ("homeassistant", "http", "auth", "api", "websocket_api", "config", "demo")


def raise_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This must run in a network namespace that has only loopback.")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


async def start(folder):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    config = {"http": {"server_host": ["127.0.0.1"]}, "demo": {}}
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await loader.async_get_custom_components(hass)
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {})
    for component in COMPONENTS:
        assert await setup.async_setup_component(hass, component, config), component
    await hass.async_start()
    await hass.async_block_till_done()
    return hass


async def serve(folder, descriptor):
    hass = await start(folder)
    await web.SockSite(hass.http.runner, socket.socket(fileno=descriptor)).start()
    owner = await hass.auth.async_create_user("owner", group_ids=["system-admin"])
    grant = await hass.auth.async_create_refresh_token(
        owner, client_name="banyan", token_type="long_lived_access_token", access_token_expiration=timedelta(hours=1)
    )
    print(hass.auth.async_create_access_token(grant), flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await hass.async_stop()


if __name__ == "__main__":
    raise_loopback()
    # Otherwise it finds its own address by aiming a socket at the internet.
    network.async_get_source_ip = lambda target: "127.0.0.1"
    asyncio.run(serve(sys.argv[1], int(sys.argv[2])))
