import pytest

from tests.documents.helpers import markdown, template_of
from ttgraph.errors import TemplateError


@pytest.mark.parametrize(
    ("options", "value", "shown"),
    [
        ("pattern=0.0", 12345.67, "12345.7"),
        ("pattern=+$#,##0;-$#,##0", 1234.5, "+$1,235"),
        ("pattern=#,##0;(#,##0)", -1234, "(1,234)"),
        ("million | pattern=0.00", 2_345_678, "2.35"),
        ("pattern=words", 7, "seven"),
        ("rename=USA: the States; UK: Britain", "USA", "the States"),
        ("pattern=MMM y | capitals", "2024-02-09", "FEB 2024"),
    ],
)
def test_a_value_takes_its_pattern(options, value, shown):
    assert markdown(f"It is {{{{ a | {options} }}}}.", {"a": value}).strip() == f"It is {shown}."


def test_a_period_is_moved_and_written_by_a_pattern():
    text = "{{ period | move=-2 months | pattern=MMM }} to {{ period: end | pattern=d MMMM y }}"
    assert markdown(text, {}).strip() == "Apr to 30 June 2024"


@pytest.mark.parametrize("tag", ["unplaced: 5", "unplaced: 5 | last-month", "period | move=far"])
def test_a_mark_needs_a_fixed_period_and_a_move_a_length(tag):
    with pytest.raises(TemplateError):
        template_of(f"{{{{ {tag} }}}}")
