"""What is kept for each user between visits, and the work that is done on it."""

import csv
import io
import json
import shutil
import sqlite3
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.documents.word_helpers import document
from tests.helpers import write
from ttgraph import Agent, InputError
from ttgraph.graph import Order
from ttgraph.graph.desk import conversations, reports, templates

GRID = "| | Revenue |\n|---|--:|\n| East | {{ value }} |\n| West | {{ value }} |\n"
SALES = f"# Sales\n\nWe made {{{{ revenue }}}}.\n\nLuck was {{{{ value: our luck }}}}.\n\n{GRID}"
FEBRUARY = Order("uploaded/sales.md", "2025-02")


@pytest.fixture
def sit(store):
    """Each call is a new start of the program."""

    @contextmanager
    def sit(user="ana", **settings):
        with Agent(**store | settings) as agent:
            yield agent.desk(user, as_of="2025-05-10")

    return sit


@pytest.fixture
def desk(sit):
    with sit() as desk:
        desk.templates.upload("sales.md", SALES.encode())
        yield desk


def card(opened, title):
    [found] = [each for each in opened.cards if each.title == title]
    return found


def html_of(desk, opened):
    return desk.reports.path(opened.kept.id, ".html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kept_in", ["sqlite", "postgres"])
def test_a_conversation_outlasts_the_program_and_is_its_users_alone(sit, kept_in, request):
    place = {"threads": request.getfixturevalue("postgres_url")} if kept_in == "postgres" else {}
    ana = str(uuid.uuid4())
    with sit(ana, **place) as desk:
        desk.conversations.ask("a", "revenue by region")
        desk.conversations.ask("a", "only in 2024")
    with sit("ben", **place) as ben, sit(ana, **place) as desk:
        kept = desk.conversations
        assert [each.title for each in kept.all()] == ["revenue by region"]
        first, last = kept.read("a", 5)
        assert "FROM metrics" in last.words and first.words == "revenue by region"
        assert first.subject == "" and "2024" in last.subject
        name, content = kept.table(last.id, ".csv")
        rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
        assert name.endswith(".csv") and rows[1:] == [["West", "10"], ["East", "5"]]
        assert kept.trace(last.id).detection["state"] == "continuation"
        kept.approve(first.id, "Ana")
        kept.ask("b", "revenue by region")
        assert kept.read("b", 1)[0].standing.approved_by == "Ana"
        kept.withdraw(first.id)
        assert kept.get(first.id).standing.awaits_approval

        assert ben.conversations.read("a", 5) == []
        with pytest.raises(InputError, match="no longer kept"):
            ben.conversations.table(last.id, ".csv")
        kept.delete("a")
        assert [each.name for each in kept.all()] == ["b"]
        assert [each.metadata["conversation"] for each in desk.memories()] == ["b"]
        kept.delete("b")


def test_a_conversation_of_format_1_is_shown_and_goes_on(store, sit):
    store["home"].mkdir()
    with closing(sqlite3.connect(store["home"] / "threads.sqlite")) as stored:
        stored.executescript(Path(__file__).with_name("threads-v1.sql").read_text())
    with sit() as desk:
        [thread] = desk.conversations.all()
        desk.conversations.ask(thread.name, "and 2025?")
        first, *_, last = desk.conversations.read(thread.name, 9)
    assert first.question == thread.title and "West" in first.text and "360.5" in last.text


def test_a_choice_answers_only_the_question_that_offered_it(desk):
    desk.conversations.ask("a", "revenue in February 2025")
    [first] = desk.conversations.read("a", 9)
    assert first.subject == first.question
    for _ in range(2):
        desk.conversations.ask("a", "by region", replying_to=first.id)
    assert len(desk.conversations.read("a", 9)) == 2


def test_an_answer_that_is_added_to_a_template_fills_the_same(desk):
    desk.conversations.ask("a", "revenue by product")
    desk.conversations.ask("a", "only the top 1")
    last = desk.conversations.read("a", 1)[0]
    desk.templates.add(FEBRUARY.template, last.heading, last.words)
    added = max(desk.review(FEBRUARY).cards, key=lambda card: card.key)
    assert "Tea" in added.shown and "160" in added.shown and "Coffee" not in added.shown


