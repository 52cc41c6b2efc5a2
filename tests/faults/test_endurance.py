import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.endurance import MODEL_KEY, PATIENCE_S, PRIVATE_WORD, Keeper, Rig, Talker, reply_to
from tests.support.client import eventually

SEED, PEOPLE, TURNS, REMINDERS, EACH_FAULT = 1, 20, 2000, 500, 4


def break_things(rig, talkers, talking):
    """Spread over the run by turns answered, so that a slow machine meets the same faults in the same order."""
    chance, done = random.Random(SEED), Counter()
    faults = chance.sample(rig.faults * EACH_FAULT, len(rig.faults) * EACH_FAULT)
    for index, fault in enumerate(faults, 1):
        while sum(len(talker.said) for talker in talkers) < TURNS * index // (len(faults) + 2):
            [each.result() for each in talking if each.done()]
            time.sleep(0.05)
        print(f"{sum(len(talker.said) for talker in talkers)} turns: {fault.__name__}", flush=True)
        fault(chance)
        done[fault.__name__] += 1
    return done


def check_conversation(db, talker):
    stored = db.rows(
        """SELECT role, text FROM messages WHERE session_id = %(id)s AND (role = 'user' OR turn_id IS NOT NULL)
           AND role <> 'notice' ORDER BY position""",
        id=talker.session_id,
    )
    expected = [line for text in talker.said for line in (("user", text), ("assistant", reply_to(text)))]
    assert [(row["role"], row["text"]) for row in stored] == expected


def check_reminders(db, accepted):
    eventually(lambda: not db.value("SELECT count(*) FROM reminders WHERE status = 'scheduled'"), PATIENCE_S)
    stored = db.rows(
        """SELECT text, (SELECT count(*) FROM reminder_occurrences WHERE reminder_id = r.id) AS fired,
               (SELECT count(*) FROM notifications n WHERE user_id = r.user_id AND strpos(n.text, r.text) > 0) AS told,
               (SELECT count(*) FROM messages m WHERE user_id = r.user_id AND strpos(m.text, r.text) > 0) AS in_chat
           FROM reminders r"""
    )
    assert set(accepted) <= {row["text"] for row in stored}
    assert [row for row in stored if (row["fired"], row["told"], row["in_chat"]) != (1, 1, 1)] == []


def check_kept(keeper):
    person = keeper.client
    (kept,), (room,) = person.items("/lists"), person.items("/rooms")
    assert sorted(item["text"] for item in kept["items"]) == sorted(keeper.said)
    uppers = sorted(reading["values"][0] for reading in person.items("/health/readings", limit=500))
    assert uppers == [100 + number for number in range(len(keeper.said))]
    lines = [line["text"] for line in person.items(f"/rooms/{room['id']}/lines", limit=500)]
    assert sorted(line.split()[-1] for line in lines if line.startswith("Ask about")) == sorted(keeper.said)


@pytest.mark.optional
@pytest.mark.timeout(1800)
def test_no_turn_or_reminder_is_lost_or_doubled_and_the_logs_keep_no_secret(tmp_path):
    stopping = threading.Event()
    with Rig(tmp_path) as rig, ThreadPoolExecutor(PEOPLE + 1) as pool:
        admin, each, db = rig.server.admin(), TURNS // PEOPLE, rig.twin.db
        talkers = [Talker(admin.new_person(), SEED * 1000 + index, stopping) for index in range(PEOPLE)]
        keeper = Keeper(admin.new_person(), SEED, stopping)
        talking = [
            pool.submit(talker.talk, range(index * each, (index + 1) * each), TURNS // REMINDERS)
            for index, talker in enumerate(talkers)
        ]
        keeping = pool.submit(keeper.keep, talking)
        try:
            faults = break_things(rig, talkers, [*talking, keeping])
            [talk.result() for talk in (*talking, keeping)]
        finally:
            stopping.set()
        reminders = [text for talker in talkers for text in talker.reminders]
        assert (sum(len(talker.said) for talker in talkers), len(reminders)) == (TURNS, REMINDERS)
        check_reminders(db, reminders)
        for talker in talkers:
            check_conversation(db, talker)
            talker.hang_up()
        check_kept(keeper)
        keeper.hang_up()
        assert db.rows("SELECT kind, error FROM jobs WHERE dead") == []
        logs = rig.all_logs()
    secrets = [PRIVATE_WORD, MODEL_KEY, *(secret for talker in talkers for secret in talker.secrets())]
    assert "failed" in logs
    assert [secret for secret in secrets if secret in logs] == []
    print(dict(sum((talker.seen for talker in talkers), faults)), f"{len(logs.splitlines())} lines of logs")
    print(len(keeper.said), "each of list items, readings and a visitor's lines")
