from pathlib import Path

import pytest

from tests.helpers import write
from tests.queries.bookshop import placeholders
from ttgraph import InputError

OWN_SQL = """SELECT SUM(total) * 10 FROM orders
WHERE order_date >= :period_start AND order_date < :period_end"""


def give(agent, sql=OWN_SQL, **options):
    review = agent.review("monthly.md", "2024-06")
    key = review.placeholders[0].key
    review.try_sql(key, sql)
    review.approve(key, by="Ann", **options)
    return review


def first(agent, template="monthly.md", **options):
    return agent.report(template, "out.md", "2024-06", **options).placeholders[0]


def test_an_approval_of_quarters_lapses_with_a_new_fiscal_year(shop):
    write("monthly.md", "{{ table: revenue by quarter }}\n\nUnits: {{ units }}")
    with shop.agent() as agent:
        review = agent.review("monthly.md")
        review.approve(*(each.key for each in review.placeholders), by="Ann")
    with shop.agent(fiscal_year_start=6) as agent:
        quarters, units = agent.report("monthly.md", "out.md").placeholders
        assert agent.ask("revenue by quarter").approved_by is None
    assert (quarters.approved_by, units.approved_by) == (None, "Ann")
    assert quarters.rows != review.placeholders[0].rows


def test_own_sql_spreads_only_if_asked(shop):
    write("monthly.md", "{{ revenue }}")
    with shop.agent() as agent:
        give(agent)
        assert first(agent).rows == [[1050]]
        assert first(agent, write("other.md", "{{ revenue }}")).rows == [[105]]
        give(agent, everywhere=True)
        assert first(agent, write("third.md", "{{ revenue }}")).rows == [[1050]]


def test_what_builds_on_the_words_of_own_sql_says_so_in_every_run(shop):
    write("monthly.md", "Revenue was {{ revenue }}, a change of {{ change }} on last month.")
    with shop.agent() as agent:
        review = give(agent, "SELECT 7")
        assert "not on the SQL" in review.placeholders[1].warnings[0]
        review.approve(review.placeholders[1].key, by="Ann")
        filled = agent.report("monthly.md", "out.md", "2024-06", locked=True)
    assert [each.rows for each in filled.placeholders] == [[[7]], [[65]]]
    assert any("not on the SQL" in warning for warning in filled.warnings)


@pytest.mark.parametrize("own", [None, "SELECT 1"])
def test_a_review_that_is_out_of_date_approves_nothing(shop, own):
    write("monthly.md", "{{ revenue }}\n\n{{ units }}")
    with shop.agent() as agent:
        stale = agent.review("monthly.md", "2024-06")
        keys = [each.key for each in stale.placeholders]
        give(agent)
        if own:
            stale.try_sql(keys[0], own)
        with pytest.raises(InputError, match=r"out of date.*by Ann"):
            stale.approve(*reversed(keys), by="Bo")
        revenue, units = agent.report("monthly.md", "out.md", "2024-06").placeholders
        assert (revenue.rows, units.approved_by) == ([[1050]], None)
        stale.approve(keys[1], by="Bo")


def test_a_reviewer_may_change_their_own_sql_again(shop):
    write("monthly.md", "{{ revenue }}")
    with shop.agent() as agent:
        review = give(agent)
        key = review.placeholders[0].key
        for sql in ("SELECT 1", "SELECT 2"):
            review.try_sql(key, sql)
        review.approve(key, by="Ann")
        assert first(agent).rows == [[2]]


def test_two_sets_of_definitions_keep_their_own_entries(shop):
    write("monthly.md", "{{ revenue }}")
    write("net.yaml", "metrics: {revenue: {sql: SUM(orders.total / 5)}}")
    with shop.agent() as gross, shop.agent(semantics="net.yaml") as net:
        give(gross)
        assert first(net).rows == [[21]]
        written = shop.lock.path.read_bytes()
        for _ in range(2):
            assert (first(gross).rows, first(net, locked=True).rows) == ([[1050]], [[21]])
    assert shop.lock.path.read_bytes() == written


def test_two_users_with_other_names_keep_their_own_entries(shop):
    write("monthly.md", "{{ takings }}")
    with shop.agent() as agent:
        for user, term in (("al", "revenue"), ("bo", "units")):
            agent.ask(f"When I say takings, I mean {term}", user=user)
            review = agent.review("monthly.md", "2024-06", user=user)
            review.approve(review.placeholders[0].key, by=user)
        found = [first(agent, user=user, locked=True) for user in ("al", "bo")]
    assert [(each.rows, each.approved_by) for each in found] == [([[105]], "al"), ([[6]], "bo")]


