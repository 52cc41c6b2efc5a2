"""Through OpenAI's own client."""

import threading
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from tests.support.client import eventually


@pytest.fixture
def ask(app, person):
    client = openai.OpenAI(
        base_url=f"{app.url}/v1", api_key=person.post("/me/api-tokens", name="Editor")["token"], max_retries=0
    )
    assert [model.id for model in client.models.list()] == ["banyan"]

    def create(*texts, **options):
        said = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
        answer = client.chat.completions.create(
            model="any", messages=[{"role": "system", "content": "Be a pirate"}, *said], **options
        )
        return (
            [chunk.choices[0].delta.content or "" for chunk in answer] if options else answer.choices[0].message.content
        )

    return create


def test_a_clients_conversation_is_one_stored_conversation(ask, person, model):
    model.script(text="（点头）Plums are ripe now.", gap=0.03)
    pieces = ask("What is in season", stream=True)
    assert len(pieces) > 3
    assert (first := "".join(pieces)).startswith("(点头)Plums are ripe now.\n\nYou are talking to an AI")

    model.script(text="In a month.")
    assert ask("What is in season", first, [{"type": "text", "text": "And pears"}]) == "In a month."
    assert "pirate" not in model.prompt
    (session,) = person.items("/sessions")
    assert person.texts(session["id"]) == [
        "What is in season",
        "（点头）Plums are ripe now.",
        "And pears",
        "In a month.",
    ]


def test_a_history_from_elsewhere_is_taken_in_unless_it_was_ended_by_new(ask, model):
    ask("About figs", "They are sweet.", "And dates")
    assert "They are sweet." in model.prompt
    ask("About limes", "They are sour.", "/new", ask("/new"), "And dates")
    assert "sour" not in model.prompt


def test_two_answers_are_never_glued_and_a_failure_is_an_error(ask, model):
    model.script("primary", text="The first model got this far", fault="cut", gap=0.03)
    with pytest.raises(openai.APIError, match=r"withdrawn.*Mm-hm"):
        ask("Hello", stream=True)
    assert ask("Hello again") == "Mm-hm."
    model.script(fault=500)
    with pytest.raises(openai.InternalServerError):
        ask("Hello once more")


def test_a_token_only_chats_and_can_be_revoked(app, ask, person):
    issued = person.post("/me/api-tokens", name="Script")
    assert person.request("GET", "/sessions", headers={"authorization": f"Bearer {issued['token']}"}).status_code == 401
    person.delete(f"/me/api-tokens/{person.items('/me/api-tokens')[0]['id']}")
    with pytest.raises(openai.AuthenticationError):
        ask("Hello")


@pytest.mark.parametrize("stream", [False, True])
def test_a_reply_that_the_model_cut_short_says_so(app, person, model, stream):
    model.script(text="The three steps are: first,", finish="length")
    client = openai.OpenAI(base_url=f"{app.url}/v1", api_key=person.post("/me/api-tokens", name="Editor")["token"])
    answer = client.chat.completions.create(model="any", messages=[{"role": "user", "content": "How?"}], stream=stream)
    assert (list(answer)[-1] if stream else answer).choices[0].finish_reason == "length"


@pytest.fixture
def client(app, person):
    """At its default settings, so it retries."""
    token = person.post("/me/api-tokens", name="App", scopes=["chat", "home", "personal"])["token"]
    return openai.OpenAI(base_url=f"{app.url}/v1", api_key=token)


def said(client, *texts, **options):
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
    return client.chat.completions.create(model="banyan", messages=messages, **options).choices[0].message.content


def only_conversation(person):
    (session,) = person.items("/sessions")
    return person.texts(session["id"])


def test_retries_and_regenerations_make_no_second_conversation_or_message(client, person, model):
    model.script(fault=500)
    with pytest.raises(openai.InternalServerError):
        said(client, "About owls")
    model.script(text="They hoot.")
    first = said(client, "About owls")
    assert only_conversation(person) == ["About owls", "They hoot."]
    said(client, "About owls", first, "And crows")
    model.script(text="They caw.")
    assert said(client, "About owls", first, "And crows") == "They caw."
    assert only_conversation(person) == ["About owls", "They hoot.", "And crows", "They caw."]


def test_a_retry_after_a_time_out_gets_the_reply_that_was_under_way(client, person, model):
    model.script(text="Slow and steady wins.", gate=(gate := threading.Event()))
    with ThreadPoolExecutor() as threads:
        first = threads.submit(said, client, "Take your time")
        eventually(lambda: model.replies)
        retry = threads.submit(said, client, "Take your time", extra_headers={"x-stainless-retry-count": "1"})
        gate.set()
    assert retry.result() == first.result()
    assert len(model.replies) == 1
    assert only_conversation(person) == ["Take your time", "Slow and steady wins."]


def test_an_order_is_obeyed_again_but_not_by_regenerating_and_never_unlocks(client, ask, person, model):
    person.post("/home/demo")
    ask("turn on the bedroom light")
    assert person.items("/devices/changes") == []
    for _ in range(2):
        assert "now on" in said(client, "turn on the bedroom light")
        assert person.post(
            "/tools/iot_control/run", arguments={"device": "light-bedroom", "field": "power", "value": False}
        )["ok"]
    assert len(person.items("/devices/changes")) == 4

    for _ in range(2):
        said(client, "Hi", "Hello", "set a timer for 10 minutes")
        assert "own chat" in said(client, "Hi", "Hullo", "unlock the front door")
    assert len(person.items("/reminders")) == 1


HOUSEKEEPING = (
    "### Task:\nGenerate a short title.\n### Chat History:\n<chat_history>\nUSER: lights off\n</chat_history>",
    "Please write a four-word title for our conversation, with no punctuation.",
    "Based on the chat history, give this conversation a name.",
    "请给这段对话起一个标题",
)


def test_a_clients_own_prompts_are_not_the_persons_words(client, person, model):
    for prompt in HOUSEKEEPING:
        said(client, prompt)
        assert model.requests[-1]["messages"] == [{"role": "user", "content": prompt}]
    assert said(client, "What is the capital of France?", max_tokens=3) == "OK"
    assert person.items("/sessions") == []
    said(client, "Suggest a title for my novel about owls")
    assert len(person.items("/sessions")) == 1


def test_speech_needs_its_own_scope(client):
    with pytest.raises(openai.PermissionDeniedError, match="voice"):
        client.audio.speech.create(model="tts-1", voice="alloy", input="Hello")
