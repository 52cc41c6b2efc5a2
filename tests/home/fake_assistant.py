"""Home Assistant's WebSocket API on loopback, as far as we use it. test_real_assistant.py holds it to the real one."""

import json
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "a long-lived token"


class FakeAssistant:
    def __init__(self):
        self.states = {
            "light.sofa": {"s": "off", "a": {"friendly_name": "Sofa Lamp", "supported_color_modes": ["hs"]}},
            "light.stuck": {"s": "off", "a": {"friendly_name": "Stuck Lamp"}},
            "light.shed": {"s": "unavailable", "a": {"friendly_name": "Shed Light"}},
            "switch.freezer": {"s": "on", "a": {"friendly_name": "Freezer"}},
            "cover.garage": {"s": "closed", "a": {"friendly_name": "Garage Door", "device_class": "garage"}},
            "climate.hall": {"s": "heat", "a": {"friendly_name": "Furnace", "temperature": 68, "hvac_modes": ["heat"]}},
        }
        self.exposed = set(self.states) - {"switch.freezer"}
        self.calls, self._followers = [], {}
        self._server = serve(self._talk, "127.0.0.1", 0, close_timeout=0)
        self.url = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        for connection in list(self._followers):
            connection.close()

    @property
    def is_followed(self):
        return bool(self._followers)

    def set(self, entity_id, state, **attributes):
        self.states[entity_id] = {"s": state, "a": self.states[entity_id]["a"] | attributes}
        for connection, (subscription, entity_ids) in list(self._followers.items()):
            if entity_id in entity_ids:
                self._event(connection, subscription, {"c": {entity_id: {"+": {"s": state, "a": attributes}}}})

    def _event(self, connection, subscription, event):
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"id": subscription, "type": "event", "event": event}))

    def _talk(self, connection):
        with suppress(ConnectionClosed):
            connection.send('{"type": "auth_required"}')
            is_valid = json.loads(connection.recv())["access_token"] == TOKEN
            connection.send(json.dumps({"type": "auth_ok" if is_valid else "auth_invalid"}))
            for raw in connection if is_valid else ():
                message = json.loads(raw)
                answer = {"id": message["id"], "type": "result", "success": True, "result": self._result(message)}
                connection.send(json.dumps(answer))
                if message["type"] == "subscribe_entities":
                    self._followers[connection] = message["id"], message["entity_ids"]
                    self._event(
                        connection, message["id"], {"a": {key: self.states[key] for key in message["entity_ids"]}}
                    )
        self._followers.pop(connection, None)

    def _result(self, message):
        if message["type"] == "call_service":
            self._call(message["target"]["entity_id"], message["service"], message["service_data"])
        return {
            "get_config": {"unit_system": {"temperature": "°F"}},
            "homeassistant/expose_entity/list": {
                "exposed_entities": {key: {"conversation": True} for key in self.exposed}
            },
            "config/area_registry/list": [{"area_id": "snug", "name": "Snug", "aliases": ["TV room"]}],
            "config/device_registry/list": [{"id": "bulb", "area_id": "snug"}],
            "config/entity_registry/get_entries": {
                "light.sofa": {"device_id": "bulb", "aliases": [None, "Old Faithful"]},
                "light.stuck": None,
            },
        }.get(message["type"])

    def _call(self, entity_id, service, data):
        self.calls.append((entity_id, service, data))
        state = {"turn_on": "on", "turn_off": "off", "open_cover": "opening"}.get(service, self.states[entity_id]["s"])
        brightness = {"brightness": round(data["brightness_pct"] * 2.55)} if "brightness_pct" in data else data
        if entity_id != "light.stuck":
            self.set(entity_id, state, **({"brightness": None} if state == "off" else brightness))
