"""Work that the caller can stop waiting for."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from ttgraph.tools.tool import timed_out

_Value = TypeVar("_Value")
_SECONDS_TO_CLOSE = 10


def started(work: Callable[[], _Value]) -> "Future[_Value]":
    """Run `work` on a thread of its own, which a stuck tool cannot keep the process alive with."""
    outcome: Future[_Value] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return outcome


def within(seconds: float, outcome: "Future[_Value]") -> _Value:
    """The result, or NoAnswer. Work on an event loop is then cancelled; a thread runs on."""
    try:
        if not wait([outcome], seconds).done:
            raise timed_out(seconds)
        return outcome.result()
    finally:
        outcome.cancel()


class BackgroundLoop:
    """An event loop that starts on first use and outlives calls, as a connection must."""

    def __init__(self) -> None:
        self._running: tuple[asyncio.AbstractEventLoop, asyncio.Event, Future[None]] | None = None
        self._lock = threading.Lock()

    def submit(self, work: Coroutine[Any, Any, _Value]) -> "Future[_Value]":
        with self._lock:
            self._running = self._running or _start()
            return asyncio.run_coroutine_threadsafe(work, self._running[0])

    def close(self) -> None:
        """Cancel what is under way, and wait for it to wind down."""
        with self._lock:
            running, self._running = self._running, None
        if running:
            loop, stop, ended = running
            loop.call_soon_threadsafe(stop.set)
            wait([ended], _SECONDS_TO_CLOSE)


def _start() -> "tuple[asyncio.AbstractEventLoop, asyncio.Event, Future[None]]":
    ready: Future[asyncio.AbstractEventLoop] = Future()
    stop = asyncio.Event()

    async def serve() -> None:
        ready.set_result(asyncio.get_running_loop())
        await stop.wait()

    ended = contextvars.Context().run(started, lambda: asyncio.run(serve()))
    return ready.result(), stop, ended