@pytest.mark.parametrize(
    "messages",
    [
        ["revenue by product in January 2025"],
        ["2025年1月的销售额"],
        ["revenue by product", "only in 2024"],
    ],
)
def test_an_added_answer_follows_the_reports_period(desk, messages):
    for message in messages:
        desk.conversations.ask("a", message)
    [last] = desk.conversations.read("a", 1)
    desk.templates.add(FEBRUARY.template, last.heading, last.words)
    added = max(desk.review(FEBRUARY).cards, key=lambda card: card.key)
    assert "2025-02-01" in added.reading and "202" not in last.heading + last.words


@pytest.mark.parametrize("asked", ["revenue by month in 2025", "revenue since January 2025"])
def test_a_trend_or_a_start_keeps_its_date_in_a_template(desk, asked):
    desk.conversations.ask("a", asked)
    assert desk.conversations.read("a", 1)[0].words == asked


def test_a_report_and_an_uploads_approvals_outlast_the_program(sit, desk):
    written = desk.write(Order(FEBRUARY.template, "last month", formats=(".docx",)))
    written.approve(card(written, "revenue").edition, "Ana")
    with sit() as again, sit("ben") as ben:
        [kept] = again.reports.all()
        assert (kept.period, kept.gaps) == ("April 2025", 1)
        assert kept.file_name(".docx") == "sales-April-2025.docx"
        assert set(again.reopen(kept.id).cards) == set(written.cards)
        assert card(again.review(FEBRUARY), "revenue").standing.approved_by == "Ana"
        assert ben.reports.all() == ben.templates.all() == []
        with pytest.raises(InputError, match="no longer kept"):
            ben.reopen(kept.id)

        reopened = again.reopen(kept.id)
        reopened.reword(card(reopened, "our luck").edition, "number of sales")
        assert [each.gaps for each in again.reports.all()] == [0, 1]
        for each in again.reports.all():
            again.reports.delete(each.id)
        again.templates.delete(FEBRUARY.template)
    assert not [p for p in desk.templates.folder.parent.rglob("[!.]*") if p.is_file()]


