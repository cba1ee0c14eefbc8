"""How often the planner alone is right, on Chinook, Spider and defog.

    python benchmarks/planner.py DATA [--sets chinook spider defog unanswerable] [--part seen]

A third of the Chinook and defog questions, and an eighth of the Spider databases, are `unseen`:
they were not looked at while the planner was written.
"""

import argparse
import json
import tempfile
import time
import zlib
from collections import Counter
from datetime import date
from functools import cache
from pathlib import Path

from scoring import gold_rows, is_right

from ttgraph.errors import QueryError
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

FILES = {
    "chinook": "chinook/questions.jsonl",
    "spider": "spider/questions.jsonl",
    "defog": "defog/questions.jsonl",
    "unanswerable": "defog/unanswerable.jsonl",
}


@cache
def planner_for(database, semantics):
    source = open_source(str(database), SourceSettings(), Path(tempfile.gettempdir()))
    return Planner(source, load_definitions(semantics, source.catalog, source.dialect))


def cases(data, name):
    path = data / FILES[name]
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        case = json.loads(line)
        if case.get("gold_empty") or not case.get("usable", True):
            continue
        unseen = zlib.crc32(case["db"].encode()) % 8 == 0 if name == "spider" else number % 3 == 2
        case["part"] = "unseen" if unseen else "seen"
        own = name == "chinook"
        case["database"] = path.parent / ("chinook.sqlite" if own else f"db/{case['db']}.sqlite")
        case["semantics"] = path.parent / "semantics.yaml" if own else None
        yield case


def outcome(case):
    """`right`, `wrong` or `declined`, and the query or the reason."""
    planner = planner_for(case["database"], case["semantics"])
    occasion = Occasion(date.fromisoformat(case.get("as_of", "2026-01-15")[:10]))
    query = planner.plan(Request("q", case["question"]), occasion)
    if isinstance(query, Declined):
        return "declined", query.reason
    try:
        rows = planner.source.run(query.sql, bind(query, occasion, {}), max_rows=200_000).rows
    except QueryError as error:
        return "wrong", f"{error} {query.sql}"
    right = is_right(rows, gold_rows(case["database"], case["gold"]))
    return "right" if right else "wrong", query.reading


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--part", choices=["seen", "unseen"])
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    parser.add_argument("--show", nargs="*", default=[], choices=["right", "wrong", "declined"])
    arguments = parser.parse_args()
    for name in arguments.sets:
        for part in [arguments.part] if arguments.part else ["seen", "unseen"]:
            chosen = [case for case in cases(arguments.data, name) if case["part"] == part]
            report(f"{name} ({part})", chosen[:: arguments.every], arguments.show)


def report(title, chosen, show):
    counts, started = Counter(), time.process_time()
    for case in chosen:
        result, detail = outcome(case)
        counts[result] += 1
        counts["answerable" if case["gold"] else f"unanswerable {result}"] += 1
        if result in show:
            gold = case["gold"][0] if case["gold"] and result == "wrong" else ""
            print(f"{result}: {case['question']}\n    {detail}\n    {gold}".rstrip())
    answered = counts["right"] + counts["wrong"]
    refused = counts["unanswerable declined"]
    print(
        f"{title}: right {counts['right']}/{counts['answerable']} "
        f"({counts['right'] / max(counts['answerable'], 1):.1%}), precision "
        f"{counts['right']}/{answered} ({counts['right'] / max(answered, 1):.1%}), unanswerable "
        f"declined {refused}/{refused + counts['unanswerable wrong']}, "
        f"{(time.process_time() - started) / len(chosen) * 1000:.0f} ms of CPU a question"
    )


if __name__ == "__main__":
    main()
