"""Questions, conversations and templates on made-up businesses, answered with no model.

    python benchmarks/unseen/run.py [trader rental clinic] [--show wrong declined] [--keep FOLDER]

The data is seeded. The requests and their gold SQL are model-written, without sight of the
planner's code or word lists. Misses on `trader` and `rental` were then used to improve it; `clinic`
is held out, and stays so only while nobody works from its misses.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from build import HERE, build

from ttgraph import Agent

sys.path.append(str(HERE.parent))
from scoring import gold_rows, is_right

AS_OF = "2026-01-15"
DIRECTIONS = {"增长": "up", "上升": "up", "下降": "down"}


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def questions(agent, folder, file="questions.jsonl"):
    for case in read(folder / file):
        answer = agent.ask(case["question"], as_of=AS_OF)
        yield f"[{case['tags'][0]}] {case['question']}", answer, answer.text, case["gold"]


def traps(agent, folder):
    return questions(agent, folder, "traps.jsonl")


def dialogues(agent, folder):
    for case in read(folder / "dialogues.jsonl"):
        said = []
        for turn in case["turns"]:
            said.append(turn["text"])
            answer = agent.ask(turn["text"], thread=case["id"], as_of=AS_OF)
            yield " > ".join(said), answer, answer.text, turn["gold"]


def templates(agent, folder):
    for case in read(folder / "answers.jsonl"):
        report = agent.report(
            folder / "templates" / case["file"], period=case["period"], as_of=AS_OF
        )
        for number, (found, gold) in enumerate(zip(report.placeholders, case["gold"], strict=True)):
            yield f"{case['file']} #{number + 1} {found.question}", found, found.error, gold


def outcome(answer, golds):
    if answer.status != "answered":
        return "declined"
    rows = [[DIRECTIONS.get(value, value) for value in row] for row in answer.rows]
    return "right" if is_right(rows, golds) else "wrong"


def measure(title, results, database, show):
    counts = Counter()
    for request, answer, reason, gold in results:
        golds = gold_rows(database, gold)
        result = outcome(answer, golds)
        counts[result] += 1
        counts["answerable" if gold else f"unanswerable {result}"] += 1
        if result == "wrong" and result in show:
            print(f"wrong: {request}\n    read: {answer.reading}\n    got: {answer.rows[:2]}")
            print(f"    gold: {golds[0][:2] if golds else 'cannot be answered'}")
        elif result in show and gold:
            print(f"{result}: {request}\n    {answer.reading or reason}")
    if not counts:
        return
    right, given = counts["right"], counts["right"] + counts["wrong"]
    refused = counts["unanswerable declined"]
    print(
        f"{title}: right {right}/{counts['answerable']} ({right / counts['answerable']:.0%}), "
        f"precision {right}/{given} ({right / max(given, 1):.0%}), "
        f"unanswerable declined {refused}/{refused + counts['unanswerable wrong']}"
    )


def main():
    parts = {part.__name__: part for part in (questions, dialogues, templates, traps)}
    businesses = sorted(path.parent.name for path in HERE.glob("*/cases.txt"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("businesses", nargs="*", default=businesses)
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--show", nargs="+", default=[], choices=["right", "wrong", "declined"])
    parser.add_argument("--keep", type=Path, help="write the databases and the cases here")
    arguments = parser.parse_args()
    if unknown := set(arguments.businesses) - set(businesses):
        parser.error(f"no such business: {', '.join(unknown)}")
    for name in arguments.businesses:
        with tempfile.TemporaryDirectory() as scratch:
            folder, home = (arguments.keep or Path(scratch)) / name, Path(scratch) / "home"
            build(name, folder)
            database = folder / f"{name}.sqlite"
            with Agent(database, folder / "semantics.yaml", model=None, home=home) as agent:
                for part in arguments.parts:
                    measure(f"{name} {part}", parts[part](agent, folder), database, arguments.show)


if __name__ == "__main__":
    main()
