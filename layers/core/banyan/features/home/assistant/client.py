"""The exposed part of a Home Assistant: read it, change it, and follow it."""

import time
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from banyan.features.home.assistant import problems
from banyan.features.home.assistant.entities import Entity, Labels, is_nearest, service_call, to_device
from banyan.features.home.assistant.registries import Registries
from banyan.features.home.assistant.socket import TIMEOUT_S, AssistantError, AssistantSocket, RefusedError
from banyan.features.home.assistant.vetting import Vetting, is_a_cover_group
from banyan.features.home.models import (
    CONDITION,
    LONGEST_LABEL,
    MAX_DEVICES,
    ORDERS,
    Applied,
    Caution,
    Change,
    Device,
    Errand,
    Outcome,
    Report,
    Status,
    opens_the_home,
)

CALLS_S = 8.0
READ_BACK_S = 2.5
LOCKS_S = 10.0
ERRAND_S = 12.0
"""An announcement is answered only once it has been spoken."""
_REGISTRY_EVENTS = (*(f"{kind}_registry_updated" for kind in ("entity", "device", "area", "floor")), "scene_reloaded")
_ERRANDS = {
    "todo": ("get_items", "add_item", "update_item", "remove_item"),
    "calendar": ("get_events", "create_event"),
    "weather": ("get_forecasts",),
    "assist_satellite": ("announce", "ring"),
}
_TURNING, _TRAVELLING = frozenset({"locking", "unlocking", "disarming"}), frozenset({"opening", "closing", "arming"})
_UNSETTLED: dict[str, Status] = {"unavailable": "offline", "unknown": "unconfirmed", "jammed": "jammed"}
_UNSETTLED |= dict.fromkeys(_TURNING | _TRAVELLING, "moving")


