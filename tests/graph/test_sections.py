"""Sections that nest: words inside `each` are about the current row."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from docx import Document
from langgraph.checkpoint.memory import InMemorySaver

from tests.helpers import Scripted, write
from tests.sources.engines import ENGINES, copied
from ttgraph import Agent, Stage, build_graph
from ttgraph.sources import Source

NESTED = """{{ each: top 2 countries by revenue }}
## {{ .country }}

It sold {{ revenue }}, or {{ its share }}%.

{{ each: top 2 products by revenue }}
- {{ .product }} in {{ .country }}: {{ revenue }}, {{ share of revenue }}%, {{ number of orders }}
{{ end }}
{{ end }}
"""
FILLED = [
    "## Brazil",
    "It sold 600, or 60%.",
    "- Mate in Brazil: 400, 66.7%, 1",
    "- Tea in Brazil: 200, 33.3%, 2",
    "## Germany",
    "It sold 300, or 30%.",
    "- Tea in Germany: 200, 66.7%, 2",
    "- Cocoa in Germany: 90, 30%, 1",
]


@pytest.fixture
def shop(store):
    """Two customers are called Anke, one has no country, and Peru has no orders."""
    with closing(sqlite3.connect("shop.sqlite")) as database:
        database.executescript(
            """
            CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT, country TEXT);
            CREATE TABLE products (product_id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE orders (
                order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
                product_id INTEGER REFERENCES products, order_date DATE, amount INTEGER);
            INSERT INTO customers VALUES (1, 'Anke', 'Germany'), (2, 'Anke', 'Germany'),
                (3, 'Zeferino', 'Brazil'), (4, 'Kim', NULL), (5, 'Rosa', 'Peru');
            INSERT INTO products VALUES (1, 'Tea'), (2, 'Mate'), (3, 'Cocoa');
            INSERT INTO orders VALUES (1, 1, 1, '2025-01-10', 150), (2, 2, 1, '2025-02-10', 50),
                (3, 2, 3, '2025-02-11', 90), (4, 1, 2, '2025-03-01', 10),
                (5, 3, 2, '2025-01-20', 400), (6, 3, 1, '2025-02-02', 120),
                (7, 3, 1, '2025-03-03', 80), (8, 4, 3, '2025-03-04', 100),
                (9, 3, 1, '2024-02-05', 7);
            """
        )
    semantics = write(
        "shop.yaml",
        "metrics:\n  revenue: {sql: SUM(orders.amount), aliases: [销售额]}\n"
        "dimensions:\n  country: {sql: customers.country, aliases: [国家]}\n"
        "tables:\n  products: {aliases: [产品]}\n",
    )
    no_notes = {"warnings_in_document": False}
    return store | {"data": Path("shop.sqlite"), "semantics": semantics, "documents": no_notes}


def fill(arguments, template, **options):
    with Agent(**arguments) as agent:
        report = agent.report(write("t.md", template), "out.md", "2025", **options)
    return report, [line for line in Path("out.md").read_text("utf-8").splitlines() if line]


def rows(shop, each, inside):
    report, lines = fill(shop, f"{{{{ each: {each} }}}}\n- {inside}\n{{{{ end }}}}\n")
    assert report.status == "answered", report.text
    return [line.removeprefix("- ") for line in lines]


@pytest.mark.parametrize("engine", ENGINES)
def test_sections_nest_on_every_engine(shop, engine, request, tmp_path_factory):
    with copied(shop["data"], engine, request, tmp_path_factory.mktemp(engine)) as data:
        report, lines = fill(shop | {"data": data}, NESTED)
    assert lines == FILLED
    tree = [(frame["stage"], frame["depth"]) for frame in report.trace.frames]
    assert {("sql", 1), ("each", 2), ("sql", 3), ("each", 4), ("sql", 5)} <= set(tree)
    assert sorted(frame["turn"] for frame in report.trace.frames) == list(range(1, len(tree) + 1))


def test_the_queries_do_not_grow_with_the_rows(example, monkeypatch):
    ran, run, counts = [], Source.run, []
    monkeypatch.setattr(Source, "run", lambda *a, **k: ran.append(a[1]) or run(*a, **k))
    inside = "{{ chart: revenue by channel }}\n\n{{ text: units by category }}\n\n"
    inside += "{{ why: revenue }}\n\n{{ end }}"
    template = NESTED.replace("countries", "customers").replace(".country", ".customer")
    template = template.removesuffix("{{ end }}\n") + inside
    for size in (2, 6):
        arguments = {"config": "ttgraph.yaml", "model": None, "memory": {"embedder": "none"}}
        fill(arguments, template.replace("top 2 c", f"top {size} c"))
        ran.clear()
        report, lines = fill(arguments, template.replace("top 2 c", f"top {size} c"), locked=True)
        assert report.status == "answered"
        assert sum(line.startswith("![") for line in lines) == size
        counts.append((len(ran), sum(frame["stage"] == "sql" for frame in report.trace.frames)))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("each", "inside", "expected"),
    [
        (
            "top 3 customers by revenue",
            "{{ .1 }} {{ revenue }}",
            ["Zeferino 600", "Anke 160", "Anke 140"],
        ),
        ("revenue by country", "{{ number of orders }}", ["3", "4", "1"]),
        (
            "top 2 countries by revenue",
            "{{ products }}.",
            ["Tea and Mate.", "Tea, Mate and Cocoa."],
        ),
        ("revenue by month", "{{ year to date revenue }}", ["550", "810", "1,000"]),
        (
            "top 2 countries by revenue",
            "{{ revenue }} out of a total of {{ revenue }}",
            ["600 out of a total of 1,000", "300 out of a total of 1,000"],
        ),
        (
            "top 2 countries by revenue",
            "Overall, it sold {{ revenue }}",
            ["Overall, it sold 600", "Overall, it sold 300"],
        ),
        ("top 2 countries by revenue", "{{ country }}", ["Brazil", "Germany"]),
        ("top 2 countries by revenue", "{{ revenue | company-wide }}", ["1,000", "1,000"]),
        ("top 2 countries by revenue", "{{ revenue in 2024 }}", ["7", "No data"]),
        ("top 2 countries by revenue", "{{ number of orders in 2024 }}", ["1", "0"]),
        ("top 2 products by revenue in Germany", "{{ revenue }}", ["200", "90"]),
        (
            "top 2 countries by revenue",
            "{{ top product by revenue }} has {{ that product's revenue }}",
            ["Mate has 400", "Tea has 200"],
        ),
        (
            "top 2 countries by revenue",
            "{{ if: revenue | > 500 }}big{{ else }}small{{ end }}",
            ["big", "small"],
        ),
        (
            "revenue by month",
            "{{ revenue }} from {{ top product by revenue }}",
            ["550 from Mate", "260 from Tea", "190 from Cocoa"],
        ),
        (
            "revenue by month",
            "{{ revenue }} against {{ same period last year }}",
            ["550 against n/a", "260 against 7", "190 against n/a"],
        ),
        (
            "SELECT country, COUNT(*) FROM customers WHERE country > 'C' GROUP BY 1 ORDER BY 1",
            "{{ .2 }} {{ number of orders }}",
            ["2 4", "1 0"],
        ),
        ("top 2 countries by revenue", "{{ SELECT COUNT(*) FROM products }}", ["3", "3"]),
        ("top 2 countries by revenue", "{{ SELECT revenue FROM metrics }}", ["600", "300"]),
        (
            "top 2 products by revenue",
            "{{ number of customers with more than 1 order }}",
            ["0", "1"],
        ),
        ("销售额最高的2个国家", "首位是{{销售额最高的产品}}", ["首位是Mate", "首位是Tea"]),
    ],
)
def test_words_are_about_the_current_row(shop, each, inside, expected):
    assert rows(shop, each, inside) == expected


def test_a_heading_above_a_section_does_not_take_the_place_of_its_row(shop):
    template = "## Germany\n\n{{ each: top 2 countries by revenue }}\n- {{ revenue }}\n{{ end }}\n"
    assert fill(shop, template)[1][1:] == ["- 600", "- 300"]


def test_what_follows_a_section_takes_nothing_from_inside_it(shop):
    inside = "{{ each: top 2 countries by revenue }}{{ top product by revenue }}{{ end }}"
    report, _ = fill(shop, f"Best: {inside}, with {{{{ that product's revenue }}}}.")
    assert [each.status for each in report.placeholders] == ["answered", "answered", "failed"]


@pytest.mark.parametrize(
    ("each", "inside", "cause"),
    [
        ("SELECT UPPER(country) FROM customers", "revenue", "what a row of"),
        ("revenue by month", "revenue in 2024", "Its row is a period"),
        ("revenue by product with totals", "number of orders", "Its row is a total"),
        ("the wildest swings", "revenue", "which failed"),
    ],
)
def test_what_cannot_be_told_for_a_row_is_a_gap(shop, each, inside, cause):
    report, _ = fill(shop, f"{{{{ each: {each} }}}}\n- {{{{ {inside} }}}}\n{{{{ end }}}}\n")
    assert cause in report.placeholders[1].error


def test_a_cut_result_and_a_depth_limit_are_gaps(shop):
    template = "{{ each: top 2 countries by revenue }}\n{{ table: revenue by product }}\n{{ end }}"
    report, _ = fill(shop | {"source": {"max_rows": 3}}, template)
    assert "source.max_rows" in report.placeholders[1].error
    report, lines = fill(shop | {"context": {"max_depth": 4}}, NESTED)
    assert FILLED[1] in lines and "context.max_depth" in report.placeholders[-1].error


def test_a_models_sql_is_never_shown_for_every_row(shop):
    model = Scripted(replies=["SELECT MAX(amount) FROM orders"])
    template = "{{ each: top 2 countries by revenue }}\n- {{ the wildest amount }}\n{{ end }}"
    report, lines = fill(shop | {"model": model}, template)
    assert report.placeholders[1].status == "failed" and "400" not in "".join(lines)


def test_a_locked_section_follows_next_periods_rows_and_keeps_to_within(shop):
    fill(shop, NESTED)
    report, lines = fill(shop, NESTED, locked=True, within={"country": "Germany"})
    assert {each.source for each in report.placeholders} == {"locked"}
    assert lines == [FILLED[4], "It sold 300, or 100%.", *FILLED[6:]]
    with Agent(**shop) as agent:
        agent.report("t.md", ["out.docx", "out.xlsx", "out.html"], "2025-03", locked=True)
    assert [p.text for p in Document("out.docx").paragraphs][:2] == [
        "Brazil",
        "It sold 80, or 42.1%.",
    ]
    record = json.loads(Path("out.sources.json").read_text())
    assert record["placeholders"][1]["rows"] == [["Brazil", 80], ["Germany", 10]]


def test_a_reviewers_sql_must_tell_the_rows_apart(shop):
    fill(shop, NESTED)
    with Agent(**shop) as agent:
        review = agent.review("t.md", "2025")
        key = review.placeholders[1].key
        tried = review.try_sql(key, "SELECT SUM(amount) FROM orders")
        assert "tell the section's rows apart" in tried.error


def test_a_stage_is_called_for_each_row_and_asks_about_it(shop):
    def best(work):
        found = work.ask(f"top product by {work.request}")
        return f"{found.rows[0][0]} for {' '.join(work.row.values())}"

    shop["stages"] = [Stage("best", best)]
    assert rows(shop, "top 2 countries by revenue", "{{ best: revenue }}") == [
        "Mate for Brazil",
        "Tea for Germany",
    ]
    assert rows(shop, "revenue by month", "{{ best: revenue }}")[1:] == [
        "Tea for 2025-02",
        "Cocoa for 2025-03",
    ]


def test_a_breakpoint_holds_inside_a_section(shop):
    graph = build_graph(**shop, checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "t"}}
    given = {"report": {"template": str(write("t.md", NESTED)), "out": "out.md", "period": "2025"}}
    depths = []
    while (
        graph.invoke(given, thread, interrupt_before=["sql"])
        and (state := graph.get_state(thread, subgraphs=True)).next
    ):
        given, inner = None, state.tasks[0].state
        depths.append((inner or state).values["depth"])
    assert depths[:2] == [1, 3]
    assert [line for line in Path("out.md").read_text().splitlines() if line] == FILLED


@pytest.mark.parametrize("each", ["top 3 countries by revenue", "top 3 products by revenue"])
def test_why_in_a_section_says_what_it_says_under_a_heading(example, each):
    nested = write("a.md", f"{{{{ each: {each} }}}}\n\n{{{{ why: revenue }}}}\n\n{{{{ end }}}}")
    with Agent(model=None, memory={"embedder": "none"}) as agent:
        report = agent.report(nested, "a.out.md", "2025-06")
        names = [row[0] for row in report.placeholders[0].rows]
        flat = write("b.md", "".join(f"## {name}\n\n{{{{ why: revenue }}}}\n\n" for name in names))
        expected = [p.text for p in agent.report(flat, "b.out.md", "2025-06").placeholders]
    unnamed = [
        text.replace(f" for {name}", "", 1) for name, text in zip(names, expected, strict=True)
    ]
    assert [line for line in Path("a.out.md").read_text().splitlines() if line] == unnamed


@pytest.mark.parametrize("name", ["monthly.md", "monthly.zh.md"])
def test_the_examples_report_nests_and_says_why(example, name):
    with Agent(model=None, memory={"embedder": "none"}) as agent:
        report = agent.report(name, "out.md", "2025-06")
    assert report.status == "answered" and any(each.figures for each in report.placeholders)
    assert ("each", 4) in [(frame["stage"], frame["depth"]) for frame in report.trace.frames]
    assert "Ridge Duo" in Path("out.md").read_text("utf-8").split("### ")[1]
