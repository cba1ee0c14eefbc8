"""Does recall find the evidence? LoCoMo and MemoryBank, beside plain Chroma and BM25.

    python benchmarks/memory_evidence.py --locomo DIR --memorybank DIR [--leave-one-out]

LoCoMo (Maharana et al., 2024, CC BY-NC 4.0): the share of a question's evidence turns inside
1,200 tokens, over categories 1 to 4. MemoryBank (Zhong et al., 2023, MIT; the evidence is
model-labelled): questions with an evidence turn among the first three. Every system's budget is
counted alike. `--leave-one-out` fits the evidence weights on all LoCoMo conversations but one,
and scores that one, to show how much of the figure comes from having chosen them on this data.
"""

import argparse
import json
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import mean

import chromadb
import numpy as np

from ttgraph.language.ranking import BM25
from ttgraph.language.text import keywords
from ttgraph.memory import Memory, MemorySettings
from ttgraph.memory.selection import usual_tokens
from ttgraph.models.embedder import open_embedder
from ttgraph.models.tokens import estimate

BUDGET = 1200
DEPTH = 100


@dataclass
class Conversation:
    turns: list[dict]
    questions: list[tuple[str, set[str]]]

    @property
    def now(self):
        return self.turns[-1]["at"]


def locomo(folder):
    for sample in json.loads((folder / "conversations.json").read_text("utf-8")):
        talk, turns = sample["conversation"], []
        for name, session in talk.items():
            for turn in session if isinstance(session, list) else ():
                photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
                at = datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
                text = f"{turn['speaker']}: {turn['text']}{photo}"
                turns.append(
                    {"text": text, "id": turn["dia_id"], "speaker": turn["speaker"], "at": at}
                )
        ids = {turn["id"] for turn in turns}
        questions = [
            (row["question"], ids & set(re.findall(r"D\d+:\d+", " ".join(row["evidence"]))))
            for row in sample["qa"]
            if row["category"] <= 4
        ]
        yield Conversation(turns, [pair for pair in questions if pair[1]])


def memorybank(folder):
    for line in (folder / "users.jsonl").read_text("utf-8").splitlines():
        user = json.loads(line)
        turns = [
            {"text": f"{turn['user']}\n{turn['assistant']}", "id": turn["id"], "at": turn["at"]}
            for turn in user["turns"]
        ]
        yield Conversation(turns, [(q["question"], set(q["evidence"])) for q in user["questions"]])


def ours(talk, folder, max_tokens, **options):
    with Memory(folder, **options) as memory:
        for turn in talk.turns:
            memory.add(**turn)
        return [
            [item.id for item in memory.recall(question, DEPTH, max_tokens, talk.now)]
            for question, _ in talk.questions
        ]


def plain_chroma(talk, folder):
    embedder = open_embedder()
    with chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False)) as client:
        collection = client.create_collection("plain", embedding_function=None)
        texts = [turn["text"] for turn in talk.turns]
        collection.add([turn["id"] for turn in talk.turns], embedder.embed(texts))
        questions = embedder.embed([question for question, _ in talk.questions])
        return collection.query(questions, n_results=DEPTH, include=[])["ids"]


def bm25(talk):
    index = BM25(keywords(turn["text"]) for turn in talk.turns)
    scores = (np.array(index.scores(keywords(question))) for question, _ in talk.questions)
    return [[talk.turns[n]["id"] for n in np.argsort(-row)[:DEPTH]] for row in scores]


def within_budget(talk, rankings, count=usual_tokens):
    tokens = {turn["id"]: count(turn["text"]) for turn in talk.turns}
    for ranking, (_, evidence) in zip(rankings, talk.questions, strict=True):
        inside = int((np.cumsum([tokens[id] for id in ranking]) <= BUDGET).sum())
        yield len(evidence & set(ranking[:inside])) / len(evidence)


def first_three(talk, rankings):
    for ranking, (_, evidence) in zip(rankings, talk.questions, strict=True):
        yield float(bool(evidence & set(ranking[:3])))


def compare(talks, scratch, max_tokens, measures):
    scores = defaultdict(lambda: defaultdict(list))
    for number, talk in enumerate(talks):
        systems = {
            "ttgraph": ours(talk, scratch / str(number), max_tokens),
            "ttgraph, keywords only": ours(talk, scratch / str(number), max_tokens, embedder=None),
            "plain Chroma": plain_chroma(talk, scratch / f"plain-{number}"),
            "BM25": bm25(talk),
        }
        for system, rankings in systems.items():
            for name, measure in measures.items():
                scores[system][name] += measure(talk, rankings)
    for system, row in scores.items():
        print(f"  {system:24}", "   ".join(f"{name} {mean(v):.3f}" for name, v in row.items()))


def signals(talk, folder):
    """For each question, every turn's evidence at a weight of 1, and which turns are right."""
    names = list(dict(MemorySettings().evidence))
    settings = MemorySettings(evidence=dict.fromkeys(names, 1))
    with Memory(folder, settings=settings) as memory:
        for question, evidence in talk.questions:
            found = memory.recall(question, None, now=talk.now)
            right = np.array([item.id in evidence for item in found], float)
            rows = [[item.parts.get(name, 0) for name in names] for item in found]
            if right.any():
                yield np.array(rows), right / right.sum()


def fitted(examples):
    """The weights under which the evidence is likeliest, starting from none."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    def loss(weights):
        value, slope = 0.1 * weights @ weights, 0.2 * weights
        for rows, right in examples:
            chances = log_softmax(rows @ weights)
            value, slope = value - right @ chances, slope + (np.exp(chances) - right) @ rows
        return value, slope

    names = list(dict(MemorySettings().evidence))
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=[(0, 100)] * len(names))
    return dict(zip(names, best.x.round(2).tolist(), strict=True))


def leave_one_out(talks, scratch):
    examples = [list(signals(talk, scratch / str(n))) for n, talk in enumerate(talks)]
    scores = []
    for number, talk in enumerate(talks):
        weights = fitted([e for n, some in enumerate(examples) if n != number for e in some])
        settings = MemorySettings(evidence=weights)
        scores += within_budget(talk, ours(talk, scratch / str(number), BUDGET, settings=settings))
    print(f"  {'ttgraph, left out':24} recall {mean(scores):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--locomo", type=Path)
    parser.add_argument("--memorybank", type=Path)
    parser.add_argument("--leave-one-out", action="store_true")
    arguments = parser.parse_args()
    if open_embedder() is None:
        raise SystemExit("This needs the default embedder.")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.memorybank:
            talks = list(memorybank(arguments.memorybank))
            print(f"MemoryBank, {sum(len(talk.questions) for talk in talks)} questions")
            compare(talks, Path(scratch, "zh"), BUDGET, {"first three": first_three})
        if arguments.locomo:
            talks = list(locomo(arguments.locomo))
            print(f"LoCoMo, {sum(len(talk.questions) for talk in talks)} questions")
            measures = {
                "recall": within_budget,
                "by the prompts' cautious count": lambda *given: within_budget(*given, estimate),
            }
            compare(talks, Path(scratch, "en"), BUDGET, measures)
            if arguments.leave_one_out:
                leave_one_out(talks, Path(scratch, "en"))


if __name__ == "__main__":
    main()
