import pytest
from click.testing import CliRunner

from banyan_app.cli import main
from tests.support.client import PASSWORD


@pytest.fixture
def banyan(tmp_path):
    def run(*arguments, typed=None, **settings):
        environment = {f"BANYAN_{name.upper()}": str(value) for name, value in settings.items()}
        folders = {"XDG_CONFIG_HOME": str(tmp_path / "config"), "BANYAN_DATA_DIR": str(tmp_path / "data")}
        return CliRunner().invoke(main, arguments, typed, folders | environment, catch_exceptions=False)

    return run


def test_chat_signs_in_once_streams_a_reply_and_can_continue(banyan, app, person, model):
    model.script(text="(waves) Hello \x1b[2J[bold]there.")
    first = banyan("chat", "I baked bread", url=app.url, typed=f"{person.me['username']}\n{PASSWORD}\n")
    assert first.exit_code == 0
    assert "(waves)\nHello [2J[bold]there.\n" in first.stdout

    assert banyan("chat", "--continue", url=app.url, typed="It was rye").exit_code == 0
    (session,) = person.items("/sessions")
    assert person.texts(session["id"])[::2] == ["I baked bread", "It was rye"]

    banyan("chat", "--sign-out", url=app.url)
    assert banyan("chat", "Hello", url=app.url, username="nobody", password="wrong").exit_code == 1


def test_chat_fails_when_the_reply_does(banyan, app, person, model):
    model.script(fault=401)
    assert (
        banyan("chat", "I baked bread", url=app.url, username=person.me["username"], password=PASSWORD).exit_code == 1
    )


def test_chat_says_when_the_address_is_not_a_banyan(banyan, hub):
    assert "No Banyan answers at" in banyan("chat", "Hello", url=hub.url).stderr


def test_doctor_tries_each_model_and_says_how_to_fix_one_that_fails(banyan, new_database, model):
    model.script("spare", fault=401)
    models = {"llm_api_url": model.url, "llm_api_key": "a-secret", "llm_model": "main", "llm_fallback_model": "spare"}
    result = banyan("doctor", database_url=new_database(), **models)
    assert result.exit_code == 1
    assert "ok    database: PostgreSQL 17" in result.stdout
    assert "ok    chat model main: answered" in result.stdout
    assert "FAIL  chat model spare: The provider refused the API key" in result.stdout
    assert "ok    stickers" in result.stdout
    assert "a-secret" not in result.stdout


def test_doctor_explains_a_database_that_is_not_there(banyan, tmp_path):
    result = banyan("doctor", database_url=f"postgresql://me:a-secret@/banyan?host={tmp_path}")
    assert "Fix: Check BANYAN_DATABASE_URL" in result.stdout
    assert "a-secret" not in result.stdout


def test_a_bad_setting_is_named(banyan):
    assert "BANYAN_LOCAL_CONTEXT_TOKENS" in banyan("doctor", local_context_tokens="lots").stderr
