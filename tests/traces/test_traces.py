from datetime import timedelta

import time_machine

from banyan.kernel import clock
from banyan.kernel.job_runner import run_daily


def test_a_trace_has_each_call_and_its_exact_prompt_for_the_person_alone(app, person, model):
    model.script("primary", fault=500)
    reply = person.chat().say("A question about herons")
    trace = person.get(f"/traces/{reply.events[-1]['trace_id']}")

    assert [(call["outcome"], call["completion_tokens"]) for call in trace["calls"]] == [
        ("provider_error", 0),
        ("ok", 20),
    ]
    assert [call["request"] for call in trace["calls"]] == model.replies
    assert {"queue", "load", "context", "model default/fallback"} <= {span["name"] for span in trace["spans"]}
    assert "test-model-key" not in str(trace)
    assert [listed["message"] for listed in person.items("/traces")] == ["A question about herons"]
    assert app.admin.refusal("GET", f"/traces/{trace['id']}")[0] == 404


def test_traces_go_with_their_conversation(person):
    (chat := person.chat()).say("A question about herons")
    person.delete(f"/sessions/{chat.session_id}")
    assert person.items("/traces") == []


def test_traces_are_kept_for_their_retention(still):
    still.say(still.person(), "A question about herons")
    for days, left in ((13, 1), (15, 0)):
        with time_machine.travel(clock.now() + timedelta(days)):
            run_daily(still.host)
        assert still.host.db.value("SELECT count(*) FROM traces") == left
