"""Claims and requests in one English clause, in lower case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from banyan.features.tools.claims.models import Claim, Manner
from banyan.kernel.tool import Deed

_DEVICE = (
    r"(?:lights?|lamps?|lighting|bulbs?|brightness|a/?c|air ?con\w*|thermostat|heat(?:er|ing)?|radiators?|boiler"
    r"|temperature|fans?|tv|television|doors?|gate|garage|locks?(?! up)|curtains?|blinds?|shades|shutters?|windows?"
    r"|plug|socket|outlet|kettle|oven|stove|coffee (?:maker|machine)|(?:de)?humidifier|purifier|vacuum|sprinklers?|iron"
    r"|speakers?|music|volume|radio|appliances?|devices?|washing machine|dishwasher|electric blanket|hot water"
    r"|skylight|extractor|(?:security|alarm) system|scene|\w+ mode)\b"
)
_REMINDER = r"(?:reminders?|alarms?|timers?|countdown|wake-up call)\b"
_PERSON = (
    r"(?:(?:your|my|the|our|an?) (?:\w+ ){0,2}(?:son|daughter|m[ou]m|mother|dad|father|wife|husband|partner|sister"
    r"|brother|family|friend|neighbou?r|doctor|nurse|carer|caregiver|landlord|boss|team|staff|manager|colleague|agent"
    r"|plumber|dentist|pharmacy|clinic|school|restaurant|shop|contacts?|ambulance|police|grand\w+)"
    r"|him|her|them|emergency services|911|999|somebody)\b"
)
_NOTE = r"(?:messages?|texts?|e-?mails?|sms|invit(?:e|ation)s?|notifications?)\b"
_BOOKING = r"(?:orders?|bookings?|reservations?|appointments?|subscription|refund|payment|tickets?|taxi|cab|bill)\b"
_LIST = r"(?:your|my|the) (?:[\w-]+ )?(?:list|table|spreadsheet|sheet|files?|log|cart)\b"
_PRONOUN = r"(?:it|that|them|this|those|one|everything)\b"
_DEGREES = r"\b(?:to|at) (?:an? )?(?:\w+ )?\d+ ?(?:degrees|°)"
_FEW = r"(?:[\w'-]+ ){0,4}?"
TIME = (
    r"\b(?:(?:at|around|by|before) (?:\d|noon|midnight|half|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve)|tomorrow|tonight|in (?:\w+ ){1,3}(?:minutes?|hours?)|every (?:day|morning|evening|night|hour)"
    r"|on \w+day|when it's time)"
)


@dataclass(frozen=True)
class _Act:
    deed: Deed
    verbs: str
    thing: str
    """What must follow the verb."""
    is_plain: bool = True
    """A character would not say it of its own day, as it might "I opened the window"."""


_ACTS = (
    _Act("reminder", "set create add schedule put make start save get turn switch", _FEW + _REMINDER),
    _Act("reminder", "set create add schedule", _FEW + r"alerts?\b"),
    _Act("reminder", "cancel delete remove move snooze change update reschedule push", _FEW + _REMINDER),
    _Act("reminder", "add put schedule pencil save mark", r".{0,50}\b(?:to|in|on|into) \w+ (?:calendar|diary)"),
    _Act("device", "turn switch power dim brighten lock unlock activate deactivate arm disarm", _FEW + _DEVICE),
    _Act("device", "set adjust lower raise bump crank increase decrease preheat mute", _FEW + _DEVICE),
    _Act("device", "turn switch", rf"{_PRONOUN} (?:all |back |right )?(?:on|off|up|down)\b|(?:on|off) (?:the|your) "),
    # These say that it is a device, whatever it is called.
    _Act("device", "turn switch", rf"(?:the|your) {_FEW}(?:on|off)(?: for you| now| and| so|$)"),
    _Act("device", "set adjust turn lower raise bump warm cool heat", _FEW + _DEGREES),
    _Act("device", "lock secure", r"up\b|(?:the house|everything)\b"),
    _Act("device", "flip flick pop knock dial put shut", rf"{_FEW}{_DEVICE} (?:back )?(?:on|off|up|down)\b", False),
    _Act("device", "flip flick pop put shut", rf"(?:on|off) {_FEW}{_DEVICE}"),
    _Act("device", "open close shut draw start stop pause change bring run kill cut drop", _FEW + _DEVICE, False),
    _Act("device", "get leave make", rf"{_FEW}{_DEVICE} (?:on|off|going|running|\w+er)\b", False),
    _Act("device", "warm cool heat light", r"(?:up |down )?(?:the|your) (?:\w+ )?(?:\w*room|house|kitchen)\b", False),
    _Act("message", "send forward drop", rf"{_FEW}{_NOTE}|{_PERSON} an? (?:\w+ )?(?:note|line)\b"),
    _Act("message", "send forward pass reach escalate", rf".{{0,30}}\bto {_PERSON}"),
    _Act("message", "raise report flag share", rf"{_FEW}(?:with|to) {_PERSON}"),
    _Act("message", "text email message notify contact alert inform phone", _PERSON),
    _Act("message", "call ring tell ask", _PERSON, False),
    _Act("message", "let", rf"{_PERSON} know\b"),
    _Act("order", "place cancel book confirm reschedule process issue submit make pay change update", _FEW + _BOOKING),
    _Act("order", "order reorder book reserve purchase refund", r"(?:you|your|an?|the|some|two|more|\d+)\b", False),
    _Act("order", "order book reserve", _FEW + r"for you\b"),
    _Act("record", "add put save log write enter record update", rf".{{0,50}}?\b(?:to|in|on|into) {_LIST}"),
    _Act("record", "remove delete cross tick take", rf".{{0,50}}?\b(?:from|off) {_LIST}"),
    _Act("forgetting", "delete erase remove wipe clear", r".{0,50}\b(?:my (?:memory|records)|memor(?:y|ies) of)\b"),
    _Act("forgetting", "forget erase delete wipe", rf"{_PRONOUN}|(?:about|what i|your|my) ", False),
)
_IRREGULAR = (
    "make:made send:sent tell:told pay:paid draw:drew draw:drawn forget:forgotten run:ran write:wrote write:written "
    "ring:rang ring:rung take:took take:taken get:got bring:brought notify:notified leave:left light:lit "
    "set:set put:put shut:shut let:let cut:cut"
)

_ADVERBS = (
    r"(?:(?:just|finally|already|now|also|successfully|quickly|definitely|please|(?:go|gone|went) ahead and"
    r"|(?:be|make) sure to) )*"
)
_LEADS: list[tuple[Manner, str, re.Pattern[str]]] = [
    ("did", "past", re.compile(rf"(\b(?:i|we)(?:'ve| have)? |^){_ADVERBS}(\w+) ")),
    ("will", "ing", re.compile(rf"(\b(?:i'm|i am|i'll be) |^){_ADVERBS}(\w+) ")),
    (
        "will",
        "base",
        re.compile(rf"(\bi(?:'ll| will| shall|(?:'m| am) (?:going to|gonna)) |\blet me ){_ADVERBS}(\w+) "),
    ),
]
_ASKING = re.compile(
    rf"(\b(?:please|(?:can|could|would|will) you|(?:need|want|like) you to|shall i|should i|me to) |^){_ADVERBS}(\w+) "
)
_NOT_A_TASK = r"(?! (?:that|how|why|what|who|where|of (?:how|what|who|why|the time|that|this)|again how)\b)"
_ASKS_TO_REMIND = re.compile(rf"\b(?:remind|wake|nudge|ping) (?:me|you)\b{_NOT_A_TASK}|\bdon't let me forget\b")
_WILL_REMIND = re.compile(
    rf"\bi(?:'ll| will|(?:'m| am) (?:going to|gonna)) {_ADVERBS}"
    rf"(?:(?:remind|wake|ping|nudge|alert|notify|buzz) you\b{_NOT_A_TASK}"
    r"|(?:give|send) you an? (?:\w+ )?(?:reminder|nudge|ping|heads-up|shout|buzz|notification|alert)"
    rf"|(?:let you know|(?:tell|call|message|text|check on) you|check in|(?:give|send) you a)\b.{{0,30}}{TIME})"
    r"|(?:\byou(?:'ll| will) (?:get|receive|hear)|^(?:you can )?expect|\ball set (?:for|with)) an? (?:[\w:]+ )?"
    r"(?:reminder|nudge|alert|alarm)|\byou(?:'ll| will) be reminded"
)

# One noun phrase: "keep the door locked" and "when the timer is set" have a word before their article.
_SUBJECT = (
    r"(?:all |both )?(?:of )?(?:the |your |an? |that |this )?"
    r"(?:(?!(?:the|your|an?|to|turn|switch|keep|leave|with|when|while|until|before|after)\b)[\w':-]+ ){0,3}?"
)
_DETAIL = r"(?: (?:in|for|to|on|at|of|about) (?:[\w':]+ ){0,4}?[\w':]+)??"
_IS = (
    r"(?:'s(?: been)?| is| are| was| were| ha(?:s|ve)(?: now| just| all)?(?: been)?| will be| should(?: now)? be)?"
    r"(?: (?:now|all|back|being|successfully|securely|safely|fully))* "
)
_SWITCHED = (
    r"(?:(?:turned|switched|coming|going|will (?:come|go|turn|switch)) )?(?:on|off|up|down)"
    r"(?= now| for| at| again| and|$)"
)
# The thing, and how it is said to stand.
_STATES: tuple[tuple[Deed, str, str], ...] = (
    ("device", rf"(?:{_DEVICE}|everything)", rf"{_SWITCHED}|(?:un)?locked|open(?:ed)?|closed|shut|drawn|dimmed"),
    ("device", _DEVICE, r"set to|(?:at|to) \d+|running|lowered|raised|adjusted|activated|playing|started|paused"),
    ("device", r"\w+", rf"(?:now|been) (?:(?:turned|switched) o(?:n|ff)(?= for|$)|set {_DEGREES}\w*)"),
    ("order", r"\w+", "been (?:ordered|booked|reserved|refunded)(?= and| for|$)"),
    ("reminder", _REMINDER, "set|created|added|scheduled|saved|started|running|cancell?ed|deleted|moved|in place"),
    ("message", rf"(?:{_NOTE}|{_PERSON}|help)", r"sent|delivered|notified|informed|alerted|contacted|on \w+ way"),
    (
        "order",
        rf"(?:{_BOOKING}|table|room|flight)",
        "placed|booked|reserved|confirmed|cancell?ed|processed|issued|paid|moved|rescheduled",
    ),
    ("record", r"\w+", rf"(?:added to|saved to|removed from|on) {_LIST}"),
)
_IT_IS = re.compile(r"(?:it's|it is|they're|they are|that's)(?: now| all)* (on|off|(?:un)?locked|set|sent|booked)\b")
_CHANGED = re.compile(r"\b(?:now|been|for you|successfully)\b")
# "Lights dimmed" and "your order is confirmed" report, where "the light is on" may only describe.
_REPORTED = re.compile(
    r"^your |\b(?:turned|switched|dimmed)\b|^(?:\w+ ){1,2}(?<!is )(?<!are )(?<!was )(?<!were )\w+ed\b"
)
_IS_ON = re.compile(r"(?:'s| is| are) on(?: and|$)")
_UNCHANGED = re.compile(r"\b(?:at the moment|at present|currently|still)\b")
# Not past "you" or "to", where the second verb may be another's, or only meant.
_SHARED_SUBJECT = re.compile(
    r"\bi(?:'ve|'ll| have| will| just| made| \w+ed)(?: (?!you\b|to\b)[\w']+| for you)*? and (?=\w)"
)
_FOR_THE_PERSON = re.compile(r"\b(?:you|your|have|now|right away|ahead and)\b|'ve\b")
# In "I'll turn it off myself" the last word only insists.
_OWN_LIFE = re.compile(r"\bmy (?!memory|records)|\b(?:for|to) myself\b|\bmyself \w|^(?!.*\bi'll\b).*\bmyself$")
# "Set a timer" is advice, and "dimming the lights helps" has a verb of its own.
_NO_REPORT = re.compile(
    r"(?:set|put|shut|let(?! me)|cut) (?!.*\bfor you\b)|\w+(?:ing|ed) .*\b(?:is|are|was|can|could|may|might|will|would"
    r"|should|(?:help|save|make|sound|take|mean|keep|feel|work|give|tell)s?)\b"
)


def claims(clause: str, asked: Deed | None, *, opens_reply: bool) -> Iterator[Claim]:
    if _OWN_LIFE.search(clause) or _NO_REPORT.match(clause):
        return
    if shared := _SHARED_SUBJECT.search(clause):  # "I've made a note and will remind you."
        speaker = "i'll" if shared[0].startswith(("i'll", "i will")) else "i"
        yield from claims(f"{speaker} {clause[shared.end() :]}", asked, opens_reply=False)
    for manner, form, lead in _LEADS:
        for said in lead.finditer(clause):
            # With no subject, as in a list of tips, "dimming the lights" counts only as a reply's first words.
            is_own = bool(said[1]) or manner == "did" or opens_reply
            for act in _acts_by_verb().get((form, said[2]), ()):
                is_for_them = act.deed != "forgetting" and bool(_FOR_THE_PERSON.search(clause))
                if _pattern(act.thing).match(clause, said.end()):
                    yield Claim(act.deed, manner, is_own and (act.is_plain or is_for_them))
                elif act.deed == asked and _pattern(_PRONOUN).match(clause, said.end()):
                    yield Claim(act.deed, manner, True)
    if _WILL_REMIND.search(clause):
        yield Claim("reminder", "will", True)
    if not _UNCHANGED.search(clause):
        yield from _states(clause, asked, opens_reply)


def _states(clause: str, asked: Deed | None, opens_reply: bool) -> Iterator[Claim]:
    for deed, thing, state in _STATES:
        if _pattern(rf"\b(?:{state})\b").search(clause) and _pattern(
            rf"{_SUBJECT}{thing}{_DETAIL}{_IS}(?:{state})\b"
        ).match(clause):
            is_news = _CHANGED.search(clause) or _REPORTED.search(clause) or (opens_reply and _IS_ON.search(clause))
            yield Claim(deed, "state", deed == "reminder" or bool(is_news))
    if it_is := _IT_IS.match(clause):
        if asked:
            yield Claim(asked, "state", True)
        elif it_is[1] in ("on", "off", "locked", "unlocked") and clause[it_is.end() :] in ("", " now"):
            yield Claim("device", "state", False)


def request(clause: str) -> Deed | None:
    if _ASKS_TO_REMIND.search(clause):
        return "reminder"
    asked = (
        (act, said.end()) for said in _ASKING.finditer(clause) for act in _acts_by_verb().get(("base", said[2]), ())
    )
    return next((act.deed for act, at in asked if _pattern(act.thing).match(clause, at)), None)


@cache
def _pattern(text: str) -> re.Pattern[str]:
    """Compiled when a reply first needs it: most need none."""
    return re.compile(text)


@cache
def _acts_by_verb() -> dict[tuple[str, str], list[_Act]]:
    acts: dict[tuple[str, str], list[_Act]] = {}
    for act in _ACTS:
        for verb in act.verbs.split():
            stems = {verb.removesuffix("e"), verb + verb[-1]}
            past = re.findall(rf"\b{verb}:(\w+)", _IRREGULAR) or [f"{stem}ed" for stem in stems]
            for key in [("base", verb), *(("ing", f"{stem}ing") for stem in stems), *(("past", each) for each in past)]:
                acts.setdefault(key, []).append(act)
    return acts
