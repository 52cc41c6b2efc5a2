from datetime import date
from typing import Annotated

from fastapi import APIRouter, Header, Query

from banyan.features.accounts import limits
from banyan.features.accounts.auth import Adult, Me, Owner, SignInId
from banyan.features.accounts.models import Tokens, User
from banyan.features.accounts.store import audit, people
from banyan.features.family import day, pairing, requests, sharing
from banyan.features.family.models import (
    CareAnswer,
    CareRequest,
    CareSetUp,
    Consent,
    Day,
    NewPairing,
    NewRelative,
    Pairing,
    PairingCode,
    Sharing,
)
from banyan.features.notifications import contacts
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.web import ClientAddress, CurrentHost, Page

router = APIRouter(tags=["family"])


@router.post("/family/relatives", status_code=201)
def add_relative(host: CurrentHost, me: Owner, relative: NewRelative, address: ClientAddress) -> User:
    with host.db.transaction() as tx:
        user = pairing.add_relative(tx, me, relative)
        audit.record(tx, "user_created", me.id, address, subject_id=user.id)
    return user


@router.post("/family/pairings", status_code=201)
def issue_pairing(host: CurrentHost, me: Me, sign_in_id: SignInId, new: NewPairing, address: ClientAddress) -> Pairing:
    return pairing.issue(host, me, sign_in_id, new.user_id, address)


@router.post("/auth/pair")
def pair(
    host: CurrentHost,
    body: PairingCode,
    address: ClientAddress,
    device: Annotated[str, Header(alias="user-agent", include_in_schema=False)] = "",
) -> Tokens:
    limits.spend(host, limits.LOGIN_BY_ADDRESS, address)
    return pairing.redeem(host, body.code, address, device)


@router.get("/family/sharing")
def get_sharing(host: CurrentHost, me: Me) -> Sharing:
    return sharing.current(host.db, me)


@router.put("/family/sharing/{contact_id}", status_code=204)
def set_consent(host: CurrentHost, me: Me, contact_id: Id, consent: Consent) -> None:
    """Only the person can give or withdraw it: there is no such call for an owner or an administrator."""
    wanted = {each: agreed for each in sharing.PURPOSES if (agreed := getattr(consent, each)) is not None}
    sharing.change(host, host.db, me, contacts.get(host.db, me.id, contact_id), wanted)


@router.get("/family/requests")
def list_care_requests(host: CurrentHost, me: Me) -> Page[CareRequest]:
    """What relatives have asked of the caller, and is not answered yet."""
    return Page(items=requests.for_the_person(host.db, me))


@router.put("/family/requests/{request_id}")
def answer_care_request(host: CurrentHost, me: Me, request_id: Id, answer: CareAnswer) -> CareAnswer:
    """Gives the answer that stands, which is an earlier one if there was one."""
    return CareAnswer(agreed=requests.answer(host, me, request_id, answer.agreed))


def _member(db: Db, me: Person, user_id: str, *, or_me: bool = False) -> Person:
    member = people.get(db, user_id) if or_me or user_id != me.id else None
    return found(member if member and member.household_id == me.household_id else None, "member of the household")


@router.get("/family/members/{user_id}/day")
def get_members_day(
    host: CurrentHost,
    me: Me,
    user_id: Id,
    on: Annotated[date | None, Query(ge=date(2000, 1, 1), le=date(2200, 1, 1))] = None,
) -> Day:
    """By that member's calendar, and only what they share with the caller."""
    return day.of(host.db, _member(host.db, me, user_id, or_me=True), me, on)


@router.get("/family/members/{user_id}/requests")
def list_requests_to_member(host: CurrentHost, me: Me, user_id: Id) -> Page[CareRequest]:
    return Page(items=requests.for_the_asker(host.db, _member(host.db, me, user_id), me))


@router.post("/family/members/{user_id}/requests", status_code=204)
def ask_member(host: CurrentHost, me: Adult, user_id: Id, wanted: CareSetUp) -> None:
    """Only an owner may propose medicines. An empty body puts the waiting question again, at most once an hour."""
    requests.propose(host, me, _member(host.db, me, user_id), wanted)


@router.delete("/family/members/{user_id}/requests/{proposal_id}", status_code=204)
def take_back_request(host: CurrentHost, me: Me, user_id: Id, proposal_id: Id) -> None:
    requests.take_back(host.db, _member(host.db, me, user_id), me, proposal_id)
