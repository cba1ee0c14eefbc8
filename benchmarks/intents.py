"""The intent tracker on CLINC150, from ten examples an intent, at its default threshold.

    python benchmarks/intents.py CLINC150_FOLDER [--embedder none]

The peer is logistic regression on the same embeddings, which refuses a request that is far from
every example, at the threshold that refuses as many strays as the tracker does.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from talk import read_lines

from ttgraph.conversation import IntentTracker
from ttgraph.models.embedder import DEFAULT, open_embedder

EXAMPLES = 10
CLOSE_INTENTS = 30


class Remembering:
    """Embeds each text once for all the runs."""

    def __init__(self, embedder):
        self.identity, self._embedder, self._vectors = embedder.identity, embedder, {}

    def embed(self, texts):
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._vectors[text] for text in texts])


def measure(title, examples, requests, strays, embedder):
    tracker = IntentTracker(examples, embedder=embedder)
    right = np.mean([tracker.classify(row["text"]).intent == row["intent"] for row in requests])
    refused = np.mean([tracker.classify(text).intent is None for text in strays])
    line = f"{title}: {right:.1%} right, {refused:.1%} of strays refused"
    if embedder:
        line += f"; the peer {peer(examples, requests, strays, embedder, refused):.1%} right"
    print(line)


def peer(examples, requests, strays, embedder, refused):
    known = embedder.embed([text for texts in examples.values() for text in texts])
    names = [name for name, texts in examples.items() for _ in texts]
    asked = embedder.embed([row["text"] for row in requests])
    threshold = np.quantile((embedder.embed(strays) @ known.T).max(axis=1), refused)
    guesses = LogisticRegression(C=30, max_iter=300).fit(known, names).predict(asked)
    kept = (asked @ known.T).max(axis=1) > threshold
    return np.mean(kept & (guesses == np.array([row["intent"] for row in requests])))


def closest(examples, embedder):
    """The intents that lie nearest to another one."""
    centres = np.array([embedder.embed(texts).mean(axis=0) for texts in examples.values()])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    nearest = np.sort(centres @ centres.T, axis=1)[:, -2]
    return [list(examples)[index] for index in np.argsort(-nearest)[:CLOSE_INTENTS]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clinc150", type=Path)
    parser.add_argument("--embedder", default=DEFAULT)
    arguments = parser.parse_args()
    folder, embedder = arguments.clinc150, open_embedder(arguments.embedder)
    texts = defaultdict(list)
    for row in read_lines(folder / "train.jsonl"):
        texts[row["intent"]].append(row["text"])
    requests = read_lines(folder / "val.jsonl")
    strays = [
        row["text"] for path in sorted(folder.glob("oos_*.jsonl")) for row in read_lines(path)
    ]
    if embedder:
        embedder = Remembering(embedder)
        embedder.embed([row["text"] for row in requests] + strays)
    first = {name: own[:EXAMPLES] for name, own in texts.items()}
    measure("the first ten", first, requests, strays, embedder)
    chance = random.Random(0)
    drawn = {name: chance.sample(own, EXAMPLES) for name, own in texts.items()}
    measure("ten at random", drawn, requests, strays, embedder)
    if embedder:
        close = {name: drawn[name] for name in closest(drawn, embedder)}
        among = [row for row in requests if row["intent"] in close]
        measure(f"the {CLOSE_INTENTS} closest intents", close, among, strays, embedder)


if __name__ == "__main__":
    main()
