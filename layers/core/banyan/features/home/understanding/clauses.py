"""Splits tokens into clauses, each with one action and the things it applies to."""

from dataclasses import dataclass, field
from itertools import groupby

from banyan.features.home.understanding.tokens import ACTS, NOUNS, Role, Token

_POINTERS = NOUNS | {Role.IT, Role.HERE, Role.WHOLE, Role.EVERYTHING}


@dataclass
class Clause:
    tokens: list[Token] = field(default_factory=list)

    def has(self, *roles: Role) -> bool:
        return any(token.role in roles for token in self.tokens)

    def of(self, *roles: Role) -> list[Token]:
        return [token for token in self.tokens if token.role in roles]

    def values(self, *roles: Role) -> list[str]:
        return list(dict.fromkeys(token.value for token in self.tokens if token.role in roles))

    def first(self, *roles: Role) -> int:
        """Where the first token with one of the roles is; past the end if there is none."""
        return next((place for place, token in enumerate(self.tokens) if token.role in roles), len(self.tokens))

    @property
    def acts(self) -> bool:
        return self.has(*ACTS)

    @property
    def points(self) -> bool:
        return self.has(*_POINTERS)


def split(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    carried: list[Token] = []
    for is_break, run in groupby(tokens, lambda token: token.role in (Role.STOP, Role.AND)):
        if is_break:
            continue
        clause = Clause(carried + list(run))
        if clause.acts or clause.points or clause.has(Role.ALL, Role.COMPLAINT):
            clauses += _split_unmarked(clause)
            carried = []
        else:
            # "Please," belongs to what follows. "I'm off to bed," has no more to say.
            carried = [token for token in clause.tokens if token.role is not Role.REMARK]
    if carried and clauses:
        clauses[-1].tokens += carried
    return [_read_lock_as_noun(clause) for clause in clauses]


def _split_unmarked(clause: Clause) -> list[Clause]:
    """关客厅灯开卧室灯: speech runs clauses together, so cut where verb and noun start to alternate again."""
    marked = [(place, token) for place, token in enumerate(clause.tokens) if token.role in ACTS | NOUNS]
    runs = [list(run) for _, run in groupby(marked, lambda item: item[1].role in ACTS)]
    if len(runs) < 4:
        return [clause]
    heads = [run for run in runs[:4] if any(token.role in (Role.NAME, Role.KIND) for _, token in run)]
    if len(heads) < 2:
        return [clause]
    cut = runs[2][0][0]
    while clause.tokens[cut - 1].role in (Role.SET, Role.PLEASE, Role.NOT, Role.SENSE):
        cut -= 1
    return [Clause(clause.tokens[:cut]), *_split_unmarked(Clause(clause.tokens[cut:]))]


def _read_lock_as_noun(clause: Clause) -> Clause:
    """Beside another verb, as in 把锁打开 or "open the lock", it is the thing and not the act."""
    verbs = clause.of(Role.VERB, Role.STATE)
    locks = [token for token in verbs if token.text in ("lock", "锁")]
    if locks and len(verbs) > 1 and not any(token.value == "up" for token in verbs):
        place = len(clause.tokens) - 1 - clause.tokens[::-1].index(locks[-1])
        clause.tokens[place] = Token(Role.KIND, "door", locks[-1].text)
    return clause


def take_exceptions(tokens: list[Token]) -> tuple[list[Token], list[Clause]] | None:
    """The sentence without its "except ..." part, and that part. None if there is such a part but it names nothing."""
    sentence = Clause(tokens)
    opening, closing = sentence.first(Role.EXCEPT), sentence.first(Role.EXCEPT_END)
    inside = NOUNS | {Role.FILL, Role.AND, Role.HERE, Role.IT}
    if opening < len(tokens):
        start, end = opening, opening + 1
        while end < len(tokens) and (tokens[end].role in inside | {Role.LINK} or _continues_list(tokens, end)):
            end += 1
        end += end == closing < len(tokens)
    elif closing < len(tokens):
        start, end = closing, closing + 1
        while start and tokens[start - 1].role in inside:
            start -= 1
    else:
        return tokens, []
    excepted = split(tokens[start:end])
    rest = tokens[:start] + tokens[end:]
    return (rest, excepted) if excepted and not Clause(rest).has(Role.EXCEPT, Role.EXCEPT_END) else None


def _continues_list(tokens: list[Token], place: int) -> bool:
    """A comma within "except the hall, the study and the porch", with no verb to come."""
    return tokens[place].text == "、" or (tokens[place].role is Role.STOP and not Clause(tokens[place:]).acts)
