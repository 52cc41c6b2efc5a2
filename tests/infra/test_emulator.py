"""`cdk deploy` to ministack, with real PostgreSQL and real clients. Part of `make test-aws`."""

import json
import re
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import botocore.session
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from banyan.kernel import clock
from banyan.kernel.db import Database
from banyan.kernel.ids import new_id
from banyan_app.aws.wake import HEAD_START
from infra_cdk import deploy, tools
from tests.calendars.samples import ics
from tests.characters.cards import as_json, as_zip, card
from tests.customers.test_site import SITE, exchange, visit
from tests.infra.aurora import login_for
from tests.infra.emulator import ministack, with_dependencies_in_place
from tests.infra.templates import synthesise
from tests.stories.test_moving_in import chat_file
from tests.support.client import PASSWORD, Client, eventually

pytestmark = [pytest.mark.optional, pytest.mark.timeout(900)]
PATIENCE_S = 150


@dataclass
class Deployed:
    owner: Client
    db: Database
    aws: botocore.session.Session


@pytest.fixture(scope="module")
def deployed(own_bundle, new_database, model_server, tmp_path_factory):
    folder, database_url = tmp_path_factory.mktemp("emulator"), new_database("template0")
    settings = {"BANYAN_LLM_API_URL": model_server.url, "BANYAN_LLM_MODEL": "primary"}
    shipped = with_dependencies_in_place(own_bundle, folder / "bundle")
    # Fetched now, while the environment still trusts the usual certificates.
    tools.cdk()
    with ministack(folder) as environment, patch.dict("os.environ", environment), closing(Database(database_url)) as db:
        assembly, aws = folder / "cdk.out", botocore.session.get_session()
        synthesise(assembly, emulator=environment["AWS_ENDPOINT_URL"], bundle=str(shipped), settings=settings)
        deploy.cdk(assembly, environment, "bootstrap")
        secret = deploy.deploy_stack(assembly, environment, "banyan-data")["DatabaseSecret"]
        login = json.dumps(login_for(database_url))
        aws.create_client("secretsmanager").put_secret_value(SecretId=secret, SecretString=login)
        outputs = deploy.deploy_stack(assembly, environment, "--exclusively", "banyan-app")
        assert db.rows("SELECT FROM users") == [], "the deployment has migrated the database"

        try:
            url, code = re.search(r"(\S+)/setup#code=(\w+)", deploy.greeting(outputs, aws)).groups()
            Client(url).post("/setup", code=code, username="owner", password=PASSWORD)
            assert "setup" not in deploy.greeting(outputs, aws)
            with closing(Client.signed_in(url, "owner")) as owner:
                yield Deployed(owner, db, aws)
        finally:
            assert logged_errors(aws) == []
        deploy.destroy_app(assembly, environment, "--force")
        stacks = aws.create_client("cloudformation").describe_stacks()["Stacks"]
        left = {stack["StackName"] for stack in stacks if stack["StackStatus"] != "DELETE_COMPLETE"}
        assert left == {"CDKToolkit", "banyan-data"}


def logged_errors(aws):
    logs = aws.create_client("logs")
    groups = [group["logGroupName"] for group in logs.describe_log_groups()["logGroups"]]
    lines = [event["message"] for group in groups for event in logs.filter_log_events(logGroupName=group)["events"]]
    assert any('"level":"INFO"' in line for line in lines), lines
    return [line for line in lines if '"level":"ERROR"' in line]


def say(chat, text):
    chat.frame(type="message", id=(message_id := new_id()), session_id=chat.session_id, content=text)
    turn_id = chat.expect("accepted", id=message_id, seconds=PATIENCE_S)["turn_id"]
    assert chat.expect("final", turn_id=turn_id, seconds=PATIENCE_S)["status"] == "complete"
    return "".join(event["text"] for event in chat.unread if event["type"] == "delta" and event["turn_id"] == turn_id)


def test_a_socket_needs_a_ticket(deployed):
    url = deployed.owner.post("/auth/ws-ticket")["url"]
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{url}x", proxy=None, open_timeout=PATIENCE_S)


def test_a_chat_is_streamed_stored_and_followed_by_its_stages(deployed, model):
    model.script(text="你好，我在呢。")
    chat = deployed.owner.chat()
    assert say(chat, "我养了一只叫团子的猫") == "你好，我在呢。"
    assert deployed.owner.texts(chat.session_id) == ["我养了一只叫团子的猫", "你好，我在呢。"]

    machines = deployed.aws.create_client("stepfunctions")
    (machine,) = machines.list_state_machines()["stateMachines"]

    def succeeded():
        return machines.list_executions(stateMachineArn=machine["stateMachineArn"], statusFilter="SUCCEEDED")[
            "executions"
        ]

    execution = eventually(succeeded, PATIENCE_S)[0]
    output = json.loads(machines.describe_execution(executionArn=execution["executionArn"])["output"])
    assert {"stage": "memory", "outcome": "done"} in output
    assert "failed" not in {branch["outcome"] for branch in output}
    assert "团子" in deployed.owner.items("/memory/search", q="团子")[0]["text"], "recall works on terms alone"


def test_a_reminder_arrives_through_the_queue(deployed, model):
    chat = deployed.owner.chat()
    say(chat, "remind me in 10 seconds to stretch")
    assert "stretch" in chat.expect("notification", seconds=PATIENCE_S)["text"]
    assert model.replies == []


