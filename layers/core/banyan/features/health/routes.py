from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query

from banyan.features.accounts.auth import Me
from banyan.features.health import service, store
from banyan.features.health.models import HealthChart, HealthLimits, HealthReading, NewHealthReading
from banyan.kernel import clock
from banyan.kernel.errors import found
from banyan.kernel.ids import Id
from banyan.kernel.web import CurrentHost, Page, Paging, time_cursor

router = APIRouter(prefix="/health", tags=["readings"])

Days = Annotated[int | None, Query(ge=1, le=3660)]


@router.get("/readings")
def list_readings(
    host: CurrentHost, me: Me, paging: Paging, user_id: Id | None = None, days: Days = None
) -> Page[HealthReading]:
    """Newest first. 404 for a person who has not shared them with the caller."""
    person, since = service.subject(host.db, me, user_id), clock.now() - timedelta(days) if days else None
    readings = store.listing(host.db, person.id, since, paging.probe, paging.cursor)
    return paging.page(service.views(host.db, readings, me), lambda each: time_cursor(each.at, each.id))


@router.post("/readings", status_code=201)
def add_reading(host: CurrentHost, me: Me, new: NewHealthReading) -> HealthReading:
    return service.views(host.db, service.log(host, me, [new], new.at or clock.now(), None).readings, me)[0]


@router.delete("/readings/{reading_id}", status_code=204)
def delete_reading(host: CurrentHost, me: Me, reading_id: Id) -> None:
    """Whoever was alerted to it is told."""
    found(service.take_back(host, me, [reading_id], as_a_mistake=False), "row")


@router.get("/charts")
def list_health_charts(host: CurrentHost, me: Me, user_id: Id | None = None, days: Days = None) -> Page[HealthChart]:
    """One for each kind with a reading in the last `days`, by default 30."""
    person = service.subject(host.db, me, user_id)
    return Page(items=service.charts(host.db, person.id, clock.now() - timedelta(days or 30)))


@router.get("/limits")
def get_health_limits(host: CurrentHost, me: Me, user_id: Id | None = None) -> HealthLimits:
    return HealthLimits(items=store.limits(host.db, service.subject(host.db, me, user_id).id))


@router.put("/limits", status_code=204)
def set_health_limits(host: CurrentHost, me: Me, limits: HealthLimits, user_id: Id | None = None) -> None:
    service.set_limits(host, me, service.subject(host.db, me, user_id), limits.items)
