"""What differs between PostgreSQL and MySQL: how a query is limited, stopped and explained."""

from abc import ABC, abstractmethod
from typing import Any

import sqlalchemy as sa

from ttgraph.errors import QueryError
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import Fetched, Overtime, failed, first_rows, one_line, refused


class Driver(ABC):
    """One kind of server. `raw` is always the driver's own connection."""

    dialect: str
    """sqlglot's name, which is also the name of the extra that installs the driver."""
    module: str
    scheme: str
    cancel: str
    """SQL that stops the query of the session `%d`."""

    @abstractmethod
    def connect_arguments(self, settings: SourceSettings) -> dict[str, Any]: ...

    @abstractmethod
    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        """Run `sql`, which has `%s` parameters, in a read-only transaction."""

    @abstractmethod
    def explained(self, error: Any) -> Exception: ...

    @abstractmethod
    def is_lost(self, raw: Any) -> bool: ...

    @abstractmethod
    def descriptor(self, raw: Any) -> int: ...

    @abstractmethod
    def session(self, raw: Any) -> int: ...


class Postgres(Driver):
    dialect = "postgres"
    module = "psycopg"
    scheme = "postgresql+psycopg"
    cancel = "SELECT pg_cancel_backend(%d)"

    def connect_arguments(self, settings: SourceSettings) -> dict[str, Any]:
        return {
            "connect_timeout": settings.connect_timeout,
            "fallback_application_name": "ttgraph",
            "client_encoding": "utf8",
            "prepare_threshold": None,
        }

    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        import psycopg

        raw: Any = connection.connection.driver_connection
        # LOCAL settings end with the transaction, so a shared pooler's session is left as it was.
        raw.execute(
            "SET TRANSACTION READ ONLY; SET LOCAL standard_conforming_strings = on;"
            "SET LOCAL cursor_tuple_fraction = 1;"
            f"SET LOCAL statement_timeout = {max(round(seconds * 1000), 1)}"
        )
        # The driver quotes the values: the server cannot tell the type in `$1 IS NULL`.
        text = psycopg.ClientCursor(raw).mogrify(sql, values)
        # A server-side cursor takes one SELECT and nothing else, and sends only what is asked for.
        with raw.cursor("ttgraph") as cursor:
            cursor.execute(text)
            return [column.name for column in cursor.description or ()], first_rows(
                cursor.fetchmany, rows
            )

    def explained(self, error: Any) -> Exception:
        if error.sqlstate == "57014":
            return Overtime()
        message = error.diag.message_primary or error
        if error.sqlstate == "25006":
            return refused(message)
        return QueryError(failed(message).cause, error.diag.message_hint or "")

    def is_lost(self, raw: Any) -> bool:
        return bool(raw.closed)

    def descriptor(self, raw: Any) -> int:
        return int(raw.fileno())

    def session(self, raw: Any) -> int:
        return int(raw.info.backend_pid)


class MySql(Driver):
    dialect = "mysql"
    module = "pymysql"
    scheme = "mysql+pymysql"
    cancel = "KILL QUERY %d"

    _STOPPED = (1317, 1969, 3024)
    _READ_ONLY = 1792
    # Only warnings to the server, but each means a wrong result: text taken for 0 or for no date,
    # a list cut short, a recursion given up.
    _WRONG_RESULT = (1260, 1292, 1931, 4186)

    def connect_arguments(self, settings: SourceSettings) -> dict[str, Any]:
        return {
            "connect_timeout": settings.connect_timeout,
            "read_timeout": settings.connect_timeout,
            "local_infile": False,
            "init_command": "SET SESSION TRANSACTION READ ONLY",
        }

    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        from pymysql.cursors import SSCursor

        raw: Any = connection.connection.driver_connection
        # The read timeout was for the greeting. From here on the source's watchdog keeps time.
        raw._read_timeout = None
        limit = f"max_execution_time = {max(round(seconds * 1000), 1)}"
        if "mariadb" in raw.get_server_info().lower():
            limit = f"max_statement_time = {max(seconds, 0.001):.3f}"
        with raw.cursor() as cursor:
            cursor.execute(
                f"SET SESSION {limit}, sql_select_limit = {rows:d}, div_precision_increment = 12,"
                " sql_mode = REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', '')"
            )
            cursor.execute("START TRANSACTION READ ONLY")
        with raw.cursor(SSCursor) as cursor:
            cursor.execute(sql, tuple(values))
            fetched = (
                [column[0] for column in cursor.description],
                first_rows(cursor.fetchmany, rows),
            )
        for _, code, message in raw.show_warnings():
            if code in self._WRONG_RESULT:
                raise QueryError(
                    f"The query's result would be wrong: {one_line(message)}.",
                    "Check its values, and quote names with backticks.",
                )
        return fetched

    def explained(self, error: Any) -> Exception:
        code, message = error.args[0], error.args[-1]
        if code in self._STOPPED:
            return Overtime()
        return refused(message) if code == self._READ_ONLY else failed(message)

    def is_lost(self, raw: Any) -> bool:
        return not raw.open

    def descriptor(self, raw: Any) -> int:
        return int(raw._sock.fileno())

    def session(self, raw: Any) -> int:
        return int(raw.thread_id())


DRIVERS: dict[str, Driver] = {
    **dict.fromkeys(("postgresql", "postgres"), Postgres()),
    **dict.fromkeys(("mysql", "mariadb"), MySql()),
}
