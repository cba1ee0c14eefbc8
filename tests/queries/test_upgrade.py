"""A project as the release with lock files of version 1 left it."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "samples" / "project-v1"
UNAPPROVED = {"revenue", "number of orders", "total units", "SELECT COUNT(*) FROM books"}


@pytest.fixture(autouse=True)
def _stored(shop):
    shutil.copytree(STORED, shop.folder, dirs_exist_ok=True)
    (shop.folder / "home").mkdir()
    shutil.move("queries.sqlite", "home")


def report(shop, period="2024-06", **options):
    with shop.agent() as agent:
        return agent.report("monthly.md", "out.md", period, **options)


def approvals(filled):
    return [p.approved_by for p in filled.placeholders if p.question not in UNAPPROVED]


def reword(old, new):
    text = Path("monthly.md").read_text()
    assert old in text
    Path("monthly.md").write_text(text.replace(old, new))


def by_words(filled):
    return {each.question: each for each in filled.placeholders}


def test_a_locked_run_has_every_approval_and_writes_nothing(shop):
    before = shop.lock.path.read_bytes()
    filled = report(shop, locked=True)
    assert approvals(filled) == ["Ann"] * 10
    assert [p.rows for p in filled.placeholders[:6]] == [
        [[105]], [[65]], [["Norway", 80]], [[80]], [[2]], [[4]],
    ]  # fmt: skip
    assert shop.lock.path.read_bytes() == before


def test_a_run_brings_the_file_to_version_2_and_later_ones_need_no_reader(shop, monkeypatch):
    assert approvals(report(shop)) == ["Ann"] * 10
    assert "version: 2" in shop.lock.path.read_text()
    assert shop.lock.read().older is None
    monkeypatch.delattr("ttgraph.queries.planning.Planning.planner")
    filled = report(shop, "2024-05", locked=True)
    assert approvals(filled) == ["Ann"] * 10
    assert by_words(filled)["that country's revenue"].rows == [[40]]


def test_approvals_are_found_in_a_template_that_was_edited_since(shop):
    reword("Orders: ", "There were {{ number of books }} titles.\n\nOrders: ")
    filled = report(shop)
    assert approvals(filled).count("Ann") == 10
    assert [p.rows for p in filled.placeholders if p.question == "units"] == [[[2]], [[4]]]


def test_an_entry_does_not_move_to_another_heading(shop):
    reword("## Crime", "## Norway")
    reword("## Poetry", "## USA")
    units = [p for p in report(shop).placeholders if p.question == "units"]
    assert [(p.rows, p.approved_by) for p in units] == [([[2]], None), ([[4]], None)]
    assert "USA" in units[0].reading


def test_a_new_placeholder_does_not_take_an_old_approval_of_the_same_words(shop):
    reword("## Crime", "## Norway\n\n{{ sales }}\n\n## Crime")
    added = next(p for p in report(shop).placeholders if p.question == "sales")
    assert (added.rows, added.approved_by) == ([[80]], None)


def test_what_is_now_read_otherwise_is_planned_again_or_warned_of(shop):
    reword("Norway sold a total of", "In Norway, we sold")
    reword("USA sold a total of", "In the USA, we sold")
    assert by_words(report(shop, locked=True))["total units"].status == "failed"
    for _ in range(2):
        filled = report(shop)
        found = by_words(filled)
        assert (found["total units"].rows, found["sales"].rows) == ([[2]], [[105]])
        assert found["sales"].approved_by == "Ann"
        assert [w for w in filled.warnings if "now read as" in w] == list(found["sales"].warnings)
        assert "Norway" in found["sales"].warnings[0]
    with shop.agent() as agent:
        agent.review("monthly.md", "2024-06").forget(found["sales"].key)
    assert by_words(report(shop))["sales"].rows == [[80]]


def test_a_run_without_a_period_leaves_the_entries_of_those_with_one(shop):
    reword("# Bookshop, {{ period }}", "# Bookshop")
    assert by_words(report(shop, None))["revenue"].rows == [[455]]
    assert approvals(report(shop)) == ["Ann"] * 10


def test_a_changed_definition_still_ends_an_approval(shop):
    shop.definitions = shop.definitions.replace("order_lines.price)", "order_lines.price * 2)")
    found = by_words(report(shop))
    assert (found["change"].rows, found["change"].approved_by) == ([[130]], None)
    assert found["units"].approved_by == "Ann"


def test_own_sql_whose_column_has_changed_is_a_gap_and_is_kept(shop):
    shop.change("ALTER TABLE orders DROP COLUMN total; ALTER TABLE orders ADD total INTEGER")
    assert "ttgraph review" in by_words(report(shop))["the spread of order totals"].error
    assert "MAX(total)" in shop.lock.path.read_text()


def test_approved_questions_are_still_approved(shop):
    with shop.agent() as agent:
        asked = ["units by country", "units for each country", "revenue by quarter in 2024"]
        assert [agent.ask(question).approved_by for question in asked] == ["Bo"] * 3
        assert agent.ask("units by genre").approved_by is None
