"""Stopping a run from another thread. Its queries and model calls end with it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Stopped(BaseException):
    """The run was stopped. Like Ctrl-C, it passes every handler that would make a gap of it."""


class Stop:
    """Stops whatever runs inside `watching()`, in any of its threads."""

    def __init__(self) -> None:
        self.is_set = False
        self._listeners: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    def set(self) -> None:
        with self._lock:
            if not self.is_set:
                self.is_set = True
                for listener in self._listeners:
                    listener()

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @contextmanager
    def _calling(self, listener: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._listeners.append(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)


_current: ContextVar[Stop | None] = ContextVar("stop", default=None)


def can_be_stopped() -> bool:
    return _current.get() is not None


def is_stopped() -> bool:
    stop = _current.get()
    return stop is not None and stop.is_set


def raise_if_stopped() -> None:
    if is_stopped():
        raise Stopped


@contextmanager
def on_stop(listener: Callable[[], object]) -> Iterator[None]:
    """Have a stop that comes from now on call `listener`, which must not block."""
    with (_current.get() or Stop())._calling(listener):
        yield
