"""`ttgraph ui` as a real process, in a real browser."""

import base64
import io
import re
import sqlite3
import sys
import zipfile
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest
from PIL import Image

from tests.helpers import make_store, start
from tests.ui.browsing import Browser, expect

MARKUP = "<img src=x onerror=alert(1)> ![a](/b) **c** ${1+1} {{value}} $$d$$"
# The command, noting each host that it looks up or connects to.
WATCHED = """
import sys
def note(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=calls, flush=True)
calls = open(sys.argv.pop(1), "w")
sys.addaudithook(note)
from ttgraph.cli import main
main()
"""


@pytest.fixture(scope="module")
def served(chromium, tmp_path_factory):
    project, scratch = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("scratch")
    store = make_store(project)
    with closing(sqlite3.connect(store["data"])) as database, database:
        database.execute("CREATE TABLE remarks (body TEXT)")
        database.executemany("INSERT INTO remarks VALUES (?)", [[MARKUP], ["第一行\n第二行"]])
    (project / "ttgraph.yaml").write_text("data: store.sqlite\nsemantics: store.yaml\n")
    (project / "sales.md").write_text(
        "# Sales, {{ period }}\n\nRevenue was {{ revenue }}.\n\nLuck was {{ value: our luck }}.\n"
        "\n{{ table: revenue by region }}\n\n{{ table: revenue by product }}\n"
    )
    Image.new("RGB", (3, 2), "red").save(project / "private.png")
    calls, program = scratch / "calls", [sys.executable, "-c", WATCHED]
    with ExitStack() as stack:
        process = start(
            stack,
            *(calls, "ui", "--port", 0, "--user", "ana", "--config", project / "ttgraph.yaml"),
            program=program,
            TMPDIR=str(scratch),
            GRADIO_ALLOWED_PATHS=str(project),
            GRADIO_ANALYTICS_ENABLED="True",
        )
        url = process.stdout.readline().strip()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url)
        yield SimpleNamespace(url=url, project=project, scratch=scratch)
        process.terminate()
        assert process.wait(60) == 0
    assert calls.read_text() == ""
    assert not list(scratch.glob("ttgraph-ui-*"))


@pytest.fixture
def browse(chromium, served):
    opened = []

    def browse():
        opened.append(Browser(chromium, served.url))
        return opened[-1]

    yield browse
    for browser in opened:
        browser.page.context.close()
        assert browser.errors == []


def test_a_question_and_its_follow_up_are_answered_and_can_be_inspected(browse, served):
    ana = browse()
    expect(ana.ask("revenue by region").locator("tbody tr")).to_have_count(2)
    answer = ana.ask("only in 2024")
    expect(answer.locator("tbody tr")).to_have_text(
        [re.compile(r"West\s+10\b"), re.compile(r"East\s+5\b")]
    )
    answer.locator("summary").click()
    expect(answer.locator("pre")).to_contain_text("2024-01-01")
    ana.press("Approve as ana", answer)
    expect(answer).to_contain_text("Approved by ana")

    chart = ana.ask("as a chart").get_by_role("img")
    expect(chart).not_to_have_js_property("naturalWidth", 0)
    expect(ana.page.locator("#transcript")).not_to_contain_text(str(served.project))

    ana.press("Inspect", answer)
    inspection = ana.page.locator("#inspection")
    expect(inspection.locator("dl")).to_contain_text("continuation")
    expect(inspection.locator(".tree ul ul li")).to_contain_text("depth 3")
    expect(inspection.locator(".event").last).to_contain_text("only in 2024")
    ana.pick("Turn or report", "revenue by region")
    expect(inspection.locator("dl")).to_contain_text("new_conversation")

    ana.page.reload()
    cells = ana.page.locator("#transcript .answer").nth(3).locator("td")
    expect(ana.page.locator("#transcript .answer")).to_have_count(3)
    ana.ask("SELECT body FROM remarks")
    expect(cells).to_have_text([MARKUP, "第一行\n第二行"], use_inner_text=True)
    expect(cells.locator(":not(br)")).to_have_count(0)

    ana.press("New conversation")
    expect(ana.page.locator("#transcript .welcome")).to_be_visible()
    expect(ana.ask("only in 2024").locator("table")).to_have_count(0)
    assert [url for url in ana.fetched if not url.startswith((served.url, "data:"))] == []


