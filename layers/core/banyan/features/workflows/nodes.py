"""The kinds of node. Any text among a node's settings is a template, except code."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field

from banyan.features.workflows.templates import Scope, render, render_text, render_url
from banyan.kernel.errors import InvalidError
from banyan.kernel.expressions import as_text
from banyan.kernel.text import Phrase

SUCCESS, FAILURE = "success", "failure"

NodeId = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Template = Annotated[str, Field(max_length=20_000)]
Needed = Annotated[str, Field(min_length=1, max_length=20_000)]
Values = Annotated[dict[str, Any], Field(max_length=100)]
Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "empty", "not_empty"]


class BaseNode(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: NodeId
    next: dict[str, NodeId] = Field({}, description="Where each outlet leads. One that is left out ends the run")
    x: float | None = Field(None, allow_inf_nan=False)
    y: float | None = Field(None, allow_inf_nan=False)

    def outlets(self) -> Sequence[str]:
        return (SUCCESS, FAILURE)

    def settings(self) -> dict[str, Any]:
        return self.model_dump(exclude={*BaseNode.model_fields, "kind"})

    def templates(self) -> Any:
        return self.settings()

    def filled(self, scope: Scope) -> dict[str, Any]:
        """What the node works on, and what its log shows."""
        return dict(render(self.settings(), scope))


class CallNode(BaseNode):
    """Calls a tool, so grants, limits and the audit apply as they do everywhere."""

    calls: ClassVar[str]

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        return self.calls, filled

    def output_of(self, result: Any) -> Any:
        return result


class NodeFilter(BaseModel):
    column: Needed
    operator: Comparison = "="
    value: str | float | bool | None = None


class TableNode(CallNode):
    table: Needed
    for_caller: bool = Field(False, description="Only the rows of the customer for whom the workflow runs")

    def columns_named(self) -> list[str]:
        settings = self.settings()
        filtered = [each["column"] for each in settings.get("filters", ())]
        return [name for name in (*filtered, *settings.get("values", ()), settings.get("sort")) if name]

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        if self.for_caller and not scope["caller"]["customer"]:
            raise InvalidError(
                Phrase(
                    "这一步只处理一位顾客自己的行，所以要在私聊里发起。",
                    "This works on one customer's rows, so it must be asked for in a private chat.",
                )
            )
        arguments = {name: value for name, value in filled.items() if name != "for_caller"}
        return self.calls, arguments | ({"customer": scope["caller"]["customer"]} if self.for_caller else {})

    def output_of(self, result: Any) -> Any:
        """Flat rows, so that a template can say `first.price`."""
        if "rows" not in result:
            return {"id": result["id"], **result["values"]}
        rows = [{"id": row["id"], **row["values"]} for row in result["rows"]]
        return result | {"rows": rows, "first": rows[0] if rows else None}


class TableQueryNode(TableNode):
    """Gives count, rows and first."""

    calls = "table_query"
    kind: Literal["table_query"]
    filters: list[NodeFilter] = Field([], max_length=20)
    sort: Template = ""
    descending: bool = False
    limit: int = Field(20, ge=1, le=200)


class TableInsertNode(TableNode):
    """Gives the row, with its id."""

    calls = "table_insert"
    kind: Literal["table_insert"]
    values: Values = {}


class TableUpdateNode(TableNode):
    """Gives count, rows and first."""

    calls = "table_update"
    kind: Literal["table_update"]
    filters: list[NodeFilter] = Field([], max_length=20)
    values: Values = {}


class TableCreateNode(CallNode):
    calls = "table_create"
    kind: Literal["table_create"]
    name: Needed
    columns: dict[str, str] = Field({}, description="Each column's type, by name")

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        columns = [{"name": name, "type": kind or "text"} for name, kind in filled["columns"].items()]
        return self.calls, {"name": as_text(filled["name"]), "columns": columns}


class HttpNode(CallNode):
    """Gives status and body."""

    calls = "http"
    kind: Literal["http_get", "http_post"]
    url: Needed
    headers: dict[str, Template] = Field({}, max_length=30)
    body: Values = Field({}, description="Sent as JSON by http_post")

    def templates(self) -> Any:
        return [self.url, self.body]

    def filled(self, scope: Scope) -> dict[str, Any]:
        url = {"url": render_url(self.url, scope)}
        return url | {"method": "POST", "body": render(self.body, scope)} if self.kind == "http_post" else url

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        # Headers hold keys, so they are added only now and reach no log.
        return self.calls, filled | {"headers": {name: render_text(text, scope) for name, text in self.headers.items()}}


class ToolNode(CallNode):
    kind: Literal["tool"]
    tool: str = Field(pattern=r"^[\w-]{1,64}$")
    arguments: Values = {}

    def filled(self, scope: Scope) -> dict[str, Any]:
        return dict(render(self.arguments, scope))

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        return self.tool, filled


class TaskNode(CallNode):
    """Schedules a reminder for the workflow's author."""

    calls = "reminder_create"
    kind: Literal["task_create"]
    text: Needed
    when: Needed


