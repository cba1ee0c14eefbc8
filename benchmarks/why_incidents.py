"""Are the drivers of real incidents the slices that their owners recorded?

    python benchmarks/why_incidents.py DATA/incidents [--misses]

A driver is right if its conditions equal those of a recorded cause. F1 is pooled over the cases.
The peer takes the one slice, of up to three dimensions, with the highest Poisson likelihood ratio
over its own earlier rate, times 0.9 for each dimension.
"""

import argparse
import csv
import json
import math
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import yaml

from ttgraph import Agent

QUESTION = "Why did the stall rate change in June 2024?"


def ours(file: Path, dimensions: list[str], folder: Path) -> list[dict[str, str]]:
    data, semantics = folder / "plays.csv", folder / "semantics.yaml"
    data.write_bytes(file.read_bytes())
    metrics = {name: {"sql": f"SUM(plays.{name})"} for name in ("stalls", "viewers")}
    definitions = {
        "metrics": metrics | {"stall rate": {"ratio": ["stalls", "viewers"], "format": "percent"}},
        "dimensions": {name: {"sql": f"plays.{name}"} for name in dimensions},
    }
    semantics.write_text(yaml.safe_dump(definitions))
    with Agent(data, semantics, model=None, home=folder / "home") as agent:
        answer = agent.ask(QUESTION)
    if answer.status != "answered":
        raise SystemExit(f"{file.name}: {answer.text}")
    return [{name: str(value) for name, value in each.where.items()} for each in answer.drivers]


def peer(file: Path, dimensions: list[str]) -> list[dict[str, str]]:
    sums: dict[tuple[tuple[str, str], ...], list[float]] = defaultdict(lambda: [0.0] * 4)
    for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
        at = 2 * (row["played_on"] < "2024-06")
        for names in (each for count in (1, 2, 3) for each in combinations(dimensions, count)):
            cell = sums[tuple((name, row[name]) for name in names)]
            cell[at] += float(row["stalls"])
            cell[at + 1] += float(row["viewers"])

    def score(where: tuple[tuple[str, str], ...]) -> float:
        stalls, viewers, stalls_before, viewers_before = sums[where]
        expected = viewers * (stalls_before + 0.5) / (viewers_before + 1)
        if stalls <= expected or not expected:
            return 0.0
        return (stalls * math.log(stalls / expected) - stalls + expected) * 0.9 ** len(where)

    return [dict(max(sums, key=score))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    lines = (options.folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    right, named = {"ttgraph": 0, "peer": 0}, {"ttgraph": 0, "peer": 0}
    for case in cases:
        file = options.folder / case["file"]
        with tempfile.TemporaryDirectory() as folder:
            found = {"ttgraph": ours(file, case["dimensions"], Path(folder))}
        for name, drivers in (found | {"peer": peer(file, case["dimensions"])}).items():
            right[name] += sum(driver in case["causes"] for driver in drivers)
            named[name] += len(drivers)
        if options.misses and found["ttgraph"] != case["causes"]:
            print(case["file"], "recorded", case["causes"], "found", found["ttgraph"])
    causes = sum(len(case["causes"]) for case in cases)
    for name, count in right.items():
        f1 = 2 * count / (named[name] + causes)
        print(f"{name}: F1 {f1:.3f} ({count} right of {named[name]} named, {causes} recorded)")


if __name__ == "__main__":
    main()
