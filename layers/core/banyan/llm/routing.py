"""Which models to try for a purpose, in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from banyan.kernel.host import Host
from banyan.kernel.ports import LocalModelState
from banyan.llm.config import SAVED, Model, ModelConfig, Provider, Purpose, from_environment


@dataclass(frozen=True, eq=False)
class Route:
    model: Model
    url: str | None
    """None for a model on this computer that is not running, and for the built-in embedder."""
    api_key: str = field(repr=False)
    extra_body: Mapping[str, object]
    local: bool = False
    tiny: bool = False

    @classmethod
    def to(cls, model: Model, provider: Provider, api_key: str) -> "Route":
        return cls(model, provider.base_url, api_key, provider.extra_body, local=provider.base_url is None)

    def running(self, state: LocalModelState) -> "Route":
        model = self.model.model_copy(update={"name": state.name, "context_tokens": state.context_tokens})
        return replace(self, model=model, url=state.url, api_key=state.api_key, tiny=state.tiny)


_environment = lru_cache(maxsize=4)(from_environment)


class Routing:
    def __init__(self, host: Host, saved: ModelConfig) -> None:
        """The environment's models stand until a configuration is saved."""
        self._host = host
        self.from_environment = not saved.providers
        self.config, self._plain_keys = _environment(host.settings) if self.from_environment else (saved, {})

    @classmethod
    def read(cls, host: Host) -> "Routing":
        return cls(host, SAVED.read(host.db))

    def has_key(self, provider_id: str) -> bool:
        return bool(self._sealed_key(provider_id) or self._plain_keys.get(provider_id))

    def api_key(self, provider_id: str) -> str:
        sealed = self._sealed_key(provider_id)
        return self._host.keys.unseal(sealed) if sealed else self._plain_keys.get(provider_id, "")

    def _sealed_key(self, provider_id: str) -> str:
        return next((provider.sealed_key for provider in self.config.providers if provider.id == provider_id), "")

    def configured(self, purpose: Purpose, prefer: str | None = None) -> list[Route]:
        """The chain as it is written down; `prefer` names a model to put first, if it still exists."""
        models = {model.id: model for model in self.config.models}
        providers = {provider.id: provider for provider in self.config.providers}
        names = dict.fromkeys([prefer or "", *self.config.routing.get(purpose, [])])
        chosen = [models[name] for name in names if name in models]
        return [Route.to(model, providers[model.provider], self.api_key(model.provider)) for model in chosen]

    def chain(self, purpose: Purpose, prefer: str | None = None) -> list[Route]:
        """The chat-style models that can be called now. A tiny one only ever chats."""
        routes = []
        for route in self.configured(purpose, prefer):
            if not route.local:
                routes.append(route)
            elif (state := self._state(route)) and state.status == "ready" and (purpose == "chat" or not state.tiny):
                routes.append(route.running(state))
        return routes

    def local_states(self, purpose: Purpose = "chat") -> list[LocalModelState]:
        """Asking is what starts them."""
        return [state for route in self.configured(purpose) if route.local and (state := self._state(route))]

    def _state(self, route: Route) -> LocalModelState | None:
        return self._host.local_chat.state(route.model.name) if self._host.local_chat else None
