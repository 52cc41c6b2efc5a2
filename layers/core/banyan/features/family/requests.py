"""What a relative asks of a person: a consent, or something to set up. Nothing happens until the person says yes."""

from datetime import datetime, timedelta

from banyan.features.accounts.store import people
from banyan.features.conversation import safety_question
from banyan.features.family import sharing, store
from banyan.features.family.models import CareRequest, CareSetUp, Details, RequestKind, StoredRequest
from banyan.features.history.follow_up import FollowUp
from banyan.features.history.store import turns
from banyan.features.memory.facts import service as facts
from banyan.features.memory.models import NewFact
from banyan.features.notifications import contacts, outbox
from banyan.features.notifications.models import Contact, Note
from banyan.features.reminders import check_in, ladder, schedule
from banyan.features.reminders import service as reminders
from banyan.features.reminders.events import CareArranged
from banyan.features.reminders.models import NewReminder, ReminderCare, ReminderTiming
from banyan.features.reminders.understanding.interpret import MEDICINE
from banyan.features.safety import store as safety
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.language.time.wording import say_clock, say_repeat

MAX_OPEN = 40
SILENCE_OPENS_AFTER = timedelta(days=3)
NOTE_KIND = "family_request"
_ASKED_AT_MOST_EVERY = timedelta(hours=1)
# A yes that is on its way for one question must not land on a question about access.
_TIME_TO_ANSWER = timedelta(minutes=10)
_LOOK_AGAIN, _AFTER_THE_REPLY = timedelta(minutes=2), timedelta(seconds=20)
ASKED = FollowUp("family_request", str, timedelta(days=2), only_as_last_word=True)
"""Keeps the id of the request that a yes or a no answers."""

QUESTIONS: dict[RequestKind, Phrase] = {
    "doses": Phrase(
        "可以让{name}知道你的用药情况吗？{name}能看到你有哪些药、吃了没有；你没确认、跳过或停掉提醒，或者药没有了，也会收到通知。",
        "May {name} know about your doses? They would see your medicines and whether you took them, "
        "and be told when you miss, skip or stop a reminder, or run out.",
    ),
    "readings": Phrase(
        "可以让{name}看到你的血压等读数和你提到的症状吗？读数超出范围，或者一个症状有了三天，{name}会收到通知。{name}也能改这个范围。",
        "May {name} see your readings, such as blood pressure, and the symptoms that you mention? "
        "They would be told of a "
        "reading outside the limits, or a symptom on three days, and could change the limits.",
    ),
    "check_in": Phrase(
        "可以让{name}知道你有没有回应每天的问候吗？你没回应或者停掉它时，{name}会收到通知，但看不到你说的话。",
        "May {name} know whether you answer the daily check-in? "
        "They would be told when you don't or when you stop it, and never what you said.",
    ),
    "emergency": Phrase(
        "你可能有危险时，可以通知{name}吗？比如急病、摔倒、遇到诈骗、想伤害自己，或者我问你是否平安而你几分钟没有回答。只说是哪一类情况，不转述你的话。",
        "May I alert {name} when you may be in danger? That is a medical emergency, a scam, "
        "thoughts of harming yourself, or "
        "no answer within minutes when I ask if you are safe. They would hear which kind, and none of your words.",
    ),
    "digest": Phrase(
        "可以每周告诉{name}你有几天和我聊过天吗？不包括聊的内容。",
        "May I tell {name} each week on how many days we talked? Nothing that you said is in it.",
    ),
    "medicine": Phrase("{name}想让我提醒你“{what}”。可以吗？", "{name} would like me to remind you: {what}. Shall I?"),
    "check_in_time": Phrase(
        "{name}想让我每天{what}问你好不好。可以吗？",
        "{name} would like me to ask how you are, every day at {what}. Shall I?",
    ),
    "background": Phrase(
        "{name}想让我记住：“{what}”。可以吗？", "{name} would like me to remember: “{what}”. Shall I?"
    ),
    "access": Phrase(
        "{name}想把{what}连到你的账户上。谁用它，谁就能知道我们聊过的一切，还能以你的名义说话。只有给你自己用，才请同意。"
        "如果你 {days} 天都没有任何消息，我会当作你丢了手机，让它连上。可以吗？",
        "{name} wants to connect {what} to your account. Whoever uses it can learn all that we have talked about, and "
        "speak as you, so agree only if it is for you. If I hear nothing at all from you for {days} days, I will take "
        "it that you have lost your phone, and let it in. Shall I?",
    ),
}
_SO_FAR = Phrase(
    "到现在为止，{name}设的提醒你没确认时，{name}都会收到通知；你回答之前照旧。",
    "Until now {name} has been told when you miss a reminder that they set, and that goes on until you answer. ",
)
_THEN = Phrase(
    "{name}设的提醒你没确认时，接着还会告诉：{names}。",
    " If you miss a reminder that {name} set, these are told next: {names}.",
)
_HOW = Phrase("请回答“可以”或“不可以”。以后随时能改。", "Say “yes” or “no”. You can change it at any time.")
_HOW_ONCE = Phrase("请回答“可以”或“不可以”。", "Say “yes” or “no”.")
_ACCESS = Phrase("连上一台新设备或一个新的聊天", "connecting a new device or chat")
_TAKE = Phrase("吃药：{name}", "Take your medicine: {name}")
_NO_REPEAT = Phrase(
    "请写明“{name}”多久吃一次，比如“每天早上八点”。", "Say how often “{name}” is taken, such as “every day at 8 am”."
)
_TOO_MANY = Phrase("最多只能有 {most} 项在等对方回答。", "At most {most} requests may be waiting for one person.")
_ANSWERED = {
    True: Phrase("{name}同意了：{what}", "{name} said yes to: {what}"),
    False: Phrase("{name}没有同意：{what}", "{name} said no to: {what}"),
}
_CHECK_IN_AT = Phrase("每天{at}报平安", "a check-in every day at {at}")
_NOT_YET = Phrase(
    "{name}还没有同意分享用药情况。同意之前，对方没确认提醒时你不会收到通知。",
    "{name} has not agreed to share their doses. Until they do, you are not told when they miss a reminder.",
)


