import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from click.testing import CliRunner

from banyan.kernel.db import Database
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


def test_chat_takes_a_long_chinese_file_from_a_pipe_and_ignores_a_proxy(banyan, app, person, hub, monkeypatch):
    monkeypatch.setenv("http_proxy", hub.url)
    monkeypatch.setenv("no_proxy", "")
    text, account = "今天去公园散步。" * 800, {"username": person.me["username"], "password": PASSWORD}
    assert banyan("chat", url=app.url, typed=text.encode("gbk"), **account).exit_code == 0
    assert "too long" in banyan("chat", url=app.url, typed=text * 2).stderr
    assert "nothing to send" in banyan("chat", url=app.url, typed="").stderr
    (session,) = person.items("/sessions")
    assert person.texts(session["id"])[0] == text


def test_a_piped_message_is_not_taken_for_a_password(banyan, app, tmp_path):
    cut_short = tmp_path / "config/banyan/sign-ins" / quote(app.url, safe="")
    cut_short.parent.mkdir(parents=True)
    cut_short.touch()
    assert "Sign in first" in banyan("chat", url=app.url, typed="Dear diary\nToday I baked\n").stderr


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


def test_doctor_makes_no_new_key_for_a_database_that_has_accounts(banyan, app, tmp_path):
    assert "FAIL  master key" in banyan("doctor", database_url=app.host.db.url).stdout
    assert not (tmp_path / "data/master.key").exists()


def test_a_bad_setting_is_named(banyan):
    assert "BANYAN_LOCAL_CONTEXT_TOKENS" in banyan("doctor", local_context_tokens="lots").stderr
    assert "Error: BANYAN_HUB_MIRROR: " in banyan("doctor", hub_mirror="mirror.example").stderr


def test_a_fault_in_a_statement_is_not_blamed_on_the_address(banyan, app, monkeypatch):
    monkeypatch.setattr(Database, "row", lambda db, *_, **__: db.run("SELECT %(never_given)s"))
    with pytest.raises(psycopg.ProgrammingError, match="never_given"):
        banyan("reset-password", "admin", database_url=app.host.db.url)


def test_doctor_does_not_print_the_password_of_an_address_that_it_cannot_read(banyan):
    printed = banyan("doctor", database_url="postgres:/me:a-secret@db").stdout
    assert ("FAIL  database: BANYAN_DATABASE_URL cannot be read" in printed, "a-secret" in printed) == (True, False)


def test_serve_does_not_print_the_password_of_an_address_that_it_cannot_read(tmp_path):
    command = [Path(sys.executable).with_name("banyan"), "serve", "--port", "0"]
    environment = {"BANYAN_DATA_DIR": str(tmp_path), "BANYAN_DATABASE_URL": "postgres:/me:a-secret@db"}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    assert printed.startswith("Error: BANYAN_DATABASE_URL cannot be read")
    assert "a-secret" not in printed
