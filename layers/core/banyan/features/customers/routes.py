from typing import Annotated

from fastapi import APIRouter, Query

from banyan.features.accounts.auth import Adult, Owner
from banyan.features.channels.models import Customer, CustomerChange, CustomerSet
from banyan.features.channels.store import channels
from banyan.features.customers import forgetting, inbox_routes, report, service, trials
from banyan.features.customers.models import CustomerFact, NewCustomerFact, TrialAnswer, TrialAsk, WeeklyReport
from banyan.kernel.errors import found
from banyan.kernel.ids import Id
from banyan.kernel.web import Created, CurrentHost, Page, Paging

router = APIRouter(tags=["customers"])
router.include_router(inbox_routes.router)


@router.post("/channels/{channel_id}/trial")
def ask_as_a_customer(host: CurrentHost, me: Owner, channel_id: Id, ask: TrialAsk) -> TrialAnswer:
    """A real turn, which sends and changes nothing. It waits up to 20 s; while `pending`, ask again with no text."""
    return trials.ask(host, me, found(channels.get(host.db, channel_id, me.household_id), "channel"), ask)


@router.get("/customers/report")
def get_weekly_report(host: CurrentHost, me: Adult, weeks_ago: Annotated[int, Query(ge=0, le=52)] = 0) -> WeeklyReport:
    """From Monday to Sunday, on the channels that are open to the caller."""
    return report.of_week(host, me, weeks_ago)


@router.get("/customer-sets")
def list_customer_sets(host: CurrentHost, me: Adult) -> Page[CustomerSet]:
    return Page(items=service.sets(host.db, me))


@router.get("/customers")
def list_customers(
    host: CurrentHost, me: Adult, paging: Paging, q: Annotated[str, Query(max_length=100)] = ""
) -> Page[Customer]:
    listed = service.listing(host.db, me, q.strip(), paging.cursor, paging.probe)
    return paging.page(listed, lambda customer: customer.id)


@router.patch("/customers/{customer_id}")
def change_customer(host: CurrentHost, me: Adult, customer_id: Id, change: CustomerChange) -> Customer:
    return service.change(host.db, me, customer_id, change)


@router.delete("/customers/{customer_id}", status_code=204)
def forget_customer(host: CurrentHost, me: Adult, customer_id: Id) -> None:
    """Their private chats, their lines in groups, and all that was learnt from those."""
    with host.db.transaction() as tx:
        forgetting.forget_customer(host, tx, me.household_id, service.get_as_staff(tx, me, customer_id))


@router.post("/customers/{customer_id}/merge/{other_id}")
def merge_customers(host: CurrentHost, me: Adult, customer_id: Id, other_id: Id) -> Customer:
    return service.merge(host, me, customer_id, other_id)


@router.get("/customers/{customer_id}/facts")
def list_customer_facts(host: CurrentHost, me: Adult, customer_id: Id, paging: Paging) -> Page[CustomerFact]:
    return paging.page(service.facts(host.db, me, customer_id, paging.cursor, paging.probe), lambda fact: fact.id)


@router.post("/customers/{customer_id}/facts", status_code=201)
def add_customer_fact(host: CurrentHost, me: Adult, customer_id: Id, new: NewCustomerFact) -> Created:
    return Created(id=service.add_fact(host.db, me, customer_id, new.text))


@router.delete("/customers/{customer_id}/facts/{fact_id}", status_code=204)
def delete_customer_fact(host: CurrentHost, me: Adult, customer_id: Id, fact_id: Id) -> None:
    """The lines that tell it go too."""
    with host.db.transaction() as tx:
        forgetting.forget_fact(host, tx, me.household_id, service.get(tx, me, customer_id), fact_id)