def test_a_report_of_format_1_opens_and_a_later_one_is_refused(desk):
    folder = desk.reports.path("0" * 24, "").parent
    shutil.copytree(Path(__file__).with_name("kept-report-v1"), folder)
    [kept] = desk.reports.all()
    assert "240" in card(desk.reopen(kept.id), "revenue").shown
    path = desk.reports.path(kept.id, ".kept.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        desk.reopen(kept.id)


def test_a_card_has_its_labels_its_figure_and_all_places_that_share_its_query(desk):
    text = f"{SALES}\n## Again\n\nWe made {{{{ revenue }}}}, or {{{{ average amount }}}} a sale."
    desk.templates.upload("sales.md", text.encode())
    opened = desk.review(Order(FEBRUARY.template, "2025"))
    titles = ["our luck", "revenue", "East · Revenue", "West · Revenue", "average amount"]
    assert [each.title for each in opened.cards] == titles
    assert card(opened, "revenue").places == ("line 3", "line 14")
    assert "` 124.1" in card(opened, "average amount").shown
    opened.reword(card(opened, "revenue").edition, "number of sales")
    assert desk.templates.path(FEBRUARY.template).read_text().count("number of sales") == 2


def test_own_sql_outlasts_other_changes_and_can_be_undone(desk):
    opened = desk.write(FEBRUARY)
    stale = card(opened, "revenue").edition
    opened.try_sql(stale, "SELECT 77")
    with pytest.raises(InputError, match="have changed"):
        opened.approve(stale, "Ana")
    opened.approve(card(opened, "East · Revenue").edition, "Ana")
    assert card(opened, "revenue").own_sql == "tried" and ">77" not in html_of(desk, opened)
    opened.approve(card(opened, "revenue").edition, "Ana")
    assert ">77" in html_of(desk, opened)
    opened.undo_sql(card(opened, "revenue").edition)
    assert ">77" not in html_of(desk, opened) and card(opened, "revenue").awaits_approval
    opened.withdraw(card(opened, "East · Revenue").edition)
    assert not [each for each in desk.review(FEBRUARY).cards if each.group == "settled"]
    assert len(desk.reports.all()) == 1


@pytest.mark.parametrize("kind", ["chart", "text"])
def test_own_sql_for_a_chart_or_a_paragraph_shows_its_rows_and_can_be_approved(desk, kind):
    desk.templates.upload("sales.md", f"{{{{ {kind}: revenue by region }}}}".encode())
    opened = desk.write(FEBRUARY)
    opened.try_sql(opened.cards[0].edition, "SELECT product, revenue FROM metrics")
    [tried] = opened.cards
    assert tried.awaits_approval and "| Coffee | 80" in tried.shown
    opened.approve(tried.edition, "Ana")
    assert opened.kept.gaps == 0 and "Coffee" in html_of(desk, opened)


def test_a_chosen_meaning_goes_into_the_definitions_and_fills_the_gap(desk, store):
    desk.templates.upload("sales.md", b"We made {{ takings }}.")
    opened = desk.write(FEBRUARY)
    gap = card(opened, "takings")
    opened.define(gap.edition, [meaning.name for meaning in gap.meanings].index("revenue"))
    assert ">240" in html_of(desk, opened) and "takings" in store["semantics"].read_text()


def test_with_no_definitions_a_chosen_meaning_is_kept_beside_the_template(sit):
    with sit(semantics=None) as desk:
        desk.templates.upload("sales.md", b"We had {{ number of sales }}, worth {{ takings }}.")
        opened = desk.write(FEBRUARY)
        opened.approve(card(opened, "number of sales").edition, "Ana")
        opened.define(card(opened, "takings").edition, 0)
        shown = card(opened, "takings").shown
    with sit(semantics=None) as desk:
        again = desk.write(FEBRUARY)
        assert (again.kept.gaps, card(again, "takings").shown) == (0, shown)
        assert card(again, "number of sales").standing.approved_by == "Ana"


def test_nothing_is_added_to_a_finished_report(desk):
    name = desk.templates.upload("january.md", b"We made 60.5.")
    with pytest.raises(InputError, match="finished report"):
        desk.templates.add(name, "Units", "units")
    assert desk.templates.path(name).read_text() == "We made 60.5."


def test_words_are_not_written_over_someone_elses_edit(desk):
    opened = desk.review(FEBRUARY)
    desk.templates.upload("sales.md", b"{{ number of sales }}")
    with pytest.raises(InputError, match="have changed"):
        opened.reword(card(opened, "revenue").edition, "units")


def test_what_changed_since_its_approval_comes_first(desk, store):
    desk.templates.upload("sales.md", b"{{ number of sales }}\n\n{{ our luck }}\n\n{{ revenue }}")
    opened = desk.review(FEBRUARY)
    opened.approve(opened.edition, "Ana")
    write(store["semantics"], "metrics:\n  revenue: {sql: SUM(sales.amount) * 2}\n")
    first, *others = desk.review(FEBRUARY).cards
    assert "Ana" in first.changed and "480" in first.shown
    assert [each.group for each in others] == ["gap", "settled"]


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("# {{ product }}\n\n{{ revenue }}", {"product": ["Coffee", "Tea"]}),
        ("# {{ region }}\n\n{{ revenue }}", {"region": ["East", "West"]}),
        ("{{ SELECT COUNT(*) FROM sales WHERE region = :area }}", {"area": ["East", "West"]}),
        ("By {{ param: author }}: {{ table: product }}", {"author": []}),
    ],
)
def test_a_parameter_is_offered_its_stored_values(desk, text, parameters):
    assert (
        desk.templates.form(desk.templates.upload("a.md", text.encode())).parameters == parameters
    )


