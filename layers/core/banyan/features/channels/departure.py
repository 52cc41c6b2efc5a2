"""A channel is the household's, though it runs in one owner's name."""

from collections.abc import Iterator
from functools import partial

from banyan.features.channels import unpairing
from banyan.features.channels.store import channels, speakers
from banyan.kernel.db import Db
from banyan.kernel.departure import Consequence, Departure
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

_CHANNEL = Phrase("渠道“{name}”及其客户对话", "The channel “{name}”, with its customers' conversations")


def consequences(host: Host, db: Db, departure: Departure) -> Iterator[Consequence]:
    for channel in channels.of_household(db, departure.leaver.household_id):
        if departure.leaver.id in speakers.paired_ids(db, channel.id):
            yield Consequence(None, partial(unpairing.unpair, host, db, channel, departure.leaver.id))
        if channel.owner.id == departure.leaver.id:
            pass_on = partial(channels.set_owner, db, channel.id, departure.heir.id)
            yield Consequence(_CHANNEL.filled(name=channel.options.name), pass_on)
