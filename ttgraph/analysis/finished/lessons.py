"""What the cells of a row or a column teach each other, where their label is not understood."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.claims import Claim, Pick
from ttgraph.analysis.finished.listings import rows_of
from ttgraph.analysis.finished.proposals import Lesson
from ttgraph.analysis.finished.report import passages_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import only, tagged
from ttgraph.analysis.finished.spots import Amount, Day
from ttgraph.documents import Sheet

_FEWEST_RULES = 4
_EACH = 1.5
"""What a cell adds to the cost of its line, as it may differ from the others in some way."""


def lines_of(sheet: Sheet, search: Search) -> list[list[Amount]]:
    """The figures of each row, and then of each column."""
    report = search.report
    rows: dict[object, list[Amount]] = {}
    columns: dict[object, list[Amount]] = {}
    for passage in dict.fromkeys(passages_of(sheet)):
        if (cell := report.cells.get(passage)) and cell.sheet is sheet:
            for at, figure in enumerate(report.figures_in([passage])):
                rows.setdefault(cell.row, []).append(figure)
                columns.setdefault((cell.column, at), []).append(figure)
    return [line for line in (*rows.values(), *columns.values()) if len(line) > 1]


def pool_evidence(lines: list[list[Amount]], search: Search) -> None:
    """Let each cell look as far as its line could prove."""
    for line in lines:
        evidence = sum(figure.evidence - _EACH for figure in line)
        for figure in line:
            lesson = search.lessons.setdefault(figure, Lesson())
            lesson.evidence = max(lesson.evidence, min(evidence, w.BLIND + w.POSSIBLE + w.SAFETY))


def agree_on_names(sheet: Sheet, search: Search) -> None:
    """Names that two columns hold, as a country may be billed or shipped to, are all of one."""
    rows, votes = rows_of(sheet, search.report), Counter[object]()
    for row in rows:
        own = {pick for name in row.names for _, pick in name.picks}
        for figure in row.figures:
            votes.update({p.group for _, c in search.fits[figure] for p in c.picks if p in own})
    for row in rows:
        for name in (name for name in row.names if len(name.picks) > 1):
            most = max(votes[pick.group] for _, pick in name.picks)
            kept = [pick for _, pick in name.picks if votes[pick.group] == most]
            if len(kept) == 1:
                name.picks = [(w.SAID, kept[0])]
                for figure in row.figures:
                    search.settle(figure)


def leave_rules(sheet: Sheet, search: Search) -> None:
    """A table of round numbers, of which none is data and none has a date, states rules."""
    report, passages = search.report, list(dict.fromkeys(passages_of(sheet)))
    figures, words = report.figures_in(passages), report.words(passages)
    chosen = sum(figure.number % 5 == 0 for figure in figures)
    if (
        sheet.chart is None
        and len(figures) >= _FEWEST_RULES
        and chosen >= w.CONSENSUS * len(figures)
        and all(f.is_round and not f.claim and not f.earlier for f in figures)
        and not (only(Day, words) or tagged(words, "earlier", "shift", "now", "change", "actual"))
    ):
        for figure in figures:
            figure.status = "fixed"


def teach(lines: list[list[Amount]], search: Search) -> None:
    """Columns come last, and so overrule rows."""
    for figure in (figure for line in lines for figure in line):
        search.lessons[figure] = Lesson()
    cells = search.report.cells
    for line in lines:
        picks = _agreed(line, search, lambda claim: claim.picks)
        is_row = cells[line[0].passage].row == cells[line[-1].passage].row
        taught: dict[str, Any] = {}
        # A row that is about some rows of the data says nothing of what is measured.
        for name in () if is_row and picks else ("measure", "when", "view"):
            agreed = _agreed(line, search, lambda claim, name=name: [getattr(claim, name)])
            taught |= {name: agreed[0]} if len(agreed) == 1 else {}
        [(unit, _)] = Counter(figure.unit for figure in line).most_common(1)
        for figure in line:
            lesson, own = search.lessons[figure], search.fits[figure][:1]
            lesson.picks = tuple(dict.fromkeys((*lesson.picks, *picks)))
            for name, facet in taught.items():
                # A cell whose own labels prove it something else stays that.
                is_own = own and figure.claim and own[0][0] <= w.NEAR
                if not is_own or getattr(own[0][1], name) == facet:
                    setattr(lesson, name, facet)
                    lesson.unit = unit if name == "view" else lesson.unit


def _agreed(line: list[Amount], search: Search, facets: Callable[..., Any]) -> list[Any]:
    """The parts that most of a line's figures have in a claim that fits as well as any."""
    votes, evidence = Counter[Hashable](), dict[Hashable, float]()
    costs: dict[Hashable, float] = {}
    for figure in line:
        fits: list[tuple[float, Claim]] = search.fits[figure]
        if figure.status == "confirmed" and figure.evidence > w.UNSAID:
            fits = [(fits[0][0], figure.claims[0])]
        near = [(cost, claim) for cost, claim in fits if cost <= fits[0][0] + w.LIKELY]
        own = {facet: cost for cost, claim in reversed(near) for facet in facets(claim)}
        for facet, cost in own.items():
            votes[facet] += 1
            evidence[facet] = evidence.get(facet, 0) + figure.evidence - _EACH
            costs[facet] = costs.get(facet, 0) + cost
    agreed = [
        facet
        for facet, count in votes.items()
        if count >= max(2, w.CONSENSUS * len(line))
        and evidence[facet] >= costs[facet] / count + w.SAFETY
    ]
    most = max((votes[facet] for facet in agreed), default=0)
    return [facet for facet in agreed if votes[facet] == most or isinstance(facet, Pick)]