def test_a_first_run_lists_what_each_figure_took_from_around_it(shop):
    write("monthly.md", "{{ revenue }}\n\n## Norway\n\n{{ units }}")
    with shop.agent() as agent:
        filled, again = (agent.report("monthly.md", "out.md") for _ in range(2))
    assert filled.placeholders[0].borrowed == ()
    assert "Norway" in filled.placeholders[1].borrowed[0]
    with shop.agent() as agent:
        chinese = agent.report(write("zh.md", "# 经营分析\n\n## 美国\n\n{{ 销售额 }}"), "out.md")
    assert chinese.placeholders[0].borrowed == ("country 为 USA（来自标题）",)
    assert ("Norway" in filled.text, "Norway" in again.text) == (True, False)


def test_an_approval_is_withdrawn_everywhere_and_the_query_stays(shop):
    write("monthly.md", "{{ revenue }}\n\n{{ table: units by country }}")
    with shop.agent() as agent:
        review = give(agent)
        own, planned = (each.key for each in review.placeholders)
        review.approve(planned, by="Ann")
        for key in (own, planned):
            review.withdraw(key)
        assert [each.approved_by for each in review.placeholders] == [None, None]
        again = agent.report("monthly.md", "out.md", "2024-06").placeholders
        assert ([each.approved_by for each in again], again[0].rows) == ([None, None], [[1050]])
        assert first(agent, write("other.md", "{{ table: units by country }}")).approved_by is None
        agent.approve(agent.ask("units"), by="Bo")
        answer = agent.ask("units")
        assert answer.approved_by == "Bo"
        agent.withdraw(answer)
        assert agent.ask("units").approved_by is None


def test_placeholders_that_share_a_query_change_together(shop):
    write("monthly.md", "{{ revenue }}\n\n{{ units }}\n\nAgain: {{ revenue }}")
    with shop.agent() as agent:
        found = give(agent).placeholders
    assert [each.entry == found[0].entry for each in found] == [True, False, True]
    assert [(each.rows, each.approved_by) for each in found[::2]] == [([[1050]], "Ann")] * 2


@pytest.mark.parametrize(
    ("file", "old", "new", "said", "knows_sql"),
    [
        ("semantics.yaml", "order_lines.price)", "order_lines.price * 2)", "a definition", True),
        ("monthly.md", "Norway", "USA", "another heading", True),
        ("monthly.md.lock", "SUM(", "MAX(", "edited", False),
    ],
)
def test_a_review_says_what_has_changed_since_an_approval(shop, file, old, new, said, knows_sql):
    write("monthly.md", "# Norway\n\n{{ revenue }}")
    with shop.agent() as agent:
        review = agent.review("monthly.md", "2024-06")
        [before] = review.placeholders
        review.approve(before.key, by="Ann")
    write(file, Path(file).read_text().replace(old, new))
    with shop.agent() as agent:
        first(agent)
        review = agent.review("monthly.md", "2024-06")
        [now] = review.placeholders
        assert (before.changed, "Ann" in now.changed, said in now.changed) == ("", True, True)
        assert now.approved_sql == (before.sql if knows_sql else None)
        review.approve(now.key, by="Bo")
        assert agent.review("monthly.md", "2024-06").placeholders[0].changed == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("net: {formula: revenue - units", "net: {formula: revenue + units"),
        ("revenue - units}", "revenue - units, where: customers.country = 'USA'}"),
        ("SUM(order_lines.quantity)}", "SUM(order_lines.quantity), snapshot: last}"),
        ("order_date}", "order_date, where: orders.total < 100}"),
    ],
)
def test_any_key_of_a_definition_or_of_its_parts_ends_an_approval(shop, old, new):
    shop.definitions = shop.definitions.replace(
        "dimensions:", "  net: {formula: revenue - units}\ndimensions:"
    )
    requests = placeholders("net")
    shop.approve(requests)
    _, before = shop.run(requests)
    shop.definitions = shop.definitions.replace(old, new)
    [query], after = shop.run(requests)
    assert (query.approved_by, after == before) == (None, False)