def test_an_uploaded_word_file_gives_every_format_but_pdf(desk):
    name = desk.templates.upload("a.docx", document("{{ revenue }}").read_bytes())
    assert [suffix for suffix, can in desk.templates.form(name).formats.items() if not can] == [
        ".pdf"
    ]
    assert desk.write(Order(name, formats=(".pdf", ".docx"))).kept.suffixes == (".docx", ".html")


@pytest.mark.parametrize("name", ["../../a.md", "C:\\x\\a.MD", "/a.md", "a\0.md", "..a.md"])
def test_an_upload_stays_in_its_users_folder(sit, store, name):
    with sit("../ana") as desk:
        desk.templates.upload(name, b"text")
    [path] = store["home"].parent.rglob("*.md")
    assert path == desk.templates.folder / "a.md" and path.parents[2] == store["home"] / "desks"


def test_a_file_that_cannot_be_read_replaces_nothing(desk):
    for name, content in (("sales.md", b"{{ revenue"), ("sales.docx", b"PK broken")):
        with pytest.raises(InputError, match=f"^The template {name} "):
            desk.templates.upload(name, content)
    assert [desk.templates.path(each.name).read_text() for each in desk.templates.all()] == [SALES]


def test_past_a_limit_nothing_is_added_and_nothing_is_lost(desk, monkeypatch):
    monkeypatch.setattr(templates, "MAX_UPLOADS", 1)
    monkeypatch.setattr(reports, "MAX_REPORTS", 1)
    monkeypatch.setattr(conversations, "MAX_CONVERSATIONS", 1)
    desk.write(FEBRUARY)
    for _ in range(2):
        desk.templates.upload("sales.md", SALES.encode())
        desk.conversations.ask("a", "revenue")
    for one_more in (
        lambda: desk.templates.upload("b.md", b"b"),
        lambda: desk.write(FEBRUARY),
        lambda: desk.conversations.ask("b", "revenue"),
    ):
        with pytest.raises(InputError, match="the most that are kept"):
            one_more()
    assert [len(kind.all()) for kind in (desk.templates, desk.reports, desk.conversations)] == [
        1
    ] * 3


@pytest.mark.parametrize("has_definitions", [True, False])
def test_a_finished_report_is_checked_and_becomes_next_months(sit, has_definitions):
    text = "# Sales, January 2025\n\nThe total amount was 60.5, of which East made 21.\n"
    with sit(**{} if has_definitions else {"semantics": None}) as desk:
        order = Order(desk.templates.upload("january.md", text.encode()), "2025-01")
        assert desk.templates.form(order.template).is_finished
        wrong = desk.finished.check(order).figures[0]
        assert (wrong.written, wrong.status, wrong.value) == ("21", "contradicted", "20")
        assert "20" in desk.templates.commented("january.md").read_text(encoding="utf-8")

        learned, again = (desk.finished.learn(order).next_order for _ in range(2))
        assert (learned.period, again.template) == ("2025-02", "uploaded/january-template-2.md")
        assert ">240" in html_of(desk, desk.write(learned))
        for each in desk.templates.all():
            desk.templates.delete(each.name)
        assert not list(desk.templates.folder.parent.rglob("january*"))


def test_a_forgotten_instruction_does_not_bring_back_the_one_before(desk):
    for month in ("April", "July"):
        desk.conversations.ask("a", f"Our fiscal year starts in {month}")
    desk.conversations.ask("a", "revenue by region")
    instruction, turn = desk.memories()
    assert "July" in instruction.text and desk.memories("REGION") == [turn]
    desk.forget(instruction.id)
    assert desk.memories() == [turn]


def test_the_welcome_has_the_datas_dates_and_its_own_names(desk):
    about = desk.welcome("en")
    assert (str(about.first_day), str(about.last_day)) == ("2024-01-10", "2025-04-02")
    assert about.examples[:2] == ["revenue by region", "revenue in March 2025"]
    assert about.periods(None)[:2] == ["2025-04", "2025-03"]
    assert "2025年3月的销售额" in desk.welcome("zh").examples
