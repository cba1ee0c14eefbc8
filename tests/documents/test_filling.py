from datetime import date
from decimal import Decimal
from pathlib import Path

import lxml.html
import pytest
from markdown_it import MarkdownIt

from tests.documents.helpers import MARKETS, NOTHING, fill, markdown
from ttgraph.documents.fill import Filled, kind_of, render_answer
from ttgraph.errors import InputError, RunError, StoreError
from ttgraph.language.formats import Formatter
from ttgraph.plans.query import Query
from ttgraph.reading.request import Request, Surroundings
from ttgraph.sources.result import Field, Result


def planned(value, role, format=None):
    query = Query("SELECT 1", "planner", fields=(Field("x", role, format),))
    return {"result": value, "query": query}


def test_zero_no_data_and_failure_look_different():
    answers = {"zero": 0, "null": None, "none": NOTHING, "bad": RunError("no such table")}
    text = markdown("{{ zero }} / {{ null }} / {{ table: none }} / {{ bad }}", answers)
    assert text == "0 / No data / No data / ⚠ [not filled: bad]\n"


@pytest.mark.parametrize("kind", ["value", "table", "chart", "text"])
def test_a_query_with_no_rows_makes_up_nothing(kind):
    assert markdown(f"{{{{ {kind}: best }}}}", {"best": NOTHING}) == "No data\n"


def test_raw_floats_and_none_never_appear():
    result = Result(["name", "amount"], [["a", 0.1 + 0.2], [None, None], ["c", Decimal("1234.5")]])
    text = markdown("{{ table: rows }}\n\n{{ sum }}", {"rows": result, "sum": 162.35999999999})
    assert "| a | 0.30 |\n| – | – |\n| c | 1,234.50 |" in text
    assert text.endswith("162.36\n")


def test_a_shortened_table_says_so():
    cut = Result(MARKETS.columns, MARKETS.rows, truncated=True, row_count=2240)
    assert "first 3 of 2,240 rows" in markdown("{{ table: t }}", {"t": cut})
    assert "first 2 of 3 rows" in markdown("{{ table: t }}", {"t": MARKETS}, max_table_rows=2)
    uncounted = Result(MARKETS.columns, MARKETS.rows, truncated=True)
    assert "there are more" in markdown("{{ each: t }}{{ .1 }}{{ end }}", {"t": uncounted})


def test_the_limit_option_cuts_the_authors_sql():
    text = markdown("{{ table: SELECT a FROM t | limit=2 }}", {"SELECT a FROM t": MARKETS})
    assert "Canada" in text and "Chile" not in text


def test_many_rows_for_one_value_leave_a_gap_and_not_the_first_row():
    written = fill("It was {{ value: revenue }}.", {"revenue": MARKETS}, "out.md")
    assert "3 rows, not one value" in written.gaps["p1"]
    assert Path("out.md").read_text() == "It was ⚠ [not filled: revenue].\n"


def test_a_row_in_a_sentence_shows_its_name_and_a_tie_shows_all():
    one = Result(MARKETS.columns, [["USA", 5]])
    tie = Result(MARKETS.columns, [["USA", 5], ["Peru", 5]])
    text = "{{ one }} led with {{ one | integer }}; {{ value: tie }} tied."
    assert markdown(text, {"one": one, "tie": tie}) == "USA led with 5; USA and Peru tied.\n"


@pytest.mark.parametrize(
    ("text", "around", "result", "kind"),
    [
        ("revenue", None, Result(["a"], [[1]]), "value"),
        ("revenue by country", None, MARKETS, "table"),
        ("revenue by country", Surroundings(before="Markets: "), MARKETS, "table"),
        ("top 3 countries", Surroundings(before="Best were ", after="."), MARKETS, "value"),
        ("bar chart of revenue by country", None, MARKETS, "chart"),
    ],
)
def test_the_kind_follows_the_wording_the_place_and_the_result(text, around, result, kind):
    assert kind_of(Request("k", text, surroundings=around), None, result) == kind


def test_a_fall_is_never_written_as_up_minus_something():
    answers = {
        "way": planned("down", "direction"),
        "change": planned(-85.19077, "change", "percent"),
    }
    assert markdown("It went {{ way }} {{ change }}%.", answers) == "It went down 85.2%.\n"
    assert markdown("It is {{ change }} {{ way }}.", answers) == "It is 85.2% down.\n"
    written = fill("Up north it is up **{{ change }}**%.", answers, "out.md")
    assert Path("out.md").read_text() == "Up north it is down **85.2**%.\n"
    assert written.warnings[0].startswith("line 1")


def test_a_corrected_direction_holds_for_one_row_only():
    rows = Result(["name", "change"], [["a", -5], ["b", 7]])
    text = markdown("- {{ each: t }}{{ .name }} is {{ .change }}% up{{ end }}", {"t": rows})
    assert text == "- a is 5% down\n- b is 7% up\n"


def test_the_period_and_parameters_follow_the_templates_language():
    text = "{{周期}}：{{周期：开始日期}}至{{周期:结束日期}}，{{区域：地区名称}}，"
    text += "{{ shop }}号店，{{统计：甲}}，{{周期：上月}}"
    found = markdown(text, {"甲": RunError("x")}, params={"region": "华东", "shop": 1024})
    assert (
        found
        == "2024年6月：2024年6月1日至2024年6月30日，华东，1024号店，⚠ [未能填写：甲]，2024年5月\n"
    )


