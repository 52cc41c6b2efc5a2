"""Evidence recall@10 and the relevance cut-off on labelled conversations; with --fit, the ranking's weights.

    python -m tests.benchmarks.recall_quality DATA.jsonl... [--fit] [--unrelated LINES.jsonl...] [--cache FILE]

A line of DATA is a conversation: {"id": "set-name", "lang", "messages": [{"id", "at", "speaker", "text"}],
"questions": [{"text", "evidence": [message ids]}]}. A line of LINES is {"text"}: talk that should recall little.
"""

import argparse
import json
import pickle
import random
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from banyan.features.history.transfer import PortableSession, import_session
from banyan.features.memory import collection_ids
from banyan.features.search import ranking, vectors
from banyan.features.search.query import read_query
from banyan.features.search.signals import SIGNALS, Signals
from banyan.features.search.store import candidates
from banyan.kernel.person import Person
from banyan.kernel.settings import Settings
from banyan.migrations import migrate
from banyan_app.local.embedder import BuiltInEmbedder
from banyan_app.local.host import idle_host
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.support.still import Recorder, Still

FOLDS = 5


class CachedEmbedder:
    name = BuiltInEmbedder.name

    def __init__(self, path):
        self._model, self._path = BuiltInEmbedder(LocalSettings()), path
        self.known = pickle.loads(path.read_bytes()) if path and path.exists() else {}

    def embed(self, texts):
        if new := [text for text in texts if text not in self.known]:
            self._model.prepare()
            self.known.update(zip(new, np.array(self._model.embed(new), np.float32), strict=True))
        return [self.known[text].tolist() for text in texts]

    def save(self):
        if self._path:
            self._path.write_bytes(pickle.dumps(self.known))


@dataclass
class Question:
    talk: str
    person: Person
    text: str
    evidence: set[str]


@contextmanager
def bench(embedder):
    """A `Still` with this embedder, on a database of its own."""
    with tempfile.TemporaryDirectory() as folder:
        local, ports = LocalSettings(data_dir=Path(folder)), Recorder()
        with embedded_postgres(local) as url, idle_host(Settings(embedding_model="local"), local, url) as host:
            migrate(host.db)
            yield Still(replace(host, wake=ports, local_embedder=embedder), ports)


def rows(paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def texts_in(lines, language):
    return [
        line["text"] for line in lines if any("一" <= letter <= "鿿" for letter in line["text"]) == (language == "zh")
    ]


def bring_in(host, person, talk):
    messages = [
        {"role": "assistant" if m["speaker"] == "assistant" else "user", "text": m["text"], "at": m["at"]}
        | ({"speaker": m["speaker"]} if m["speaker"].istitle() else {})
        for m in talk["messages"]
    ]
    ids = import_session(host, host.db, person, PortableSession(messages=messages)).message_ids
    stored = dict(zip((message["id"] for message in talk["messages"]), ids, strict=True))
    return [Question(talk["id"], person, q["text"], {stored[e] for e in q["evidence"]}) for q in talk["questions"]]


def pool_for(host, question, exact=False):
    query, embedder = read_query(question.text, question.person.now().date()), host.local_embedder
    (values,), own = embedder.embed([query.text]), [collection_ids.collection(question.person.id, "message")]
    vector = vectors.of_query(embedder.name, values)
    return query, candidates.pools(host.db, own, query, vector, dialogues=own, exact=exact)[0]


def recall(question, query, pool, weights=ranking.DIALOGUE, limit=10, **options):
    found = {hit.id for hit in ranking.rank(query, pool, weights, limit, **options)}
    return len(question.evidence & found) / len(question.evidence)


def report(title, questions, values):
    by_set = defaultdict(list)
    for question, value in zip(questions, values, strict=True):
        by_set[question.talk.split("-")[0]].append(value)
    print(f"{title:32}", "  ".join(f"{name} {100 * fmean(own):.1f}" for name, own in by_set.items()), flush=True)


def fit(examples, weights=None):
    """Newton's method on a softmax over each question's candidates, with a little pull towards zero."""
    weights = np.zeros(len(SIGNALS)) if weights is None else weights
    for _ in range(30):
        gradient, curvature = 2 * weights, 2 * np.eye(len(weights))
        for signals, right in examples:
            scores = signals @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            expected = chances @ signals
            gradient = gradient + expected - signals[right].mean(axis=0)
            curvature += (signals.T * chances) @ signals - np.outer(expected, expected)
        step = np.linalg.solve(curvature, gradient)
        weights = weights - step / max(1, 1.5 * np.sqrt(step @ gradient / len(examples)))
        if np.abs(step).max() < 0.005:
            break
    return weights


def fit_and_validate(host, questions, pools):
    examples = []
    for question in questions:
        query, pool = pool_for(host, question, exact=True)
        signals, right = Signals(query, pool), [each in question.evidence for each in pool.candidates.ids]
        columns = [signal.applies(signals) * np.array(signal.column(signals), float) for signal in SIGNALS.values()]
        examples.append((np.array(columns).T, np.array(right)))
    weights = fit(examples)
    print(json.dumps(dict(zip(SIGNALS, weights.round(2).tolist(), strict=True)), indent=4))
    # Whole conversations are held out, except in a set that has only one.
    talks = sorted({question.talk for question in questions})
    alone = {talk for talk in talks if sum(other.split("-")[0] == talk.split("-")[0] for other in talks) == 1}
    folds = [(place if q.talk in alone else talks.index(q.talk)) % FOLDS for place, q in enumerate(questions)]
    fitted = [fit([e for e, own in zip(examples, folds, strict=True) if own != fold], weights) for fold in range(FOLDS)]
    held_out = zip(questions, pools, (dict(zip(SIGNALS, fitted[f].tolist(), strict=True)) for f in folds), strict=True)
    report("recall@10, held out", questions, [recall(question, *pool, own) for question, pool, own in held_out])


def report_unrelated(host, people, lines):
    texts, pick = {language: texts_in(lines, language) for language in ("en", "zh")}, random.Random(0).sample
    for title, choose in (
        ("unrelated lines that recall", lambda own: pick(own, 80)),
        ("the same, several at once", lambda own: ["\n".join(pick(own, count)) for count in (2, 3, 4, 5, 6, 8) * 2]),
    ):
        said = [Question(t["id"], person, text, set()) for t, person in people for text in choose(texts[t["lang"]])]
        hits = [ranking.rank(*pool_for(host, line), ranking.DIALOGUE, 10, relevant_only=True) for line in said]
        report(title, said, map(bool, hits))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--unrelated", nargs="*", type=Path, default=[])
    parser.add_argument("--cache", type=Path, help="keeps embeddings between runs")
    arguments = parser.parse_args()
    with bench(embedder := CachedEmbedder(arguments.cache)) as still:
        host = still.host
        people = [(talk, still.person(talk["lang"], timezone="UTC", password=None)) for talk in rows(arguments.data)]
        questions = [question for talk, person in people for question in bring_in(host, person, talk)]
        still.run()
        pools = [pool_for(host, question) for question in questions]
        pairs = list(zip(questions, pools, strict=True))
        report("recall@10", questions, [recall(question, *pool) for question, pool in pairs])
        report("recall@10 after the cut-off", questions, [recall(q, *p, relevant_only=True) for q, p in pairs])
        if arguments.unrelated:
            report_unrelated(host, people, rows(arguments.unrelated))
        if arguments.fit:
            fit_and_validate(host, questions, pools)
    embedder.save()


if __name__ == "__main__":
    main()
