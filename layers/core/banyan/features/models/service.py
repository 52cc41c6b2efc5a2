"""Reading, trying and saving the model configuration. A key goes in and never comes out."""

import time
from urllib.parse import urlsplit

from pydantic import ValidationError

from banyan.features.models.models import ConfigEdit, ConfigView, ModelChoice, ProviderEdit, ProviderView, Trial
from banyan.kernel.errors import InvalidError, explain
from banyan.kernel.host import Host
from banyan.llm.call import Request
from banyan.llm.config import SAVED, Model, ModelConfig, StoredProvider
from banyan.llm.embeddings import Embedder
from banyan.llm.errors import ModelError
from banyan.llm.race import answer_unwatched
from banyan.llm.routing import Route, Routing

# The gateway gives up on a request after 30 s.
_TRIAL_S = 25


def view(host: Host) -> ConfigView:
    routing = Routing.read(host)
    providers = [ProviderView(**p.model_dump(), has_key=routing.has_key(p.id)) for p in routing.config.providers]
    return ConfigView(
        providers=providers,
        models=routing.config.models,
        routing=routing.config.routing,
        from_environment=routing.from_environment,
    )


def save(host: Host, edit: ConfigEdit) -> ConfigView:
    current = Routing.read(host)
    providers = [
        StoredProvider(**provider.model_dump(), sealed_key=host.keys.seal(key) if key else "")
        for provider in edit.providers
        for key in [_key_for(current, provider)]
    ]
    try:
        config = ModelConfig(providers=providers, models=edit.models, routing=edit.routing)
    except ValidationError as error:
        raise InvalidError(explain(error.errors())) from None
    SAVED.save(host.db, config)
    _run_local_models(host, Routing(host, config))
    return view(host)


def _run_local_models(host: Host, routing: Routing) -> None:
    if host.local_chat:
        routes = [route for purpose in routing.config.routing for route in routing.configured(purpose)]
        host.local_chat.keep_only({route.model.name for route in routes if route.local})
        routing.local_states()


def _key_for(current: Routing, provider: ProviderEdit) -> str:
    if provider.api_key is not None:
        return provider.api_key
    before = next((stored for stored in current.config.providers if stored.id == provider.id), None)
    if not before or not current.has_key(provider.id):
        return ""
    # Otherwise pointing the provider at one's own server would be a way to read the key.
    if urlsplit(before.base_url or "")[:2] != urlsplit(provider.base_url or "")[:2]:
        raise InvalidError(f"The address of {provider.id} has changed, so enter its key again.", "key_needed")
    return current.api_key(provider.id)


def choose(host: Host, choice: ModelChoice) -> ConfigView:
    """Make one model the first for chat and background work, keeping whatever else is configured."""
    current, model = view(host), _model_of(choice)
    providers = [ProviderEdit(**p.model_dump()) for p in current.providers if p.id != choice.provider.id]
    models = current.models if any(known.id == model.id for known in current.models) else [*current.models, model]
    routing = dict(current.routing)
    for purpose in ("chat", "background") if choice.purpose == "chat" else (choice.purpose,):
        routing[purpose] = [model.id, *(name for name in routing.get(purpose, []) if name != model.id)]
    return save(host, ConfigEdit(providers=[*providers, choice.provider], models=models, routing=routing))


def keeping_embeddings(host: Host, edit: ConfigEdit) -> ConfigEdit:
    """Otherwise a file about chat models would quietly switch off recall by meaning."""
    current = view(host)
    chain = current.routing.get("embedding")
    if "embedding" in edit.routing or not chain:
        return edit
    models = [model for model in current.models if model.id in chain and all(model.id != m.id for m in edit.models)]
    missing = {model.provider for model in models} - {provider.id for provider in edit.providers}
    providers = [ProviderEdit(**provider.model_dump()) for provider in current.providers if provider.id in missing]
    return ConfigEdit(
        providers=edit.providers + providers, models=edit.models + models, routing={**edit.routing, "embedding": chain}
    )


def _model_of(choice: ModelChoice) -> Model:
    return Model(id=f"{choice.provider.id}/{choice.model}"[:300], provider=choice.provider.id, name=choice.model)


def try_out(host: Host, choice: ModelChoice) -> Trial:
    """Call the model the way a turn would."""
    route = Route.to(_model_of(choice), choice.provider, _key_for(Routing.read(host), choice.provider))
    began = time.monotonic()
    try:
        answer = _embed(host, route) if choice.purpose == "embedding" else _greet(host, route)
    except ModelError as error:
        return Trial(ok=False, code=error.code, message=error.message)
    return Trial(ok=True, message=answer, latency_ms=round((time.monotonic() - began) * 1000))


def _greet(host: Host, route: Route) -> str:
    if route.local:
        if not host.local_chat:
            raise ModelError("This deployment cannot run a model itself. Choose a provider.", "no_model")
        state = host.local_chat.state(route.model.name)
        if state.status != "ready":
            raise ModelError(state.detail, "preparing" if state.status == "preparing" else "no_model")
        route = route.running(state)
    request = Request([{"role": "user", "content": "Say hello in three words."}])
    return answer_unwatched(host.settings, route, request, _TRIAL_S).text.strip()[:200]


def _embed(host: Host, route: Route) -> str:
    (vector,) = Embedder.of(host, route).embed(["hello"], _TRIAL_S)
    return f"{len(vector)} dimensions"
