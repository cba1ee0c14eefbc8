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
import openpyxl
import pytest
from PIL import Image

from tests.documents.word_helpers import document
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
# Holds back the end of the next event stream, until another event has been accepted.
LATE_CLOSE = """() => {
  const real = fetch;
  const transform = async (chunk, stream) => {
    const at = new TextDecoder("latin1").decode(chunk).search(/data: .{0,10}close_stream/);
    if (at < 0) return stream.enqueue(chunk);
    stream.enqueue(chunk.slice(0, at));
    document.body.classList.add("held");
    await new Promise((resolve) => { window.release = resolve; });
    window.fetch = real;
    stream.enqueue(chunk.slice(at));
  };
  window.fetch = async (...request) => {
    const response = await real(...request);
    if (window.release) setTimeout(window.release, 300);
    if (!response.url.includes("queue/data")) return response;
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
  };
}"""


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
        ana = Browser(chromium, url)
        yield SimpleNamespace(url=url, project=project, ana=ana)
        assert ana.errors == []
        assert [each for each in ana.fetched if not each.startswith((url, "data:"))] == []
        process.terminate()
        assert process.wait(60) == 0
    assert calls.read_text() == ""
    assert not list(scratch.glob("ttgraph-ui-*"))


@pytest.fixture
def ana(served):
    """One tab serves every test, as loading the page takes longer than most of them."""
    return served.ana


def test_a_question_and_its_follow_up_are_answered_and_can_be_inspected(ana, served):
    ana.start_afresh()
    expect(ana.page.locator("#transcript")).to_contain_text("from 2024-01-10 to 2025-04-02")
    ana.press("revenue by region", ana.page.locator(".examples"))
    ana.wait_for_answers(1)
    expect(ana.answers.locator("tbody tr")).to_have_count(2)
    answer = ana.ask("only in 2024")
    expect(answer.locator("tbody tr")).to_have_text(
        [re.compile(r"West\s+10\b"), re.compile(r"East\s+5\b")]
    )
    answer.locator(".sql summary").click()
    expect(answer.locator("pre")).to_contain_text("2024-01-01")
    ana.press("Approve as ana", answer)
    expect(answer).to_contain_text("Approved by ana")
    ana.press("Undo the approval", answer)
    expect(answer).not_to_contain_text("Approved by ana")
    _, book = ana.download("Download the table as Excel", answer)
    rows = list(openpyxl.load_workbook(io.BytesIO(book)).active.values)
    assert rows == [("Region", "Revenue"), ("West", 10), ("East", 5)]

    chart = ana.ask("as a chart").get_by_role("img")
    expect(chart).not_to_have_js_property("naturalWidth", 0)
    cells = ana.ask("SELECT body FROM remarks").locator("td")
    expect(cells).to_have_text([MARKUP, "第一行\n第二行"], use_inner_text=True)
    expect(cells.locator(":not(br)")).to_have_count(0)
    expect(ana.ask("export to Excel").get_by_role("link", name=".xlsx")).to_be_visible()
    expect(ana.page.locator("#transcript")).not_to_contain_text(str(served.project))

    ana.press("Inspect", answer)
    inspection = ana.page.locator("#inspection")
    expect(inspection.locator("dl")).to_contain_text("continuation")
    expect(inspection.locator(".tree ul ul li")).to_contain_text("depth 3")
    expect(inspection.locator(".event").last).to_contain_text("only in 2024")
    ana.field("Turn or report").select_option(label="revenue by region")
    expect(inspection.locator("dl")).to_contain_text("new_conversation")


def test_each_tab_keeps_its_own_conversation_and_sees_the_others_changes(ana):
    ana.start_afresh()
    ana.ask("revenue by product")
    ana.use("tabs.md", "{{ revenue }}")
    ana.press("Review the queries")
    expect(ana.card("revenue")).to_be_visible()
    other = ana.second_tab()
    other.type_sql(other.card("revenue"), "SELECT 91")
    other.press("Run this SQL")
    expect(other.card("revenue").locator(".shown")).to_have_text("91")
    other.start_afresh()
    other.ask("revenue by region")
    other.page.close()

    # This tab's button stands for a query that is gone.
    ana.press("Approve")
    expect(ana.status).to_contain_text("have changed")
    expect(ana.card("revenue")).to_contain_text("Not used until approved")
    ana.open("Chat")
    expect(ana.ask("only in 2024")).to_contain_text("Tea")


