"""The OpenAPI document as a list of operations, each with the smallest request that it accepts."""

import re
from dataclasses import dataclass
from functools import cache

from banyan_app.api import PREFIX, create_api


@cache
def api():
    return create_api(None)


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    described: dict

    @property
    def name(self):
        return f"{self.method} {self.path}"

    @property
    def path_names(self):
        return re.findall(r"{(\w+)}", self.path)

    @property
    def query(self):
        return {each["name"]: each for each in self.described.get("parameters", []) if each["in"] == "query"}

    @property
    def is_upload(self):
        return any("form" in kind for kind in self._content)

    @property
    def body(self):
        """The body's schema, if it takes one."""
        return next((resolved(kind["schema"]) for kind in self._content.values()), None)

    @property
    def _content(self):
        return self.described.get("requestBody", {}).get("content", {})


def operations():
    return [
        Operation(method.upper(), path.removeprefix(PREFIX), described)
        for path, methods in api().openapi()["paths"].items()
        for method, described in methods.items()
    ]


def resolved(schema):
    if "$ref" in schema:
        return resolved(api().openapi()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    choices = schema.get("anyOf") or schema.get("oneOf")
    return resolved(choices[0]) if choices else schema


def smallest(schema):
    schema = resolved(schema)
    if "enum" in schema or "const" in schema:
        return schema.get("const") or schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {name: smallest(schema["properties"][name]) for name in schema.get("required", [])}
        case "array":
            return [smallest(schema["items"])] * schema.get("minItems", 0)
        case "integer" | "number":
            return int(schema.get("minimum", 1))
        case "boolean":
            return True
    return "x" * schema.get("minLength", 1)
