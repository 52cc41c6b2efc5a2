from fastapi import APIRouter
from pydantic import BaseModel, Field

from banyan.features.accounts.auth import Owner
from banyan.features.skills import store
from banyan.features.skills.feature import choose
from banyan.features.skills.matching import Heard, Room
from banyan.features.skills.store import Skill, SkillDraft
from banyan.kernel.ids import Id
from banyan.kernel.protocol import MESSAGE_LIMIT
from banyan.kernel.web import CurrentHost, Page

router = APIRouter(prefix="/skills", tags=["skills"])


class SkillTrial(BaseModel):
    text: str = Field(max_length=MESSAGE_LIMIT)
    room: Room = "private"
    speaker: str = Field("", max_length=100)


class SkillVerdict(BaseModel):
    applied: list[str]
    too_slow: list[str]


@router.post("", status_code=201)
def create_skill(host: CurrentHost, me: Owner, draft: SkillDraft) -> Skill:
    return store.create(host.db, me.household_id, draft)


@router.get("")
def list_skills(host: CurrentHost, me: Owner) -> Page[Skill]:
    return Page(items=store.listing(host.db, me.household_id))


@router.post("/try")
def try_skills(host: CurrentHost, me: Owner, trial: SkillTrial) -> SkillVerdict:
    """Which skills a message would bring in, for a character that has opted in to all of them."""
    enabled = (skill for skill in store.listing(host.db, me.household_id) if skill.enabled)
    chosen = choose(enabled, Heard(trial.room, trial.speaker or me.display_name, trial.text))
    return SkillVerdict(
        applied=[skill.id for skill in chosen.applied], too_slow=[skill.id for skill in chosen.too_slow]
    )


@router.put("/{skill_id}")
def replace_skill(host: CurrentHost, me: Owner, skill_id: Id, draft: SkillDraft) -> Skill:
    return store.replace(host.db, me.household_id, skill_id, draft)


@router.delete("/{skill_id}", status_code=204)
def delete_skill(host: CurrentHost, me: Owner, skill_id: Id) -> None:
    store.delete(host.db, me.household_id, skill_id)