def test_a_document_with_unreviewed_sql_says_so_whatever_the_settings():
    given = {
        "result": 5,
        "query": Query("SELECT 5", "model", unreviewed=True),
        "warnings": ("Mind.",),
    }
    assert "- Mind.\n- A model wrote" in markdown("{{ returns }}", {"returns": given})
    text = markdown("{{ returns }}", {"returns": given}, warnings_in_document=False)
    assert "no one has reviewed it: “returns”" in text and "Mind" not in text


@pytest.mark.parametrize(
    "value",
    ["R&B/Soul", "<none>", "=1+1", "*a* _b_ `c`", "a|b", "# 1", "1. x", "- x", "&amp;", "[a](b)\\"],
)
def test_a_value_stays_text_in_markdown(value):
    text = markdown("{{ v }}\n\n| h |\n|-|\n| {{ v }} |", {"v": value})
    tokens = MarkdownIt().enable("table").parse(text)
    inline = [[(c.type, c.content) for c in t.children] for t in tokens if t.type == "inline"]
    assert inline == [[("text", value)], [("text", "h")], [("text", value)]]
    assert tokens[0].type == "paragraph_open"


def test_a_value_stays_text_in_the_authors_own_html():
    text = markdown('<div title="{{ v }}">\n{{ v }}\n</div>', {"v": '"><b>R&B'})
    element = lxml.html.fromstring(MarkdownIt().render(text))
    assert element.get("title") == element.text.strip() == '"><b>R&B'


def test_a_value_that_looks_like_a_placeholder_is_not_filled_again():
    assert markdown("{{ a }} {{ b }}", {"a": "{{ b }}\ufdd01\ufdd1", "b": 2}) == "{{ b }}1 2\n"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Top: {{ each: m }}{{ .country }}{{ end }}.", "Top: USA, Canada and Chile.\n"),
        ("- {{ each: m }}{{ .# }} {{ .1 }}{{ end }}", "- 1 USA\n- 2 Canada\n- 3 Chile\n"),
        ("{{ each: m }}\n- {{ .Country }}\n{{ end }}\n", "- USA\n- Canada\n- Chile\n"),
        ("{{ each: m }}\n{{ .country }}\n{{ end }}", "USA\n\nCanada\n\nChile\n"),
        (
            "| a | b |\n|-|-|\n| {{ each: m | limit=2 }}{{ .1 }} | {{ .2 }}{{ end }} |\n| x | y |",
            "| a | b |\n|-|-|\n| USA | 1,200.50 |\n| Canada | 300.00 |\n| x | y |\n",
        ),
        (
            "| a |\n|-|\n{{ each: m }}\n{{ if: .revenue < 99 }}\n"
            "| {{ .1 }} |\n{{ end }}\n{{ end }}",
            "| a |\n|-|\n| Chile |\n",
        ),
        (
            "| a |\n|-|\n| {{ each: none }} |\n| {{ .1 }} |\n| {{ end }} |",
            "| a |\n|-|\n| No data |\n",
        ),
        ("{{ each: none }}\n{{ .1 }}\n{{ else }}\nNothing sold.\n{{ end }}", "Nothing sold.\n"),
        ("A {{ if: zero }}good{{ else }}bad{{ end }} month.", "A bad month.\n"),
        ("{{ if: zero | <= 0 }}\nFlat.\n{{ end }}\n{{ if: none }}\nNo.\n{{ end }}", "Flat.\n"),
        ("{{ if: m }}Rows.{{ end }}\n{{ if: region }}For {{ region }}.{{ end }}", "Rows.\n"),
        ("A {{ if: bad }}good{{ else }}poor{{ end }} month.", "A ⚠ [not filled: bad] month.\n"),
        ("前三：{{每个：m}}{{。country}}{{结束}}。", "前三：USA、Canada和Chile。\n"),
    ],
)
def test_blocks_repeat_and_choose(template, expected):
    answers = {"m": MARKETS, "none": NOTHING, "zero": 0, "bad": RunError("x")}
    assert markdown(template, answers) == expected


def test_an_unknown_column_is_a_gap_that_names_the_columns():
    written = fill("{{ each: m }}{{ .profit }}{{ end }}", {"m": MARKETS}, "out.md")
    assert ".Country, .Revenue" in written.gaps["p1"]


@pytest.mark.parametrize("out", ["template.md", "./sub/../template.md", "link.md"])
def test_an_output_never_overwrites_its_template(out):
    Path("sub").mkdir()
    Path("link.md").symlink_to("template.md")
    with pytest.raises(InputError, match="the template itself"):
        fill("{{ a }}", {"a": 1}, out)
    assert Path("template.md").read_text() == "{{ a }}"


@pytest.mark.parametrize("out", ["out.rtf", "out", ".", "template.md/out.md", "x" * 300 + ".md"])
def test_an_output_that_cannot_be_written_is_refused(out):
    with pytest.raises(InputError):
        fill("{{ a }}", {"a": 1}, out)


def test_a_half_written_file_never_replaces_a_good_one(monkeypatch):
    markdown("{{ a }}", {"a": 1})

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StoreError, match="No space"):
        markdown("{{ a }}", {"a": 2})
    assert Path("out.md").read_text() == "1\n"
    assert {p.name for p in Path().iterdir()} == {"template.md", "out.md", "out.sources.json"}


def test_an_answer_in_a_chat_is_markdown():
    def shown(result):
        return render_answer(Filled("k", "filled", result=result), "table", Formatter())

    assert shown(Result(["day"], [[date(2024, 6, 3)]])) == "June 3, 2024"
    assert shown(NOTHING) == "No data"
    assert shown(MARKETS).splitlines()[2] == "| USA | 1,200.50 |"
    assert "first 50 of 60" in shown(Result(["n"], [[n] for n in range(60)]))
