"""Runs a conversation's open turns, one at a time, each to a committed reply."""

from datetime import timedelta
from functools import partial

from banyan.features.accounts import sockets
from banyan.features.conversation import commands, crisis, failures, reply, safety_question, store
from banyan.features.conversation.events import TurnFinished
from banyan.features.conversation.live import LeaseLostError, Live, StoppedError
from banyan.features.conversation.output import Output
from banyan.features.history import alternatives
from banyan.features.history import service as history
from banyan.features.history.models import ReplyStatus
from banyan.features.history.store import alternatives as alternative_store
from banyan.features.history.store import answering, messages, turns
from banyan.features.history.store.answering import Claim, Delivery, EarlierReply, Reply
from banyan.features.history.store.window import WINDOW, language_so_far
from banyan.features.safety import notices, replies, review
from banyan.features.safety.alarm import AlarmError
from banyan.features.safety.guard import BreachError
from banyan.features.tools.time_limit import heartbeat
from banyan.features.traces import export
from banyan.features.traces import store as traces
from banyan.kernel import clock, protocol
from banyan.kernel.assessment import Assessment
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.logs import log, log_failure
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.story import SPEAKER
from banyan.kernel.text import Phrase
from banyan.kernel.tool import WEB, marks
from banyan.kernel.turn import FinishedTurn, Turn

_MAX_ATTEMPTS = 4
_REDO_STAGES_AFTER = timedelta(seconds=60)
_DELETED = Phrase("这条消息已被删除。", "That turn was deleted.")


def run_turns(host: Host, session_id: str, turn_id: str | None = None) -> None:
    """Returns at once if another worker is answering this conversation: that one takes the next turn too.

    A named turn goes first, whatever else is in progress.
    """
    while claim := answering.claim(host.db, session_id, turn_id):
        run_claimed(host, claim)
        turn_id = None


def run_commands_behind(host: Host, session_id: str, position: int) -> None:
    """Carries out, in their order, the commands that wait behind a model's reply. Other messages keep their place."""
    while waiting := answering.next_waiting(host.db, session_id, position):
        position = waiting.position
        if not (waiting.follows_a_reply or commands.stands_alone(waiting.text)):
            continue
        if not (claim := answering.claim(host.db, session_id, waiting.id)):
            break  # Whoever has it goes on from there.
        run_claimed(host, claim, only_command=True)
    # The reply may have ended meanwhile, and its worker have left because the next turn was held here.
    run_turns(host, session_id)


def run_claimed(host: Host, claim: Claim, *, only_command: bool = False) -> None:
    live = Live(host, claim)
    live.trace.add("queue", 0, live.trace.ms())
    turn = _turn_of(host, claim, live)
    output = Output(turn, live)
    try:
        if status := _produce(turn, claim, output, only_command):
            with export.ending_turn():
                _commit(turn, claim, output, status)
        else:
            answering.put_back(host.db, claim)
    except LeaseLostError:
        if not turns.status(host.db, claim.id):
            message = _DELETED.say(turn.person.language)
            gone = protocol.encode("error", code="not_found", message=message, turn_id=claim.id)
            sockets.send(host, live.stream.connections, gone)


def _turn_of(host: Host, claim: Claim, live: Live) -> Turn:
    person = Person.of(claim.person)
    loaded = Loaded(host.db, person, claim.session_id, claim.character_id, claim.position)
    return Turn(
        host=host,
        person=person,
        text=claim.text,
        at=claim.created_at.astimezone(person.zone),
        area=claim.meta.get("area"),
        loaded=loaded,
        id=claim.id,
        session_id=claim.session_id,
        message_id=claim.message_id,
        position=claim.position,
        message_meta=claim.meta,
        channel=claim.channel,
        private=claim.private,
        mode=claim.mode if claim.channel == WEB else "companion",
        continuing=claim.earlier.text
        if claim.continues and claim.earlier and claim.earlier.status != "failed"
        else None,
        assessment=Assessment.of(claim.assessment),
        trace=live.trace,
        send=live.stream.send,
        language_so_far=lambda: language_so_far(loaded.get(WINDOW).lines, claim.meta.get("speaker")),
    )


