from pathlib import Path

import pytest

from tests.helpers import write
from ttgraph import InputError


def statuses(agent, text):
    checked = agent.check(write("report.md", text), "2025-03")
    return [(figure.written, figure.status) for figure in checked.figures]


def test_a_wrong_figure_gets_the_right_value_and_a_comment(agent, months):
    right, stale = (f"${m.revenue():,.0f}" for m in (months[0], months[0].back(1)))
    write("report.md", f"Revenue was {stale}, down {months[0].growth(1):.1f}% on February.")
    checked = agent.check("report.md", "2025-03", "copy.md")

    found = [(figure.kind, figure.status, figure.value) for figure in checked.figures]
    assert found[:2] == [("number", "contradicted", right), ("direction", "contradicted", "up")]
    assert found[2][1] == "confirmed" and checked.status == "failed"
    assert f"{stale} should be {right}" in checked.text
    assert f"{stale} ⚠ \\[The data give {right}" in Path("copy.md").read_text(encoding="utf-8")


def test_a_wrong_winner_is_contradicted(agent, months):
    (first, _), (second, _) = months[0].top("country", 2)
    write("report.md", f"The top country by revenue was {second}.")
    [figure] = agent.check("report.md", "2025-03").figures
    assert (figure.status, figure.value) == ("contradicted", first)


@pytest.mark.parametrize(
    "text",
    [
        "Net revenue was $55,120.",
        "We expect revenue of $61,250 next month.",
        "Revenue from the loyalty scheme was $51,000.",
        "Staff turnover was 4.2%.",
    ],
)
def test_what_the_data_do_not_hold_is_not_called_wrong(agent, text):
    assert {status for _, status in statuses(agent, text)} == {"unplaced"}


def test_a_figure_is_compared_at_its_own_scale_and_precision(agent, months):
    revenue = months[0].revenue()
    forms = [
        f"${revenue / 1e6:.2f}m",
        f"{revenue / 1e3:.0f} thousand",
        f"about ${round(revenue, -3):,.0f}",
    ]
    found = statuses(agent, "\n\n".join(f"Revenue was {form}." for form in forms))
    assert [status for _, status in found] == ["confirmed"] * 3


def test_a_figure_in_brackets_is_of_the_period_just_named(agent, months):
    now, then = months[0], months[0].back(12)
    text = f"Revenue was ${now.revenue():,.0f}, higher than a year ago (${then.revenue():,.0f})."
    assert {status for _, status in statuses(agent, text)} == {"confirmed"}


def test_a_wrong_name_beside_the_winners_figure_is_what_is_contradicted(agent, months):
    (_, amount), (second, _), (third, _) = months[0].top("product", 3)
    text = f"Our best product was the {third} (${amount:,.0f}), followed by the {second}."
    assert [status for _, status in statuses(agent, text)] == ["contradicted", *["confirmed"] * 2]


def test_a_round_number_beside_unknown_words_may_be_a_rule(agent, months):
    orders = months[0].orders()
    text = f"We had {orders} orders. The board's yardstick for orders is {round(orders + 20, -1)}."
    assert [status for _, status in statuses(agent, text)] == ["confirmed", "unplaced"]
    text = f"We had {round(orders + 20, -1)} orders."
    assert [status for _, status in statuses(agent, text)] == ["contradicted"]


def test_a_table_of_rules_is_no_data(agent):
    text = "| Role | Cap | Ceiling |\n|-|-|-|\n| Clerk | 5% | $10,000 |\n| Head | 12% | $50,000 |"
    assert {status for _, status in statuses(agent, text)} == {"fixed"}


def test_too_many_figures_are_refused(agent):
    with pytest.raises(InputError, match="over 5,000 figures"):
        statuses(agent, "We sold 12 tents. " * 5_001)


def test_labels_codes_and_rules_are_no_figures(agent):
    text = "## 2.1 Terms\n\nSee Table 3, call 0113 496 0000 before 17:30, and reply within 5 days."
    assert {status for _, status in statuses(agent, text)} == {"fixed"}