def test_queries_are_reviewed_and_the_report_is_downloaded(browse, served):
    ana = browse()
    page, status = ana.page, ana.page.locator("#status")
    ana.open("Reports")
    expect(page.get_by_label("Template", exact=True)).to_have_value("sales.md")
    ana.press("Write the report")
    expect(status).to_contain_text("under Period")
    page.get_by_label("Period").fill("2025-02")
    ana.press("Review the queries")
    revenue, luck = page.locator(".query").nth(0), page.locator(".query").nth(1)
    expect(revenue.locator("td")).to_have_text("240")
    ana.press("Approve", revenue)
    expect(revenue).to_contain_text("Approved by ana")
    ana.press("Approve all 2 as ana")
    expect(page.locator("#work")).to_contain_text("Approved: 3.")

    luck.get_by_text("Give your own SQL").click()
    luck.get_by_label("Your SQL").fill("DELETE FROM sales")
    ana.press("Run this SQL", luck)
    expect(status.get_by_role("alert")).to_be_visible()
    luck.get_by_label("Your SQL").fill("SELECT COUNT(*) * 11 FROM sales")
    ana.press("Run this SQL", luck)
    expect(luck.locator("td")).to_have_text("77")
    ana.press("Write the report")
    expect(status).to_contain_text("not approved yet")

    # Another tab changes the SQL, so this one's button stands for a query that is gone.
    other = page.context.new_page()
    other.goto(served.url)
    other.get_by_role("tab", name="Reports").click()
    same = other.locator(".query").nth(1)
    same.get_by_text("Give your own SQL").click()
    same.get_by_label("Your SQL").fill("SELECT COUNT(*) * 13 FROM sales")
    ana.press("Run this SQL", same)
    expect(same.locator("td")).to_have_text("91")
    other.close()
    ana.press("Approve", luck)
    expect(status).to_contain_text("have changed")
    ana.press("Approve", luck)
    expect(luck).to_contain_text("Approved by ana")
    [lock] = served.project.glob("sales*lock*")
    assert "* 13" in lock.read_text() and "* 11" not in lock.read_text()

    ana.press("Write the report")
    expect(page.frame_locator("#work iframe").locator("main")).to_contain_text("Luck was 91")
    with zipfile.ZipFile(io.BytesIO(ana.download("sales-2025-02.docx"))) as word:
        text = re.sub("<[^>]*>", "", word.read("word/document.xml").decode())
    assert "Revenue was 240" in text and "Luck was 91" in text


def test_two_browsers_share_no_thread_upload_or_output(browse, served, elsewhere):
    ana, ben = browse(), browse()
    ana.ask("revenue by product")
    expect(ben.ask("only in 2024").locator("table")).to_have_count(0)

    picture = served.project / "private.png"
    ana.open("Reports")
    ana.upload("notes.exe", "x")
    expect(ana.page.locator("#status")).to_contain_text("not a Markdown, Word or PowerPoint file")
    ana.upload(
        "../我的.md",
        f"销售额为{{{{ 销售额 }}}}。\n\n![a]({picture}) ![b]({'../' * 20}{picture})\n\n"
        f'![c]({elsewhere}/c.png)\n\n<script>parent.document.title = "ran"</script>\n',
    )
    expect(ana.page.get_by_label("Template", exact=True)).to_have_value("我的.md (uploaded)")
    ana.press("Write the report")
    expect(ana.page.frame_locator("#work iframe").locator("main")).to_contain_text("635.5")
    expect(ana.page).to_have_title("ttgraph")
    assert base64.b64encode(picture.read_bytes()) not in ana.download("我的.html")
    with zipfile.ZipFile(io.BytesIO(ana.download("我的.docx"))) as word:
        assert not [name for name in word.namelist() if "media" in name]

    address = ana.page.locator("#work .download").first.get_attribute("href")
    assert (ana.status_of(address), ben.status_of(address)) == (200, 404)
    [upload] = served.scratch.rglob("我的.md")
    assert ben.status_of(f"/gradio_api/file={upload}") == 403
    ben.open("Reports")
    for name in ("我的.md (uploaded)", str(upload)):
        ben.page.get_by_label("Template", exact=True).fill(name)
        ben.page.keyboard.press("Enter")
        with ben.page.expect_request("**/queue/join*") as sent:
            ben.press("Review the queries")
        assert name in sent.value.post_data_json["data"]
        expect(ben.page.locator("#status")).to_contain_text("No template is chosen")
    ben.open("Inspector")
    ben.page.get_by_label("Turn or report").click()
    expect(ben.page.get_by_role("option")).to_have_text([re.compile("only in 2024")])


def test_no_file_is_served_but_a_browsers_own_outputs(served, elsewhere):
    files = [served.project, *served.project.rglob("*")]
    assert {"store.sqlite", "ttgraph.yaml"} <= {path.name for path in files}
    with httpx.Client(base_url=served.url, trust_env=False, timeout=60) as client:
        assert client.get("/config").json()["analytics_enabled"] is False
        for place in (*files, "ttgraph.yaml", elsewhere):
            for route in ("file=", "file/", "proxy="):
                assert client.get(f"/gradio_api/{route}{place}").status_code == 403
            for route in ("static", "assets", "outputs"):
                assert client.get(f"/{route}/{'%2e%2e/' * 20}{place}").status_code in (403, 404)
            file = {"path": str(place), "meta": {"_type": "gradio.FileData"}}
            event = {"data": [file], "fn_index": 0, "session_hash": "a"}
            assert client.post("/gradio_api/queue/join", json=event).status_code == 400