def propose(host: Host, asker: Person, person: Person, wanted: CareSetUp) -> None:
    """Consent to hear of a medicine or a check-in is asked for beside it. With nothing new, it asks again."""
    if wanted.medicines:
        reminders.recipient_of(host.db, asker, person.id)
    things: list[tuple[RequestKind, Details]] = [
        ("medicine", _medicine(person, each.name, each.when)) for each in wanted.medicines
    ]
    things += [("check_in_time", Details(at=wanted.check_in_at))] if wanted.check_in_at else []
    things += [("background", Details(text=text)) for text in wanted.background]
    implied = {"doses": bool(wanted.medicines), "check_in": bool(wanted.check_in_at)}
    purposes = [each for each in sharing.PURPOSES if each in wanted.share or implied.get(each)]
    with host.db.transaction() as tx:
        contact, shared = contacts.for_member(tx, person.id, asker), sharing.shared_with(tx, person, asker.id)
        for kind, details in [*things, *((each, Details()) for each in purposes if each not in shared)]:
            store.add_request(tx, person.id, contact.id, kind, details)
        if len(store.open_requests(tx, person.id)) > MAX_OPEN:
            raise InvalidError(_TOO_MANY.filled(most=MAX_OPEN))
        ask_in_chat(host, tx, person)


def _medicine(person: Person, name: str, when: str) -> Details:
    _, repeat = schedule.resolve(ReminderTiming(when=when), person)
    if not repeat:
        raise InvalidError(_NO_REPEAT.filled(name=name), "unclear_time")
    return Details(text=name if MEDICINE.search(name) else _TAKE.say(person.language, name=name), repeat=repeat)


def ask_in_chat(host: Host, db: Db, person: Person) -> None:
    """One question at a time: each answer brings the next."""
    if later := _ask_unless_busy(host, db, person):
        _ask_at(host, db, person.id, later)


def ask_again(host: Host, db: Db, user_id: str) -> None:
    """A question could not be delivered, and they have just written."""
    store.mark_unasked(db, user_id)
    _ask_at(host, db, user_id, clock.now() + _AFTER_THE_REPLY)


def _ask_at(host: Host, db: Db, user_id: str, at: datetime) -> None:
    jobs.enqueue(host, db, ASK.name, at=at, key=user_id, user_id=user_id)


def _ask_unless_busy(host: Host, db: Db, person: Person) -> datetime | None:
    """Returns when to try again, if a yes or a no could now be meant for something else."""
    if not (waiting := store.open_requests(db, person.id)):
        return None
    first, now = waiting[0], clock.now()
    if last_asked := max((each.asked_at for each in waiting if each.asked_at), default=None):
        if first.kind == "access" and not first.asked_at:
            if now < last_asked + _TIME_TO_ANSWER:
                return last_asked + _TIME_TO_ANSWER
        elif now < last_asked + _ASKED_AT_MOST_EVERY:
            return None
    if safety.awaits_an_answer(db, person.id, now - safety_question.LASTS):
        return now + _LOOK_AGAIN
    if turns.open_ids(db, person.id):
        return now + _AFTER_THE_REPLY
    text, asked = _put(db, person, first), ASKED.as_meta(first.id)
    outbox.notify(host, db, Note(person, NOTE_KIND, text, link="/family", in_chat=True, follow_up=asked))
    return None


def _put(db: Db, person: Person, request: StoredRequest) -> str:
    store.mark_asked(db, request.id)
    how = _HOW_ONCE if request.kind == "access" else _HOW
    return f"{question(db, person, request)}\n{how.say(person.language)}"


def is_question(said: str) -> bool:
    return any(how in said for how in (_HOW_ONCE.zh, _HOW_ONCE.en))


def put_next(db: Db, person: Person) -> tuple[str, str] | None:
    """The id and the words of the next question, for a reply."""
    waiting = store.open_requests(db, person.id)
    return (waiting[0].id, _put(db, person, waiting[0])) if waiting else None


