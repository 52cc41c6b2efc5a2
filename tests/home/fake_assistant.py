"""Home Assistant's WebSocket API on loopback, as far as we use it. test_real_assistant.py holds it to the real one."""

import json
import math
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "a long-lived token"
SATELLITE = "assist_satellite.snug"


class FakeAssistant:
    def __init__(self):
        self.states = {
            "light.sofa": {"s": "off", "a": {"friendly_name": "Sofa Lamp", "supported_color_modes": ["hs"]}},
            "light.stuck": {"s": "off", "a": {"friendly_name": "Stuck Lamp"}},
            "light.shed": {"s": "unavailable", "a": {"friendly_name": "Shed Light"}},
            "switch.freezer": {"s": "on", "a": {"friendly_name": "Freezer"}},
            "cover.garage": {"s": "closed", "a": {"friendly_name": "Garage Door", "device_class": "garage"}},
            "climate.hall": {"s": "heat", "a": {"friendly_name": "Furnace", "temperature": 68, "hvac_modes": ["heat"]}},
            "lock.front": {"s": "unlocked", "a": {"friendly_name": "Front Door"}},
            "lock.side": {"s": "unknown", "a": {"friendly_name": "Side Door"}},
            "fan.stuck": {"s": "on", "a": {"friendly_name": "Attic Fan", "percentage": 50, "supported_features": 1}},
            "fan.stepped": {
                "s": "on",
                "a": {"friendly_name": "Desk Fan", "percentage": 25, "percentage_step": 25, "supported_features": 1},
            },
            "binary_sensor.patio": {"s": "on", "a": {"friendly_name": "Patio Contact", "device_class": "door"}},
        }
        self.states |= {
            "scene.cosy": {"s": "unknown", "a": {"friendly_name": "Cosy Evening", "entity_id": ["light.sofa"]}},
            "script.let_in": {"s": "off", "a": {"friendly_name": "Let Guests In"}},
            "todo.shopping": {"s": "0", "a": {"friendly_name": "Shopping"}},
            "calendar.bins": {"s": "off", "a": {"friendly_name": "Bins"}},
            "calendar.family": {"s": "off", "a": {"friendly_name": "Family", "supported_features": 7}},
            SATELLITE: {"s": "idle", "a": {}},
        }
        self.script = {"sequence": [{"action": "lock.unlock", "target": {"entity_id": "lock.front"}}]}
        self.responses = {}
        """By service."""
        self.token, self.failed_logins, self.hanging = TOKEN, 0, set()
        self.exposed = set(self.states) - {"switch.freezer", SATELLITE}
        self.calls, self._followers = [], {}
        self._server = serve(self._talk, "127.0.0.1", 0, close_timeout=0)
        self.url = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._hang_up()

    def revoke(self, new_token):
        self.token = new_token
        self._hang_up()

    def _hang_up(self):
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
            is_valid = json.loads(connection.recv())["access_token"] == self.token
            self.failed_logins += not is_valid
            connection.send(json.dumps({"type": "auth_ok" if is_valid else "auth_invalid"}))
            for raw in connection if is_valid else ():
                message = json.loads(raw)
                if message.get("target", {}).get("entity_id") in self.hanging:
                    continue  # Each call is a task of its own, which answers only when its device has.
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
            entity_id, service = message["target"]["entity_id"], message["service"]
            self._call(entity_id, service, message["service_data"])
            return {"response": {entity_id: self.responses[service]}} if message.get("return_response") else {}
        if message["type"] == "calendar/event/create":
            return self.calls.append((message["entity_id"], "create", message["event"]))
        if message["type"] == "conversation/process":
            self.calls.append((message["device_id"], "process", message["text"]))
            return {"response": {"response_type": "action_done"}}
        if message["type"] == "config/entity_registry/get_entries":
            entries = {
                "light.sofa": {"device_id": "bulb", "aliases": [None, "Old Faithful"]},
                SATELLITE: {"device_id": "puck"},
            }
            return {key: entries.get(key) for key in message["entity_ids"]}
        return {
            "get_config": {"unit_system": {"temperature": "°F"}, "time_zone": "America/New_York"},
            "homeassistant/expose_entity/list": {
                "exposed_entities": {key: {"conversation": True} for key in self.exposed}
            },
            "config/area_registry/list": [
                {"area_id": "snug", "name": "Snug", "aliases": ["TV room"], "floor_id": "up"}
            ],
            "config/floor_registry/list": [{"floor_id": "up", "name": "Upstairs", "aliases": []}],
            "config/device_registry/list": [
                {"id": "bulb", "area_id": "snug"},
                {"id": "puck", "area_id": "snug", "name": "Puck"},
            ],
            "config/entity_registry/list_for_display": {"entities": [{"ei": key} for key in self.states]},
            "script/config": {"config": self.script},
        }.get(message["type"])

    def _call(self, entity_id, service, data):
        self.calls.append((entity_id, service, data))
        state = {"turn_on": "on", "turn_off": "off", "open_cover": "opening", "lock": "jammed"}.get(
            service, self.states[entity_id]["s"]
        )
        brightness = {"brightness": round(data["brightness_pct"] * 2.55)} if "brightness_pct" in data else data
        if entity_id == "fan.stepped":
            self.set(entity_id, state, percentage=math.ceil(data["percentage"] / 25) * 25)
        elif not entity_id.endswith(".stuck"):
            self.set(entity_id, state, **({"brightness": None} if state == "off" else brightness))
