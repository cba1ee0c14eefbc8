import pytest
from docx import Document
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from tests.documents.office_checks import assert_valid, parts
from tests.documents.word_helpers import cells, document, field, paragraph, run, table, text_in


def word_report(m, name, orders=None):
    amount = f"{m.revenue():,.0f}"
    return document(
        paragraph(run("Revenue was $"), run(amount[:2], "<w:b/>"), run(f"{amount[2:]}.")),
        f"We took {orders or m.orders()} orders.",
        table(["Top products", "Revenue"], *([p, f"{r:,.2f}"] for p, r in m.top("product", 3))),
        paragraph(run("See figure "), field("REF chart", "77")),
        footer=f"Report for {m.first:%B %Y}",
        name=name,
    )


def test_a_word_report_keeps_its_formats_and_follows_its_ranking(agent, months):
    word_report(months[0], "march.docx")
    learned = agent.learn("march.docx", "template.docx", "2025-03")
    agent.report("template.docx", "april.docx", "2025-04")

    made = Document("april.docx")
    assert [r.text for r in made.paragraphs[0].runs if r.bold] == [f"{months[1].revenue():,.0f}"]
    assert cells(made.tables[0])[1:] == [[p, f"{r:,.2f}"] for p, r in months[1].top("product", 3)]
    assert made.sections[0].footer.paragraphs[0].text == "Report for April 2025"
    assert {figure.status for figure in learned.figures} == {"confirmed"}


def test_a_word_copy_has_a_comment_on_the_wrong_figure_alone(agent, months):
    word_report(months[0], "march.docx", orders=months[0].orders() + 10)
    agent.check("march.docx", "2025-03", "copy.docx")

    [comment] = Document("copy.docx").comments
    assert f"The data give {months[0].orders()}" in comment.text
    assert text_in("copy.docx") == text_in("march.docx")


def deck(name, title, series):
    made, data = Presentation(), CategoryChartData()
    data.categories = [category for category, _ in series]
    data.add_series("Revenue", [value for _, value in series])
    shapes = made.slides.add_slide(made.slide_layouts[5]).shapes
    shapes.title.text = title
    shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, Pt(40), Pt(120), Pt(600), Pt(300), data)
    made.save(name)


def last_months(m):
    return [(f"{m.back(n).first:%b %Y}", m.back(n).revenue()) for n in range(5, -1, -1)]


@pytest.mark.parametrize("series", [lambda m: m.top("product", 4), last_months])
def test_a_native_chart_gets_the_next_months_data(agent, months, series):
    deck("march.pptx", "Sales", series(months[0]))
    agent.learn("march.pptx", "template.pptx", "2025-03")
    agent.report("template.pptx", "april.pptx", "2025-04")

    chart = Presentation("april.pptx").slides[0].shapes[1].chart
    assert chart.chart_type == XL_CHART_TYPE.BAR_CLUSTERED
    assert list(chart.plots[0].categories) == [name for name, _ in series(months[1])]
    assert chart.series[0].values == pytest.approx([value for _, value in series(months[1])])


def test_a_chart_that_is_not_in_the_data_is_marked_on_its_slide(agent):
    deck("march.pptx", "Visitors", [("Search", 9181.5), ("Social", 4417.25)])
    [chart] = agent.learn("march.pptx", "template.pptx", "2025-03").figures

    assert (chart.kind, chart.status) == ("chart", "unplaced")
    assert agent.report("template.pptx", "april.pptx", "2025-04").status == "failed"
    assert "not filled" in Presentation("april.pptx").slides[0].shapes.title.text


def test_a_deck_gets_comments_of_its_own_kind(agent, months):
    deck("march.pptx", f"We took {months[0].orders() + 10} orders", months[0].top("product", 3))
    agent.check("march.pptx", "2025-03", "copy.pptx")

    assert_valid("copy.pptx", "march.pptx")
    assert f"give {months[0].orders()}".encode() in parts("copy.pptx")["ppt/comments/comment1.xml"]
