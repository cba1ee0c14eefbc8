"""PostgreSQL, MySQL and MariaDB servers: the URL, the pool, and a server that goes away."""

import re
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.parse import quote, unquote

import sqlalchemy as sa

from ttgraph.errors import InputError, SourceUnavailable
from ttgraph.logs import redact
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import Fetched, Overtime, Source, one_line
from ttgraph.sources.catalog import Catalog
from ttgraph.sources.drivers import DRIVERS, Driver
from ttgraph.sources.guard import Statement
from ttgraph.sources.reflection import reflect
from ttgraph.sources.snapshot import Hold, holding
from ttgraph.stopping import raise_if_stopped

CONNECTIONS = 8
T = TypeVar("T")

# People paste passwords with an @ or a / in them, so the last @ ends the password.
_CREDENTIALS = re.compile(r"([\w+]+://[^:/]*:)(?!\d+/[^@]*\?)(.*)(@[^@]*)", re.DOTALL)


def open_server(data: str, settings: SourceSettings) -> Source:
    """Connect to the server that the URL `data` names."""
    return ServerSource(*read_url(data), settings)


def read_url(data: str) -> tuple[sa.URL, Driver]:
    """The server's address and the driver for it."""
    if parts := _CREDENTIALS.fullmatch(data):
        data = parts[1] + quote(unquote(parts[2]), safe="") + parts[3]
    try:
        url = sa.make_url(data)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            "The data's URL cannot be read.",
            "Write it as postgresql://user:password@host:port/name.",
        ) from None
    scheme = url.get_backend_name().lower()
    driver = DRIVERS.get(scheme)
    if driver is None:
        raise InputError(
            f"Data cannot be read from a {scheme}:// URL.",
            "Use PostgreSQL, MySQL, MariaDB, SQLite or DuckDB, or export the data to files.",
        )
    if find_spec(driver.module) is None:
        raise InputError(
            f"A {scheme}:// URL needs the driver {driver.module}.",
            f"Run: pip install 'ttgraph[{driver.dialect}]'",
        )
    if driver.dialect == "mysql" and not url.database:
        raise InputError("The data's URL names no database.", "End it with /name.")
    return url, driver


class _Lost(Exception):
    """The connection broke, or could not be made."""


