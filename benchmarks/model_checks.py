"""How often the model rung's checks refuse right SQL, and how often they let damaged SQL through.

No model is called: the gold SQL of each question that the reader declines is given as a model's
reply, whole and then with one condition dropped.

    python benchmarks/model_checks.py CHINOOK_FOLDER [--spider FOLDER] [--defog FOLDER]
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from datetime import date
from functools import cache
from pathlib import Path

from scoring import is_right
from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.examine import examine
from ttgraph.queries.model.keys import Keys
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.reply import query_in
from ttgraph.queries.model.stand_ins import check_subjects_exist
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import conjuncts
from ttgraph.reading import Resolved
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source


@cache
def planner_for(database: Path, semantics: Path | None) -> Planner:
    source = open_source(str(database), SourceSettings(max_rows=10**5), Path(tempfile.gettempdir()))
    return Planner(source, load_definitions(semantics, source.catalog, source.dialect))


def occasion_of(row: dict) -> Occasion:
    return Occasion(date.fromisoformat(row.get("as_of", "2026-01-15")[:10]))


def verdict(planner: Planner, row: dict, reply: str) -> tuple[str, str]:
    """`right`, `wrong` or `refused`, and the SQL or the reason."""
    text, source, occasion = row["question"], planner.source, occasion_of(row)
    task = Task(Request("q", text), Resolved(text), occasion, planner, Keys(planner.joins))
    try:
        check_subjects_exist(task)
        query = examine(reply, task, Probes(source))
        rows = source.run(query.sql, bind(query, occasion, {})).rows
    except (Fault, QueryError) as fault:
        return "refused", str(fault)
    gold = source.run(row["gold"][0]).rows
    return "right" if rows == gold or is_right(rows, [gold]) else "wrong", query.sql


def without_a_condition(sql: str) -> str | None:
    tree = query_in(sql, "sqlite")
    where = tree.find(exp.Where)
    tests = [test for test in conjuncts(where) if test.find(exp.Literal)]
    if not tests:
        return None
    rest = [test for test in conjuncts(where) if test is not tests[0]]
    where.replace(exp.Where(this=exp.and_(*rest)) if rest else None)
    return tree.sql("sqlite")


def measure(name: str, folder: Path, arguments: argparse.Namespace) -> None:
    rows = map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines())
    rows = [r for r in rows if r["gold"] and not r.get("gold_empty") and r.get("usable", True)]
    rows = random.Random(arguments.seed).sample(rows, min(arguments.sample, len(rows)))
    whole, damaged = Counter(), Counter()
    for row in rows:
        if "db" in row:
            planner = planner_for(folder / "db" / f"{row['db']}.sqlite", None)
        else:
            planner = planner_for(folder / "chinook.sqlite", folder / "semantics.yaml")
        if not isinstance(planner.plan(Request("q", row["question"]), occasion_of(row)), Declined):
            continue
        outcome, detail = verdict(planner, row, row["gold"][0])
        whole[outcome] += 1
        if arguments.verbose and outcome != "right":
            print(f"{outcome}: {row['question']}\n  {row['gold'][0]}\n  {' '.join(detail.split())}")
        if outcome == "right" and (shorter := without_a_condition(row["gold"][0])):
            damaged[verdict(planner, row, shorter)[0]] += 1
    print(
        f"{name}: of {whole.total()} gold queries, {whole['refused']} refused and {whole['wrong']} "
        f"changed in result; of {damaged.total()} with a condition dropped, "
        f"{damaged['refused']} refused, {damaged['right']} right (mended, or it made no "
        f"difference) and {damaged['wrong']} let through wrong"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinook", type=Path, nargs="?")
    parser.add_argument("--spider", type=Path)
    parser.add_argument("--defog", type=Path)
    parser.add_argument("--sample", type=int, default=300, help="questions from each set")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    for name in ("chinook", "spider", "defog"):
        if folder := getattr(arguments, name):
            measure(name, folder, arguments)


if __name__ == "__main__":
    main()
