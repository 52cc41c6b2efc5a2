from banyan.kernel import jobs
from banyan.kernel.ids import new_id
from banyan.kernel.logs import log_failure
from tests.support.client import eventually


def states(app):
    return {part["part"]: part["state"] for part in app.admin.get("/admin/operations")["parts"]}


def test_health_follows_the_models_and_the_days_count_turns(app, person, model):
    chat = person.chat()
    before = app.admin.items("/admin/operations/days")[-1]
    model.script(fault=500)
    chat.say("A question about herons")
    assert states(app).items() >= {"chat_model": "failed", "database": "ok", "migrations": "ok", "files": "ok"}.items()
    model.script()
    chat.say("A question about egrets")

    assert states(app)["chat_model"] == "warning"
    assert app.admin.get("/admin/operations")["activity"]["people_online"] >= 1
    after = app.admin.items("/admin/operations/days")[-1]
    assert (after["turns"] - before["turns"], after["failed"] - before["failed"]) == (2, 1)
    assert after["median_first_text_ms"] > 0
    assert "messages" in [table["name"] for table in app.admin.items("/admin/operations/tables")]
    assert person.refusal("GET", "/admin/operations")[0] == 403


def test_a_dead_job_is_shown_and_runs_when_retried(app):
    app.host.blobs.put(key := f"health/{new_id()}", b"left over", "text/plain")
    with app.host.db.transaction() as tx:
        job_id = jobs.enqueue(app.host, tx, "download.expire", {"key": key})
        tx.run("UPDATE jobs SET dead = true, error = 'OSError' WHERE id = %(id)s", id=job_id)
    assert (job_id, "OSError") in [(job["id"], job["error"]) for job in app.admin.items("/admin/jobs", dead=True)]

    app.admin.post(f"/admin/jobs/{job_id}/retry")
    eventually(lambda: app.host.blobs.get(key) is None)
    assert app.admin.refusal("DELETE", f"/admin/jobs/{job_id}")[0] == 404


def test_recent_logs_name_a_failure_without_its_message(app):
    log_failure("an example", ValueError(private := new_id()))
    shown = [entry["message"] for entry in app.admin.items("/admin/operations/logs")]
    assert any(message.startswith("an example failed: ValueError") for message in shown)
    assert private not in str(shown)


def test_metrics_need_their_own_token(app, monkeypatch):
    assert app.admin.refusal("GET", "/metrics")[0] == 401
    monkeypatch.setenv("BANYAN_METRICS_TOKEN", "for the scraper")
    text = app.admin.request("GET", "/metrics", headers={"authorization": "Bearer for the scraper"}).text
    assert {"banyan_open_turns", "banyan_recent_turns", "banyan_model_tokens"} <= set(text.split())