class ServerSource(Source):
    """Each snapshot, or lone query, has a read-only transaction, which is then rolled back."""

    def __init__(self, url: sa.URL, driver: Driver, settings: SourceSettings) -> None:
        super().__init__(url.set(query={}).render_as_string(hide_password=True), settings)
        self.dialect = driver.dialect
        self._driver = driver
        self._password = url.password
        self._slots = threading.Semaphore(CONNECTIONS)
        try:
            url, arguments = driver.connecting(url, settings)
            self._engine = sa.create_engine(
                url.set(drivername=driver.scheme),
                pool_size=CONNECTIONS,
                pool_use_lifo=True,
                connect_args=arguments,
            )
            self._connect().end()
        except InputError:
            raise
        except (_Lost, OSError, TypeError, ValueError, sa.exc.ArgumentError) as error:
            if unknown := re.search(r"unexpected keyword argument '(.+?)'", str(error)):
                raise InputError(
                    f"The data's URL has the option {unknown[1]}, which {driver.module} lacks.",
                    "Leave it out.",
                ) from None
            raise InputError(
                f"Cannot connect to {self.label}: {self._cause(error)}.",
                "Check that the server is running, and the URL's host, port, name and password.",
            ) from None

    def _cause(self, error: Exception) -> str:
        cause = error.args[0] if isinstance(error, _Lost) else error
        # PyMySQL's errors are a number and then the message.
        text = str(cause.args[-1]) if cause.args else "it does not answer"
        text = redact(text.strip().split("\n")[0])
        if self._password:
            text = re.sub(rf"(?<!\w){re.escape(self._password)}(?!\w)", "***", text)
        return one_line(text)

    def _fetch(self, query: Statement, values: list[Any], rows: int, seconds: float) -> Fetched:
        escaped = Statement(tuple(piece.replace("%", "%%") for piece in query.pieces), query.names)
        sql = escaped.joined(["%s"] * len(values))

        def fetch(connection: sa.Connection) -> Fetched:
            raise_if_stopped()
            started, interrupts = time.monotonic(), self._interrupts
            fetched = self._driver.fetch(connection, sql, values, rows, seconds)
            # MySQL answers as if all were well when some functions are cut short.
            if time.monotonic() - started > seconds or self._interrupts != interrupts:
                raise Overtime
            return fetched

        def attempt() -> Fetched:
            with holding(self, self._begin) as hold:
                return self._on(hold, fetch, seconds)

        return self._reconnecting(attempt)

    def _read_catalog(self) -> Catalog:
        seconds = max(self.settings.timeout, 120)

        def attempt() -> Catalog:
            hold = self._connect()
            try:
                return self._on(hold, lambda c: reflect(c, self.settings.schemas), seconds)
            finally:
                hold.end()

        try:
            return self._reconnecting(attempt)
        except Overtime:
            raise SourceUnavailable(
                f"{self.label} did not list its tables in time.", "Name fewer in source.schemas."
            ) from None

    def _reconnecting(self, attempt: Callable[[], T]) -> T:
        interrupts = self._interrupts
        # A pooled connection may have died while idle, and reading twice does no harm.
        for _ in range(2):
            if self._interrupts != interrupts:
                raise Overtime
            try:
                return attempt()
            except _Lost as error:
                cause = self._cause(error)
                self._engine.dispose()
        raise SourceUnavailable(
            f"The database {self.label} stopped answering: {cause}.",
            "Check the server, then run again.",
        )

    @property
    def _errors(self) -> tuple[type[Exception], ...]:
        return sa.exc.DBAPIError, self._engine.dialect.loaded_dbapi.Error

    def _connect(self) -> Hold[sa.Connection]:
        try:
            connection = self._engine.connect()
        except self._errors as error:
            raise _Lost(getattr(error, "orig", error)) from None
        raw = connection.connection.driver_connection

        def end() -> None:
            with suppress(*self._errors):
                if not connection.invalidated and not self._driver.is_lost(raw):
                    with self._watched(raw, 0):
                        connection.connection.rollback()
            if self._driver.is_lost(raw):
                connection.invalidate()
            with suppress(*self._errors):
                connection.close()

        return Hold(connection, end)

    def _begin(self) -> Hold[sa.Connection]:
        interrupts = self._interrupts
        with ExitStack() as stack:
            stack.enter_context(self._slots)
            if self._interrupts != interrupts:
                raise Overtime
            hold = self._connect()
            stack.callback(hold.end)
            self._on(hold, lambda c: self._driver.begin(c, self.settings.time_zone), 0)
            return Hold(hold.connection, stack.pop_all().close)

    def _on(
        self, hold: Hold[sa.Connection], work: Callable[[sa.Connection], T], seconds: float
    ) -> T:
        connection = hold.connection
        raw = connection.connection.driver_connection
        try:
            with self._watched(raw, seconds):
                return work(connection)
        except self._errors as error:
            cause = getattr(error, "orig", error)
            if connection.invalidated or self._driver.is_lost(raw):
                raise _Lost(cause) from None
            raise self._driver.explained(cause) from None
        finally:
            hold.broken = connection.invalidated or self._driver.is_lost(raw)

    @contextmanager
    def _watched(self, raw: Any, seconds: float) -> Iterator[None]:
        """Let others cancel the work, and hang up on a server that ignores its time limit."""
        line = socket.socket(fileno=socket.dup(self._driver.descriptor(raw)))
        name = self._driver.session(raw)

        def hang_up() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        def cancel() -> None:
            with suppress(sa.exc.SQLAlchemyError), self._engine.connect() as other:
                other.exec_driver_sql(self._driver.cancel % name)
                other.invalidate()

        watchdog = threading.Timer(seconds + self.settings.connect_timeout, hang_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            with self._stoppable(lambda: threading.Thread(target=cancel).start()):
                yield
        except KeyboardInterrupt:
            cancel()
            raise
        finally:
            watchdog.cancel()
            line.close()

    def close(self) -> None:
        super().close()
        self._engine.dispose()
