"""One state of the data, for all the queries of a run.

An engine holds that state in a transaction, but not while the run waits for a model or a person:
a held SQLite file takes no writes, and a server has few connections. So a run may still meet two
states. `Snapshot.state` tells them apart, and the run then reads the older figures again.
"""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

IDLE_SECONDS = 5.0
"""How long a transaction is kept open with no query in it."""

_Connection = TypeVar("_Connection")
_current: ContextVar["Snapshot | None"] = ContextVar("snapshot", default=None)


@dataclass
class Hold(Generic[_Connection]):
    """An open transaction."""

    connection: _Connection
    end: Callable[[], object]
    version: object = None
    """Equal in two holds only if the data did not change between them. None if unknown."""
    idle_seconds: float = IDLE_SECONDS
    broken: bool = False
    """Set by the engine when the connection is of no further use."""


class Snapshot:
    """Queries that run inside `entered`, in any number of threads, see the same data."""

    def __init__(self) -> None:
        self.turn = threading.RLock()
        """A transaction serves one query at a time."""
        self.taken_at = datetime.now(UTC)
        self.state = secrets.token_hex(6)
        """Changes whenever later queries may see other data than earlier ones."""
        self.kept: dict[object, Any] = {}
        """For its users: whatever should last as long as it does."""
        self._holds: dict[object, tuple[Hold[Any], threading.Event]] = {}
        self._versions: dict[object, object] = {}
        self._last_used = 0.0

    @contextmanager
    def entered(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def release(self) -> None:
        """End its transactions. A later query begins another."""
        with self.turn:
            for source in list(self._holds):
                self._drop(source)

    def _saw(self, source: object, version: object) -> None:
        changed = source in self._versions and (
            version is None or version != self._versions[source]
        )
        if changed:
            self.state = secrets.token_hex(6)
        if changed or not self._versions:
            self.taken_at = datetime.now(UTC)
        self._versions[source] = version

    @contextmanager
    def _held(self, source: object, begin: Callable[[], Hold[Any]]) -> Iterator[Hold[Any]]:
        with self.turn:
            if source not in self._holds:
                self._holds[source] = hold, ended = begin(), threading.Event()
                self._saw(source, hold.version)
                arguments = (source, hold.idle_seconds, ended)
                threading.Thread(target=self._drop_when_idle, args=arguments, daemon=True).start()
            hold = self._holds[source][0]
            try:
                yield hold
            finally:
                self._last_used = time.monotonic()
                if hold.broken:
                    self._drop(source)

    def _drop_when_idle(self, source: object, seconds: float, ended: threading.Event) -> None:
        while not ended.wait(seconds / 2):
            with self.turn:
                if not ended.is_set() and time.monotonic() - self._last_used > seconds:
                    self._drop(source)

    def _drop(self, source: object) -> None:
        hold, ended = self._holds.pop(source)
        ended.set()
        hold.end()


def current_snapshot() -> Snapshot | None:
    return _current.get()


def one_at_a_time() -> AbstractContextManager[object]:
    """Wait for the other queries of the snapshot, if there is one."""
    snapshot = _current.get()
    return snapshot.turn if snapshot else nullcontext()


@contextmanager
def holding(source: object, begin: Callable[[], Hold[_Connection]]) -> Iterator[Hold[_Connection]]:
    """The snapshot's transaction on `source`, or else one that ends with this query."""
    if snapshot := _current.get():
        with snapshot._held(source, begin) as held:
            yield held
        return
    hold = begin()
    try:
        yield hold
    finally:
        hold.end()


def saw(source: object, version: object) -> None:
    """For an engine with no transaction to hold: the version of the data that it has just read."""
    if snapshot := _current.get():
        snapshot._saw(source, version)
