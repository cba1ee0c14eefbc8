"""What the tests of the graph and the command line share."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

REPOSITORY = Path(__file__).parent.parent
TTGRAPH = [sys.executable, "-m", "ttgraph"]
# Words that the planner cannot place, so that they reach the model.
HARD = "the middling amount of the sales"
HARD_SQL = "SELECT amount FROM sales ORDER BY amount LIMIT 1 OFFSET 3"


def make_store(folder):
    """Arguments for an agent with no model and no embedder, on seven sales."""
    path = folder / "store.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            """
            CREATE TABLE sales (
                sale_id INTEGER PRIMARY KEY, sale_date TIMESTAMP, region TEXT, product TEXT,
                amount REAL);
            INSERT INTO sales (sale_date, region, product, amount) VALUES
                ('2024-01-10 09:00:00', 'East', 'Tea', 5),
                ('2024-05-20 09:00:00', 'West', 'Tea', 10),
                ('2025-01-05 09:00:00', 'East', 'Tea', 20),
                ('2025-01-31 18:30:00', 'West', 'Coffee', 40.5),
                ('2025-02-01 08:00:00', 'East', 'Coffee', 80),
                ('2025-02-14 12:00:00', 'East', 'Tea', 160),
                ('2025-04-02 12:00:00', 'West', 'Tea', 320);
            """
        )
    semantics = folder / "store.yaml"
    semantics.write_text("metrics:\n  revenue: {sql: SUM(sales.amount), aliases: [销售额]}\n")
    return {
        "data": path,
        "semantics": semantics,
        "model": None,
        "home": folder / "home",
        "memory": {"embedder": "none"},
    }


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def quiet_environment(**more):
    """For a child process that must find no model and download nothing."""
    return os.environ | {"TTGRAPH_MODEL": "none", "TTGRAPH_MEMORY__EMBEDDER": "none"} | more


def run_cli(*arguments, typed=None, **environment):
    return subprocess.run(
        [*TTGRAPH, *map(str, arguments)],
        input=typed or "",
        capture_output=True,
        encoding="utf-8",
        env=quiet_environment(**environment),
        timeout=240,
    )


def start(stack, *arguments, program=TTGRAPH, **environment):
    """A process of its own group, which is killed when `stack` closes."""
    process = subprocess.Popen(
        [*program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        env=quiet_environment(**environment),
        text=True,
        start_new_session=True,
    )
    stack.enter_context(process)
    stack.callback(kill, process)
    return process


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def wait_until(is_ready):
    for _ in range(600):
        with suppress(httpx.HTTPError):
            if is_ready():
                return
        time.sleep(0.2)
    pytest.fail("It never became ready.")


class Scripted(BaseChatModel):
    """Gives its replies in order, then repeats the last. An exception among them is raised."""

    replies: list
    prompts: list = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **_):
        reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append("\n".join(message.text for message in messages))
        if isinstance(reply, BaseException):
            raise reply
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])
