"""How well the prose checker tells true sentences from corrupted ones, and how a model fares.

    python benchmarks/prose_checker.py [--model smollm2-360m] [--paragraphs 6] [--show]

The true sentences in prose_sentences.yaml are model-written, in other words than the computed ones.
Each corruption changes one thing in one of them, by a seeded rule. The peer accepts a sentence
when each of its numbers occurs in the computed paragraph.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

import yaml

from ttgraph.context import Scope
from ttgraph.documents.prose import describe
from ttgraph.documents.prose.checker import check
from ttgraph.documents.prose.findings import find_facts
from ttgraph.language.formats import Formatter
from ttgraph.sources.result import Result

DATA = yaml.safe_load(Path(__file__).with_name("prose_sentences.yaml").read_text("utf-8"))
NUMBER = re.compile(r"(?<![\d.,])\d[\d,]*(?:\.\d+)?(?<!,)(?![\d年月])")


def corruptions(sentence, case, computed, rng):
    """(kind, text) for each rule that applies to the sentence."""
    language = DATA["corruptions"][case["locale"][:2]]
    numbers = [n for n in NUMBER.finditer(sentence) if n[0] != "2024"]
    if numbers:
        old = rng.choice(numbers)
        value, decimals = float(old[0].replace(",", "")), len(old[0].partition(".")[2])
        wrong = f"{value * rng.choice([0.7, 0.85, 1.15, 1.3, 10]):,.{decimals}f}"
        others = [
            n
            for n in NUMBER.findall(computed)
            if n != "2024" and abs(float(n.replace(",", "")) - value) > value * 0.1
        ]
        for kind, new in (("number", wrong), ("another fact's number", rng.choice(others))):
            if new != old[0]:
                yield kind, sentence[: old.start()] + new + sentence[old.end() :]
    for kind in ("direction", "rank"):
        pairs = [pair[::step] for pair in language[kind] for step in (1, -1)]
        found = [(a, b) for a, b in pairs if re.search(rf"(?<![a-z]){a}(?![a-z])", sentence)]
        if found:
            old, new = rng.choice(found)
            yield kind, re.sub(rf"(?<![a-z]){old}(?![a-z])", new, sentence, count=1)
    if named := [name for name in case["names"] if name in sentence]:
        old = rng.choice(named)
        if others := [name for name in case["names"] if name not in named]:
            yield "another name", sentence.replace(old, rng.choice(others), 1)
        yield "invented name", sentence.replace(old, rng.choice(language["strangers"]), 1)
    yield "cause", sentence[:-1] + rng.choice(language["causes"]) + sentence[-1]


def prepared(case):
    return Result(case["columns"], case["rows"]), Formatter(case["locale"], case.get("currency"))


def measure(part, show):
    rng, tally = random.Random(7), Counter()
    for case in DATA["cases"]:
        result, formatter = prepared(case)
        facts = find_facts(case["wording"], result, (), formatter)
        computed = " ".join(facts.sentences)
        for sentence in case[part]:
            for kind, text in [("true", sentence), *corruptions(sentence, case, computed, rng)]:
                problems = check(text, facts, formatter)
                tally[kind, "all"] += 1
                tally[kind, "checker"] += bool(problems)
                tally[kind, "peer"] += any(n not in computed for n in NUMBER.findall(text))
                if show and bool(problems) == (kind == "true"):
                    print(f"  {kind}: {text} {problems}")
    kinds = sorted({kind for kind, _ in tally} - {"true"})
    print(f"{part}: sentences, refused by the checker, refused by the peer")
    for name, group in [
        ("true", ["true"]),
        ("corrupted", kinds),
        *((f"  {k}", [k]) for k in kinds),
    ]:
        count, ours, peer = (
            sum(tally[k, who] for k in group) for who in ("all", "checker", "peer")
        )
        print(f"  {name:24}{count:5}{ours:5} ({ours / count:.1%}){peer:5} ({peer / count:.1%})")


def try_model(model, paragraphs):
    kept = 0
    cases = DATA["cases"][:paragraphs]
    for case in cases:
        result, formatter = prepared(case)
        scope = Scope.root(model).child("document")
        paragraph = describe(case["wording"], result, (), formatter, scope=scope)
        kept += paragraph.reworded
        print(f"calls {len(scope.records)}, kept {paragraph.reworded}: {paragraph.text}")
        print(f"  refused: {' '.join(paragraph.refused)[:400]}", flush=True)
    print(f"{model}: {kept} of {len(cases)} paragraphs kept")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="also reword with this Ollama model")
    parser.add_argument("--paragraphs", type=int, default=6)
    parser.add_argument("--show", action="store_true", help="print each wrong verdict")
    arguments = parser.parse_args()
    for part in ("development", "held_out"):
        if part in DATA["cases"][0]:
            measure(part, arguments.show)
    if arguments.model:
        try_model(arguments.model, arguments.paragraphs)
