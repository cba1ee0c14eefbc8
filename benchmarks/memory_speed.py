"""The time of `recall` beside a plain Chroma query filtered by user, both embedding the query.

    python benchmarks/memory_speed.py --locomo DIR [--sizes 200 10000 100000]

The memories are LoCoMo's turns (Maharana et al., 2024, CC BY-NC 4.0), repeated with a serial
number, in episodes of 20, and all belong to the user who asks. Each distinct turn is embedded
once with MiniLM; a repeat gets that vector with a little noise, so that 100,000 texts need not be
embedded. Queries are LoCoMo's questions, each asked once and embedded by the real model inside
both timings. The two systems take turns, and medians are reported.
"""

import argparse
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import chromadb
import numpy as np
from memory_evidence import locomo

from ttgraph.memory import Memory
from ttgraph.models.embedder import open_embedder

BATCH = 5000
DISTINCT = 1000
START = datetime(2023, 1, 1)


class Prepared:
    """The real embedder for queries, and vectors made beforehand for the stored texts."""

    def __init__(self, real, vectors):
        self.identity, self.embed_query = real.identity, real.embed_query
        self._real, self._vectors = real, vectors

    def embed(self, texts):
        if texts[0] not in self._vectors:
            return self._real.embed(texts)
        return np.array([self._vectors[text] for text in texts])


def timed(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return 1000 * (time.perf_counter() - start)


def measure(size, turns, vectors, questions, folder):
    real = open_embedder()
    picks = np.arange(size) % len(turns)
    texts = [
        f"{turns[pick]['text'].partition(': ')[2].strip()} #{n}" for n, pick in enumerate(picks)
    ]
    noisy = vectors[picks] + np.random.default_rng(0).normal(0, 0.02, (size, vectors.shape[1]))
    noisy = (noisy / np.linalg.norm(noisy, axis=1, keepdims=True)).astype(np.float32)
    client = chromadb.PersistentClient(
        folder / "plain", chromadb.Settings(anonymized_telemetry=False)
    )
    embedder = Prepared(real, dict(zip(texts, noisy, strict=True)))
    with client, Memory(folder / "ours", "u1", embedder=embedder) as memory:
        collection = client.create_collection("plain", embedding_function=None)
        for start in range(0, size, BATCH):
            some = range(start, min(start + BATCH, size))
            owners = [{"user": "u1"} for _ in some]
            collection.add([str(n) for n in some], noisy[some], owners, [texts[n] for n in some])
        for number, pick in enumerate(picks):
            at = START + timedelta(hours=number // 20)
            memory.add(texts[number], speaker=turns[pick]["speaker"], at=at)

        def plain(question):
            collection.query([real.embed_query(question)], n_results=8, where={"user": "u1"})

        indexing = timed(memory.recall, "warming up")
        plain("warming up")
        pairs = [(timed(memory.recall, q), timed(plain, q)) for q in questions]
    with Memory(folder / "ours", "u1", embedder=embedder) as memory:
        reopened = timed(memory.recall, "warming up")
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(
        f"{size:>7,} memories: recall {ours:.1f} ms, plain Chroma {theirs:.1f} ms, "
        f"ratio {ours / theirs:.2f}. First recall: {indexing / 1000:.1f} s to index "
        f"(embedding apart), {reopened / 1000:.1f} s after reopening.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--locomo", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 10_000])
    parser.add_argument("--queries", type=int, default=60)
    arguments = parser.parse_args()
    if open_embedder() is None:
        raise SystemExit("This needs the default embedder.")
    talks = list(locomo(arguments.locomo))
    turns = [turn for talk in talks for turn in talk.turns][: min(DISTINCT, max(arguments.sizes))]
    vectors = open_embedder().embed([turn["text"] for turn in turns])
    questions = [question for question, _ in talks[0].questions][: arguments.queries]
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(size, turns, vectors, questions, Path(folder))


if __name__ == "__main__":
    main()
