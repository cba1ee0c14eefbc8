"""Management reports as analysts write them, and their requests one by one, with no model.

    python benchmarks/management.py DATA [--verbose]

It fills Superstore's monthly report and the subscriptions' board pack with the definitions in
cases/management/. A placeholder is scored against the case that has its words, or else against the
model-written SQL of reports.yaml.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from scoring import is_right
from talk import read_lines

from ttgraph import Agent

CASES = Path(__file__).parent / "cases" / "management"


def outcome(placeholder, golds):
    if placeholder.status != "answered":
        return "gap"
    return "right" if is_right(placeholder.rows, golds) else "wrong"


def show(title, scored, verbose):
    counts = Counter(result for _, result in scored)
    print(f"{title}: {counts['right']} of {len(scored)} right, {counts['wrong']} wrong")
    for found, result in scored if verbose else ():
        if result != "right":
            print(f"  {result}: {found.question}: {found.error or found.reading}")


def measure(name, project, folder, scratch, verbose):
    cases = read_lines(folder / "cases.jsonl")
    semantics = CASES / f"{name}.semantics.yaml"
    settings = {"model": None, "home": scratch / name, "memory": {"embedder": "none"}}
    with Agent(data=folder / project["data"], semantics=semantics, **settings) as agent:

        def fill(title, text):
            template = scratch / f"{name}-{title}.md"
            template.write_text(text, "utf-8")
            out = template.with_suffix(".out.md")
            return agent.report(template, out=out, period=project["period"]).placeholders

        def golds(question):
            if queries := project["answers"].get(question):
                return [agent.ask(queries.pop(0).format(**project["terms"])).rows]
            return next(case["rows"] for case in cases if case["question"] == question)

        found = fill("report", (folder / project["template"]).read_text("utf-8"))
        scored = [(each, outcome(each, golds(each.question))) for each in found]
        show(project["template"], scored, verbose)
        alone = [fill(at, f"{{{{ {case['question']} }}}}")[0] for at, case in enumerate(cases)]
        scored = [(each, outcome(each, c["rows"])) for each, c in zip(alone, cases, strict=True)]
        show(f"{name}, the cases", scored, verbose)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show what was missed")
    arguments = parser.parse_args()
    projects = yaml.safe_load((CASES / "reports.yaml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        for name, project in projects.items():
            measure(name, project, arguments.data / name, Path(scratch), arguments.verbose)


if __name__ == "__main__":
    main()
