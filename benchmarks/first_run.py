"""The first run of a template with 300 placeholders in plain words, beside its locked run.

python benchmarks/first_run.py CHINOOK_FOLDER [--placeholders 300]

Each run is a whole process, and then is timed again from inside, without Python's imports. Every
placeholder is different, and a first run starts with no lock file and an empty `home`.
"""

import argparse
import json
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import islice, product
from pathlib import Path

MEASURES = (
    *("revenue", "units sold", "number of invoices", "active customers"),
    *("average invoice value", "highest invoice value", "lowest invoice value"),
)
PERIODS = ("", " in 2023", " in the first quarter of 2022")
RUN = """
import json, sys, time
from ttgraph import Agent
import ttgraph.graph.agent
data, folder = sys.argv[1:]
started = time.perf_counter()
with Agent(f"{data}/chinook.sqlite", f"{data}/semantics.yaml", None, f"{folder}/home") as agent:
    report = agent.report(f"{folder}/t.md", f"{folder}/out.md", "2024")
sources = {p.source if p.status == "answered" else p.error for p in report.placeholders}
print(json.dumps([time.perf_counter() - started, sorted(sources)]))
"""


def template(chinook, count):
    with closing(sqlite3.connect(f"file:{chinook / 'chinook.sqlite'}?mode=ro", uri=True)) as db:
        countries = [name for [name] in db.execute("SELECT DISTINCT BillingCountry FROM Invoice")]
    asked = islice(product(PERIODS, countries, MEASURES), count)
    return "\n\n".join(f"{{{{ {what} in {where}{when} }}}}" for when, where, what in asked)


def timed(chinook, folder, source):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", RUN, chinook, folder])
    whole, (inside, sources) = time.perf_counter() - started, json.loads(output)
    if sources != [source]:
        sys.exit(f"Not every figure is from the {source}: {sources}")
    return whole, inside


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinook", type=Path)
    parser.add_argument("--placeholders", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        for _ in range(given.runs):
            folder.mkdir()
            (folder / "t.md").write_text(template(given.chinook, given.placeholders), "utf-8")
            runs.append([timed(given.chinook, folder, each) for each in ("planner", "locked")])
            shutil.rmtree(folder)
    for at, name in enumerate(("whole process", "without imports")):
        first, locked = (statistics.median(run[side][at] for run in runs) for side in (0, 1))
        print(f"{name}: first {first:.2f} s, locked {locked:.2f} s, {first / locked:.2f} times")


if __name__ == "__main__":
    main()
