"""PostgreSQL, MySQL and MariaDB: URLs, schemas, and connections that break."""

import socket
import threading
from contextlib import suppress
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.sources.engines import (
    DRIVERS,
    MYSQLS,
    SERVERS,
    administering,
    reading_only,
    scratch_database,
)
from ttgraph.errors import InputError, QueryError, QueryRefused, SourceUnavailable
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source, server
from ttgraph.sources.catalog import ForeignKey

SLEEP = {"postgres": "SELECT pg_sleep(2)", **dict.fromkeys(MYSQLS, "SELECT SLEEP(2)")}


def opened(url, **settings):
    return open_source(url, SourceSettings(**settings), Path("cache"))


@pytest.fixture(params=SERVERS)
def engine(request):
    return request.param


@pytest.fixture
def url(request, engine):
    with scratch_database(request, engine) as url:
        yield url


def prepare(url, engine, *statements):
    with administering(url, engine) as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


class Relay:
    """Stands between a source and the real test server, so that the line can be cut or frozen."""

    def __init__(self, url):
        self._target = sa.make_url(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._lines = []
        self.frozen = False
        here = self._target.set(host="127.0.0.1", port=self._listener.getsockname()[1])
        self.url = here.render_as_string(hide_password=False)
        self.accepting = True
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if not self.accepting:
                    near.close()
                    continue
                far = socket.create_connection((self._target.host, self._target.port))
                self._lines += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, origin, destination):
        with suppress(OSError):
            while data := origin.recv(65536):
                if not self.frozen:
                    destination.sendall(data)

    def cut(self, *, for_good=False):
        self.accepting = not for_good
        while self._lines:
            with suppress(OSError), self._lines.pop() as line:
                line.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        with suppress(OSError), self._listener:
            self._listener.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def relay(request, engine):
    pytest.importorskip(DRIVERS[engine][0])
    relay = Relay(request.getfixturevalue(f"{engine}_url"))
    yield relay
    relay.close()


def test_a_connection_that_died_while_idle_is_replaced(relay):
    with opened(relay.url) as source:
        relay.cut()
        assert source.run("SELECT 1").rows == [[1]]


def test_a_server_that_stops_halfway_is_named_and_is_used_again_once_back(relay, engine):
    with opened(relay.url) as source:
        threading.Timer(0.2, lambda: relay.cut(for_good=True)).start()
        with pytest.raises(SourceUnavailable, match="stopped answering"):
            source.run(SLEEP[engine])
        relay.accepting = True
        assert source.run("SELECT 1").rows == [[1]]


def test_a_frozen_server_does_not_hang_the_run(relay):
    with opened(relay.url, connect_timeout=1) as source:
        relay.frozen = True
        with pytest.raises(SourceUnavailable):
            source.run("SELECT 1", timeout=0.1)


@pytest.mark.parametrize("password", ["s3cret", "s3@cr/et#?", "s3%40cret"])
def test_no_message_shows_the_password(relay, password):
    relay.cut(for_good=True)
    scheme, address = relay.url.split("://")[0], relay.url.split("@")[1]
    with pytest.raises(InputError, match=r"Cannot connect to \S+ann:\*\*\*@127") as raised:
        opened(f"{scheme}://ann:{password}@{address}?password=s3cret")
    assert not any(part in str(raised.value) for part in ("s3", "cr", "\n"))


def test_a_wrong_database_is_named(request, engine, url):
    with pytest.raises(InputError, match=r"_wrong.*Check that the server"):
        opened(f"{url}_wrong")


def test_a_missing_driver_names_its_extra(monkeypatch):
    monkeypatch.setattr(server, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"ttgraph\[postgres\]"):
        opened("postgres://ann@db.invalid/shop")
    with pytest.raises(InputError, match=r"ttgraph\[mysql\]"):
        opened("mariadb://ann@db.invalid/shop")


@pytest.mark.parametrize("url", ["oracle://ann:s3cret@db.invalid/x", "mysql://ann:s3cret@db:x/y"])
def test_a_url_that_cannot_be_used_says_so(url):
    with pytest.raises(InputError, match="URL") as raised:
        opened(url)
    assert "s3cret" not in str(raised.value)


def test_a_function_that_writes_is_stopped_by_the_transaction(url, engine):
    function = {
        "postgres": "CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM t; SELECT 1' LANGUAGE sql",
        "mysql": "CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END",
    }
    function["mariadb"] = function["mysql"]
    prepare(url, engine, "CREATE TABLE t (x int)", "INSERT INTO t VALUES (1)", function[engine])
    with opened(url) as source:
        with pytest.raises(QueryRefused):
            source.run("SELECT wipe()")
        assert source.run("SELECT x FROM t").rows == [[1]]


