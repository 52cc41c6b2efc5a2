from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from banyan.kernel.ids import Id
from banyan.kernel.site import SiteSetting
from banyan.llm.config import Name

VoiceName = Literal["gentle", "bright", "calm"]
LanguageTag = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}$")]


class CharacterVoice(BaseModel):
    name: VoiceName = "gentle"
    speed: float = Field(default=1, ge=0.5, le=2)
    endpoint_voice: str = Field(default="", max_length=200, description="The speech endpoint's own name for a voice")


class HouseholdVoices(BaseModel):
    edge: bool = Field(default=False, description="Use Microsoft's online voices, which sends them the text")
    characters: dict[Id, CharacterVoice] = Field(default={}, max_length=500)


class SpeechEndpoint(BaseModel):
    provider: Name = Field(description="The id of a provider in the model console")
    model: Name


class SpeechEndpoints(BaseModel):
    hearing: SpeechEndpoint | None = None
    speaking: SpeechEndpoint | None = None
    voice: str = Field(default="", max_length=200, description="For a speech endpoint that lacks OpenAI's voices")


ENDPOINTS = SiteSetting("speech", SpeechEndpoints)


class SpeechRequest(BaseModel):
    text: str = Field(min_length=1, max_length=1000)
    language: LanguageTag | None = Field(default=None, description="Only for text that shows none, such as a number")
    persona_id: Id | None = None
    voice: CharacterVoice | None = Field(default=None, description="In place of the character's, to try it out")


class Transcription(BaseModel):
    id: str | None = Field(default=None, description="Of a long recording: poll /voice/transcriptions/{id}")
    status: Literal["pending", "ready", "failed"] = "ready"
    text: str = ""
    urgent: bool = Field(default=False, description="With `aside`: the words tell of a danger")
    error: str | None = None
