from banyan.features.history import sessions
from banyan.features.memory import forgetting, insight


def told_at_length(companion):
    """A conversation from which a fact, an episode, a summary and an archive were made, and that was then recalled."""
    companion.answers.update(episode={"summary": "A zebra came up."}, summary={"summary": "About a zebra."})
    companion.answers["facts"] = {"facts": [{"text": "I own a zebra", "kind": "identity", "lines": [1]}]}
    session = companion.talk("I own a zebra", *(f"Part {n}. " + "lorem ipsum " * 300 for n in range(8)))
    companion.wait()
    companion.answers = {"episode": {"summary": "Filler."}}
    companion.talk("Which animal do I own?")
    assert "I own a zebra" in companion.model.prompt
    assert companion.search("zebra", "episode") == ["A zebra came up."]
    assert "zebra" in companion.archive()
    assert companion.db.value("SELECT max(summary) FROM sessions") == "About a zebra."
    return session


def test_deleting_a_conversation_leaves_nothing_of_it(companion):
    sessions.delete(companion.host, companion.person, told_at_length(companion))
    companion.still.run()
    assert "zebra" not in companion.derived()


def test_forgetting_a_fact_leaves_nothing_of_it_and_rewrites_the_rest(companion):
    told_at_length(companion)
    forgetting.forget_item(companion.host, companion.person, companion.facts()[0].id)
    companion.model.requests.clear()
    companion.wait()
    assert "zebra" not in companion.derived() + companion.asked_in_background()
    assert "Part 3" in companion.archive()
    assert companion.search("filler", "episode") == ["Filler."]


def test_forgetting_everything_keeps_conversations_and_starts_afresh(companion):
    session = told_at_length(companion)
    forgetting.forget_everything(companion.host, companion.person)
    companion.wait()
    assert "lorem" not in companion.derived()
    assert "zebra" not in companion.derived()
    companion.talk("I took up fencing", session=session)
    assert companion.search("fencing zebra") == ["I took up fencing", "Mm-hm."]


def test_a_fact_also_said_elsewhere_stays_and_a_replaced_one_returns(companion):
    first = companion.tell("I work at Acme")
    companion.tell("I work at Acme")
    change = companion.tell("I joined Globex", replaces=1)
    for session in (first, change):
        sessions.delete(companion.host, companion.person, session)
    assert companion.texts() == companion.search("Acme", "fact") == ["I work at Acme"]


def test_a_fact_entered_on_the_page_outlives_a_conversation_that_repeated_it(companion):
    companion.add("I like green tea")
    sessions.delete(companion.host, companion.person, companion.tell("I like green tea"))
    assert companion.texts() == ["I like green tea"]


def test_what_is_deleted_while_the_model_reads_it_is_not_stored(companion):
    session = companion.talk("I own a zebra")

    def answer(_):
        sessions.remove_messages(companion.host, companion.db, companion.person, session)
        return {"facts": [{"text": "I own a zebra", "lines": [1]}]}

    companion.model.script(background=answer)
    companion.wait()
    assert "zebra" not in companion.derived()


def test_nothing_is_recalled_or_kept_while_memory_is_paused(companion):
    companion.add("I am allergic to peanuts")
    forgetting.pause(companion.db, companion.person.id, True)
    companion.talk("I bought a secret present. Am I allergic to peanuts?", "Remember that I owe Ann money")
    assert "I am allergic" not in companion.model.prompt
    assert "paused" in companion.reply
    forgetting.pause(companion.db, companion.person.id, False)
    companion.wait()
    assert companion.search("secret present money") == ["I am allergic to peanuts"]
    assert insight.status(companion.host, companion.person.id).pending == 0
