from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

Feeling = Literal["joy", "sadness", "anger", "fear", "fatigue", "anxiety"]
Caption = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]


class StickerLabel(BaseModel):
    emotion: Feeling = Field(description="The person's feeling that it answers")
    caption: Caption = Field(default="", description="Stands in for it where it cannot be seen")


class Sticker(StickerLabel):
    id: str
    sha256: str
    uses: int
    banned: bool
