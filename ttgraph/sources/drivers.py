"""What differs between PostgreSQL and MySQL: how a query is limited, stopped and explained."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from ttgraph.errors import InputError, QueryError, QueryFailed
from ttgraph.settings import SourceSettings
from ttgraph.sources.base import Fetched, Overtime, failed, first_rows, literal, one_line, refused


class Driver(ABC):
    """One kind of server. `raw` is always the driver's own connection."""

    dialect: str
    """sqlglot's name, which is also the name of the extra that installs the driver."""
    module: str
    scheme: str
    cancel: str
    """SQL that stops the query of the session `%d`."""

    @abstractmethod
    def connecting(self, url: sa.URL, settings: SourceSettings) -> tuple[sa.URL, dict[str, Any]]:
        """The URL as the driver takes it, and the driver's further arguments."""

    @abstractmethod
    def begin(self, connection: sa.Connection, time_zone: str | None) -> None:
        """Start a read-only transaction whose queries all see one state of the data."""

    @abstractmethod
    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        """Run `sql`, which has `%s` parameters. The transaction outlives its failure."""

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

    _MONEY = 790
    """The number of the type `money`."""

    def connecting(self, url: sa.URL, settings: SourceSettings) -> tuple[sa.URL, dict[str, Any]]:
        return url, {
            "connect_timeout": settings.connect_timeout,
            "fallback_application_name": "ttgraph",
            "client_encoding": "utf8",
            "prepare_threshold": None,
        }

    def begin(self, connection: sa.Connection, time_zone: str | None) -> None:
        raw: Any = connection.connection.driver_connection
        # LOCAL settings end with the transaction, so a shared pooler's session is left as it was.
        raw.execute(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;"
            "SET LOCAL standard_conforming_strings = on; SET LOCAL cursor_tuple_fraction = 1;"
            f"SET LOCAL timezone = {literal(time_zone or 'UTC')}; SELECT 1; SAVEPOINT ttgraph"
        )

    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        import psycopg

        raw: Any = connection.connection.driver_connection
        # A query that went well keeps its locks, or a TRUNCATE could empty a table under us.
        broke = raw.info.transaction_status == psycopg.pq.TransactionStatus.INERROR
        raw.execute(
            ("ROLLBACK TO ttgraph;" if broke else "RELEASE ttgraph; SAVEPOINT ttgraph;")
            + f"SET LOCAL statement_timeout = {max(round(seconds * 1000), 1)}"
        )
        # The driver quotes the values: the server cannot tell the type in `$1 IS NULL`.
        text = psycopg.ClientCursor(raw).mogrify(sql, values)
        # A server-side cursor takes one SELECT and nothing else, and sends only what is asked for.
        with raw.cursor("ttgraph") as cursor:
            cursor.execute(text)
            columns, found = cursor.description or (), first_rows(cursor.fetchmany, rows)
        if money := {at for at, column in enumerate(columns) if column.type_code == self._MONEY}:
            [scale] = raw.execute("SELECT scale(0::money::numeric)").fetchone()
            found = [
                [_amount(v, scale) if v and at in money else v for at, v in enumerate(row)]
                for row in found
            ]
        return [column.name for column in columns], found

    def explained(self, error: Any) -> Exception:
        if error.sqlstate == "57014":
            return Overtime()
        message = error.diag.message_primary or error
        if error.sqlstate == "25006":
            return refused(message)
        return QueryFailed(failed(message).cause, error.diag.message_hint or "")

    def is_lost(self, raw: Any) -> bool:
        return bool(raw.closed)

    def descriptor(self, raw: Any) -> int:
        return int(raw.fileno())

    def session(self, raw: Any) -> int:
        return int(raw.info.backend_pid)


def _amount(money: str, scale: int) -> Decimal:
    """The server writes money as its own locale does, but always with all its decimals."""
    amount = Decimal(re.sub(r"\D", "", money)).scaleb(-scale)
    return -amount if re.search(r"[-(]", money) else amount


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

    _STEPS = 100_000
    """Of a recursion. The servers' own 1,000 would end a calendar of days in its third year."""

    _SSL_MODES = ("DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")

    def connecting(self, url: sa.URL, settings: SourceSettings) -> tuple[sa.URL, dict[str, Any]]:
        arguments: dict[str, Any] = {
            "connect_timeout": settings.connect_timeout,
            "read_timeout": settings.connect_timeout,
            "local_infile": False,
            "init_command": "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        }
        # Hosting services hand out URLs with the options of MySQL's own client.
        spelt = {key: re.fullmatch(r"ssl[-_]?(mode|ca|cert|key)", key.lower()) for key in url.query}
        ssl = {found[1]: str(url.query[key]) for key, found in spelt.items() if found}
        url = url.difference_update_query([key for key, found in spelt.items() if found])
        if "mode" not in ssl:
            return url.update_query_dict({f"ssl_{k}": v for k, v in ssl.items()}), arguments
        given = ssl.pop("mode")
        mode = {"DISABLE": "DISABLED", "REQUIRE": "REQUIRED"}.get(given.upper(), given.upper())
        if mode not in self._SSL_MODES:
            raise InputError(
                f"The data's URL has ssl-mode={given}.", f"Use {', '.join(self._SSL_MODES)}."
            )
        if mode == "DISABLED":
            arguments["ssl_disabled"] = True
        elif mode != "PREFERRED" or ssl:
            arguments["ssl"] = _tls(mode, ssl)
        return url, arguments

    def begin(self, connection: sa.Connection, time_zone: str | None) -> None:
        from pymysql import OperationalError

        raw: Any = connection.connection.driver_connection
        # The read timeout was for the greeting. From here on the source's watchdog keeps time.
        raw._read_timeout = None
        with raw.cursor() as cursor:
            cursor.execute(
                "SET SESSION time_zone = '+00:00', div_precision_increment = 12,"
                " sql_mode = REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', '')"
            )
            if time_zone:
                # A server that was never given its tables of zones knows no name, and stays in UTC.
                with suppress(OperationalError):
                    cursor.execute("SET SESSION time_zone = %s", (time_zone,))
            cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")

    def fetch(
        self, connection: sa.Connection, sql: str, values: list[Any], rows: int, seconds: float
    ) -> Fetched:
        from pymysql.cursors import SSCursor

        raw: Any = connection.connection.driver_connection
        limit = f"max_execution_time = {max(round(seconds * 1000), 1)}"
        recursion = "cte_max_recursion_depth"
        if "mariadb" in raw.get_server_info().lower():
            limit = f"max_statement_time = {max(seconds, 0.001):.3f}"
            recursion = "max_recursive_iterations"
        with raw.cursor() as cursor:
            cursor.execute(
                f"SET SESSION {limit}, sql_select_limit = {rows:d}, {recursion} = {self._STEPS}"
            )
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


def _tls(mode: str, files: dict[str, str]) -> object:
    import ssl

    context = ssl.create_default_context(cafile=files.get("ca"))
    # The certificates that MySQL makes for itself fail Python's strict reading.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.check_hostname = mode == "VERIFY_IDENTITY"
    if not mode.startswith("VERIFY") and "ca" not in files:
        context.verify_mode = ssl.CERT_NONE
    if "cert" in files:
        context.load_cert_chain(files["cert"], files.get("key"))
    return context


DRIVERS: dict[str, Driver] = {
    **dict.fromkeys(("postgresql", "postgres"), Postgres()),
    **dict.fromkeys(("mysql", "mariadb"), MySql()),
}
