"""The page behind a password, with a model that streams and calls a tool."""

import re
import sqlite3
import sys
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.helpers import start
from tests.ui.browsing import Browser, expect

PASSWORD = "open sesame"


@pytest.fixture(scope="module")
def served(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with closing(sqlite3.connect(folder / "trips.sqlite")) as database:
        database.executescript(
            """
            CREATE TABLE trips (trip_id INTEGER PRIMARY KEY, origin TEXT, destination TEXT);
            INSERT INTO trips
                VALUES (1, 'Paris', 'Rome'), (2, 'Rome', 'Paris'), (3, 'Oslo', 'Paris');
            """
        )
    program = [sys.executable, Path(__file__).with_name("scripted.py")]
    with ExitStack() as stack:
        with chdir(folder):
            process = start(
                stack,
                *("ui", "--port", 0, "--data", "trips.sqlite"),
                program=program,
                TTGRAPH_UI_PASSWORD=PASSWORD,
                TMPDIR=str(folder),
            )
        url = process.stdout.readline().strip()
        ana = Browser(chromium, url, http_credentials={"username": "ana", "password": PASSWORD})
        yield SimpleNamespace(url=url, folder=folder, ana=ana)
    logs = list((folder / ".ttgraph" / "logs").glob("*.jsonl"))
    assert not [log for log in logs if PASSWORD in log.read_text(encoding="utf-8")]


@pytest.fixture
def ana(served):
    served.ana.open("Chat")
    served.ana.press("New conversation")
    expect(served.ana.page.locator("#transcript .welcome")).to_be_visible()
    return served.ana


def test_the_page_opens_only_with_the_password_and_in_that_name(served, ana):
    assert httpx.get(served.url, trust_env=False, timeout=60).status_code == 401
    expect(ana.page.locator("#header")).to_contain_text("You: ana")


def test_a_reply_streams_and_its_prompt_and_memories_can_be_inspected(served, ana):
    ana.ask("Remember that my favourite colour is teal")
    ana.send("What is my favourite colour?")
    expect(ana.page.locator("#live")).to_contain_text("First words")
    ana.page.reload()
    expect(ana.page.locator("#live")).to_contain_text("First words")
    (served.folder / "go-on").touch()
    answer = ana.page.locator("#transcript .answer").nth(1)
    expect(answer.locator(".text")).to_have_text("First words, then ![a](/b) <b>the rest</b>.")

    ana.open("Inspector")
    prompt = ana.page.locator(".prompt")
    expect(prompt.locator("tr", has_text="task")).to_contain_text(
        re.compile("CRITICAL.*whole", re.S)
    )
    expect(prompt.locator(".bar span")).to_have_count(prompt.locator("td .swatch").count())
    expect(prompt.locator("pre")).to_contain_text("What is my favourite colour?")
    expect(ana.page.locator(".memory").first).to_contain_text(re.compile("teal.*recency", re.S))


def test_an_unclear_question_is_settled_with_a_click(ana):
    ana.ask("number of Paris trips").get_by_role("button", name="destination").click()
    expect(ana.page.locator("#transcript .answer").nth(1).locator("p").first).to_have_text("2")
    expect(ana.page.locator(".options")).to_have_count(0)


def test_a_tool_waits_for_approval_and_a_double_click_runs_it_once(served, ana):
    asked = ana.ask("Cancel order A-1001")
    expect(asked).to_contain_text("A-1001")
    assert not (served.folder / "cancelled").exists()
    asked.get_by_role("button", name="yes").evaluate("yes => { yes.click(); yes.click() }")
    expect(ana.page.locator("#transcript .answer").nth(1)).to_contain_text("is cancelled")
    ana.open("Inspector")
    expect(ana.page.locator(".event summary", has_text="tool_call")).to_contain_text("cancel_order")
    expect(ana.page.locator("#transcript .answer")).to_have_count(2)
    assert (served.folder / "cancelled").read_text() == "A-1001\n"
