"""The HTTP API. Routers are listed apart from the catalog, so that a turn never imports FastAPI."""

from collections.abc import Sequence
from importlib import import_module
from json import JSONDecodeError

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from banyan.kernel.errors import BanyanError, InvalidError, NotFoundError, explain
from banyan.kernel.host import Host
from banyan.kernel.web import CurrentHost
from banyan_app.api_guard import Guard, error_response

PREFIX = "/api/v1"
ROUTES = [
    "accounts",
    "history",
    "traces",
    "models",
    "conversation",
    "tools",
    "notifications",
    "voice",
    "pictures",
    "stickers",
    "files",
    "safety",
    "knowledge",
    "tables",
    "persona",
    "home",
    "automations",
    "reminders",
    "briefing",
    "memory",
    "privacy",
    "family",
    "toolbox",
    "sandbox",
    "mcp",
    "skills",
    "workflows",
    "setup",
    "channels",
    "completions",
    "operations",
]


class Problem(BaseModel):
    code: str
    message: str


class ErrorAnswer(BaseModel):
    error: Problem


class Health(BaseModel):
    status: str


def routers(features: Sequence[str] = ROUTES) -> list[APIRouter]:
    return [import_module(f"banyan.features.{name}.routes").router for name in features]


def create_api(host: Host | None, features: Sequence[str] = ROUTES) -> FastAPI:
    """With no host it can only describe itself."""
    api = FastAPI(
        title="Banyan",
        version="1",
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses={"4XX": {"model": ErrorAnswer}, 503: {"model": ErrorAnswer}},
        exception_handlers=dict.fromkeys((BanyanError, RequestValidationError, HTTPException), _answer_error),
    )
    api.state.host = host
    api.add_api_route(f"{PREFIX}/health", health, tags=["health"])
    for router in routers(features):
        api.include_router(router, prefix=PREFIX)
    origins = host.settings.origins if host else []
    api.add_middleware(Guard, origins=origins)
    if origins:
        api.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    return api


def health(host: CurrentHost) -> Health:
    host.db.run("SELECT")
    return Health(status="ok")


async def _answer_error(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError() if any(problem["loc"][0] == "path" for problem in error.errors()):
            return error_response(NotFoundError("There is nothing at this address."))
        case RequestValidationError(__cause__=JSONDecodeError(msg=what, lineno=line, colno=column)):
            return error_response(InvalidError(f"The body is not valid JSON: {what} at line {line}, column {column}."))
        case RequestValidationError(body=bytes()):
            return error_response(InvalidError("Send the body as JSON, with `content-type: application/json`."))
        case RequestValidationError():
            return error_response(InvalidError(explain(error.errors())))
        case HTTPException(__cause__=BanyanError() as cause):
            return error_response(cause)
        case HTTPException():
            code = {404: "not_found", 405: "bad_method"}.get(error.status_code, "bad_request")
            response = error_response(BanyanError(error.detail, code), error.status_code)
            response.headers.update(error.headers or {})
            return response
        case BanyanError():
            return error_response(error, language=getattr(request.state, "language", "en"))
    raise error
