from datetime import timedelta

from fastapi import APIRouter

from banyan.features.accounts import limits
from banyan.features.accounts.auth import Me
from banyan.features.briefing import service
from banyan.features.briefing.models import Briefing, BriefingSettings
from banyan.kernel.web import CurrentHost, Page, Paging

router = APIRouter(prefix="/briefings", tags=["briefing"])

_BY_HAND = limits.Limit("briefing", timedelta(minutes=1), 5, "Too many briefings. Wait a minute.")


@router.get("")
def list_briefings(host: CurrentHost, me: Me, paging: Paging) -> Page[Briefing]:
    return paging.page(service.listing(host.db, me.id, paging.cursor, paging.probe), lambda each: each.id)


@router.post("", status_code=201)
def make_briefing(host: CurrentHost, me: Me) -> Briefing:
    """One for now, which is shown and not sent."""
    limits.spend(host, _BY_HAND, me.id)
    briefing = service.compose(host, me, service.settings_of(host.db, me.id))
    service.keep(host.db, me, briefing)
    return briefing


@router.get("/settings")
def get_briefing_settings(host: CurrentHost, me: Me) -> BriefingSettings:
    return service.settings_of(host.db, me.id)


@router.put("/settings", status_code=204)
def save_briefing_settings(host: CurrentHost, me: Me, settings: BriefingSettings) -> None:
    service.save(host, me, settings)
