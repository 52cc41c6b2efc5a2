"""Each tool of a connected server, as a tool like any other."""

import re
from functools import lru_cache
from typing import Any
from zlib import crc32

import orjson

from banyan.features.mcp import service
from banyan.features.mcp.models import McpServer, McpTool
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.feature import Feature
from banyan.kernel.preload import Preload
from banyan.kernel.text import Phrase
from banyan.kernel.tool import AnyArguments, Caller, Tool

_DESTRUCTIVE = Phrase(
    "“{tool}”可能会删除或覆盖数据。要执行吗？{arguments}", "{tool} may delete or overwrite data. Run it? {arguments}"
)


def build() -> Feature:
    return Feature("mcp", preloads=(SERVER_TOOLS,), tool_sources=(lambda caller: caller.loaded.get(SERVER_TOOLS),))


@lru_cache(maxsize=64)
def _tools_of(servers: str | None) -> tuple[Tool[Any], ...]:
    parsed = (McpServer(**row) for row in orjson.loads(servers or "[]"))
    return tuple(
        _as_tool(server, tool) for server in parsed for tool in server.tools if tool.name not in server.hidden_tools
    )


SERVER_TOOLS = Preload(
    "SELECT json_agg(s ORDER BY name)::text FROM mcp_servers s WHERE household_id = %(household_id)s AND enabled",
    _tools_of,
)


def _as_tool(server: McpServer, tool: McpTool) -> Tool[AnyArguments]:
    def run(caller: Caller, arguments: AnyArguments) -> object:
        from banyan.features.mcp import client

        endpoint = service.endpoint_of(caller.host, caller.person.household_id, server.id)
        return client.call_tool(endpoint, allowed_hosts(caller.host.db), tool.name, arguments.model_dump())

    def ask(caller: Caller, arguments: AnyArguments) -> str:
        return _DESTRUCTIVE.say(caller.language, tool=title, arguments=arguments.model_dump_json()[:1500])

    title = f"{server.name}: {tool.name}"
    return Tool(
        _name(f"{server.permission}_{tool.name}"),
        tool.description or title,
        AnyArguments,
        run,
        # A hint that makes us more careful is always believed.
        effect="read" if tool.read_only and server.trust_hints else "send",
        confirm=ask if tool.destructive else None,
        access="admin" if server.transport == "stdio" else "granted",
        title=Phrase(title, title),
        outside_text=True,
        timeout_s=40,
        permission=server.permission,
        parameters=tool.parameters,
    )


def _name(wanted: str) -> str:
    """Providers take 64 letters, digits, hyphens and underscores. A name that had to change is kept distinct."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)
    return wanted if plain == wanted and len(wanted) <= 64 else f"{plain[:57]}_{crc32(wanted.encode()) >> 8:06x}"
