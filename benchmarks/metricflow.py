"""MetricFlow's own cases, asked as SQL over `metrics`, against the rows that MetricFlow gives.

python benchmarks/metricflow.py ../shared/data/metricflow [-v]
"""

import json
import math
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

from ttgraph import Agent


def by_key(rows, groups):
    """Rows whose metrics are all null or 0 are left out."""
    return {
        tuple(str(value).removesuffix(" 00:00:00") for value in row[:groups]): row[groups:]
        for row in rows
        if any(row[groups:])
    }


def same(ours, theirs):
    if ours is None or theirs is None:
        return ours is theirs
    number = float(ours) if isinstance(ours, Decimal) else ours
    return math.isclose(number, theirs, rel_tol=1e-6, abs_tol=1e-6)


def differences(rows, case):
    ours, theirs = by_key(rows, case["groups"]), by_key(case["rows"], case["groups"])
    return [
        (key, ours.get(key), theirs.get(key))
        for key in sorted(ours.keys() | theirs.keys())
        if key not in ours or key not in theirs or not all(map(same, ours[key], theirs[key]))
    ]


def main(folder, verbose):
    tally = Counter()
    data, manifest = folder / "data.duckdb", folder / "semantic_manifest.json"
    with tempfile.TemporaryDirectory() as home, Agent(data, manifest, home=home) as agent:
        for line in (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            answer = agent.ask(case["query"], thread=case["name"])
            if answer.status != "answered":
                result, detail = "declined", answer.text
            else:
                detail = differences(answer.rows, case)
                result, detail = "different" if detail else "equal", (len(detail), detail[:4])
            tally[result] += 1
            if result != "equal":
                print(result, case["name"], *([case["query"], detail] if verbose else []))
    print(dict(tally), f"{tally['equal'] / tally.total():.0%} equal")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "-v" in sys.argv)
