from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from banyan.features.accounts import limits
from banyan.features.accounts.auth import Adult, Me, Owner
from banyan.features.accounts.store import audit
from banyan.features.channels import pairing, pairing_links, references, service
from banyan.features.channels.inbound import callbacks
from banyan.features.channels.models import (
    ChannelChange,
    ChannelView,
    NewChannel,
    NewPairingLink,
    PairableChannel,
    PairedAccount,
    PairingAsk,
    PairingCode,
    PairingLink,
    PairingStep,
    PlatformView,
)
from banyan.features.channels.platforms.base import SPEECH_TOKEN, Callback
from banyan.features.channels.store import channels, outbox, speakers
from banyan.kernel import uses
from banyan.kernel.errors import TooLargeError, found
from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase
from banyan.kernel.web import ClientAddress, CurrentHost, Page

router = APIRouter(tags=["channels"])

_CALLBACK_LIMIT = 128 * 1024


@router.get("/channels/platforms")
def list_platforms(host: CurrentHost, me: Adult) -> Page[PlatformView]:
    return Page(items=service.platforms(host, me.language))


@router.get("/channels")
def list_channels(host: CurrentHost, me: Adult, request: Request) -> Page[ChannelView]:
    listed = channels.open_to(host.db, me)
    return Page(items=[service.view(host, me, channel, str(request.base_url)) for channel in listed])


@router.post("/channels", status_code=201)
def create_channel(
    host: CurrentHost, me: Owner, new: NewChannel, request: Request, address: ClientAddress
) -> ChannelView:
    channel = service.create(host, me, new, str(request.base_url))
    audit.record(host.db, "channel_created", me.id, address, kind=new.kind)
    return service.view(host, me, channel, str(request.base_url))


@router.put("/channels/{channel_id}")
def change_channel(
    host: CurrentHost, me: Owner, channel_id: Id, edit: ChannelChange, request: Request, new_address: bool = False
) -> ChannelView:
    """With `new_address`, the old address stops working."""
    before, base_url = found(channels.get(host.db, channel_id, me.household_id), "channel"), str(request.base_url)
    return service.view(host, me, service.change(host, me, before, edit, base_url, new_address), base_url)


@router.delete("/channels/{channel_id}", status_code=204)
def delete_channel(host: CurrentHost, me: Owner, channel_id: Id, address: ClientAddress, force: bool = False) -> None:
    """If an automation names it, this needs `force`."""
    channel = found(channels.get(host.db, channel_id, me.household_id), "channel")
    if not force:
        uses.refuse_if_used(host, host.db, me, references.things_of(channel))
    service.delete(host, me, channel)
    audit.record(host.db, "channel_deleted", me.id, address)


@router.post("/pairings", status_code=201)
def issue_pairing_code(host: CurrentHost, me: Me) -> PairingCode:
    """Sent as `/link CODE` in a private chat on one of the household's channels, it makes that chat one's own."""
    return pairing.issue(host.db, user_id=me.id)


@router.get("/pairings/channels")
def list_pairable_channels(host: CurrentHost, me: Me) -> Page[PairableChannel]:
    return Page(items=pairing_links.pairable(host, me))


@router.post("/pairings/links", status_code=201)
def issue_pairing_link(host: CurrentHost, me: Me, new: NewPairingLink, address: ClientAddress) -> PairingLink:
    """It works once, for three days, and replaces any code or link that the person had."""
    link = pairing_links.issue(host, me, new)
    audit.record(host.db, "pairing_issued", me.id, address, subject_id=new.user_id or me.id)
    return link


@router.post("/pairings/steps")
def follow_pairing_link(host: CurrentHost, ask: PairingAsk, address: ClientAddress) -> PairingStep:
    """For the link's page, which has no sign-in. With an `attempt`, it waits up to 15 s for news."""
    limits.spend(host, limits.LOGIN_BY_ADDRESS, address)
    return pairing_links.step(host, ask)


@router.get("/pairings")
def list_paired_accounts(host: CurrentHost, me: Me, relatives: bool = False) -> Page[PairedAccount]:
    """With `relatives`, also those of the members whom one may pair."""
    user_ids = pairing_links.in_care_of(host.db, me) if relatives else [me.id]
    return Page(items=speakers.paired_accounts(host.db, user_ids))


@router.delete("/pairings/{channel_id}", status_code=204)
def unpair(host: CurrentHost, me: Me, channel_id: Id, user_id: Id | None = None) -> None:
    channel = found(channels.get(host.db, channel_id, me.household_id), "channel")
    pairing_links.unlink(host, me, channel, user_id)


@router.get("/channels/speech/{token}", include_in_schema=False)
def fetch_speech(host: CurrentHost, token: str) -> Response:
    entry = outbox.get(host.db, host.keys.verify(SPEECH_TOKEN, token)["id"])
    return Response(found(entry and entry.audio, "file"), media_type="audio/mpeg")


@router.api_route("/channels/callback/{token}", methods=["GET", "POST"], include_in_schema=False)
async def take_callback(host: CurrentHost, token: str, request: Request) -> Response:
    if len(body := await request.body()) > _CALLBACK_LIMIT:
        raise TooLargeError(Phrase("回调内容最大 128 KB。", "A callback may be 128 KB at most."))
    callback = Callback(request.method, request.query_params, request.headers, body)
    answer = await run_in_threadpool(callbacks.answer, host, token, callback)
    return Response(answer.body, media_type=answer.content_type)
