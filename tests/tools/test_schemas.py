from pydantic import BaseModel, Field

from banyan.kernel import schemas


class Order(BaseModel):
    title: str = Field(max_length=50, pattern="^a")
    pattern: str | None = Field(None, description="Of the cloth")
    count: int = Field(2, ge=1, le=10**9)
    size: int | float | str = ""


def test_a_model_is_told_only_what_helps_it_choose_and_a_form_everything():
    assert schemas.in_brief(Order)["properties"] == {
        "title": {"type": "string"},
        "pattern": {"type": "string", "description": "Of the cloth"},
        "count": {"type": "integer", "default": 2, "minimum": 1},
        "size": {"anyOf": [{"type": "number"}, {"type": "string"}]},
    }
    assert schemas.in_full(Order)["properties"]["title"] == {"type": "string", "maxLength": 50, "pattern": "^a"}