class CodeNode(CallNode):
    """Python in the sandbox. It has the dictionaries `input` and `nodes`, and gives what it assigns to `output`."""

    calls = "host_exec"
    kind: Literal["code"]
    code: Needed

    def templates(self) -> Any:
        return None

    def filled(self, scope: Scope) -> dict[str, Any]:
        return {}

    def tool_call(self, filled: dict[str, Any], scope: Scope) -> tuple[str, dict[str, Any]]:
        # Values arrive as data, so none can become code.
        given = as_text({"code": self.code, "names": dict(scope)})
        return self.calls, {"language": "python", "code": _CODE_HARNESS, "stdin": given}

    def output_of(self, result: Any) -> Any:
        if result["cut"]:
            raise InvalidError(Phrase("代码的结果或输出超过了 16 KB。", "The code gave or printed more than 16 KB."))
        return orjson.loads(result["stdout"] or "null")


_CODE_HARNESS = """
import contextlib, json, sys
given = json.load(sys.stdin)
with contextlib.redirect_stdout(sys.stderr):
    exec(compile(given["code"], "<node>", "exec"), given["names"])
json.dump(given["names"].get("output"), sys.stdout, ensure_ascii=False, allow_nan=False, default=str)
"""


class LlmNode(BaseNode):
    """Gives text; or, if `fields` are named, those."""

    kind: Literal["llm"]
    instructions: Template = ""
    prompt: Needed
    fields: list[Annotated[str, Field(max_length=60)]] = Field([], max_length=30)


class ConditionNode(BaseNode):
    """Leaves by `true` or `false`."""

    kind: Literal["condition"]
    left: Template
    operator: Comparison = "="
    right: Template = ""

    def outlets(self) -> Sequence[str]:
        return ("true", "false", FAILURE)


class SwitchNode(BaseNode):
    """Leaves by `case:<the case that equals value>`, or by `default`."""

    kind: Literal["switch"]
    value: Needed
    cases: list[Annotated[str, Field(min_length=1, max_length=100)]] = Field([], max_length=20)

    def outlets(self) -> Sequence[str]:
        return (*(f"case:{case}" for case in self.cases), "default", FAILURE)


class OutputNode(BaseNode):
    """Ends the run with this value."""

    kind: Literal["output"]
    value: Any = ""

    def outlets(self) -> Sequence[str]:
        return ()


Node = Annotated[
    LlmNode
    | TableQueryNode
    | TableInsertNode
    | TableUpdateNode
    | TableCreateNode
    | HttpNode
    | ToolNode
    | TaskNode
    | ConditionNode
    | SwitchNode
    | CodeNode
    | OutputNode,
    Field(discriminator="kind"),
]
