"""`ttgraph batch` and `ttgraph worker`."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import note, printable, progress_bar

if TYPE_CHECKING:
    from ttgraph.batch import Done, Job
    from ttgraph.graph import Agent

# A process takes about as long to start as this many reports take to make.
_REPORTS_A_PROCESS = 25
_NAMES_SHOWN = 5
_PROBLEMS_SHOWN = 20

Processes = Annotated[
    int | None, options.option("--processes", metavar="N", help="By default, one a core.", min=1)
]


def batch(
    template: options.Template,
    each: Annotated[
        list[str] | None,
        options.option("--each", metavar="NAME", help="A report for each value of a dimension."),
    ] = None,
    rows: Annotated[
        Path | None,
        options.option("--rows", metavar="FILE", help="A report for each row of a CSV file."),
    ] = None,
    every: Annotated[
        str | None,
        options.option(
            "--every", metavar="UNIT", help="A report for each month, say, of --period."
        ),
    ] = None,
    out: Annotated[
        list[str] | None,
        options.option(
            "--out",
            "-o",
            metavar="PATTERN",
            help="A folder, or names: out/{region}.pdf. Repeatable.",
        ),
    ] = None,
    period: options.Period = None,
    as_of: options.AsOf = None,
    param: options.Params = None,
    locked: options.Locked = False,
    force: Annotated[bool, options.option("--force", help="Make finished reports again.")] = False,
    processes: Processes = None,
    queue: Annotated[bool, options.option("--queue", help="Send the reports to workers.")] = False,
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    log: options.Log = None,
) -> None:
    """Make many reports from one template. A rerun makes only those that are missing."""
    from ttgraph.batch import Order, forget, is_finished, prepare

    params = options.read_params(param)
    order = Order(
        template, each or (), rows, every, period, params, as_of, out or (), locked, user, source
    )
    given = options.settings_given(data, semantics, model, home, config, beside=template)
    with options.open_agent(given, check_model=not locked) as agent:
        jobs, placeholders = prepare(agent, order)
        if unreviewed := sum(placeholder.unreviewed for placeholder in placeholders):
            note(f"Unreviewed: a model wrote {unreviewed} of the queries, as each report will say.")
        for job in jobs if force else ():
            forget(job)
        missing = [job for job in jobs if not is_finished(job)]
        outcomes = list(_shown(_run(agent, missing, processes, queue), len(missing), template.name))
    note(_summary(outcomes, len(jobs)))
    raise typer.Exit(0 if all(done.status in ("made", "kept") for done in outcomes) else 1)


def worker(
    processes: Processes = None,
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    home: options.Home = None,
    config: options.Config = None,
    log: options.Log = None,
) -> None:
    """Make the reports that `ttgraph batch --queue` sends, until stopped."""
    from ttgraph.batch import serve

    given = options.settings_given(data, semantics, model, home, config)
    # Opened to find bad settings now, and closed so that no connection is shared by a fork.
    with options.open_agent(given) as agent:
        settings = agent.settings
    note(f"Waiting for reports on the queue {settings.batch.queue}.")
    serve(settings, processes or _cores())


def _run(
    agent: "Agent", jobs: Sequence["Job"], processes: int | None, queue: bool
) -> Iterable["Done"]:
    from ttgraph.batch import run_in_pool, run_job, run_on_queue, with_the_busy_last

    if queue:
        return run_on_queue(jobs, agent.settings)
    processes = min(processes or min(_cores(), len(jobs) // _REPORTS_A_PROCESS), len(jobs))
    if processes > 1:
        return with_the_busy_last(agent, jobs, run_in_pool(jobs, agent.settings, processes))
    return with_the_busy_last(agent, jobs, (run_job(agent, job) for job in jobs))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _shown(outcomes: Iterable["Done"], total: int, title: str) -> Iterator["Done"]:
    """Pass the outcomes on, printing each file that was written."""
    from ttgraph.graph import Progress

    with progress_bar(title) as progress:
        for count, done in enumerate(outcomes, 1):
            if done.status in ("made", "gaps"):
                print(printable(done.out), flush=True)
            if progress:
                progress(Progress("batch", count, total))
            elif count % max(10, total // 10) == 0:
                note(f"{count} of {total}")
            yield done


def _summary(outcomes: Sequence["Done"], total: int) -> str:
    counts = Counter(done.status for done in outcomes)
    lines = [
        f"{total} reports: {counts['made']} made, {counts['kept'] + total - len(outcomes)} already "
        f"there, {counts['gaps']} with gaps, {counts['failed'] + counts['busy']} failed."
    ]
    files: dict[str, list[str]] = {}
    for done in sorted(outcomes, key=lambda done: done.status == "made"):
        for problem in done.problems:
            label = {"made": "Note", "gaps": "Not filled"}.get(done.status, "Failed")
            files.setdefault(f"{label}: {problem}", []).append(Path(done.out).name)
    for problem, names in list(files.items())[:_PROBLEMS_SHOWN]:
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        lines.append(f"{problem}\n  in {', '.join(names[:_NAMES_SHOWN])}{more}")
    if len(files) > _PROBLEMS_SHOWN:
        lines.append(f"There are {len(files) - _PROBLEMS_SHOWN} other messages: see `ttgraph log`.")
    return "\n".join(lines)
