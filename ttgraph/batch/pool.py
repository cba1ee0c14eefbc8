"""Jobs on one machine, in a pool of long-lived processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import TYPE_CHECKING

from ttgraph.batch.job import Done, Job, run_job
from ttgraph.errors import TTGraphError
from ttgraph.settings import Settings

if TYPE_CHECKING:
    from ttgraph.graph import Agent

_DIED = "Its process died twice, perhaps for lack of memory."


def run_in_pool(jobs: Sequence[Job], settings: Settings, processes: int) -> Iterator[Done]:
    """Each job's outcome, as it ends. A process that dies costs only the job that killed it."""
    waiting = deque(jobs)
    while waiting:
        lost: list[Job] = []
        yield from _until_one_dies(waiting, settings, processes, lost)
        for job in lost:
            again: list[Job] = []
            yield from _until_one_dies(deque([job]), settings, 1, again)
            if again:
                yield Done(job.outs[0], "failed", (_DIED,))


def _until_one_dies(
    waiting: deque[Job], settings: Settings, processes: int, lost: list[Job]
) -> Iterator[Done]:
    # A forked child would share the parent's database connections and the locks of its threads.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, context, _start, (settings,)) as pool:
        running: dict[Future[Done], Job] = {}
        while running or (waiting and not lost):
            while waiting and not lost and len(running) < 2 * processes:
                job = waiting.popleft()
                try:
                    running[pool.submit(_run, job)] = job
                except BrokenProcessPool:
                    lost.append(job)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                try:
                    yield future.result()
                except BrokenProcessPool:
                    lost.append(job)


_settings: list[Settings] = []


def _start(settings: Settings) -> None:
    _settings.append(settings)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _agent() -> "Agent":
    from ttgraph.graph import Agent

    return Agent(settings=_settings[0])


def _run(job: Job) -> Done:
    try:
        return run_job(_agent(), job)
    except TTGraphError as error:
        return Done(job.outs[0], "failed", (str(error),))
