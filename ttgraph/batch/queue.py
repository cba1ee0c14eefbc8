"""Jobs on many machines, through Celery and Redis."""

import os
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from ttgraph.batch.job import Done, Job, run_job
from ttgraph.errors import InputError, RunError, TTGraphError
from ttgraph.logs import redact
from ttgraph.settings import Settings

if TYPE_CHECKING:
    from ttgraph.graph import Agent

TASK = "ttgraph.report.v1"
_IN_FLIGHT = 200
_MOST_SENDS = 4
_POLL_SECONDS = 0.2


def serve(settings: Settings, processes: int) -> None:
    """Be a worker until stopped. Each of its processes keeps one `Agent`."""
    app = _connected(settings)

    @cache
    def agent() -> "Agent":
        from ttgraph.graph import Agent

        return Agent(settings=settings)

    def report(given: dict[str, Any]) -> dict[str, Any]:
        job = Job(**given)
        try:
            return asdict(run_job(agent(), job))
        except TTGraphError as error:
            return asdict(Done(job.outs[0], "failed", (str(error),)))

    app.task(name=TASK)(report)
    name = f"ttgraph-{os.getpid()}@%h"
    options = ["--without-gossip", "--without-mingle", "--hostname", name]
    app.worker_main(["--quiet", "worker", "--concurrency", str(processes), *options])


def run_on_queue(jobs: Sequence[Job], settings: Settings) -> Iterator[Done]:
    """Each job's outcome, as it ends.

    Redis gives a killed worker's job to another only after an hour, so when results stop coming
    the open jobs are sent again. That is safe, because a job is made once however often it runs.
    """
    app, waiting = _connected(settings), deque(range(len(jobs)))
    sent: dict[int, list[Any]] = {}
    deaths, last_news = Counter[int](), time.monotonic()

    def send(number: int) -> None:
        sent.setdefault(number, []).append(app.send_task(TASK, [asdict(jobs[number])]))

    with _broker_errors():
        while waiting or sent:
            while waiting and len(sent) < _IN_FLIGHT:
                send(waiting.popleft())
            for number, results in list(sent.items()):
                done = _outcome(results)
                if done and done.status == "busy":
                    # Its first worker is alive, and only slow.
                    deaths[number] -= 1
                elif done:
                    del sent[number]
                    last_news = time.monotonic()
                    yield done
            if time.monotonic() - last_news > settings.batch.resend_after:
                last_news = time.monotonic()
                _require_a_worker(app, settings)
                for number in [] if _queued(app, settings) else list(sent):
                    deaths[number] += 1
                    if deaths[number] < _MOST_SENDS:
                        send(number)
                    else:
                        del sent[number]
                        yield Done(jobs[number].outs[0], "failed", ("Its workers kept dying.",))
            time.sleep(_POLL_SECONDS if sent else 0)


def _outcome(results: list[Any]) -> Done | None:
    for result in [each for each in results if each.ready()]:
        results.remove(result)
        value = result.result if result.successful() else None
        result.forget()
        if value:
            return Done(value["out"], value["status"], tuple(value["problems"]))
    return None


def _queued(app: Any, settings: Settings) -> int:
    with app.connection_for_write() as connection:
        return int(connection.default_channel.queue_declare(settings.batch.queue).message_count)


def _require_a_worker(app: Any, settings: Settings) -> None:
    if not app.control.ping(timeout=5, limit=1):
        raise RunError(
            f"No worker answers on the queue {settings.batch.queue}.",
            "Start `ttgraph worker`, then run the batch again: it does only what is missing.",
        )


def _connected(settings: Settings) -> Any:
    try:
        from celery import Celery
    except ImportError:
        raise InputError("Workers need Celery.", "Install ttgraph's `worker` extra.") from None
    broker, queue = settings.batch.broker, settings.batch.queue
    if not broker or not broker.startswith(("redis://", "rediss://")):
        raise InputError("Workers need a Redis broker.", "Set batch.broker to redis://HOST:6379/0.")
    app = Celery("ttgraph", broker=broker, backend=broker, set_as_current=False)
    app.conf.update(
        task_default_queue=queue,
        control_exchange=f"{queue}.control",
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        accept_content=["json"],
        result_backend_transport_options={"retry_policy": {"max_retries": 3}},
    )
    with _broker_errors(), app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
    return app


@contextmanager
def _broker_errors() -> Iterator[None]:
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        yield
    except (OperationalError, RedisError, RuntimeError) as error:
        raise RunError(
            f"The broker does not answer: {redact(' '.join(str(error).split())).rstrip('.')}.",
            "Check Redis and batch.broker, then run the command again.",
        ) from None
