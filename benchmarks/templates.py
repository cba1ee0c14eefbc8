"""Templates whose placeholders lean on their context, filled with no model.

    python benchmarks/templates.py [CHINOOK_FOLDER] [--verbose]

It fills the model-written templates of cases/templates/ on the example shop and, if their folder is
given, the two Chinook ones. The peer is the planner on each placeholder's own words.
"""

import argparse
import tempfile
from pathlib import Path

from gold import Gold
from scoring import is_right

from ttgraph import Agent
from ttgraph.example import write_example

CASES = Path(__file__).parent / "cases" / "templates"


def measure(title, database, semantics, cases, scratch, verbose):
    gold = Gold(database, cases)
    right = given = alone = total = 0
    with Agent(data=database, semantics=semantics, model=None, home=scratch / title) as agent:

        def fill(name, text):
            template = scratch / f"{title}-{name}.md"
            template.write_text(text, "utf-8")
            out = scratch / f"{title}-{name}.out.md"
            return agent.report(template, out=out, period=gold.cases["period"]).placeholders

        for number, case in enumerate(gold.cases["templates"]):
            text = case.get("text") or (semantics.parent / "templates" / case["file"]).read_text(
                "utf-8"
            )
            found = fill(number, text)
            apart = fill(
                f"{number}-apart", "".join(f"# \n\n{{{{ {p.question} }}}}\n\n-\n\n" for p in found)
            )
            for placeholder, bare, answer in zip(found, apart, case["answers"], strict=True):
                golds = [gold.short(answer)]
                holds = placeholder.status == "answered" and is_right(placeholder.rows, golds)
                total, right = total + 1, right + holds
                given += placeholder.status == "answered"
                alone += bare.status == "answered" and is_right(bare.rows, golds)
                if verbose and not holds:
                    got = placeholder.error or placeholder.reading
                    print(f"  {number} {placeholder.question} [{answer}]: {got}")
    print(
        f"{title}: {right} of {total} right, {given - right} wrong; own words alone: {alone} right"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chinook", type=Path, nargs="?")
    parser.add_argument("--verbose", action="store_true", help="show what was missed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_example(scratch)
        projects = {"shop": scratch, "chinook": arguments.chinook}
        for cases in sorted(CASES.glob("*.yaml")):
            name = cases.name.partition(".")[0]
            if home := projects[name]:
                database, semantics = home / f"{name}.sqlite", home / "semantics.yaml"
                measure(cases.stem, database, semantics, cases, scratch, arguments.verbose)


if __name__ == "__main__":
    main()
