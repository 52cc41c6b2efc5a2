"""schemathesis on the OpenAPI document: no request, valid or not, gets a 500."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from banyan_app.api import PREFIX
from tests.faults.belongings import Belongings
from tests.faults.spec import api, operations

# Each would connect to an address from the request, download something or start a program, or set that up.
REACHES_OUTSIDE = {
    "PUT /admin/models",
    "POST /admin/models/test",
    "POST /admin/models/choose",
    "POST /admin/models/import",
    "POST /admin/evaluation",
    "PUT /admin/voice",
    "PUT /admin/backups/passphrase",
    "PUT /admin/allowed-hosts",
    "PUT /admin/web-services",
    "POST /voice/tts",
    "POST /audio/speech",
    "PUT /satellites/wyoming",
    "POST /notifications/test",
    "POST /notifications/targets",
    "POST /notifications/browsers",
    "POST /contacts",
    "POST /knowledge/urls",
    "POST /knowledge/documents/{document_id}/refresh",
    "PUT /home/link",
    "POST /briefings",
    "POST /calendars/subscribe",
    "POST /calendars/connect",
    "POST /mcp/servers",
    "POST /mcp/servers/{server_id}/refresh",
    "POST /channels",
    "PUT /channels/{channel_id}",
    "POST /automations/{automation_id}/runs",
}
# It waits for a turn, and none runs by itself on this host.
WAITS = {"POST /chat/completions"}
HARMLESS_TOOLS = ["calculator", "iot_control", "no_such_tool"]


def fuzz(site, chosen, examples):
    schema = schemathesis.openapi.from_dict(api().openapi())
    broken, statuses = {}, set()
    for operation in chosen:
        # A new household each time, since an operation may sign the last one out or take its devices away.
        client = site.client(is_admin=True)
        described = schema[PREFIX + operation.path][operation.method]
        for answer in answers(site, client, operation, described, examples):
            statuses.add(answer.status_code)
            # A 503 says that a part, such as speech, is not set up.
            if answer.status_code >= 500 and answer.status_code != 503:
                broken[operation.name] = f"{answer.request.url} {answer.request.body!r:.400}"
    assert not broken, "\n".join(f"{name}: {request}" for name, request in broken.items())
    assert {200, 422} <= statuses


def answers(site, client, operation, described, examples):
    """Real ids go into the path, since a made-up one never gets past the 404."""
    own, got = Belongings(site, client), []
    real = {name: own[name] for name in operation.path_names if hasattr(Belongings, name)}
    takes_input = operation.body or operation.query or len(real) < len(operation.path_names)
    cases = st.one_of([described.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @settings(
        max_examples=examples if takes_input else 1,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from(HARMLESS_TOOLS))
    def call(case, tool):
        case.path_parameters = {**case.path_parameters, **real, **({"name": tool} if "{name}" in case.path else {})}
        headers = {"Authorization": client.http.headers["authorization"]}
        got.append(case.call(base_url=site.url, headers=headers, allow_redirects=False, timeout=60))

    call()
    return got


def fuzzed():
    everything = operations()
    assert {operation.name for operation in everything} >= REACHES_OUTSIDE | WAITS
    return [operation for operation in everything if operation.name not in REACHES_OUTSIDE | WAITS]


def test_a_few_generated_requests_get_no_500(site):
    fuzz(site, [operation for operation in fuzzed() if operation.body or operation.query][::8], examples=4)


@pytest.mark.optional
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("share", range(8))
def test_many_generated_requests_to_every_operation_get_no_500(site, share):
    fuzz(site, fuzzed()[share::8], examples=15)
