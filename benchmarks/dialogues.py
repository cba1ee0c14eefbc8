"""Conversations with follow-ups, answered with no model.

    python benchmarks/dialogues.py [CHINOOK_FOLDER] [--verbose]

It holds the model-written conversations of cases/ on the example shop and, if their folder is
given, the Chinook ones; every third of those was held out while the rules were written. The peer
asks each turn in a conversation of its own.
"""

import argparse
import tempfile
from pathlib import Path

from gold import Gold
from scoring import is_right
from talk import read_lines

from ttgraph import Agent
from ttgraph.example import write_example

CASES = Path(__file__).parent / "cases"


def measure(title, agent, dialogues, as_of, verbose):
    """Each dialogue is a list of (text, right answers); an impossible turn has none."""
    right = given = alone = total = 0
    for number, turns in enumerate(dialogues):
        for text, answers in turns:
            answer = agent.ask(text, thread=f"{title}-{number}", as_of=as_of)
            holds = _holds(answer, answers)
            total, right = total + bool(answers), right + holds
            given += answer.status == "answered"
            alone += _holds(agent.ask(text, as_of=as_of), answers)
            if verbose and not holds and (answers or answer.status == "answered"):
                print(f"  {number} {text} [{answer.status}]: {answer.reading or answer.text}")
    print(
        f"{title}: {right} of {total} right ({right / total:.0%}), "
        f"precision {right / max(given, 1):.0%}; each turn alone: {alone} right"
    )


def _holds(answer, answers):
    return answer.status == "answered" and is_right(answer.rows, answers)


def on_the_shop(scratch, verbose):
    write_example(scratch)
    database, semantics = scratch / "shop.sqlite", scratch / "semantics.yaml"
    with Agent(data=database, semantics=semantics, model=None, home=scratch / "shop") as agent:
        for cases in sorted(CASES.glob("dialogues.shop*.yaml")):
            gold = Gold(database, cases)
            dialogues = [
                [(text, [gold.short(query)] if query else []) for text, query in turns.items()]
                for turns in gold.cases["dialogues"]
            ]
            measure(cases.stem, agent, dialogues, gold.cases["as_of"], verbose)


def on_chinook(folder, scratch, verbose):
    database, semantics = folder / "chinook.sqlite", folder / "semantics.yaml"
    gold = Gold(database)
    dialogues = [
        [(turn["text"], [gold.rows(sql) for sql in turn["gold"]]) for turn in dialogue["turns"]]
        for dialogue in read_lines(folder / "dialogues.jsonl")
    ]
    seen = [turns for number, turns in enumerate(dialogues) if number % 3 != 2]
    with Agent(data=database, semantics=semantics, model=None, home=scratch / "chinook") as agent:
        measure("chinook", agent, seen, None, verbose)
        measure("chinook, held out", agent, dialogues[2::3], None, False)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chinook", type=Path, nargs="?")
    parser.add_argument("--verbose", action="store_true", help="show what was missed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        on_the_shop(Path(folder), arguments.verbose)
        if arguments.chinook:
            on_chinook(arguments.chinook, Path(folder), arguments.verbose)


if __name__ == "__main__":
    main()