def test_views_and_booleans_are_in_the_catalog_even_after_a_limited_query(url, engine):
    tables = [f"CREATE TABLE t{i} (paid boolean, price float)" for i in range(3)]
    prepare(url, engine, *tables, "CREATE VIEW v AS SELECT * FROM t0")
    with opened(url) as source:
        source.run("SELECT 1", max_rows=1)
        assert [table.is_view for table in source.catalog.tables] == [False, False, False, True]
        assert [column.kind for column in source.catalog.table("t1").columns] == [
            "boolean",
            "number",
        ]


@pytest.mark.parametrize("engine", ["postgres"])
def test_postgres_schemas_comments_and_partitions(url, engine):
    prepare(
        url,
        engine,
        "CREATE SCHEMA hr; CREATE TABLE hr.staff (id int PRIMARY KEY)",
        "CREATE TABLE sale (by int REFERENCES hr.staff, day date) PARTITION BY RANGE (day)",
        "CREATE TABLE sale_rest PARTITION OF sale DEFAULT; COMMENT ON TABLE sale IS 'Till'",
    )
    with opened(url) as source:
        sale, staff = source.catalog.tables
    assert (sale.name, sale.comment, staff.name, staff.schema) == ("sale", "Till", "hr.staff", "hr")
    assert sale.foreign_keys == (ForeignKey(("by",), "hr.staff", ("id",)),)
    with opened(url, schemas=["public"]) as source:
        assert [(t.name, t.foreign_keys) for t in source.catalog.tables] == [("sale", ())]
    with opened(url, schemas=["rh"]) as source, pytest.raises(InputError, match="no schema rh"):
        _ = source.catalog


@pytest.mark.parametrize("engine", MYSQLS)
def test_a_recursion_may_not_be_cut_short_in_silence(url):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"
    with opened(url) as source:
        assert source.run(sql.replace("FROM n)", "FROM n WHERE i < 9000)")).rows == [[9000]]
        with pytest.raises(QueryError, match=r"(?i)recursive"):
            source.run(sql)


@pytest.mark.parametrize("engine", MYSQLS)
def test_an_account_that_may_only_select_gets_the_same_catalog(url, engine):
    prepare(
        url,
        engine,
        "CREATE TABLE buyer (id int PRIMARY KEY)",
        "CREATE TABLE sale (price decimal(8, 2), who int, FOREIGN KEY (who) REFERENCES buyer (id))",
        "CREATE VIEW dear AS SELECT * FROM sale WHERE price > 100",
    )
    with opened(url) as owner, reading_only(url, engine) as limited, opened(limited) as reader:
        assert reader.catalog == owner.catalog
        assert reader.catalog.table("dear").is_view
        assert reader.catalog.table("sale").foreign_keys


@pytest.mark.parametrize("engine", MYSQLS)
def test_a_one_digit_column_is_boolean_only_if_it_holds_0_and_1(url, engine):
    prepare(
        url,
        engine,
        "CREATE TABLE sale (paid tinyint(1), status tinyint(1))",
        "INSERT INTO sale VALUES (0, 0), (1, 1), (NULL, 2)",
    )
    with opened(url) as source:
        assert [c.kind for c in source.catalog.table("sale").columns] == ["boolean", "integer"]


def test_a_mysql_url_takes_the_ssl_mode_that_its_own_client_takes(mysql_url, mariadb_url):
    pytest.importorskip("pymysql")
    cipher = "SHOW STATUS LIKE 'Ssl_cipher'"
    for mode, encrypted in [("ssl-mode=REQUIRED", True), ("sslMode=disabled", False)]:
        with opened(f"{mysql_url}?{mode}") as source, source._engine.connect() as connection:
            assert bool(connection.exec_driver_sql(cipher).one()[1]) == encrypted
    # The test server's certificate is its own work.
    with pytest.raises(InputError, match="certificate"):
        opened(f"{mysql_url}?ssl-mode=VERIFY_IDENTITY")
    with pytest.raises(InputError, match=r"ssl-mode=maybe.*REQUIRED"):
        opened(f"{mariadb_url}?ssl-mode=maybe")
    with pytest.raises(InputError, match="option useUnicode"):
        opened(f"{mariadb_url}?useUnicode=true")


@pytest.mark.parametrize("engine", ["postgres"])
def test_money_is_a_number(url, engine):
    prepare(url, engine, "CREATE TABLE sale (price money); INSERT INTO sale VALUES (1200.5), (-3)")
    with opened(url) as source:
        assert source.catalog.table("sale").columns[0].kind == "number"
        assert source.run("SELECT SUM(price), MIN(price) FROM sale").rows == [[1197.5, -3]]