class Assistant:
    def __init__(self, socket: AssistantSocket) -> None:
        self._socket = socket
        self._config = socket.call("get_config")
        self._fahrenheit = self._config["unit_system"]["temperature"] == "°F"
        self._entities: dict[str, Entity] = {}
        self._labels: dict[str, Labels] = {}
        self._registries = Registries(socket)
        self._guarded: set[str] = set()
        self._members: dict[str, list[str]] = {}
        self._subscription: int | None = None
        self.devices: dict[str, Device] = {}
        self.layout_changed = False

    def load(self, known: Sequence[Device] = (), only: Collection[str] | None = None) -> None:
        """Read and start following the entities that the owner exposes to Assist, or `only` some of them."""
        exposed = self._exposed()
        keys = [key for key in exposed if only is None or key in only][:MAX_DEVICES]
        earlier = {device.id: device for device in known} | self.devices
        self.devices = {key: earlier[key] for key in keys if key in earlier}
        self._registries = Registries(self._socket)
        # Names are no use to a command, except those of a vacuum's rooms.
        self._labels = self._registries.labels([key for key in keys if only is None or key.startswith("vacuum.")])
        self._follow(keys)
        vetting = Vetting(self._socket, self._registries, set(exposed))
        doubtful = [
            each for key, each in self._entities.items() if self.devices[key].can("run") or is_a_cover_group(each)
        ]
        self._guarded = {each.id for each in doubtful if vetting.could_open(each)}
        self._members = vetting.members
        self.devices = {key: self._device(key) for key in self.devices if key in self._entities}

    def whole(self) -> Report:
        """What has been loaded, the satellites and the time zone."""
        devices, satellites = list(self.devices.values()), self._registries.satellites()
        return Report(devices=devices, whole=True, satellites=satellites, timezone=self._config["time_zone"])

    def run(self, errand: Errand) -> dict[str, Any]:
        """Returns what the service answered for the entity."""
        key, domain = errand.entity, errand.entity.partition(".")[0]
        if errand.service not in _ERRANDS.get(domain, ()):
            raise RefusedError(problems.NOT_TAKEN)
        if domain != "assist_satellite" and key not in self._exposed():
            raise RefusedError(problems.NOT_EXPOSED)
        self._follow([key])
        # A service leaves such an entity out, and reports success.
        if key not in self._entities or self._entities[key].state == "unavailable":
            raise AssistantError(problems.UNAVAILABLE)
        if errand.service == "ring":
            return self._ring(key)
        if errand.service == "create_event":
            return self._create_event(key, errand.data)
        call_id = self._socket.start(
            "call_service",
            domain=domain,
            service=errand.service,
            service_data=errand.data,
            target={"entity_id": key},
            return_response=errand.service.startswith("get_"),
        )
        answer = self._socket.await_result(call_id, ERRAND_S) or {}
        return dict((answer.get("response") or {}).get(key, {}))

    def _create_event(self, calendar: str, event: dict[str, Any]) -> dict[str, Any]:
        """The service of that name takes no rule. A rule's days and hours are read in Home Assistant's own zone."""
        start = datetime.fromisoformat(event["dtstart"])
        repeats_at_a_time = "rrule" in event and start.tzinfo
        if repeats_at_a_time and start.astimezone(ZoneInfo(self._config["time_zone"])).utcoffset() != start.utcoffset():
            raise AssistantError(problems.OTHER_ZONE)
        return self._socket.call("calendar/event/create", entity_id=calendar, event=event) or {}

    def _ring(self, satellite: str) -> dict[str, Any]:
        """No service rings a satellite, but a timer of Assist's own does as it ends."""
        device_id = self._registries.entries([satellite]).get(satellite, {}).get("device_id")
        asked = {"text": "set a timer for 1 second", "language": "en", "agent_id": "conversation.home_assistant"}
        answer = self._socket.call("conversation/process", **asked, device_id=device_id, satellite_id=satellite)
        return {"rings": answer["response"]["response_type"] == "action_done"}

    def _exposed(self) -> list[str]:
        listed = self._socket.call("homeassistant/expose_entity/list")["exposed_entities"]
        return [key for key, to in listed.items() if to.get("conversation") and len(key) <= LONGEST_LABEL]

    def _follow(self, keys: list[str]) -> None:
        self._entities, self.layout_changed = {}, False
        if self._subscription is not None:
            self._socket.call("unsubscribe_events", subscription=self._subscription)
            self._subscription = None
        if keys:  # An empty list would mean every entity.
            self._socket.call("subscribe_entities", entity_ids=keys)
            self._subscription = self._socket.last_id
            self._await_first_states()

    def follow_layout(self) -> None:
        for event_type in _REGISTRY_EVENTS:
            self._socket.call("subscribe_events", event_type=event_type)

    def poll(self, wait_s: float) -> list[Device]:
        """The devices that the next event changes, if one comes in time."""
        return self._absorb(self._socket.next_event(wait_s) or {})

    def apply(self, changes: Sequence[Change], caution: Caution) -> Applied:
        """Call the services, then wait for the devices themselves to report the new values."""
        from websockets.exceptions import ConnectionClosed

        before, started = dict(self.devices), time.monotonic()
        decided = {change: failure for change in changes if (failure := self._obstacle(change, caution))}
        sendable = [change for change in changes if change not in decided]
        # An order leaves no state to read back, so all that can be known of it is whether its call was taken.
        decided |= {
            change: Outcome(change=change, status="unconfirmed") for change in sendable if change.field in ORDERS
        }
        with suppress(ConnectionClosed):  # What was sent may have happened, so it is unconfirmed rather than failed.
            self._call_services(sendable, decided, started + CALLS_S)
            self._read_back([change for change in changes if change not in decided], before, started)
        outcomes = [decided.get(change) or self._outcome(change, before[change.device]) for change in changes]
        touched = dict.fromkeys(change.device for change in changes)
        return Applied(outcomes=outcomes, devices=[self.devices[key] for key in touched if key in self.devices])

    def _obstacle(self, change: Change, caution: Caution) -> Outcome | None:
        device = self.devices.get(change.device)
        if device is None:
            return Outcome(change=change, status="refused", detail=problems.NOT_EXPOSED.en)
        if not set(caution.ways_in).isdisjoint(device.members):
            device = device.model_copy(update={"guarded": True})
        if device.guarded and device.id in caution.unguarded and opens_the_home(device, change):
            return Outcome(change=change, status="refused", detail=problems.ALTERED.en)
        if not device.available:
            return Outcome(change=change, status="offline")
        if not device.can(change.field) or not device.accepts(change.field, change.value):
            return Outcome(change=change, status="refused", detail=problems.NOT_TAKEN.en)
        return None

    def _call_services(self, changes: Sequence[Change], decided: dict[Change, Outcome], deadline: float) -> None:
        """All devices at once, so that a slow one holds up no other; each device's own changes in order."""
        queues: dict[str, deque[Change]] = defaultdict(deque)
        for change in changes:
            queues[change.device].append(change)
        calls = dict(self._start(queue.popleft()) for queue in queues.values())
        while calls and (left := deadline - time.monotonic()) > 0:
            self.poll(left)
            for call_id in list(filter(self._socket.has_answered, calls)):
                change = calls.pop(call_id)
                try:
                    self._socket.result(call_id)
                except RefusedError as error:
                    decided[change] = Outcome(change=change, status="refused", detail=error.message)
                else:
                    if change.field in ORDERS:
                        decided[change] = Outcome(change=change, status="done")
                if queue := queues[change.device]:
                    calls.update([self._start(queue.popleft())])

    def _start(self, change: Change) -> tuple[int, Change]:
        entity = self._entities[change.device]
        service, data = service_call(entity, change, self._labels.get(entity.id, Labels()))
        fields = {"domain": entity.domain, "service": service, "service_data": data, "target": {"entity_id": entity.id}}
        return self._socket.start("call_service", **fields), change

    def _read_back(self, changes: Sequence[Change], before: Mapping[str, Device], started: float) -> None:
        """A curtain takes longer than anyone waits for an answer, but a lock that is turning is worth waiting for."""
        answered = time.monotonic()
        while self._socket.has_events:
            self.poll(0)
        while True:
            late = [
                self._entities[change.device].state
                for change in changes
                if self._outcome(change, before[change.device]).status not in ("done", "offline")
                and not self._has_just_jammed(before[change.device])
            ]
            deadline = max(answered + READ_BACK_S, started + LOCKS_S if _TURNING.intersection(late) else 0)
            if _TRAVELLING.issuperset(late) or time.monotonic() >= deadline:
                return
            self.poll(deadline - time.monotonic())

    def _has_just_jammed(self, before: Device) -> bool:
        return self._entities[before.id].state == "jammed" != before.state.get(CONDITION)

    def _outcome(self, change: Change, before: Device) -> Outcome:
        entity, actual = self._entities[change.device], self.devices[change.device].state.get(change.field)
        if status := _UNSETTLED.get(entity.state):
            return Outcome(change=change, status=status)
        if actual == change.value:
            return Outcome(change=change, status="done")
        if is_nearest(entity, change, actual, before.state.get(change.field)):
            return Outcome(change=change, status="done", actual=actual)
        return Outcome(change=change, status="unconfirmed")

    def _await_first_states(self) -> None:
        while (event := self._socket.next_event(TIMEOUT_S)) is not None:
            self._absorb(event)
            if "a" in event:
                return

    def _absorb(self, event: dict[str, Any]) -> list[Device]:
        """`subscribe_entities` sends whole states under "a" and differences under "c"."""
        self.layout_changed |= event.get("event_type") in _REGISTRY_EVENTS or "r" in event
        for key, whole in event.get("a", {}).items():
            self._entities[key] = Entity(key, whole["s"], whole["a"], self._fahrenheit)
        for key, difference in event.get("c", {}).items():
            if entity := self._entities.get(key):
                added, removed = difference.get("+", {}), difference.get("-", {}).get("a", ())
                kept = {name: value for name, value in entity.attributes.items() if name not in removed}
                self._entities[key] = replace(
                    entity, state=added.get("s", entity.state), attributes=kept | added.get("a", {})
                )
        changed = []
        for key in (*event.get("a", ()), *event.get("c", ())):
            if key in self._entities:
                device = self._device(key)
                # A template or a YAML file renames an entity with no word from the registry.
                self.layout_changed |= device.name != self.devices.get(key, device).name
                changed += [device] if device != self.devices.get(key) else []
                self.devices[key] = device
        return changed

    def _device(self, key: str) -> Device:
        device = to_device(self._entities[key], self._labels.get(key, Labels()), self.devices.get(key))
        if key in self._members:
            return device.model_copy(update={"members": self._members[key]})
        return device.model_copy(update={"guarded": True}) if key in self._guarded else device