def _produce(turn: Turn, claim: Claim, output: Output, only_command: bool) -> ReplyStatus | None:
    """Say something, whatever happens, and return the turn's status. None if it was to be a command and is not."""
    if turn.assessment.risk.is_urgent:
        crisis.answer(turn, output, turn.assessment.risk)
        output.finish()
        return "complete"
    if claim.attempt > _MAX_ATTEMPTS:
        # No feature is asked for anything, since one of them may be what keeps this conversation stuck.
        status = _fail(turn, output, RuntimeError("The turn's workers kept dying."))
        output.finish()
        return status
    try:
        if claim.stop_asked:
            raise StoppedError
        with turn.trace.span("load"):
            turn.loaded.fetch(*turn.host.catalog.collect(lambda feature: feature.preloads))
        marks(turn).overtaken = claim.is_followed
        if not _answer(turn, claim, output, only_command):
            return None
        status = "stopped" if "cut_short" in turn.meta else "complete"
    except AlarmError as alarm:
        status = _answer_alarm(turn, output, alarm)
    except BreachError:
        status = "complete"
        _ask_if_worried(turn, output)
    except StoppedError:
        status = "stopped"
    except (LeaseLostError, DatabaseDownError):
        # Nothing can be committed now. Another worker has the turn, or its job brings it back.
        raise
    except Exception as error:  # noqa: BLE001 - the person is told, and may retry
        status = _fail(turn, output, error)
        # A failed reply is not sent to strangers, and does not take an earlier one's place.
        if turn.private and not claim.earlier:
            _ask_if_worried(turn, output)
    output.finish()
    notices.give(turn)
    return status


def _answer(turn: Turn, claim: Claim, output: Output, only_command: bool) -> bool:
    """False if it was to be a command and is not."""
    if danger := safety_question.danger_in_answer(turn):
        raise AlarmError(danger)
    with heartbeat(output.live.tick), turn.trace.span("commands"):
        said = commands.answer(turn, claim.earlier)
    if said:
        output.paragraph(said)
    elif only_command and "tools" not in turn.meta:  # Once a call has been shown, the turn cannot be put back.
        return False
    elif not (turn.once(safety_question.worry) and safety_question.is_answer_enough(turn)):
        _ask_model(turn, output)
    _ask_if_worried(turn, output)
    return True


def _ask_if_worried(turn: Turn, output: Output) -> None:
    if worry := turn.once(safety_question.worry):
        output.paragraph(safety_question.ask(turn, worry))


def _answer_alarm(turn: Turn, output: Output, alarm: AlarmError) -> ReplyStatus:
    risk = alarm.risk
    if output.said:
        output.reset()
    if risk.category and not risk.is_urgent:
        output.paragraph(safety_question.ask(turn, risk.category))
    elif alarm.may_be_planted:
        crisis.answer(turn, output, risk, tells_contacts=False)
    else:
        crisis.answer(turn, output, risk)
        turns.raise_risk(turn.host.db, turn.message_id, risk)
    return "complete"


def _ask_model(turn: Turn, output: Output) -> None:
    live = output.live
    if turn.real_life:
        live.on_waiting = partial(_let_commands_pass, turn)
    with heartbeat(live.tick):
        reply.answer(turn, output)
    chats = (call for call in live.calls if call.purpose == "chat" and not call.cancelled)
    if any(call.truncated and call.text.strip() for call in chats):
        turn.meta["cut_short"] = True


def _let_commands_pass(turn: Turn) -> None:
    marks(turn).overtaken = True
    try:
        turn.host.invoke.start("turn", {"session_id": turn.session_id, "behind": turn.position})
    except Exception as error:  # noqa: BLE001 - the commands only wait their turn, and this reply goes on
        log_failure("commands behind a reply", error)


def _fail(turn: Turn, output: Output, error: Exception) -> ReplyStatus:
    code = failures.code_of(error)
    if code == "internal":
        log_failure("turn", error)
    turn.meta["error"] = code
    output.live.stream.onlookers = []  # A stranger is not told the cause.
    language = turn.person.language
    output.paragraph(failures.explanation(code, language))
    # Nothing but the reader has seen this message, and it misses some emergencies.
    output.paragraph(replies.if_it_cannot_wait(language, turn.person.region))
    return "failed"


