"""Whether a scene, a script or a group of covers could open the house. Whatever is not plainly harmless could."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from banyan.features.home.assistant.entities import WAYS_IN, Entity, as_members
from banyan.features.home.assistant.registries import Registries
from banyan.features.home.assistant.socket import AssistantSocket, RefusedError

_HARMLESS_DOMAINS = frozenset(
    {"light", "fan", "climate", "humidifier", "water_heater", "media_player", "vacuum"}
    | {"tts", "notify", "persistent_notification", "todo"}
)
_CLOSING_SERVICES = frozenset({"lock.lock", "cover.close_cover", "alarm_control_panel.alarm_arm_away"})
# A switch may be a garage's relay. Of one that is exposed the server can tell, so it is given a script's members.
_HARMLESS_IF_EXPOSED = frozenset({"switch", "input_boolean", "cover"})
_STEPS_THAT_HAND_ON = frozenset({"event", "scene", "service_template", "use_blueprint", "data_template"})
_BROAD_TARGETS = frozenset({"area_id", "device_id", "floor_id", "label_id"})


def is_a_cover_group(entity: Entity) -> bool:
    return entity.domain == "cover" and isinstance(entity.attributes.get("entity_id"), list)


class Vetting:
    def __init__(self, socket: AssistantSocket, registries: Registries, exposed: Collection[str]) -> None:
        self._socket, self._registries, self._exposed = socket, registries, exposed
        self.members: dict[str, list[str]] = {}
        """What each script that was found harmless works, by name."""

    def could_open(self, entity: Entity) -> bool:
        if entity.domain == "scene":
            # A Hue scene does not list its members, but holds only lights.
            is_hue = "group_type" in entity.attributes and "is_dynamic" in entity.attributes
            return not (is_hue or self._are_harmless(entity.attributes.get("entity_id")))
        if entity.domain == "cover":
            return not self._are_curtains(list(map(str, entity.attributes["entity_id"])))
        if entity.domain != "script":
            return True
        try:
            config = self._socket.call("script/config", entity_id=entity.id)["config"]
        except RefusedError:
            return True
        steps = list(_mappings(config))
        if not (config and all(map(self._is_harmless_step, steps))):
            return True
        acting = [step for step in steps if _service(step) and _service(step) not in _CLOSING_SERVICES]
        named = (place["entity_id"] for step in acting for place in _mappings(step) if "entity_id" in place)
        self.members[entity.id] = as_members(key for each in named for key in _keys(each))
        return False

    def _is_harmless_step(self, step: Mapping[str, Any]) -> bool:
        if _STEPS_THAT_HAND_ON & step.keys():
            return False
        if "device_id" in step and "domain" in step and "condition" not in step:
            return step["domain"] in _HARMLESS_DOMAINS
        service = _service(step)
        if service is None:
            return True
        if not isinstance(service, str) or "{" in service:
            return False
        domain = service.partition(".")[0]
        if domain in _HARMLESS_DOMAINS or service in _CLOSING_SERVICES:
            return True
        places = [step, step.get("target", {}), step.get("data", {})]
        if domain not in _HARMLESS_IF_EXPOSED or any(
            not isinstance(p, dict) or _BROAD_TARGETS & p.keys() for p in places
        ):
            return False
        named = [place["entity_id"] for place in places if "entity_id" in place]
        return bool(named) and all(map(self._are_harmless, named))

    def _are_harmless(self, named: object) -> bool:
        if not (keys := _keys(named)) or any("{" in key for key in keys):
            return False
        doubtful = [key for key in keys if key.partition(".")[0] not in _HARMLESS_DOMAINS]
        if not all(key in self._exposed and key.partition(".")[0] in _HARMLESS_IF_EXPOSED for key in doubtful):
            return False
        return self._are_curtains([key for key in doubtful if key.startswith("cover.")])

    def _are_curtains(self, covers: list[str]) -> bool:
        """A group has no class of its own, and may hold the garage door."""
        entries = self._registries.entries(covers)
        if any(entry.get("platform") == "group" for entry in entries.values()):
            return False
        classes = (entry.get("device_class") or entry.get("original_device_class") for entry in entries.values())
        return len(entries) == len(set(covers)) and not any(each in WAYS_IN for each in classes)


def _service(step: Mapping[str, Any]) -> object:
    return step.get("action", step.get("service"))


def _keys(named: object) -> list[str]:
    listed = named.split(",") if isinstance(named, str) else named if isinstance(named, list) else ()
    return [str(key).strip() for key in listed]


def _mappings(config: object) -> Iterator[Mapping[str, Any]]:
    """At any depth, so that no kind of branch or loop hides a step."""
    if isinstance(config, dict):
        yield config
    for part in config.values() if isinstance(config, dict) else config if isinstance(config, list) else ():
        yield from _mappings(part)
