"""Starts a real Home Assistant core with its demo devices. Run by Home Assistant's own Python, not by ours.

It runs in a network namespace with nothing but loopback, and serves on a listening socket that the test hands down.
Two ports in there lead to Unix sockets in its folder, by which the test lets it reach Banyan and nothing else.
It prints an access token when it is ready, and stops when its input closes.
"""

import asyncio
import base64
import fcntl
import socket
import struct
import sys
from contextlib import suppress
from datetime import timedelta

from aiohttp import web
from homeassistant import bootstrap, config_entries, core, core_config, loader, setup
from homeassistant.components import assist_satellite, intent, tts
from homeassistant.components.network import util as network
from homeassistant.helpers import device_registry, entity_registry

SET_INTERFACE_FLAGS, UP = 0x8914, 1
COMPONENTS = ("homeassistant", "http", "auth", "api", "websocket_api", "config", "demo", "person", "scene", "script")
PORTS = {"wyoming": 10700, "api": 8000}
BED = "light.bed_light"
CONFIG = {
    "http": {"server_host": ["127.0.0.1"]},
    "demo": {},
    "person": [{"id": "mia", "name": "Mia Ito", "device_trackers": []}],
    "scene": [
        {"id": "dusk", "name": "Dusk", "entities": {BED: {"state": "on", "brightness": 51}}},
        {"id": "party", "name": "Party Time", "entities": {"lock.front_door": "unlocked"}},
    ],
    "script": {
        "lights_out": {"alias": "Sleep Tight", "sequence": [{"action": "light.turn_off", "entity_id": BED}]},
        "arrive": {"alias": "Arrive", "sequence": [{"action": "lock.unlock", "entity_id": "lock.front_door"}]},
    },
}


class Satellite(assist_satellite.AssistSatelliteEntity):
    """In place of the hardware. The pipeline behind it is Home Assistant's own."""

    _attr_name = _attr_unique_id = "puck"
    _attr_supported_features = assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE

    def __init__(self):
        self._attr_tts_options = {"preferred_format": "wav"}  # Anything else needs FFmpeg.
        self.events, self.announced, self.timers = {}, [], []

    def async_get_configuration(self):
        return assist_satellite.AssistSatelliteConfiguration([], [], 0)

    async def async_set_configuration(self, config):
        raise NotImplementedError

    def on_pipeline_event(self, event):
        self.events[event.type] = event.data

    async def async_announce(self, announcement):
        self.announced.append({"text": announcement.message, "sound": await self.played(announcement.tts_token)})

    async def played(self, token):
        chunks = [chunk async for chunk in tts.async_get_stream(self.hass, token).async_stream_result()]
        return base64.b64encode(b"".join(chunks)).decode()

    async def hear(self, call):
        async def microphone():
            pcm = base64.b64decode(call.data["pcm"])
            for start in range(0, len(pcm), 640):
                yield pcm[start : start + 640]

        self.events = {}
        await self.async_accept_pipeline_from_satellite(microphone())
        if "error" in self.events:
            return self.events["error"]
        self.tts_response_finished()
        return {
            "heard": self.events["stt-end"]["stt_output"]["text"],
            "said": self.events["tts-start"]["tts_input"],
            "sound": await self.played(self.events["tts-end"]["tts_output"]["token"]),
        }


async def add_satellite(hass):
    assert await setup.async_setup_component(hass, "assist_satellite", CONFIG)
    await hass.data[assist_satellite.DATA_COMPONENT].async_add_entities([satellite := Satellite()])
    (demo,) = hass.config_entries.async_entries("demo")
    satellite.platform.config_entry = demo  # A pipeline runs as a task of its satellite's integration.
    device = device_registry.async_get(hass).async_get_or_create(
        config_entry_id=demo.entry_id, identifiers={("demo", "puck")}, name="Puck"
    )
    entity_registry.async_get(hass).async_update_entity(satellite.entity_id, device_id=device.id)

    intent.async_register_timer_handler(hass, device.id, lambda event, _: satellite.timers.append(event))

    async def announced(_):
        return {"all": satellite.announced, "rings": satellite.timers.count("finished")}

    async def set_up(call):
        """An integration, by its own dialogs."""
        flow = await hass.config_entries.flow.async_init(call.data["domain"], context={"source": "user"})
        for answers in call.data["answers"]:
            flow = await hass.config_entries.flow.async_configure(flow["flow_id"], answers)
        await hass.async_block_till_done()
        return {"type": flow["type"], "errors": flow.get("errors")}

    for name, handler in {"hear": satellite.hear, "announced": announced, "set_up": set_up}.items():
        hass.services.async_register("peer", name, handler, supports_response=core.SupportsResponse.ONLY)


async def lead_out(port, path):
    async def pump(reader, writer):
        with suppress(OSError):
            while chunk := await reader.read(65536):
                writer.write(chunk)
                await writer.drain()
        writer.close()

    async def join(reader, writer):
        far_reader, far_writer = await asyncio.open_unix_connection(path)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    await asyncio.start_server(join, "127.0.0.1", port)


def raise_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This must run in a network namespace that has only loopback.")
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


async def start(folder):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, CONFIG)
    await loader.async_get_custom_components(hass)
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {})
    hass.config.internal_url = "http://127.0.0.1:8123"  # Where a satellite would fetch an announcement.
    for component in COMPONENTS:
        assert await setup.async_setup_component(hass, component, CONFIG), component
    await hass.async_start()
    await hass.async_block_till_done()
    await add_satellite(hass)
    for name, port in PORTS.items():
        await lead_out(port, f"{folder}/{name}")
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
