"""A report that is asked for in a message."""

import pytest

from tests.helpers import write


def ask(shop, message, template="Revenue: {{ revenue }}", **options):
    write("monthly.md", template)
    with shop.agent(templates=".") as agent:
        return agent.ask(message, **options)


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("Could you put together the monthly report for June 2024, in Markdown?", "Revenue: 105"),
        ("Make the monthly report for June 2024 for Norway only, as Markdown", "Revenue: 80"),
        ("请生成美国2024年6月的 monthly 报告，要 Markdown 格式", "Revenue: 25"),
    ],
)
def test_its_period_rows_and_format_are_what_was_said(shop, message, text):
    [out] = ask(shop, message).files
    assert (out.suffix, out.read_text("utf-8").splitlines()[0]) == (".md", text)


def test_a_value_fills_the_parameter_of_its_kind(shop):
    message = "Fill the monthly report for Norway as Markdown and HTML"
    files = ask(shop, message, "{{ country }}\n\n{{ revenue }}").files
    assert [out.suffix for out in files] == [".html", ".md"]
    assert files[1].read_text("utf-8").split()[:2] == ["Norway", "280"]


@pytest.mark.parametrize(
    "message",
    [
        "Do not make the monthly report",
        "Don't make the report",
        "先别生成 monthly 报告",
        "Make the monthly report for Narnia",
        "Make the monthly report without Norway",
        "Make the monthly report for Norway and the USA",
        "Make the monthly report for May 2024 and for June 2024",
    ],
)
def test_what_cannot_be_done_as_said_is_not_done(shop, message):
    answer = ask(shop, message)
    assert answer.files == ()
    assert answer.text.startswith(("No report was made", "没有生成报告"))


def test_words_do_not_widen_the_rows_that_someone_may_see(shop):
    assert ask(shop, "Make the monthly report for Norway", within={"country": "USA"}).files == ()