def _commit(turn: Turn, claim: Claim, output: Output, status: ReplyStatus) -> None:
    host, live, text = turn.host, output.live, output.said.strip()
    kept = claim.earlier if claim.earlier and not _betters(claim.earlier, status, text, turn) else None
    # A skipped context source may still be running, so the meta is a copy.
    speaker = turn.meta.get(SPEAKER, {}).get("name")
    said = Reply(kept.id if kept else new_id(), status, text, live.parts, dict(turn.meta), speaker)
    stages = _stage_jobs(turn, said.id) if claim.attempt <= _MAX_ATTEMPTS else {}
    delivery = Delivery(live.stream.seq + 1, live.ttft_ms, live.trace.ms())
    alongside = [
        traces.recording(live.trace, live.calls),
        store.spending(turn.person, live.calls),
        store.END_ANSWER_JOB,
        store.stage_jobs(stages, clock.now() + _REDO_STAGES_AFTER),
    ]
    if not claim.earlier and turn.channel == WEB:
        signals = answering.finish(host.db, claim, said, delivery, alongside)
    else:
        with host.db.transaction() as tx:
            answers = None
            if kept and "done" in turn.meta:
                messages.add_meta(tx, kept.id, {"done": turn.meta["done"]})
            elif claim.earlier and not kept:
                answers = alternative_store.of(tx, claim.earlier.id)
                history.remove_messages(host, tx, turn.person, turn.session_id, turn.position + 1, turn.position + 1)
            if not (signals := answering.finish(tx, claim, said, delivery, alongside)):
                raise LeaseLostError
            if answers:
                alternatives.keep_earlier(tx, said.id, answers, continued=_goes_on(turn, text), in_story=turn.in_story)
            if turn.channel != WEB:
                publish(host, tx, _finished_event(turn, status, text))
    live.obey(signals)
    live.stream.final(status, said.id, delivery.ttft_ms, delivery.total_ms)
    log.info("turn finished", extra={"turn": {"id": turn.id, "status": status, "ttft_ms": live.ttft_ms}})
    if stages:
        host.stages.start(turn.id, {str(payload["stage"]): job_id for job_id, payload in stages.items()})
    export.send(turn, live.calls, status, delivery.ttft_ms, delivery.total_ms)


def _goes_on(turn: Turn, text: str) -> bool:
    return turn.continuing is not None and text.startswith(turn.continuing)


def _betters(earlier: EarlierReply, status: ReplyStatus, text: str, turn: Turn) -> bool:
    """A whole answer is not given up for a fragment that the person stopped, nor any answer for a failure.

    In a story a fragment is wanted, and the whole answer is a swipe away.
    """
    was_stopped = status == "stopped" and "cut_short" not in turn.meta and not turn.in_story
    return bool(text) and status != "failed" and not (was_stopped and earlier.status == "complete")


def _finished_event(turn: Turn, status: ReplyStatus, text: str) -> TurnFinished:
    if "cut_short" in turn.meta:  # Nobody asked for it to stop, so what there is of it is sent.
        status, text = "complete", f"{text}…"
    return TurnFinished(
        turn.person.household_id,
        turn.person.id,
        turn.session_id,
        turn.message_meta,
        turn.position + 1,
        status,
        text,
        review.was_answered(turn),
    )


def _stage_jobs(turn: Turn, reply_id: str) -> dict[str, dict[str, object]]:
    """The payload of one job, by its id, for each stage that some feature wants after this turn."""
    finished = FinishedTurn(turn.id, turn.person.id, turn.session_id, turn.message_id, reply_id)
    wanted: dict[str, list[str]] = {}
    for feature in turn.host.catalog.features:
        for stage in feature.stages:
            if turn.admits(stage) and stage.wanted(turn):
                wanted.setdefault(stage.name, []).append(feature.name)
    return {new_id(): {"stage": name, "features": names, "turn": vars(finished)} for name, names in wanted.items()}
