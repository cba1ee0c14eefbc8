"""The page behind a password, with a model that streams and calls a tool."""

import re
import sqlite3
import sys
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.helpers import kill, start
from tests.ui.browsing import Browser, expect

PASSWORD = "open sesame"
UNPLACED = "number of wholesome trips"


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
    with ExitStack() as stack:

        def serve():
            with chdir(folder):
                process = start(
                    stack,
                    *("ui", "--port", 0, "--data", "trips.sqlite"),
                    program=[sys.executable, Path(__file__).with_name("scripted.py")],
                    TTGRAPH_UI_PASSWORD=PASSWORD,
                    TMPDIR=str(folder),
                )
            return process, process.stdout.readline().strip()

        process, url = serve()
        ana = Browser(chromium, url, http_credentials={"username": "ana", "password": PASSWORD})
        yield SimpleNamespace(url=url, folder=folder, ana=ana, process=process, serve=serve)
    logs = list((folder / ".ttgraph" / "logs").glob("*.jsonl"))
    assert not [log for log in logs if PASSWORD in log.read_text(encoding="utf-8")]


@pytest.fixture
def ana(served):
    served.ana.start_afresh()
    return served.ana


def test_the_page_opens_only_with_the_password_and_in_that_name(served, ana):
    assert httpx.get(served.url, trust_env=False, timeout=60).status_code == 401
    expect(ana.page.locator("#header")).to_contain_text("You: ana")


def test_a_reply_can_be_stopped_and_its_message_comes_back(ana):
    ana.send("Tell me a joke")
    expect(ana.page.locator("#live")).to_contain_text("First words")
    ana.press("Stop")
    expect(ana.status).to_contain_text("It was stopped")
    expect(ana.field("Message")).to_have_value("Tell me a joke")
    expect(ana.answers).to_have_count(0)


def test_a_reply_streams_and_its_prompt_and_memories_can_be_inspected(served, ana):
    ana.ask("Remember that my favourite colour is teal")
    ana.send("What is my favourite colour?")
    expect(ana.page.locator("#live")).to_contain_text("First words")
    ana.page.reload()
    expect(ana.page.locator("#live")).to_contain_text("First words")
    ana.send("number of trips")
    expect(ana.page.locator(".queued")).to_be_visible()
    (served.folder / "go-on").touch()
    ana.wait_for_answers(3)
    expect(ana.answers.nth(2).locator(".text p").first).to_have_text("3")
    answer = ana.page.locator("#transcript .answer").nth(1)
    expect(answer.locator(".text")).to_have_text("First words, then ![a](/b) <b>the rest</b>.")

    ana.press("Inspect", answer)
    prompt = ana.page.locator(".prompt")
    expect(prompt.locator("tr", has_text="task")).to_contain_text(
        re.compile("CRITICAL.*whole", re.S)
    )
    expect(prompt.locator(".bar span")).to_have_count(prompt.locator("td .swatch").count())
    expect(prompt.locator("pre")).to_contain_text("What is my favourite colour?")
    expect(ana.page.locator(".memory").first).to_contain_text(re.compile("teal.*recency", re.S))

    ana.open("Memory")
    ana.page.get_by_role("button", name="Forget: my favourite colour is teal").click()
    expect(ana.page.locator("#memory")).not_to_contain_text("teal")


def test_a_models_sql_is_marked_until_it_is_approved(ana):
    ana.use("trips.md", f"There are {{{{ {UNPLACED} }}}}.")
    ana.press("Write the report")
    expect(ana.page.locator("#gaps")).to_contain_text("A model wrote 1 of the queries")
    ana.preview.locator(".unreviewed").click()
    detail = ana.page.locator("#detail")
    expect(detail).to_contain_text("Written by a model, unreviewed")
    expect(detail.locator("pre").last).to_be_visible()
    ana.press("Approve", detail)
    expect(detail).to_contain_text("Approved by ana")
    expect(ana.preview.locator("a.figure:not(.unreviewed)")).to_have_text("2")
    expect(ana.page.locator("#gaps")).not_to_contain_text("A model wrote")


def test_an_unclear_question_is_settled_with_a_click(ana):
    ana.ask("number of Paris trips").get_by_role("button", name="destination").dblclick()
    expect(ana.page.locator("#transcript .answer").nth(1).locator("p").first).to_have_text("2")
    expect(ana.page.locator(".options, #live .answer, [role=alert]")).to_have_count(0)
    expect(ana.answers).to_have_count(2)


def test_a_tool_waits_for_approval_and_a_double_click_runs_it_once(served, ana):
    asked = ana.ask("Cancel order A-1001")
    expect(asked).to_contain_text("A-1001")
    assert not (served.folder / "cancelled").exists()
    asked.get_by_role("button", name="yes").evaluate("yes => { yes.click(); yes.click() }")
    ana.wait_for_answers(2)
    expect(ana.answers.last).to_contain_text("is cancelled")
    ana.open("Inspector")
    expect(ana.page.locator(".event summary", has_text="tool_call")).to_contain_text("cancel_order")
    expect(ana.page.locator("#transcript .answer")).to_have_count(2)
    assert (served.folder / "cancelled").read_text() == "A-1001\n"


def test_after_a_restart_all_is_there_for_its_user_and_for_no_other(served, ana):
    ana.ask("number of trips by origin")
    ana.use("count.md", "We had {{ number of trips }} trips.")
    ana.press("Write the report")
    expect(ana.preview).to_contain_text("We had 3 trips")
    kill(served.process)
    _, url = served.serve()
    ana.come_back_to(url)
    expect(ana.preview).to_contain_text("We had 3 trips")
    ana.open("Saved")
    expect(ana.page.locator("#kept-uploads")).to_contain_text("count.md")
    ana.start_afresh()
    ana.page.locator("#conversations .name", has_text="number of trips by origin").click()
    expect(ana.answers.locator("tbody tr")).to_have_count(3)

    links = ana.page.locator("a[href^='/outputs/']").evaluate_all("all => all.map(a => a.href)")
    kinds = {link.split("/")[-1].partition("-")[0] for link in links}
    assert kinds == {
        "table",
        "report",
        "upload",
    }
    for name, status in (("ana", 200), ("ben", 404)):
        with httpx.Client(auth=(name, PASSWORD), trust_env=False, timeout=60) as client:
            assert {client.get(link).status_code for link in links} == {status}
    ana.press("Delete number of trips by origin")
    expect(ana.page.locator("#conversations")).not_to_contain_text("by origin")
