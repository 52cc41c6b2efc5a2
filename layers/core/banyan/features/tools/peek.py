"""Reading through a tool on the product's own account, such as to see whether a sentence is about a device."""

from collections.abc import Mapping
from typing import Any

from banyan.features.tools import registry
from banyan.features.tools.grants import permits
from banyan.kernel.errors import BanyanError
from banyan.kernel.tool import Caller


def peek(caller: Caller, name: str, **arguments: object) -> Mapping[str, Any]:
    """Grants apply, but nobody asked for the call, so it is neither shown nor audited. Empty if it fails."""
    tool = registry.find(caller, name)
    if not tool or tool.effect != "read" or not permits(caller, tool):
        return {}
    try:
        result = tool.run(caller, tool.arguments.model_validate(arguments))
    except BanyanError:
        return {}
    return result if isinstance(result, Mapping) else {}
