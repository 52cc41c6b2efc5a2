"""A workflow's definition, and the mistakes that can be found in it without running it."""

import ast
from collections.abc import Callable, Collection
from typing import Self

from pydantic import BaseModel, Field, model_validator

from banyan.features.workflows.inputs import WorkflowInput
from banyan.features.workflows.nodes import HttpNode, Node, NodeId
from banyan.features.workflows.templates import NAMES, slots
from banyan.kernel.expressions import parse

MAX_NODES = 60
MAX_BYTES = 200_000


class WorkflowGraph(BaseModel):
    start: NodeId
    nodes: list[Node] = Field(min_length=1, max_length=MAX_NODES)

    def node(self, node_id: str) -> Node:
        return next(node for node in self.nodes if node.id == node_id)

    def with_headers(self, change: Callable[[str], str]) -> "WorkflowGraph":
        """For sealing and unsealing the one place where a workflow holds keys."""
        graph = self.model_copy(deep=True)
        for node in graph.nodes:
            if isinstance(node, HttpNode):
                node.headers = {name: change(value) for name, value in node.headers.items()}
        return graph


class WorkflowDraft(BaseModel):
    name: str = Field(min_length=1, max_length=100)
    description: str = Field("", max_length=500, description="Tells a character when to use it")
    inputs: list[WorkflowInput] = Field([], max_length=30)
    graph: WorkflowGraph
    enabled: bool = True
    as_tool: bool = Field(False, description="Offer it to characters")

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        ids, inputs = [node.id for node in self.graph.nodes], [each.name for each in self.inputs]
        if len(set(ids)) < len(ids) or len(set(inputs)) < len(inputs):
            raise ValueError("two nodes, or two inputs, have the same name")
        if self.graph.start not in ids:
            raise ValueError(f"the start, “{self.graph.start}”, is not a node")
        if len(self.graph.model_dump_json()) > MAX_BYTES:
            raise ValueError(f"a workflow takes at most {MAX_BYTES // 1000} KB")
        for node in self.graph.nodes:
            try:
                _check_edges(node, ids)
                for expression in slots(node.templates()):
                    _check_names(expression, {"input": inputs, "nodes": ids})
            except ValueError as error:
                raise ValueError(f"node “{node.id}”: {error}") from None
        return self


def _check_edges(node: Node, ids: Collection[str]) -> None:
    for outlet, target in node.next.items():
        if outlet not in node.outlets():
            raise ValueError(f"it has no outlet “{outlet}”, only: {', '.join(node.outlets()) or 'none'}")
        if target not in ids:
            raise ValueError(f"it leads to “{target}”, which is not a node")


def _check_names(expression: str, members: dict[str, list[str]]) -> None:
    for part in ast.walk(parse(expression)):
        if isinstance(part, ast.Name) and part.id not in NAMES:
            raise ValueError(f"“{part.id}” means nothing in a template; start with input., nodes. or caller.")
        if isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name):
            known = members.get(part.value.id)
            if known is not None and part.attr not in known:
                raise ValueError(f"there is no {part.value.id}.{part.attr}")
