from fastapi import APIRouter
from pydantic import BaseModel

from banyan.features.accounts.auth import Me
from banyan.features.sandbox.tools import TOOLS, is_available
from banyan.features.tools.grants import permits
from banyan.kernel.tool import Caller, Cause
from banyan.kernel.web import CurrentHost

router = APIRouter(prefix="/sandbox", tags=["sandbox"])


class SandboxStatus(BaseModel):
    available: bool
    granted: list[str]
    """The sandbox tools that the caller may use."""


@router.get("")
def get_sandbox(host: CurrentHost, me: Me) -> SandboxStatus:
    caller = Caller.acting(host, me, Cause("page"))
    return SandboxStatus(available=is_available(host), granted=[tool.name for tool in TOOLS if permits(caller, tool)])
