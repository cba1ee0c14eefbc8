"""One report of a batch. Running it twice, or in two places at once, makes it once."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from filelock import FileLock, Timeout

from ttgraph.errors import InputError, StoreError, TTGraphError
from ttgraph.execution import CheckedOnce
from ttgraph.logs import redact
from ttgraph.storage import write_atomically, writing

if TYPE_CHECKING:
    from ttgraph.graph import Agent

FORMAT_VERSION = 2
RECEIPTS = ".ttgraph-batch"
"""The folder, beside the outputs, that says which of them are finished."""


@dataclass(frozen=True)
class Job:
    """JSON data with no secret in it, since it may cross a broker."""

    template: str
    outs: list[str]
    period: str | None
    params: dict[str, Any]
    as_of: str
    each: list[str]
    user: str | None = None
    source: str | None = None
    data: str = ""
    """The source's label, so that a worker on other data refuses the job."""
    fingerprint: str = ""
    """Of all that decides the report but the data: template, queries, period and parameters."""
    setup: str = ""
    """A digest of the settings and definitions that it is made with."""
    batch: str = ""
    """Tells one run of a batch from the next."""
    checked: dict[str, list[list[Any]]] = field(default_factory=dict)
    """What the batch saw when it checked the data."""


@dataclass(frozen=True)
class Done:
    out: str
    status: Literal["made", "kept", "gaps", "failed", "busy"]
    """`kept` was there already, `gaps` is written with marks, `busy` is being made elsewhere."""
    problems: tuple[str, ...] = ()
    """Why it failed, or the warnings of one that was made."""


def is_finished(job: Job) -> bool:
    try:
        receipt = json.loads(_receipt(job).read_bytes())
    except (OSError, ValueError):
        return False
    if receipt == {"version": 1, "fingerprint": job.fingerprint}:
        # Version 1 did not note the settings, so today's are taken for them.
        receipt = _expected(job)
        with suppress(StoreError):
            write_atomically(_receipt(job), json.dumps(receipt))
    return receipt == _expected(job) and all(Path(out).is_file() for out in job.outs)


def forget(job: Job) -> None:
    with writing(_receipt(job)):
        _receipt(job).unlink(missing_ok=True)


def run_job(agent: "Agent", job: Job, *, wait: bool = False) -> Done:
    """Make the report unless it is finished. No failure of it reaches the other jobs.

    If another process is making it, `wait` waits for that one to end.
    """
    try:
        with writing(_receipt(job)):
            _receipt(job).parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(_receipt(job).with_suffix(".lock"), timeout=-1 if wait else 0)
            try:
                lock.acquire()
            except Timeout:
                return Done(job.outs[0], "busy", ("Another process is making it.",))
        try:
            return Done(job.outs[0], "kept") if is_finished(job) else _make(agent, job)
        finally:
            lock.release()
    except TTGraphError as error:
        return Done(job.outs[0], "failed", (str(error),))
    except Exception as error:
        return Done(job.outs[0], "failed", (redact(f"Unexpected {type(error).__name__}: {error}"),))


def with_the_busy_last(agent: "Agent", jobs: Sequence[Job], ran: Iterable[Done]) -> Iterator[Done]:
    """The outcomes of `jobs`, once another copy of the batch has ended those that it had begun."""
    busy = set()
    for done in ran:
        if done.status == "busy":
            busy.add(done.out)
        else:
            yield done
    yield from (run_job(agent, job, wait=True) for job in jobs if job.outs[0] in busy)


def _make(agent: "Agent", job: Job) -> Done:
    label = agent.parts.source(job.source).label
    if label != job.data:
        raise InputError(
            f"This worker reads {label}, and the batch is for {job.data}.",
            "Give them the same `data`, or each project its own batch.queue.",
        )
    forget(job)
    checked = _checked_for(job.batch) if job.batch else CheckedOnce()
    checked.found |= job.checked
    with checked.entered():
        report = agent.report(
            job.template,
            job.outs,
            job.period,
            job.params,
            locked=True,
            as_of=job.as_of,
            each=job.each,
            user=job.user,
            source=job.source,
        )
    if gaps := [f"{p.question}: {p.error}" for p in report.placeholders if p.status == "failed"]:
        if not report.files:
            return Done(job.outs[0], "failed", (*gaps, "The earlier report stays as it is."))
        return Done(job.outs[0], "gaps", tuple(gaps))
    write_atomically(_receipt(job), json.dumps(_expected(job)))
    return Done(job.outs[0], "made", report.warnings)


@lru_cache(maxsize=4)
def _checked_for(_batch: str) -> CheckedOnce:
    """One for all the jobs of a batch that this process runs."""
    return CheckedOnce()


def _expected(job: Job) -> dict[str, object]:
    return {"version": FORMAT_VERSION, "fingerprint": job.fingerprint, "setup": job.setup}


def _receipt(job: Job) -> Path:
    out = Path(job.outs[0])
    return out.parent / RECEIPTS / f"{hashlib.sha256(out.name.encode()).hexdigest()[:24]}.json"
