"""A thousand Word reports, beside the hand-written docxtpl script in a loop.

python benchmarks/batch.py CHINOOK_FOLDER [--reports 1000]

Each report covers its own 365 days. ttgraph runs as `ttgraph batch`, pinned to one core and then
on two; the peer runs in one process on one core. Linux only.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from handwritten import make_report
from report_case import FOR_THE_MODEL, PLACEHOLDERS, write_case


def resident_megabytes(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def run_batch(command, cores, total):
    """Seconds, and the first process's memory after 10% and 90% of the reports."""
    started, memory = time.perf_counter(), []
    pinned = ["taskset", "-c", ",".join(map(str, cores)), *command, "--processes", str(len(cores))]
    with subprocess.Popen(pinned, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for count, _ in enumerate(process.stdout, 1):
            if count in (total // 10, total * 9 // 10):
                memory.append(resident_megabytes(process.pid))
    if process.returncode or count != total:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - started, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chinook", type=Path)
    parser.add_argument("--reports", type=int, default=1000)
    given = parser.parse_args()
    data, cores = given.chinook / "chinook.sqlite", sorted(os.sched_getaffinity(0))
    starts = [date(2021, 1, 1) + timedelta(day) for day in range(given.reports)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        as_sql = [
            (kind, sql if words in FOR_THE_MODEL else words, sql)
            for kind, words, sql in PLACEHOLDERS
        ]
        template, peer_template, queries = write_case(folder, as_sql)
        rows = folder / "periods.csv"
        rows.write_text(
            "period\n" + "".join(f"{day} to {day + timedelta(364)}\n" for day in starts)
        )
        command = [sys.executable, "-m", "ttgraph", "batch", template, "--rows", rows]
        command += ["--data", data, "--semantics", given.chinook / "semantics.yaml"]
        command += ["--model", "none", "--home", folder / "home"]
        one, memory = run_batch([*command, "-o", folder / "one"], cores[:1], given.reports)
        two, _ = run_batch([*command, "-o", folder / "two"], cores[:2], given.reports)

        os.sched_setaffinity(0, cores[:1])
        database, asked = (
            sqlite3.connect(f"file:{data}?mode=ro", uri=True),
            json.loads(queries.read_text()),
        )
        started = time.perf_counter()
        for day in starts:
            period = {"period_start": str(day), "period_end": str(day + timedelta(365))}
            make_report(database, peer_template, asked, period, folder / f"{day}.docx")
        peer = time.perf_counter() - started
    print(f"hand-written, one core: {peer:.1f} s")
    print(f"ttgraph, one core: {one:.1f} s ({one / peer:.2f} of the peer's time)")
    print(f"  memory after 10% and 90% of the reports: {memory[0]:.0f} and {memory[1]:.0f} MB")
    print(f"ttgraph, two processes: {two:.1f} s ({one / two:.2f} times as fast as one)")


if __name__ == "__main__":
    main()
