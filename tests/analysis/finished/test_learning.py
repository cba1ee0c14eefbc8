import json
from pathlib import Path

import pytest

from tests.helpers import run_cli, write
from ttgraph import Agent, InputError


def way(change, up="up", down="down"):
    return up if change > 0 else down


def english(m):
    (first, amount), (second, other) = m.top("product", 2)
    ranked = "\n".join(
        f"| {n} | {p} | {r:,.2f} |" for n, (p, r) in enumerate(m.top("product", 4), 1)
    )
    fixed = "\n".join(
        f"| {c} | ${m.revenue(w) / 1000:.1f}k | {m.growth(12, w):+.1f}% | {m.orders(w)} |"
        for c, w in ((c, f"country = '{c}'") for c in ("Canada", "Germany", "USA"))
    )
    return f"""# Update, {m.first:%B %Y}

Founded in 1998, we offer 30-day returns. See section 2.

We took **${m.revenue():,.0f}** in {m.first:%B}, {way(m.growth(1))} {abs(m.growth(1)):.1f}% on \
{m.back(1).first:%B}. Revenue {way(m.growth(12), "rose", "fell")} on last year.

{first} led with ${amount:,.0f}, followed by {second} (${other:,.0f}).

| # | Product | Takings |
|---|---|---|
{ranked}

| Market | Sales | On last year | Orders |
|---|---|---|---|
{fixed}"""


def chinese(m):
    share = 100 * m.revenue("country = 'Germany'") / m.revenue()
    germany = m.revenue("country = 'Germany'")
    return (
        f"# {m.first.year}年{m.first.month}月通报\n\n{m.first.month}月实现销售额"
        f"{m.revenue() / 1e4:.2f}万美元，环比{way(m.growth(1), '增长', '下降')}"
        f"{abs(m.growth(1)):.1f}%。德国市场{germany:.0f}美元，占{share:.1f}%。"
    )


@pytest.mark.parametrize("text", [english, chinese])
def test_a_report_of_one_month_gives_the_next(text, next_month, months):
    learned, april = next_month(text(months[0]))
    assert april == text(months[1])
    assert {figure.status for figure in learned.figures} <= {"confirmed", "fixed"}
    assert learned.model_calls == 0
    assert {"learn", "search", "prove", "sql"} <= {f["stage"] for f in learned.trace.frames}


def test_plain_words_are_written_where_they_read_back(next_month, months):
    learned, _ = next_month(f"Revenue was ${months[0].revenue():,.2f}.")
    assert Path("template.md").read_text() == "Revenue was ${{ revenue | number:2 }}."
    assert "approved_by: " not in Path("template.md.lock").read_text().replace("by: null", "")
    assert "ttgraph review template.md --period 2025-03" in learned.text


def test_what_is_not_placed_is_a_gap_in_any_other_period(next_month, agent, months):
    # As many as there were orders from Japan, by chance.
    count = months[0].orders("country = 'Japan'")
    text = f"The site had 18,342 visitors. We have {count} vans. Revenue was $12,345."
    learned, april = next_month(text)

    assert [f.status for f in learned.figures] == ["unplaced", "unplaced", "contradicted"]
    assert april.count("not filled") == 3 and not any(map(str.isdigit, april))
    assert agent.report("template.md", "again.md", "2025-04").status == "failed"
    assert agent.report("template.md", "same.md", "2025-03").status == "answered"
    assert Path("same.md").read_text().strip() == text


def test_a_month_of_last_year_moves_and_a_length_of_time_is_marked(next_month, months):
    def text(m):
        return f"Revenue was ${m.back(12).revenue():,.0f} in {m.first:%B} last year."

    _, april = next_month(f"{text(months[0])} Orders took 40 days to pack.")
    assert april.startswith(text(months[1])) and "not filled" in april


def test_the_name_that_grew_fastest_follows_its_ranking(next_month, months):
    def text(m):
        growth = {c: m.growth(12, f"country = '{c}'") for c, _ in m.top("country", 10)}
        winner = max(growth, key=growth.get)
        return f"Revenue was ${m.revenue():,.0f}. {winner} grew fastest year on year."

    assert next_month(text(months[0]))[1] == text(months[1])


@pytest.mark.parametrize("is_ranked", [True, False])
def test_rows_under_other_names_are_marked_only_if_they_are_ranked(next_month, months, is_ranked):
    first, second, third = (country for country, _ in months[0].top("country", 3))
    countries = [first, second, third] if is_ranked else [second, first, third]

    def text(m):
        rows = [
            f"| {label} | {m.revenue(f'country = {country!r}'):,.2f} |"
            for label, country in zip(("Zorn", "Quill", "Vesk"), countries, strict=True)
        ]
        total = f"| Total | {m.revenue():,.2f} |"
        return "\n".join(["| Country | Revenue |", "|---|---|", *rows, total])

    april, right = next_month(text(months[0]))[1].splitlines(), text(months[1]).splitlines()
    assert april[-1] == right[-1]
    if is_ranked:
        assert [row.count("not filled") for row in april[2:-1]] == [2, 2, 2]
    else:
        assert april == right


