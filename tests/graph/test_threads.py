import sqlite3
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.helpers import free_port
from ttgraph import Agent
from ttgraph.errors import StoreError
from ttgraph.graph.threads import WINDOW_STEP, Threads


@pytest.fixture(params=["sqlite", "postgres"])
def opener(request, tmp_path):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    return lambda: closing(Threads(tmp_path, url))


@pytest.fixture
def user():
    return f"o'{uuid.uuid4()}?"


def test_a_turn_reads_a_bounded_window_of_a_whole_history(opener, user):
    said = [("user", str(n)) for n in range(3 * WINDOW_STEP + 4)]
    with opener() as threads:
        threads.append(user, "t", said, {"turn": 9})
        assert threads.load(user, "t") == (said[2 * WINDOW_STEP :], {"turn": 9})
        assert threads.load(user, "t", whole=True)[0] == said
        assert threads.load("someone else", "t") == ([], {})


def test_two_writers_lose_nothing(opener, user):
    def add(name):
        with opener() as threads:
            for n in range(20):
                threads.append(user, "t", [("user", f"{name}{n}"), ("assistant", "ok")], {})

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add, "ab"))
    with opener() as threads:
        assert [role for role, _ in threads.load(user, "t")[0]] == ["user", "assistant"] * 40


def test_only_idle_threads_are_pruned(opener, user):
    with opener() as threads:
        threads.append(user, "t", [("user", "hello")], {})
        threads.prune(datetime.now(UTC) - timedelta(days=1))
        assert [thread.name for thread in threads.of_user(user)] == ["t"]
        threads.prune(datetime.now(UTC) + timedelta(seconds=5))
        assert threads.of_user(user) == []


def test_a_stopped_server_is_named_without_its_password(tmp_path):
    pytest.importorskip("psycopg")
    threads = Threads(tmp_path, f"postgresql://ana:hunter2@127.0.0.1:{free_port()}/x")
    with pytest.raises(StoreError, match="threads") as raised:
        threads.load("u", "t")
    assert "hunter2" not in str(raised.value)


def test_a_thread_of_format_1_goes_on(store):
    store["home"].mkdir()
    with closing(sqlite3.connect(store["home"] / "threads.sqlite")) as stored:
        stored.executescript(Path(__file__).with_name("threads-v1.sql").read_text())
    with Agent(**store) as agent:
        answer = agent.ask("and 2025?", "kept", "ana")
    assert (sorted(answer.rows), answer.turn) == ([["East", 260], ["West", 360.5]], 6)
