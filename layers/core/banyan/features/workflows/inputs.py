"""What a workflow is given."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

_TYPES: dict[str, Any] = {"text": str, "number": int | float, "boolean": bool, "list": list[Any]}


class WorkflowInput(BaseModel):
    name: str = Field(pattern=r"^[^\W\d_]\w{0,39}$")
    type: Literal["text", "number", "boolean", "list"] = "text"
    description: str = Field("", max_length=200)
    required: bool = True


def input_model(inputs: Sequence[WorkflowInput]) -> type[BaseModel]:
    """Fields go by alias, so that an input may be called `json` or `copy`. Dump with `by_alias`."""
    fields: dict[str, Any] = {
        f"field_{index}": (
            _TYPES[each.type] if each.required else _TYPES[each.type] | None,
            Field(... if each.required else None, alias=each.name, description=each.description or None),
        )
        for index, each in enumerate(inputs)
    }
    return create_model("Input", __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)