def test_an_unknown_direction_word_is_marked(next_month, months):
    learned, april = next_month(f"Revenue ballooned by {months[0].growth(1):.1f}% on February.")
    assert [(f.kind, f.status) for f in learned.figures[:2]] == [
        ("direction", "unplaced"),
        ("number", "confirmed"),
    ]
    assert "ballooned" not in april


def test_the_figures_show_which_date_drafted_definitions_go_by(tmp_path):
    rows = ["2025-02-27,2025-03-02,1234.56", "2025-03-30,2025-04-02,789.25"]
    write("orders.csv", "\n".join(["order_date,paid_date,amount", *rows]))
    write("march.md", "We took 1,234.56.")
    with Agent("orders.csv", model=None, home=tmp_path / "home") as agent:
        learned = agent.learn("march.md", "template.md", "2025-03")
        agent.report("template.md", "april.md", "2025-04")
    assert "time: paid_date" in learned.definitions.read_text()
    assert Path("april.md").read_text().startswith("We took 789.25.")


def twins(folder):
    """Data in which March's refunds equal its fees, and February's do not."""
    rows = ["2025-02-03,10.5,20.25", "2025-03-03,731.25,731.25", "2025-04-03,5.5,7.75"]
    write("ledger.csv", "\n".join(["date,fee,refund", *rows]))
    metrics = "{fees: {sql: SUM(ledger.fee)}, refunds: {sql: SUM(ledger.refund)}}"
    write("ledger.yaml", f"version: 1\nmetrics: {metrics}\ntables: {{ledger: {{time: date}}}}")
    write("march.md", "Outgoings came to 731.25. We have 14 vans.")
    return Agent("ledger.csv", "ledger.yaml", model=None, home=folder / "home")


def test_of_two_plans_that_fit_the_author_chooses(tmp_path):
    with twins(tmp_path) as agent:
        doubt = agent.learn("march.md", "template.md", "2025-03").figures[0]
        assert doubt.status == "ambiguous" and doubt.placeholder.startswith("{{ unplaced: 731.25")
        index = next(at for at, choice in enumerate(doubt.choices) if "refunds" in choice.lower())
        agent.learn("march.md", "template.md", "2025-03", choices={doubt.key: index}, replace=True)
        agent.report("template.md", "april.md", "2025-04")
    assert "came to 7.75." in Path("april.md").read_text()


def test_an_earlier_report_settles_a_choice_and_shows_what_is_fixed(tmp_path):
    write("february.md", "Outgoings came to 20.25. We have 14 vans.")
    with twins(tmp_path) as agent:
        learned = agent.learn("march.md", "template.md", "2025-03", earlier="february.md")
        agent.report("template.md", "april.md", "2025-04")
    assert Path("april.md").read_text().startswith("Outgoings came to 7.75. We have 14 vans.")
    assert learned.names == {"outgoings": "refunds"}


def test_with_no_definitions_the_commands_draft_them_and_find_them_again(example, months):
    march, april = (f"Takings were ${m.revenue():,.2f} from {m.orders()} orders." for m in months)
    Path("ttgraph.yaml").unlink()
    write("march.md", march)
    done = run_cli(
        "learn", "march.md", "--period", "2025-03", "-o", "t.md", "--data", "shop.sqlite"
    )
    assert (done.returncode, done.stdout.strip()) == (0, "t.md"), done.stderr
    assert "t.md.semantics.yaml" in done.stderr

    with Agent("shop.sqlite", model=None) as agent:
        agent.report("t.md", "april.md", "2025-04", locked=True)
        assert "ttgraph learn" in agent.report("march.md", "none.md", "2025-04").text
    assert Path("april.md").read_text().strip() == april

    write("wrong.md", march.replace(f"{months[0].orders()} orders", "999 orders"))
    done = run_cli("check", "wrong.md", "--period", "2025-03", "--data", "shop.sqlite", "--json")
    figures = [(each["status"], each["value"]) for each in json.loads(done.stdout)["figures"]]
    assert (done.returncode, figures[1]) == (1, ("contradicted", str(months[0].orders())))


@pytest.mark.parametrize(
    ("report", "out", "message"),
    [
        ("missing.md", "t.md", "does not exist"),
        ("report.pdf", "t.md", "not a Markdown, Word or PowerPoint file"),
        ("report.md", "report.md", "is the report itself"),
        ("report.md", "t.docx", "report's own format"),
        ("report.md", "mine.md", "--replace"),
        ("mine.md", "t.md", "as a template does"),
        ("broken.docx", "t.docx", "damaged"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(agent, report, out, message):
    files = {
        "report.md": "Hello.",
        "report.pdf": "",
        "mine.md": "{{ revenue }}",
        "broken.docx": "x",
    }
    for name, text in files.items():
        write(name, text)
    with pytest.raises(InputError, match=message):
        agent.learn(report, out, "2025-03")
    assert {path.name: path.read_text() for path in Path().glob("*.*") if path.is_file()} == files
