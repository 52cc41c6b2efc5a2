from banyan.features.accounts.events import PasswordChanged, SignedOutEverywhere
from banyan.features.channels import context, departure, health, pairing, references, tools, unpairing
from banyan.features.channels.inbound import bursts, callbacks, devices, media_to_words, polling
from banyan.features.channels.outbound import notes, placeholders, replies, sending, voice_notes
from banyan.features.channels.platforms import registry
from banyan.features.channels.store import channels, lines, outbox, rooms, speakers
from banyan.features.characters.events import CharacterDeleted
from banyan.features.conversation.events import TurnFinished
from banyan.features.family.events import DevicePaired
from banyan.features.notifications.events import NoteForChatApp, NoteSaid
from banyan.features.safety.events import NoticeGiven
from banyan.features.stickers.events import StickerChosen
from banyan.kernel.events import Subscription
from banyan.kernel.feature import DeferredRequest, Feature


def build() -> Feature:
    return Feature(
        "channels",
        departures=(departure.consequences,),
        platforms=registry.BUILT_IN,
        preloads=(channels.KINDS,),
        context=context.CONTEXT,
        tool_sources=(tools.of_household,),
        jobs=(
            bursts.CLOSE,
            sending.SEND,
            media_to_words.JOB,
            devices.GREET,
            health.CHECK,
            placeholders.SETTLE,
            notes.JOB,
            voice_notes.JOB,
            polling.PULL,
        ),
        chat_apps=(notes.conversations_of,),
        subscriptions=(
            Subscription(TurnFinished, replies.on_turn_finished),
            Subscription(NoticeGiven, replies.on_notice),
            Subscription(NoteSaid, replies.on_note_said),
            Subscription(NoteForChatApp, notes.on_note),
            Subscription(StickerChosen, replies.on_sticker),
            Subscription(CharacterDeleted, references.on_character_deleted),
            Subscription(PasswordChanged, unpairing.on_password_changed),
            Subscription(SignedOutEverywhere, unpairing.on_signed_out),
            Subscription(DevicePaired, pairing.on_device_paired),
        ),
        deferred_requests=(DeferredRequest("inbound", callbacks.take),),
        services=(polling.serve,),
        daily=(polling.follow_address,),
        retention=(lines.SEEN_IDS, rooms.OLD_WAITS, outbox.RETENTION, speakers.EXPIRED_CODES),
        supplies=(references.SUPPLY,),
        dependents=(references.DEPENDENTS,),
    )
