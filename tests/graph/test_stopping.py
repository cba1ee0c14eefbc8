"""A run that is stopped from another thread."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk

from tests.helpers import Scripted, write
from tests.sources.engines import ENGINES, copied
from ttgraph import Agent
from ttgraph.stopping import Stop, Stopped

ENDLESS = "SELECT SUM(a.n + b.n * c.n % 5 + d.n) FROM numbers a, numbers b, numbers c, numbers d"


def stopped_once(has_started, work):
    stop = Stop()

    def watched():
        with stop.watching():
            work()

    with ThreadPoolExecutor() as pool:
        running = pool.submit(watched)
        assert has_started.wait(60)
        time.sleep(0.3)
        stop.set()
        assert isinstance(running.exception(60), Stopped)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_long_query_ends_and_nothing_is_written(engine, request, store, tmp_path):
    with closing(sqlite3.connect("numbers.sqlite")) as database, database:
        database.execute("CREATE TABLE numbers (n INTEGER PRIMARY KEY)")
        database.executemany("INSERT INTO numbers VALUES (?)", zip(range(2000)))
    template, started = write("long.md", f"{{{{ {ENDLESS} }}}}"), threading.Event()
    (folder := tmp_path / "copy").mkdir()
    with (
        copied(tmp_path / "numbers.sqlite", engine, request, folder) as data,
        Agent(**store | {"data": data, "semantics": None}, source={"timeout": 120}) as agent,
    ):
        stopped_once(
            started, lambda: agent.report(template, "out.html", on_progress=lambda _: started.set())
        )
        assert not Path("out.html").exists()
        assert agent.ask("SELECT COUNT(*) FROM numbers").rows == [[2000]]


def test_a_reply_is_broken_off_and_is_no_part_of_the_conversation(store):
    started, hung_up = threading.Event(), threading.Event()

    class Rambling(Scripted):
        def _stream(self, *_, **__):
            try:
                while not time.sleep(0.01):
                    started.set()
                    yield ChatGenerationChunk(message=AIMessageChunk("and "))
            finally:
                hung_up.set()

    with Agent(**store | {"model": Rambling(replies=[])}) as agent:
        stopped_once(started, lambda: agent.ask("Tell me a joke", "a", on_progress=lambda _: None))
        assert hung_up.wait(60)
        assert agent.threads() == []
