"""Personal API tokens. One calls the OpenAI-compatible routes that its scopes name, and nothing else."""

import secrets
from dataclasses import dataclass

from banyan.features.accounts.events import SignedOutEverywhere
from banyan.features.accounts.sign_ins import fingerprint
from banyan.features.completions import store
from banyan.features.completions.models import IssuedApiToken, NewApiToken, Scope
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, ForbiddenError, UnauthorizedError
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

TOKENS_A_PERSON = 20
_TOO_MANY = Phrase(
    "每人最多有 {most} 个 API 令牌，请先删掉一个。", "A person may have {most} API tokens. Delete one first."
)
_NEEDS_TOKEN = Phrase(
    "这需要个人 API 令牌，可以在“设置”里新建。", "This needs a personal API token, which is made in Settings."
)
_NEEDS_SCOPE = Phrase(
    "这个 API 令牌没有“{scope}”权限，请新建一个带有它的。",
    "This API token lacks the scope “{scope}”. Make one that has it.",
)


@dataclass(frozen=True)
class Holder:
    person: Person
    scopes: list[Scope]

    @property
    def is_for_a_room(self) -> bool:
        """What works the home may well be a speaker in it, whether or not its requests can be recognised."""
        return "home" in self.scopes and not {"chat", "personal"} <= set(self.scopes)

    def allowed(self, scope: Scope) -> Person:
        if scope not in self.scopes:
            raise ForbiddenError(_NEEDS_SCOPE.filled(scope=scope), "missing_scope")
        return self.person


def issue(db: Db, user_id: str, new: NewApiToken) -> IssuedApiToken:
    if len(store.tokens_of(db, user_id)) >= TOKENS_A_PERSON:
        raise ConflictError(_TOO_MANY.filled(most=TOKENS_A_PERSON))
    token, scopes = f"bny-{secrets.token_urlsafe(32)}", sorted(set(new.scopes))
    issued = IssuedApiToken(id=new_id(), name=new.name, scopes=scopes, created_at=clock.now(), token=token)
    store.add_token(db, user_id, issued, fingerprint(issued.token))
    return issued


def revoke_all(_: Host, db: Db, event: SignedOutEverywhere) -> None:
    store.delete_tokens(db, event.user_id)


def holder(db: Db, token: str) -> Holder:
    if not (used := store.use_token(db, fingerprint(token))):
        raise UnauthorizedError(_NEEDS_TOKEN)
    return Holder(*used)
