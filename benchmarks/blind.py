"""Reports and conversations that were written without sight of the grammar.

    python benchmarks/blind.py FOLDER... [--model NAME] [--only reports|chat] [--show wrong|gap|all]

A folder holds one business:

    data.sqlite, semantics.yaml
    case.yaml     the report's `period`, and the conversations' `as_of`
    report.txt    a Markdown template, with each placeholder's SQL after it: {{ sales }}⟦SELECT …⟧
    chat.txt      a turn a line, with its SQL; a blank line ends a conversation
    views.sql     temporary views that the SQL uses, if any

Several ⟦…⟧ are several fair answers. An empty one says that the data hold no answer.
"""

import argparse
import re
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import yaml
from scoring import is_right

from ttgraph import Agent
from ttgraph.errors import TemplateError

QUERY = re.compile(r"⟦(.*?)⟧", re.DOTALL)
PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}((?:⟦.*?⟧)*)", re.DOTALL)
SHOWN = {"": (), "wrong": ("wrong",), "gap": ("wrong", "gap"), "all": ("wrong", "gap", "right")}


@dataclass
class Scored:
    request: str
    outcome: str
    said: str
    """The reading, or why there is none."""
    rows: list
    golds: list


def scored(request, found, said, golds):
    if found.status != "answered":
        return Scored(request, "gap", said, [], golds)
    rows = [row for row in found.rows if len(row) == 1 or any(v is not None for v in row)]
    # Where a first place is tied, the SQL picks one row, and the answer names them all.
    is_a_tie = found.reading.endswith(("the first 1", "取前1条")) and len(rows) > 1
    answers = [rows, *([row] for row in rows if is_a_tie)]
    outcome = "right" if any(is_right(each, golds) for each in answers) else "wrong"
    return Scored(request, outcome, found.reading, found.rows, golds)


def gold_answers(folder, texts):
    """For each text, the rows of each of its queries."""
    with closing(sqlite3.connect(f"{(folder / 'data.sqlite').as_uri()}?mode=ro", uri=True)) as db:
        if (views := folder / "views.sql").exists():
            db.executescript(views.read_text("utf-8"))
        return [[db.execute(q).fetchall() for q in QUERY.findall(t) if q.strip()] for t in texts]


def report(agent, folder, case, scratch):
    source = (folder / "report.txt").read_text("utf-8")
    marks = list(PLACEHOLDER.finditer(source))
    template = scratch / f"{folder.name}.md"

    def fill(refused):
        text = PLACEHOLDER.sub(lambda m: "?" if m.start() in refused else m[0], source)
        template.write_text(QUERY.sub("", text), "utf-8")
        out = template.with_suffix(".out.md")
        return list(agent.report(template, out=out, period=str(case["period"])).placeholders)

    try:
        results = fill(refused := {})
    except TemplateError as error:
        # A placeholder that stops the run is a gap, and its author would take it out.
        pairs = product(marks, error.problems)
        results = fill(refused := {m.start(): p for m, p in pairs if m[1].strip() in p})
    for mark, golds in zip(marks, gold_answers(folder, [m[2] for m in marks]), strict=True):
        before = QUERY.sub("", source[: mark.start()]).rpartition("\n")[2]
        after = QUERY.sub("", source[mark.end() :]).partition("\n")[0]
        request = f"{before[-110:]}【{mark[1]}】{after[:50]}"
        if mark.start() in refused:
            yield Scored(request, "gap", refused[mark.start()], [], golds)
        elif results and results[0].question in " ".join(mark[1].split()):
            # The others, such as the report's period, ask nothing of the data.
            yield scored(request, found := results.pop(0), found.error, golds)
    assert not results, f"No SQL was found for {results[0].question}"


def conversations(agent, folder, case, _scratch):
    blocks = (folder / "chat.txt").read_text("utf-8").strip().split("\n\n")
    for number, block in enumerate(blocks):
        lines = block.strip().splitlines()
        for line, golds in zip(lines, gold_answers(folder, lines), strict=True):
            message = QUERY.sub("", line).strip()
            answer = agent.ask(message, thread=f"chat-{number}", as_of=str(case["as_of"]))
            yield scored(message, answer, answer.text, golds)


def summary(title, counts):
    right, gaps, wrong = (counts[outcome] for outcome in ("right", "gap", "wrong"))
    total = right + gaps + wrong
    return f"{title}: {right} of {total} right ({right / total:.0%}), {gaps} gaps, {wrong} wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--model", help="an Ollama model for what the planner declines")
    parser.add_argument("--only", choices=["reports", "chat"])
    parser.add_argument("--show", choices=list(SHOWN), default="")
    parser.add_argument("--keep", type=Path, help="a folder for the filled reports")
    arguments = parser.parse_args()
    parts = {"reports": report, "chat": conversations}
    totals = {name: Counter() for name in parts if arguments.only in (None, name)}
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        for folder in map(Path.resolve, arguments.folders):
            case = yaml.safe_load((folder / "case.yaml").read_text("utf-8"))
            settings = {"model": arguments.model, "home": Path(temporary) / folder.name}
            settings |= {} if arguments.model else {"memory": {"embedder": "none"}}
            with Agent(folder / "data.sqlite", folder / "semantics.yaml", **settings) as agent:
                for name, total in totals.items():
                    counts = Counter()
                    for each in parts[name](agent, folder, case, scratch):
                        counts[each.outcome] += 1
                        if each.outcome in SHOWN[arguments.show]:
                            show(each)
                    print(summary(f"{folder.name}, {name}", counts), flush=True)
                    total += counts
    for name, total in totals.items():
        print(summary(f"All {name}", total))


def show(each):
    print(f"  {each.outcome}: {each.request}")
    if each.outcome != "right":
        print(f"      {' '.join(each.said.split())[:260]}")
    if each.outcome == "wrong":
        print(f"      got {str(list(each.rows[:3]))[:150]}")
        print(f"      not {str([rows[:3] for rows in each.golds])[:150]}")


if __name__ == "__main__":
    main()
