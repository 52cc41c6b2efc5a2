"""Runs a conversation's open turns, one at a time, each to a committed reply."""

from dataclasses import asdict
from datetime import timedelta

import orjson

from banyan.features.accounts import sockets
from banyan.features.conversation import crisis, failures, reply, store
from banyan.features.conversation.live import LeaseLostError, Live, StoppedError
from banyan.features.conversation.output import Output
from banyan.features.conversation.outside import TURN_FINISHED
from banyan.features.history import sessions
from banyan.features.safety import notices
from banyan.features.safety.guard import BreachError
from banyan.features.traces import store as traces
from banyan.kernel import clock, protocol
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.errors import BanyanError
from banyan.kernel.events import Event, publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.logs import log, log_failure
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.reading import Reading
from banyan.kernel.terms import tsvector
from banyan.kernel.tool import WEB
from banyan.kernel.turn import FinishedTurn, Turn
from banyan.llm import spending

_MAX_ATTEMPTS = 4
_REDO_STAGES_AFTER = timedelta(seconds=60)


def run_turns(host: Host, session_id: str, turn_id: str | None = None) -> None:
    """Returns at once if another worker is answering this conversation: that one takes the next turn too.

    A named turn goes first, whatever else is in progress.
    """
    while claim := store.claim(host.db, session_id, turn_id):
        run_claimed(host, claim)
        turn_id = None


def run_claimed(host: Host, claim: store.Claim) -> None:
    live = Live(host, claim)
    live.trace.add("queue", 0, live.trace.ms())
    turn = _turn_of(host, claim, live)
    output = Output(turn, live)
    try:
        status = _produce(turn, claim, output)
        _commit(turn, claim, output, status)
    except LeaseLostError:
        if not store.status(host.db, claim.id):
            gone = protocol.encode("error", code="not_found", message="That turn was deleted.", turn_id=claim.id)
            sockets.send(host, live.stream.connections, gone)


def _turn_of(host: Host, claim: store.Claim, live: Live) -> Turn:
    person = Person.of(claim.person)
    return Turn(
        host=host,
        person=person,
        text=claim.text,
        at=claim.created_at.astimezone(person.zone),
        area=claim.meta.get("area"),
        loaded=Loaded(host.db, person, claim.session_id, claim.persona_id, claim.position),
        id=claim.id,
        session_id=claim.session_id,
        message_id=claim.message_id,
        position=claim.position,
        message_meta=claim.meta,
        channel=claim.channel,
        private=claim.private,
        reading=Reading.of(claim.reading),
        trace=live.trace,
        send=live.stream.send,
    )


def _produce(turn: Turn, claim: store.Claim, output: Output) -> str:
    """Say something, whatever happens, and return the turn's status."""
    if turn.reading.risk.is_urgent:
        crisis.answer(turn, output)
        output.finish()
        return "complete"
    if claim.attempt > _MAX_ATTEMPTS:
        # No feature is asked for anything, since one of them may be what keeps this conversation stuck.
        status = _fail(turn, output, BanyanError("The turn's workers kept dying."))
        output.finish()
        return status
    try:
        if claim.stop_asked:
            raise StoppedError
        with turn.trace.span("load"):
            turn.loaded.fetch(*turn.host.catalog.collect(lambda feature: feature.preloads))
        reply.answer(turn, output)
        status = "complete"
    except BreachError:
        status = "complete"
    except StoppedError:
        status = "stopped"
    except (LeaseLostError, DatabaseDownError):
        # Nothing can be committed now. Another worker has the turn, or its job brings it back.
        raise
    except Exception as error:  # noqa: BLE001 - the person is told, and may retry
        status = _fail(turn, output, error)
    output.finish()
    notices.give(turn)
    return status


def _fail(turn: Turn, output: Output, error: Exception) -> str:
    code = failures.code_of(error)
    if code == "internal":
        log_failure("turn", error)
    turn.meta["error"] = code
    output.paragraph(failures.explanation(code, turn.person.language))
    return "failed"


def _commit(turn: Turn, claim: store.Claim, output: Output, status: str) -> None:
    host, live, text = turn.host, output.live, output.said.strip()
    finished = FinishedTurn(turn.id, turn.person.id, turn.session_id, turn.message_id, reply_id=new_id())
    stages = _stage_jobs(turn, finished) if claim.attempt <= _MAX_ATTEMPTS else {}
    total_ms = live.trace.ms()
    params = {
        "status": status,
        "seq": live.stream.seq + 1,
        "ttft_ms": live.ttft_ms,
        "total_ms": total_ms,
        "reply_id": finished.reply_id,
        "text": text,
        "parts": orjson.dumps(live.parts).decode(),
        # A skipped context source may still be running, so this is a copy.
        "meta": dict(turn.meta),
        "terms": "" if status == "failed" else tsvector(text),
        "stages": stages,
        "redo_at": clock.now() + _REDO_STAGES_AFTER,
        **traces.record_params(live.trace, live.calls),
        **spending.usage_params(turn.person, live.calls),
    }
    replaces = claim.regenerates and text and status != "failed"
    if not replaces and turn.channel == WEB:
        signals = store.finish(host.db, claim, **params)
    else:
        with host.db.transaction() as tx:
            if replaces:  # The earlier reply is given up only for a new one.
                sessions.remove_messages(host, tx, turn.person, turn.session_id, turn.position + 1, turn.position + 1)
            if not (signals := store.finish(tx, claim, **params)):
                raise LeaseLostError
            if turn.channel != WEB:
                publish(host, tx, _finished_event(turn, status, text))
    live.obey(signals)
    live.stream.final(status, finished.reply_id, live.ttft_ms, total_ms)
    log.info("turn finished", extra={"turn": {"id": turn.id, "status": status, "ttft_ms": live.ttft_ms}})
    if stages:
        host.stages.start(turn.id, {str(payload["stage"]): job_id for job_id, payload in stages.items()})


def _finished_event(turn: Turn, status: str, text: str) -> Event:
    reply = {"position": turn.position + 1, "status": status, "text": text, "urgent": turn.reading.risk.is_urgent}
    data = {"session_id": turn.session_id, "message_meta": turn.message_meta, **reply}
    return Event(TURN_FINISHED, turn.person.household_id, turn.person.id, data)


def _stage_jobs(turn: Turn, finished: FinishedTurn) -> dict[str, dict[str, object]]:
    """The payload of one job, by its id, for each stage that some feature wants after this turn."""
    wanted: dict[str, list[str]] = {}
    for feature in turn.host.catalog.features:
        for stage in feature.stages:
            if (turn.private or stage.for_strangers) and stage.wanted(turn):
                wanted.setdefault(stage.name, []).append(feature.name)
    return {new_id(): {"stage": name, "features": names, "turn": asdict(finished)} for name, names in wanted.items()}