def test_a_distant_reminder_makes_a_schedule_that_fires_the_jobs_function(deployed, model):
    chat, scheduler = deployed.owner.chat(), deployed.aws.create_client("scheduler")
    say(chat, "remind me in 2 hours to water the plants")
    (reminder,) = (each for each in deployed.owner.items("/reminders") if "plants" in each["text"])
    name = f"wake-{(datetime.fromisoformat(reminder['due_at']) - HEAD_START).astimezone(UTC):%Y%m%d-%H%M}"
    schedule = scheduler.get_schedule(GroupName="banyan-wake", Name=name)

    # The emulator's clock cannot be moved, so the reminder and its schedule are, once nothing else could find it.
    eventually(lambda: quiet(deployed), PATIENCE_S)
    deployed.db.run("UPDATE reminders SET due_at = now() WHERE id = %(id)s", id=reminder["id"])
    deployed.db.run("UPDATE jobs SET run_at = now() WHERE run_at = %(due)s", due=reminder["due_at"])
    kept = {
        key: schedule[key] for key in ("Name", "GroupName", "Target", "FlexibleTimeWindow", "ActionAfterCompletion")
    }
    scheduler.update_schedule(**kept, ScheduleExpression=f"at({clock.now() + timedelta(seconds=2):%Y-%m-%dT%H:%M:%S})")
    assert "plants" in chat.expect("notification", seconds=PATIENCE_S)["text"]
    assert name not in [each["Name"] for each in scheduler.list_schedules(GroupName="banyan-wake")["Schedules"]]


def test_a_visitor_on_a_listed_site_is_answered(deployed, model):
    model.script(text="We open at nine.", chunk=100)
    channel = deployed.owner.post("/channels", kind="web", name="Site", bot_name="Fern", origins=[SITE])
    with visit(channel) as socket:
        assert "Fern" in exchange(socket, "ready", type="hello")
        assert "We open at nine." in exchange(socket, '"side":"shop"', type="say", id="1", text="When do you open?")
    with pytest.raises(InvalidStatus), visit(channel, origin="https://other.example"):
        pass
    assert len(deployed.owner.items("/rooms")) == 1


def test_a_list_is_kept_by_chat_and_open_pages_are_told(deployed, model):
    chat = deployed.owner.chat()
    say(chat, "Add oat milk and rice to the shopping list")
    chat.expect("lists_changed", seconds=PATIENCE_S)
    (kept,) = deployed.owner.items("/lists")
    assert ([item["text"] for item in kept["items"]], model.replies) == (["oat milk", "rice"], [])


def test_a_calendar_is_read_in_a_child_process_and_answers(deployed):
    weekly = ics("UID:choir|SUMMARY:Choir|DTSTART;TZID=Europe/London:20250106T120000|RRULE:FREQ=WEEKLY")
    deployed.owner.upload("/calendars/import", "choir.ics", weekly.encode()).raise_for_status()
    assert "Choir" in say(deployed.owner.chat(), "What's on Monday?")


def test_a_story_is_moved_in_by_a_job_and_goes_on(deployed, model):
    owner, lore = deployed.owner, {"entries": [{"keys": ["attic"], "content": "Bats live there."}]}
    folder = {
        "characters/Odile.json": as_json(card(character_book=lore)),
        "chats/Odile/First visit.jsonl": chat_file({}, {"is_user": False, "mes": "Mind the step."}),
    }
    file_id = owner.upload("/files", "st.zip", as_zip(folder)).json()["id"]
    owner.call("POST", "/stories/imports", data={"file_id": file_id})
    eventually(lambda: owner.items("/stories/imports")[0]["status"] == "done", PATIENCE_S, 1)
    (story,) = (each for each in owner.items("/sessions") if each["mode"] == "story")
    assert say(owner.chat(story["id"]), "I climb to the attic.") == "Mm-hm."
    assert "Mind the step." in model.prompt
    assert "Bats live there." in model.prompt


def test_a_dose_rings_and_is_confirmed_in_a_word(deployed, model):
    chat = deployed.owner.chat()
    say(chat, "remind me in 10 seconds to take my heart pills")
    assert "heart pills" in chat.expect("notification", seconds=PATIENCE_S)["text"]
    say(chat, "taken")
    (dose,) = (each for each in deployed.owner.items("/reminders/log") if "pills" in each["text"])
    assert (dose["status"], model.replies) == ("done", [])


def test_a_satellite_is_answered_through_the_openai_api(deployed, model):
    token = deployed.owner.post("/me/api-tokens", name="Home", scopes=["home"])["token"]
    asked = {"messages": [{"role": "user", "content": "Tell me a joke"}], "stream": True}
    url, bearer = f"{deployed.owner.url}/v1/chat/completions", {"authorization": f"Bearer {token}"}
    events = deployed.owner.http.post(url, json=asked, headers=bearer).text
    assert "Mm-hm." in events
    assert events.endswith("[DONE]\n\n")


def test_an_evaluation_runs_in_a_database_of_its_own(deployed, model):
    deployed.owner.post("/admin/evaluation")
    outcomes = eventually(lambda: deployed.owner.get("/admin/evaluation")["outcomes"], PATIENCE_S, 1)
    deployed.owner.delete("/admin/evaluation")
    assert outcomes[0]["error"] is None


def quiet(deployed):
    queues = deployed.aws.create_client("sqs")
    counts = ["ApproximateNumberOfMessages" + state for state in ("", "Delayed", "NotVisible")]
    found = (
        queues.get_queue_attributes(QueueUrl=url, AttributeNames=counts) for url in queues.list_queues()["QueueUrls"]
    )
    return all(count == "0" for queue in found for count in queue["Attributes"].values())