def question(db: Db, person: Person, request: StoredRequest) -> str:
    contact, language = contacts.get(db, person.id, request.contact_id), person.language
    name, what = contacts.reader(db, person, contact).display_name, _details(request, language)
    text = QUESTIONS[request.kind].say(language, name=name, what=what, days=SILENCE_OPENS_AFTER.days)
    if request.kind == "doses" and contact.member_id:
        if "doses" in sharing.shared_with(db, person, contact.member_id, even_limited=True):
            text = _SO_FAR.say(language, name=name) + text
        if then := ladder.told_after(db, person.id, contact.member_id):
            text += _THEN.say(language, name=name, names=", ".join(then))
    return text


def _details(request: StoredRequest, language: Language) -> str:
    details = request.details
    if details.at:
        return say_clock(details.at, language)
    return f"{details.text} ({say_repeat(details.repeat, language)})" if details.repeat else details.text


def _label(request: StoredRequest, language: Language) -> str:
    if name := next((name for purpose, name in sharing.NAMES.items() if purpose == request.kind), None):
        return name.say(language)
    if request.kind == "access":
        return _ACCESS.say(language)
    return (
        _CHECK_IN_AT.say(language, at=_details(request, language))
        if request.details.at
        else _details(request, language)
    )


def for_the_person(db: Db, person: Person) -> list[CareRequest]:
    return [
        CareRequest(**each.model_dump(), text=question(db, person, each)) for each in store.open_requests(db, person.id)
    ]


def for_the_asker(db: Db, person: Person, asker: Person) -> list[CareRequest]:
    return [CareRequest(**each.model_dump(), text=_label(each, asker.language)) for each in made_by(db, person, asker)]


def made_by(db: Db, person: Person, asker: Person) -> list[StoredRequest]:
    return store.requests_through(db, person.id, _contact_ids(db, person, asker))


def take_back(db: Db, person: Person, asker: Person, request_id: str) -> None:
    found(store.delete_open(db, _contact_ids(db, person, asker), request_id), "question")


def _contact_ids(db: Db, person: Person, member: Person) -> list[str]:
    return [each.id for each in contacts.listing(db, person.id) if each.member_id == member.id]


def answer(host: Host, person: Person, request_id: str, agreed: bool) -> bool:
    """Returns the answer that stands, which is an earlier one if there was one."""
    with host.db.transaction() as tx:
        request = found(store.lock_request(tx, person.id, request_id), "question")
        if request.state != "open":
            return request.state == "accepted"
        contact = contacts.get(tx, person.id, request.contact_id)
        if purpose := next((each for each in sharing.PURPOSES if each == request.kind), None):
            has_ended = bool(sharing.change(host, tx, person, contact, {purpose: agreed}))
        else:
            has_ended = False
            if agreed and request.kind != "access":
                _set_up(host, tx, person, contact, request)
        store.settle(tx, request.id, agreed)

        def note(reader: Person) -> Note:
            text = _ANSWERED[agreed].say(
                reader.language, name=person.display_name, what=_label(request, reader.language)
            )
            return Note(person, "family", text, link=f"/family/{person.id}")

        if not has_ended:
            contacts.tell_in_their_words(host, tx, person, contact, note)
    return agreed


def _set_up(host: Host, db: Db, person: Person, contact: Contact, request: StoredRequest) -> None:
    details, asker = request.details, contacts.reader(db, person, contact)
    if details.repeat:
        new = NewReminder(text=details.text, repeat=details.repeat, care=ReminderCare(), user_id=person.id)
        reminders.create(host, db, asker if asker.role == "owner" else person, new)
    elif details.at:
        check_in.set_time(host, person, details.at)
    else:
        facts.remember(host, person, NewFact(text=details.text))


def on_care_arranged(host: Host, db: Db, event: CareArranged) -> None:
    """Somebody has set a reminder for the person that must be confirmed, and would hear if it is not."""
    person, setter = people.get(db, event.user_id), people.get(db, event.setter_id)
    if not (person and setter):
        return
    contact = contacts.for_member(db, person.id, setter)
    if "doses" in sharing.shared_with(db, person, setter.id):
        if names := ", ".join(ladder.told_after(db, person.id, setter.id)):
            text = _THEN.say(person.language, name=setter.display_name, names=names).strip()
            outbox.notify(
                host, db, Note(person, "family", text, link="/family#sharing", key=f"then {setter.id} {names}")
            )
        return
    if store.add_request(db, person.id, contact.id, "doses", Details()):
        ask_in_chat(host, db, person)
    if "doses" not in sharing.shared_with(db, person, setter.id, even_limited=True):
        text, key = _NOT_YET.say(setter.language, name=person.display_name), f"no consent {person.id} {setter.now():%F}"
        outbox.notify(host, db, Note(setter, "family", text, link=f"/family/{person.id}", key=key))


def _ask(host: Host, job: Job) -> datetime | None:
    with host.db.transaction() as tx:
        person = people.get(tx, str(job.user_id))
        return _ask_unless_busy(host, tx, person) if person else None


ASK = JobKind("family.ask", _ask)