def test_queries_are_reviewed_and_the_report_stays_through_mistakes(ana, served):
    ana.open("Reports")
    ana.field("Template").select_option("sales.md")
    ana.wait_for_address("template", "sales.md")
    ana.choose_period("")
    ana.press("Write the report")
    expect(ana.status).to_contain_text("under Period")
    ana.choose_period("2025-02")
    ana.press("Review the queries")
    revenue, luck = ana.card(re.compile("^revenue line")), ana.card("our luck")
    ana.type_sql(luck, "DELETE FROM sales")
    expect(revenue.locator(".shown")).to_have_text(re.compile(r"Revenue was 240(\.00)?\."))
    ana.press("Approve", revenue)
    expect(revenue).to_contain_text("Approved by ana")
    expect(ana.field("Your SQL", luck)).to_have_value("DELETE FROM sales")
    ana.press("Run this SQL", luck)
    expect(ana.status.get_by_role("alert")).to_be_visible()
    ana.field("Your SQL", luck).fill("SELECT COUNT(*) * 13 FROM sales")
    ana.press("Run this SQL", luck)
    expect(luck.locator(".shown")).to_have_text("Luck was 91.")
    ana.press("Write the report")
    expect(ana.status).to_contain_text("not approved yet")
    ana.press("Approve all 3 as ana")
    expect(ana.page.locator("#work")).to_contain_text("Approved: 4.")
    assert "* 13" in (served.project / "sales.md.lock").read_text()

    ana.press("Write the report")
    expect(ana.preview).to_contain_text("Luck was 91")
    ana.page.reload()
    expect(ana.field("Period")).to_have_value("2025-02")
    expect(ana.field("Template")).to_have_value("sales.md")
    ana.choose_period("2025-13")
    ana.press("Write the report")
    expect(ana.status).to_contain_text("2025-13")
    ana.upload("broken.docx", "PK")
    expect(ana.status).to_contain_text("The template broken.docx is damaged")
    name, content = ana.download("Download sales-2025-02.docx")
    with zipfile.ZipFile(io.BytesIO(content)) as word:
        text = re.sub("<[^>]*>", "", word.read("word/document.xml").decode())
    assert name == "sales-2025-02.docx" and "Revenue was 240" in text and "Luck was 91" in text


def test_a_gap_is_mended_in_the_preview_and_the_template_keeps_it(ana):
    template = document("Sales of {{ product }}: {{ revenue }} from {{ our luck }} deals.")
    ana.use("mine.docx", template.read_bytes())
    expect(ana.field("PDF")).to_be_disabled()
    ana.field("product").select_option("Tea")
    ana.wait_for_address("param.product", "Tea")
    ana.choose_period("2025")
    ana.field("Period").press("Enter")
    # Until then, the preview is that of an earlier report.
    expect(ana.preview).to_contain_text("Sales of Tea")
    ana.preview.locator("mark").click()
    detail = ana.page.locator("#detail")
    detail.get_by_text("Change the words").click()
    ana.field("Words").fill("number of sales")
    ana.field("Words").press("Enter")
    expect(ana.preview).to_contain_text(re.compile(r"Sales of Tea: 500(\.00)? from 3 deals"))
    ana.preview.get_by_text("500").click()
    expect(detail.locator(".reading")).to_contain_text(re.compile("revenue.*Tea", re.S | re.I))
    expect(detail).to_be_focused()
    ana.page.keyboard.press("Escape")
    expect(detail).to_have_count(0)

    ana.open("Saved")
    with zipfile.ZipFile(io.BytesIO(ana.download("Download mine.docx")[1])) as word:
        assert b"number of sales" in word.read("word/document.xml")
    ana.press("Delete mine.docx, 2025, Tea")
    expect(ana.page.locator("#kept-reports", has_text="mine.docx")).to_have_count(0)


def test_last_months_report_becomes_this_months(ana):
    ana.use("january.md", "# Sales, January 2025\n\nRevenue was 60.5, from 977 visits.\n")
    ana.choose_period("2025-01")
    ana.press("Learn a template from it")
    figures = ana.page.locator("#figures tr")
    expect(figures.nth(1)).to_contain_text(re.compile("977.*Not placed", re.S))
    expect(figures.filter(has_text="{{ revenue")).to_contain_text("Learned")
    expect(ana.field("Period")).to_have_value("2025-02")
    ana.press("Write the report")
    expect(ana.preview).to_contain_text(re.compile("February 2025.*Revenue was 240", re.S))
    ana.press("Not filled: “977”")
    ana.page.locator("#detail").get_by_text("Change the words").click()
    ana.field("Words").fill("about 1,000")
    ana.press("Save as plain text")
    expect(ana.preview).to_contain_text("from about 1,000 visits")


