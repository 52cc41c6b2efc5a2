"""Talk to an MCP server. Each call is a connection of its own, because no process here outlives a request."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TextIO, TypeVar

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, EmbeddedResource, TextContent, TextResourceContents, Tool

from banyan.features.mcp.models import McpEndpoint
from banyan.kernel import outbound
from banyan.kernel.errors import BanyanError
from banyan.kernel.outbound import OutboundError
from banyan.kernel.text import Phrase

MAX_TOOLS = 100
TIMEOUT_S = 30.0

T = TypeVar("T")

# Their messages quote addresses, which often hold a key, and what the server sent.
for _name in ("mcp", "httpx2"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class McpError(BanyanError):
    status = 422

    def __init__(self, code: str, message: str | Phrase) -> None:
        super().__init__(message, code)


def list_tools(endpoint: McpEndpoint, allowed_hosts: Collection[str]) -> list[Tool]:
    async def every_page(client: Client) -> list[Tool]:
        page = await client.list_tools()
        tools = list(page.tools)
        while page.next_cursor and len(tools) <= MAX_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            tools += page.tools
        return tools

    tools = _with_client(endpoint, allowed_hosts, every_page, TIMEOUT_S / 2)
    if len(tools) > MAX_TOOLS:
        raise McpError(
            "too_large",
            Phrase(f"这个服务器的工具超过了 {MAX_TOOLS} 个。", f"The server offers more than {MAX_TOOLS} tools."),
        )
    return tools


def call_tool(
    endpoint: McpEndpoint, allowed_hosts: Collection[str], name: str, arguments: dict[str, Any]
) -> dict[str, Any]:
    result: CallToolResult = _with_client(
        endpoint, allowed_hosts, lambda client: client.call_tool(name, arguments), TIMEOUT_S
    )
    text = "\n".join(map(_text_of, result.content))
    if result.is_error:
        raise McpError(
            "tool_failed", text[:1000] or Phrase("工具失败了，没有说明原因。", "The tool failed and gave no reason.")
        )
    return {"text": text} if result.structured_content is None else {"data": result.structured_content}


def _text_of(block: Any) -> str:
    if isinstance(block, TextContent):
        return block.text
    if isinstance(block, EmbeddedResource) and isinstance(block.resource, TextResourceContents):
        return block.resource.text
    return f"[{block.type} left out]"


def _with_client(
    endpoint: McpEndpoint, allowed_hosts: Collection[str], act: Callable[[Client], Awaitable[T]], timeout: float
) -> T:
    guard = _Guarded(allowed_hosts)

    async def connected(discarded: TextIO) -> T:
        async with asyncio.timeout(timeout), AsyncExitStack() as stack:
            if endpoint.url:
                http = httpx2.AsyncClient(transport=guard, headers=endpoint.secrets, timeout=timeout)
                transport = streamable_http_client(endpoint.url, http_client=await stack.enter_async_context(http))
            else:
                program, *arguments = endpoint.command
                parameters = StdioServerParameters(command=program, args=arguments, env=endpoint.secrets)
                transport = stdio_client(parameters, discarded)
            return await act(await stack.enter_async_context(Client(transport)))

    try:
        with Path(os.devnull).open("w") as discarded:
            return asyncio.run(connected(discarded))
    except Exception as error:  # the SDK raises transport, protocol and validation errors, in groups
        raise guard.refusal or _explained(error) from error


def _explained(error: BaseException) -> McpError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return McpError("timeout", Phrase("MCP 服务器没有及时响应。", "The MCP server did not answer in time."))
    if isinstance(error, FileNotFoundError | PermissionError):
        return McpError(
            "unreachable",
            Phrase(
                "找不到 MCP 服务器的程序，或者无权运行它。", "The MCP server's program was not found or may not be run."
            ),
        )
    if isinstance(error, httpx2.TransportError):
        return McpError("unreachable", Phrase("连不上 MCP 服务器。", "The MCP server could not be reached."))
    return McpError(
        "server_error",
        Phrase(
            f"MCP 服务器的响应不正常：{str(error)[:300]}", f"The MCP server did not answer properly: {str(error)[:300]}"
        ),
    )


class _Guarded(httpx2.AsyncHTTPTransport):
    """Sends each request to an address that the guard has just checked."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        super().__init__()
        self.allowed_hosts = allowed_hosts
        self.refusal: BanyanError | None = None
        """Kept here because the SDK swallows or rewraps what a transport raises."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            target = await asyncio.to_thread(outbound.check, str(request.url), self.allowed_hosts)
        except OutboundError as error:
            self.refusal = error
            raise httpx2.ConnectError(error.message) from error
        request.headers["accept-encoding"] = "identity"
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=target.likeliest_address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": target.host},
        )
        response = await super().handle_async_request(pinned)
        if response.status_code in {401, 403}:
            self.refusal = McpError(
                "bad_key", Phrase("MCP 服务器不接受这个凭据。", "The MCP server refused the credentials.")
            )
        # Never unpacked, so that the limit on size holds.
        response.headers.pop("content-encoding", None)
        response.stream = _Limited(response.stream, self)
        return response


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, guard: _Guarded) -> None:
        self.stream = stream
        self.guard = guard

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self.stream:
            size += len(chunk)
            if size > outbound.MAX_BYTES:
                self.guard.refusal = McpError(
                    "too_large", Phrase("MCP 服务器返回的内容太大。", "The MCP server's answer is too large.")
                )
                raise httpx2.ReadError(self.guard.refusal.message)
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()
