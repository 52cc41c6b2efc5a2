"""Linking Home Assistant, and the calls that `banyan bridge` makes."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field, HttpUrl

from banyan.features.accounts import limits, tickets
from banyan.features.accounts.auth import Me, Owner
from banyan.features.accounts.store import audit
from banyan.features.home import degrees, journal, links, references, service
from banyan.features.home.assistant import problems
from banyan.features.home.assistant.client import Assistant
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.drivers import bridged
from banyan.features.home.events import DevicesReplaced
from banyan.features.home.models import Applied, Device, Report
from banyan.features.home.store import bridge_commands, homes
from banyan.kernel.errors import InvalidError
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.web import ClientAddress, CurrentHost

router = APIRouter(prefix="/home")


class HomeLink(BaseModel):
    kind: Literal["direct", "bridge"] | None
    url: str | None
    connected: bool
    problem: str | None
    scale: degrees.Scale = Field(description="In which this person is shown temperatures")


class NewHomeLink(BaseModel):
    url: HttpUrl
    token: str = Field(min_length=1, max_length=2000)


class NewBridge(BaseModel):
    token: str
    server: str


class BridgeTicket(BaseModel):
    url: str


def _bridge(host: CurrentHost, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> links.Bridge:
    # A report of a leak or an open door must not be refused while the database resumes.
    host.db.wait_until_awake()
    bridge = links.Bridge.holding(host, bearer.credentials)
    limits.spend(host, limits.API, bridge.id)
    return bridge


CallingBridge = Annotated[links.Bridge, Depends(_bridge)]


def _relink(
    host: Host, owner: Person, caller_address: str, address: links.Address | None = None, bridge_id: str | None = None
) -> None:
    home = service.home_of(host.db, owner)
    connections = links.bridge_connections(host.db, owner.household_id)
    with host.db.transaction() as tx:
        links.save(tx, owner.household_id, address, bridge_id)
        audit.record(tx, "home_linked" if address or bridge_id else "home_unlinked", owner.id, caller_address)
    for connection_id in connections:
        host.push.close(connection_id)
    links.changed.set()
    journal.announce(host, home)


def _refuse_if_used(host: Host, owner: Person, after: list[Device]) -> None:
    """A rule that was made for the demo home is not moved to a real device, however alike their names."""
    before = homes.devices(host.db, service.home_of(host.db, owner))
    references.refuse_if_used(host, host.db, owner, before, after)


@router.get("/link")
def get_link(host: CurrentHost, me: Me) -> HomeLink:
    home = service.home_of(host.db, me)
    address = links.addresses(host.db, me.household_id).get(me.household_id) if me.role == "owner" else None
    is_there = bridged.Bridged(host, home).is_connected() if home.link == "bridge" else home.link is not None
    return HomeLink(
        kind=home.link,
        url=address.url if address else None,
        connected=is_there and not home.problem,
        problem=home.problem and problems.translated(home.problem, me.language),
        scale=degrees.scale_of(me),
    )


@router.put("/link")
def link_directly(
    host: CurrentHost, me: Owner, caller_address: ClientAddress, body: NewHomeLink, force: bool = False
) -> HomeLink:
    """Saved only if it works, in place of any earlier address and token.

    A local address needs an administrator, or a place on the list of allowed hosts.
    """
    url = f"{body.url.scheme}://{body.url.host}:{body.url.port}"
    address = links.Address(url, host.keys.seal(body.token.strip()), trusted=me.is_admin)
    try:
        with address.connect(host) as socket:
            assistant = Assistant(socket)
            assistant.load()
            report = assistant.whole()
    except AssistantError as error:
        raise InvalidError(error.phrase, error.code) from error
    if not force:
        _refuse_if_used(host, me, report.devices)
    _relink(host, me, caller_address, address)
    service.furnish(host, home := service.home_of(host.db, me), report.devices)
    homes.save_satellites(host.db, me.household_id, report.satellites)
    with host.db.transaction() as tx:
        service.locate(host, tx, home, report)
    publish(host, host.db, DevicesReplaced(me.household_id))
    return get_link(host, me)


@router.delete("/link", status_code=204)
def unlink(host: CurrentHost, me: Owner, caller_address: ClientAddress, force: bool = False) -> None:
    """Forgets Home Assistant's token and devices, or revokes the bridge. Any simulated devices come back."""
    if not force:
        _refuse_if_used(host, me, homes.devices(host.db, replace(service.home_of(host.db, me), link=None)))
    _relink(host, me, caller_address)
    publish(host, host.db, DevicesReplaced(me.household_id))


@router.post("/bridge")
def make_bridge(
    host: CurrentHost, me: Owner, caller_address: ClientAddress, request: Request, force: bool = False
) -> NewBridge:
    """Any earlier bridge token stops working."""
    if not force and service.home_of(host.db, me).is_demo:
        _refuse_if_used(host, me, [])
    bridge = links.Bridge.sign_in(host, me, caller_address)
    _relink(host, me, caller_address, bridge_id=bridge.id)
    server = host.settings.public_url or str(request.base_url)
    return NewBridge(token=bridge.token(host), server=server.rstrip("/"))


@router.post("/bridge/ticket")
def bridge_ticket(host: CurrentHost, bridge: CallingBridge, request: Request) -> BridgeTicket:
    ticket = tickets.issue(host, bridge.owner, bridge.id, origin=None, topic="bridge")
    return BridgeTicket(url=tickets.address(host, str(request.base_url), ticket))


@router.post("/bridge/report", status_code=204)
def bridge_report(host: CurrentHost, bridge: CallingBridge, report: Report) -> None:
    service.take_report(host, bridge.owner.household_id, report)


@router.post("/bridge/answers/{command_id}", status_code=204)
def bridge_answer(host: CurrentHost, bridge: CallingBridge, command_id: Id, answer: Applied) -> None:
    bridge_commands.save_answer(host.db, bridge.owner.household_id, command_id, answer)
