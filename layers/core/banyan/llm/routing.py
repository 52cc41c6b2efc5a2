"""Which models to try for a purpose, in order."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

import orjson

from banyan.kernel.errors import ConflictError, UnavailableError
from banyan.kernel.host import Host
from banyan.kernel.ports import LocalModelState
from banyan.kernel.text import storable
from banyan.kernel.turn import Turn, Utterance
from banyan.llm.config import SAVED, Model, ModelConfig, Provider, Purpose, from_environment, model_key
from banyan.llm.dialect import Dialect, Learned
from banyan.llm.errors import StillLoadingError, no_model
from banyan.llm.store import learned

# A provider's extra fields serve all its models, and an endpoint may refuse one that is meant for another.
_EMBEDDING_FIELDS = ("dimensions", "output_dimension", "input_type", "task", "task_type", "truncate", "normalized")
_COMMON_FIELDS = ("user", "provider", "keep_alive")
_LONGEST_QUOTE = 2000

SMALL_HISTORY_TOKENS = 2000
"""A small model reads this again whenever what comes before it changes, which takes a minute on two cores."""


@dataclass(frozen=True, eq=False)
class Route:
    model: Model
    url: str | None
    """None for a model on this computer that is not running, and for the built-in embedder."""
    api_key: str = field(repr=False)
    extra_body: Mapping[str, object]
    local: bool = False
    tiny: bool = False
    learned: Learned = field(default_factory=Learned, repr=False)
    shrunk: bool = False
    """Its context is being tried at a smaller size, after an overflow."""

    @property
    def small(self) -> bool:
        return self.model.small

    @classmethod
    def to(cls, model: Model, provider: Provider, api_key: str) -> "Route":
        return cls(model, provider.base_url, api_key, provider.extra_body, local=provider.base_url is None)

    @property
    def key(self) -> str:
        return model_key(None if self.local else self.url, self.model.name)

    @property
    def chat_extras(self) -> dict[str, Any]:
        return {name: value for name, value in self.extra_body.items() if name not in _EMBEDDING_FIELDS}

    @property
    def embedding_extras(self) -> dict[str, Any]:
        return {name: value for name, value in self.extra_body.items() if name in _EMBEDDING_FIELDS + _COMMON_FIELDS}

    def running(self, state: LocalModelState) -> "Route":
        actual = {"name": state.name, "context_tokens": state.context_tokens, "small": state.small or self.model.small}
        model = self.model.model_copy(update=actual)
        return replace(self, model=model, url=state.url, api_key=state.api_key, tiny=state.tiny)

    def sized(self, context_tokens: int) -> "Route":
        return replace(self, model=self.model.model_copy(update={"context_tokens": context_tokens}), shrunk=True)

    def quote(self, said: object) -> str:
        """What its provider said, without the key."""
        text = said if isinstance(said, str) else orjson.dumps(said).decode()
        return storable(text.replace(self.api_key, "[key]") if self.api_key else text).strip()[:_LONGEST_QUOTE]


_environment = lru_cache(maxsize=4)(from_environment)


class Routing:
    def __init__(self, host: Host, saved: ModelConfig) -> None:
        """The environment's models stand until a configuration is saved."""
        self._host, self.saved = host, saved
        self.from_environment = not saved.providers
        self.config, self._plain_keys = _environment(host.settings) if self.from_environment else (saved, {})
        self._chains: dict[tuple[Purpose, str | None], list[Route]] = {}

    @classmethod
    def read(cls, host: Host) -> "Routing":
        return cls(host, SAVED.read(host.db))

    @staticmethod
    def of(turn: Utterance) -> "Routing":
        return turn.once(_preloaded)

    def has_key(self, provider_id: str) -> bool:
        return bool(self.api_key(provider_id))

    def api_key(self, provider_id: str) -> str:
        """One that a lost master key sealed counts as none, so that the Models page opens and asks for it."""
        if sealed := self._sealed_key(provider_id):
            with suppress(ConflictError):
                return self._host.keys.unseal(sealed)
        return self._plain_keys.get(provider_id, "")

    def _sealed_key(self, provider_id: str) -> str:
        return next((provider.sealed_key for provider in self.config.providers if provider.id == provider_id), "")

    def configured(self, purpose: Purpose, prefer: str | None = None) -> list[Route]:
        """The chain as it is written down; `prefer` names a model to put first, if it still exists."""
        if (purpose, prefer) not in self._chains:
            self._chains[purpose, prefer] = self._routes(purpose, prefer)
        return list(self._chains[purpose, prefer])

    def _routes(self, purpose: Purpose, prefer: str | None) -> list[Route]:
        models = {model.id: model for model in self.config.models}
        providers = {provider.id: provider for provider in self.config.providers}
        names = dict.fromkeys([prefer or "", *self.config.routing.get(purpose, [])])
        chosen = [models[name] for name in names if name in models]
        return [
            self._informed(Route.to(each, providers[each.provider], self.api_key(each.provider))) for each in chosen
        ]

    def _informed(self, route: Route) -> Route:
        """With what has been learned of the model, and its list price if it was given none."""
        model, dialect = route.model, self.saved.dialects.get(route.key)
        if dialect and dialect.context_tokens and dialect.context_tokens < model.context_tokens:
            model = model.model_copy(update={"context_tokens": dialect.context_tokens})
        if not (model.input_price or model.output_price) and (prices := self.saved.list_prices.get(route.key)):
            model = model.model_copy(update=dict(prices))
        return replace(route, model=model, learned=Learned(dialect, partial(self._remember, route.key)))

    def _remember(self, key: str, dialect: Dialect) -> None:
        # It can be learned again, so it is not worth an answer.
        with suppress(UnavailableError):
            learned.save_dialect(self._host.db, key, dialect)

    def chain(self, purpose: Purpose, prefer: str | None = None) -> list[Route]:
        """The chat-style models that can be called now. A tiny one only ever chats."""
        routes = []
        for route in self.configured(purpose, prefer):
            if not route.local:
                routes.append(route)
            elif (state := self._state(route)) and state.status == "ready" and (purpose == "chat" or not state.tiny):
                routes.append(route.running(state))
        return routes

    def required(self, purpose: Purpose, prefer: str | None = None) -> list[Route]:
        """The chain, or an error that says whether one is on its way."""
        # Asked first, since a model that became ready between the two would count as neither.
        is_loading = any(state.status == "preparing" for state in self.local_states(purpose))
        if not (chain := self.chain(purpose, prefer)):
            raise StillLoadingError() if is_loading else no_model(purpose)
        return chain

    def local_states(self, purpose: Purpose = "chat") -> list[LocalModelState]:
        """Asking is what starts them."""
        return [state for route in self.configured(purpose) if route.local and (state := self._state(route))]

    def _state(self, route: Route) -> LocalModelState | None:
        return self._host.local_chat.state(route.model.name) if self._host.local_chat else None


def _preloaded(turn: Utterance) -> Routing:
    return Routing(turn.host, turn.loaded.get(SAVED.preload))


def is_answered_by_a_small_model(turn: Turn) -> bool:
    """Then each word of context is paid for in waiting, and a stray one is likely to be repeated."""
    chain = Routing.of(turn).chain("chat", turn.character.model_id)
    return bool(chain and chain[0].small)
