"""How automations name devices, and what becomes of them when the devices change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from banyan.features.accounts.store import people
from banyan.features.home.models import Device, Home
from banyan.features.home.store import homes
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.kernel import uses
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.uses import Arguments, Supply, Thing, Visit

_BROKEN = Phrase("有设备已经不在了，这些将无法运行：{users}。", "A device is gone, which stops {users} from working.")


def things_of(devices: Iterable[Device]) -> set[Thing]:
    return {Thing("device", key) for device in devices for key in (device.id, device.name, *device.aliases)}


def refuse_if_used(host: Host, db: Db, person: Person, before: Sequence[Device], after: Sequence[Device]) -> None:
    uses.refuse_if_used(host, db, person, things_of(before) - things_of(after))


def follow(host: Host, tx: Db, home: Home, before: Sequence[Device], after: Sequence[Device]) -> set[Thing]:
    """Passes on new names and ids, and an owner's marks. Returns what is gone for good."""
    remaining, old_ids, new_ids = things_of(after), {each.id for each in before}, {each.id for each in after}
    newcomers: dict[tuple[str, str, str | None], list[str]] = defaultdict(list)
    for device in (each for each in after if each.id not in old_ids):
        newcomers[device.name, device.type, device.area].append(device.id)
    new_keys: dict[Thing, str] = {}
    marks, new_marks = homes.marks(tx, home), dict[str, bool | None]()
    for device in before:
        heirs = [device.id] if device.id in new_ids else newcomers[device.name, device.type, device.area]
        if len(heirs) == 1:
            new_keys |= dict.fromkeys(things_of([device]) - remaining, heirs[0])
        if device.id in marks and device.id not in new_ids:
            # Whatever takes its id later stays guarded, but is not spared.
            new_marks[device.id] = marks[device.id] or None
            new_marks |= dict.fromkeys(heirs if marks[device.id] or len(heirs) == 1 else (), marks[device.id])
    if new_marks:
        homes.change_marks(tx, home, new_marks)
    uses.rename(host, tx, home.household_id, new_keys)
    return things_of(before) - remaining - new_keys.keys()


def tell_of_loss(host: Host, tx: Db, home: Home, gone: set[Thing]) -> None:
    """For where nobody could be asked first, as when a device is removed in Home Assistant."""
    broken = uses.users_of(host, tx, home.household_id, gone)
    for person in people.of_household(tx, home.household_id) if broken else ():
        if theirs := [
            each for each in broken if each.author_id == person.id or (not each.author_id and person.role == "owner")
        ]:
            names = uses.listed(theirs, person.id, person.language)
            text, key = _BROKEN.say(person.language, users=names), f"broken {person.now():%F} {names[:200]}"
            outbox.notify(host, tx, Note(person, "automation", text, link="/automations", key=key))


def _existing(caller: Caller) -> set[Thing]:
    home = caller.loaded.get(homes.HOME)
    return things_of(homes.devices(caller.host.db, home) if home else ())


def _in_call(arguments: Arguments, visit: Visit) -> Arguments:
    device = arguments.get("device")
    return arguments | {"device": visit(Thing("device", device))} if isinstance(device, str) else arguments


def _in_each(arguments: Arguments, visit: Visit) -> Arguments:
    if not isinstance(changes := arguments.get("changes"), list):
        return arguments
    return arguments | {"changes": [_in_call(each, visit) if isinstance(each, dict) else each for each in changes]}


SUPPLY = Supply(("device",), _existing, {"iot_control": _in_call, "iot_unlock": _in_call, "iot_apply": _in_each})
