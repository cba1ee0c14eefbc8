"""A report's second run as a whole process, beside the hand-written script.

python benchmarks/locked_report.py CHINOOK_FOLDER [--model NAME] [--keep FOLDER]

In the first run the model writes what the planner declines. A placeholder that is left as a gap,
or is wrong, then gets the peer's SQL through a review, so both sides fill the same report.
"""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from report_case import PLACEHOLDERS, write_case

YEAR = {"period_start": "2024-01-01", "period_end": "2025-01-01"}


def timed(command):
    """Seconds, peak megabytes, the output and the CPU seconds of one process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    seconds = time.perf_counter() - started
    return seconds, usage.ru_maxrss / 1024, output, usage.ru_utime + usage.ru_stime


def first_run(data, folder, template, model):
    from ttgraph import Agent

    database = sqlite3.connect(f"file:{data / 'chinook.sqlite'}?mode=ro", uri=True)
    with Agent(data / "chinook.sqlite", data / "semantics.yaml", model, folder / "home") as agent:
        review = agent.review(template, "2024")
        sources = Counter()
        for found, (kind, _, sql) in zip(review.placeholders, PLACEHOLDERS, strict=True):
            expected = database.execute(sql, YEAR).fetchone()[0]
            got = found.rows[0][0] if found.rows else None
            if isinstance(got, float) and isinstance(expected, float):
                got, expected = round(got, 2), round(expected, 2)
            if found.status == "answered" and (kind != "value" or got == expected):
                sources[found.source] += 1
            else:
                sources[
                    "given in review, for " + ("a gap" if got is None else "a wrong answer")
                ] += 1
                review.try_sql(found.key, sql)
                review.approve(found.key, by="benchmark")
    print("First run:", dict(sources))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinook", type=Path)
    parser.add_argument("--model", default="none")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder for the templates and reports")
    parser.add_argument("--first", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.first:
        return first_run(given.chinook, given.keep, given.keep / "review.docx", given.model)
    with tempfile.TemporaryDirectory() as scratch:
        folder, data = given.keep or Path(scratch), given.chinook / "chinook.sqlite"
        folder.mkdir(parents=True, exist_ok=True)
        template, peer_template, queries = write_case(folder)
        # A child's peak memory starts at its parent's, so this process stays small.
        subprocess.run([sys.executable, *sys.argv, "--keep", folder, "--first"], check=True)
        ours = [sys.executable, "-m", "ttgraph", "report", template, "--data", data, "--json"]
        ours += ["--semantics", given.chinook / "semantics.yaml", "--model", given.model]
        ours += ["--period", "2024", "--home", folder / "home", "-o", folder / "ours.docx"]
        peer = [sys.executable, Path(__file__).with_name("handwritten.py"), data, peer_template]
        peer += [queries, *YEAR.values(), folder / "theirs.docx"]
        runs = [(timed(ours), timed(peer)) for _ in range(given.runs)]
    print("Model calls in the later runs:", sum(json.loads(r[0][2])["model_calls"] for r in runs))
    medians = [statistics.median(run[side][0] for run in runs) for side in (0, 1)]
    for side, name in enumerate(("ttgraph", "hand-written")):
        print(f"{name}: {medians[side]:.2f} s, {max(run[side][1] for run in runs):.0f} MB")
    cpu = statistics.median(ours[3] / theirs[3] for ours, theirs in runs)
    print(f"Ratio: {medians[0] / medians[1]:.2f}, and {cpu:.2f} in CPU time")
    return None


if __name__ == "__main__":
    main()