def test_an_answer_is_added_to_a_template_or_explained(ana):
    ana.use("growing.md", "# Sales\n\n{{ revenue }}\n")
    ana.start_afresh()
    answer = ana.ask("revenue by product")
    answer.get_by_text("Add to a template").click()
    ana.press("Add", answer)
    expect(ana.status).to_contain_text("added to the end of growing.md")
    expect(ana.field("Heading", answer)).to_have_count(0)
    ana.press("Why?", ana.ask("revenue in February 2025"))
    ana.wait_for_answers(3)
    expect(ana.answers.last).to_contain_text(re.compile(r"from 60\.50? in January 2025"))
    ana.open("Reports")
    ana.choose_period("2025-02")
    ana.press("Write the report")
    expect(ana.preview).to_contain_text(re.compile(r"Revenue by product.*Tea\s*160", re.S))


def test_an_upload_brings_no_file_and_runs_no_script(ana, served, elsewhere):
    picture = served.project / "private.png"
    ana.open("Reports")
    ana.upload("notes.exe", "x")
    expect(ana.status).to_contain_text("not a Markdown, Word or PowerPoint file")
    ana.use(
        "我的.md",
        f"销售额为{{{{ 销售额 }}}}。\n\n![a]({picture}) ![b]({'../' * 20}{picture})\n\n"
        f'![c]({elsewhere}/c.png)\n\n<script>parent.document.title = "ran"</script>\n',
    )
    ana.choose_period("")
    ana.press("Write the report")
    expect(ana.preview).to_contain_text("635.5")
    expect(ana.page).to_have_title("ttgraph")
    assert base64.b64encode(picture.read_bytes()) not in ana.download("Download 我的.html")[1]
    with zipfile.ZipFile(io.BytesIO(ana.download("Download 我的.docx")[1])) as word:
        assert not [name for name in word.namelist() if "media" in name]
    ana.fetched[:] = [url for url in ana.fetched if not url.startswith(elsewhere)]


def test_a_click_is_answered_though_it_crosses_the_end_of_the_last_answer(chromium, served):
    context = chromium.new_context()
    context.add_init_script(f"({LATE_CLOSE})()")
    late = Browser(None, served.url, context)
    expect(late.page.locator("#transcript .welcome")).to_be_visible()
    expect(late.page.locator("body.held")).to_be_attached()
    late.open("Saved")
    expect(late.page.locator("#saved")).to_contain_text("Uploads")
    context.close()


def test_a_chinese_phone_gets_chinese_labels_that_fit_and_needs_no_mouse(chromium, served):
    phone = Browser(chromium, served.url, locale="zh-CN", viewport={"width": 360, "height": 700})
    page = phone.page

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail("The keyboard does not reach it.")

    def assert_fits():
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    tab_to(page.get_by_role("button", name="2025年3月的销售额"))
    expect(phone.answers.get_by_role("button", name="检查")).to_be_visible()
    assert_fits()
    tab_to(page.get_by_role("tab", name="报告"))
    phone.wait_for_address("tab", "reports")
    phone.field("模板").select_option("sales.md")
    phone.wait_for_address("template", "sales.md")
    phone.field("期间").fill("2025-02")
    phone.field("期间").press("Enter")
    tab_to(phone.preview.get_by_text("240").first)
    expect(page.locator("#detail")).to_be_focused()
    expect(page.locator("#detail")).to_contain_text("修改措辞")
    assert_fits()
    assert phone.errors == []
    page.context.close()


def test_no_file_is_served_but_a_users_own(served, elsewhere):
    files = [served.project, *served.project.iterdir(), served.project / ".ttgraph/threads.sqlite"]
    assert {"store.sqlite", "ttgraph.yaml"} <= {path.name for path in files}
    with httpx.Client(base_url=served.url, trust_env=False, timeout=60) as client:
        assert client.get("/config").json()["analytics_enabled"] is False
        for kind in ("upload", "report", "answer", "table"):
            for name in ("sales.md", "ttgraph.yaml", "..%2f..%2f..%2f..%2fsales.md"):
                assert client.get(f"/outputs/{kind}-{name}").status_code == 404
        for place in (*files, "ttgraph.yaml", elsewhere):
            for route in ("file=", "file/", "proxy="):
                assert client.get(f"/gradio_api/{route}{place}").status_code == 403
            for route in ("static", "assets", "outputs"):
                assert client.get(f"/{route}/{'%2e%2e/' * 20}{place}").status_code in (403, 404)
            file = {"path": str(place), "meta": {"_type": "gradio.FileData"}}
            event = {"data": [file], "fn_index": 0, "session_hash": "a"}
            assert client.post("/gradio_api/queue/join", json=event).status_code == 400
