"""Gives every spot of a finished report its status: the search that `learn` and `check` share."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import groupby

from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.dates import settle_dates
from ttgraph.analysis.finished.directions import direct
from ttgraph.analysis.finished.lessons import (
    agree_on_names,
    leave_rules,
    lines_of,
    pool_evidence,
    teach,
)
from ttgraph.analysis.finished.listings import rank_listings
from ttgraph.analysis.finished.report import Report
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import Reader, only
from ttgraph.analysis.finished.spots import Amount, Day, Turn
from ttgraph.analysis.finished.weights import UNSAID
from ttgraph.analysis.finished.winners import Winners
from ttgraph.documents import Finished, Passage
from ttgraph.language import Formatter
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder

_SAMPLE = 8


@dataclass(frozen=True)
class Steps:
    """How the caller follows the work."""

    frame: Callable[[str, str], AbstractContextManager[object]]
    """Opens a frame for a stage, with a label."""
    progress: Callable[[int, int], None]
    """Takes how many figures are done, of how many."""


@dataclass(frozen=True)
class Edition:
    """A finished report, with the period that it is about."""

    finished: Finished
    occasion: Occasion


def examine(
    edition: Edition, earlier: Edition | None, ladder: Ladder, formatter: Formatter, steps: Steps
) -> Search:
    with steps.frame("read", ""):
        report = Report(edition.finished, Reader(ladder.planner, edition.occasion, formatter))
        if earlier:
            _pair(
                report,
                Report(earlier.finished, Reader(ladder.planner, earlier.occasion, formatter)),
            )
        then = Cubes(ladder, earlier.occasion) if earlier else None
        search = Search(report, Cubes(ladder, edition.occasion), then)
    lines = [line for sheet in edition.finished.sheets for line in lines_of(sheet, search)]
    pool_evidence(lines, search)
    done, total = 0, len(report.figures)
    for title, figures in groupby(report.figures, _section):
        with steps.frame("search", title):
            for figure in figures:
                search.settle(figure)
                steps.progress(done := done + 1, total)
    with steps.frame("settle", ""):
        # Each figure was found in the light of those before it. Now those after it count too.
        for sheet in edition.finished.sheets:
            agree_on_names(sheet, search)
        teach(lines, search)
        search.widen()
        for figure in report.figures:
            if search.is_doubtful(figure):
                search.settle(figure)
        for sheet in edition.finished.sheets:
            leave_rules(sheet, search)
        rank_listings(search)
        winners = Winners(search)
        for passage in edition.finished.passages:
            winners.rank(passage)
        for turn in only(Turn, report.spots()):
            if turn.status != "fixed":
                direct(turn, search)
        settle_dates(report, edition.occasion)
    return search


def agreement(edition: Edition, ladder: Ladder, formatter: Formatter) -> float:
    """The share of a few of the report's longer figures that these definitions give."""
    report = Report(edition.finished, Reader(ladder.planner, edition.occasion, formatter))
    search = Search(report, Cubes(ladder, edition.occasion))
    figures = [figure for figure in report.figures if figure.evidence > UNSAID][:_SAMPLE]
    for figure in figures:
        search.settle(figure)
    return sum(figure.status == "confirmed" for figure in figures) / max(len(figures), 1)


def _section(figure: Amount) -> str:
    return figure.passage.headings[-1].text if figure.passage.headings else ""


def _pair(report: Report, earlier: Report) -> None:
    """Give each figure the one that stands in the same words in the earlier report."""
    twins: dict[object, list[Amount]] = {}
    for key, figure in _keyed(earlier):
        twins.setdefault(key, []).append(figure)
    own: dict[object, list[Amount]] = {}
    for key, figure in _keyed(report):
        own.setdefault(key, []).append(figure)
    for key, figures in own.items():
        if len(twins.get(key, ())) == len(figures):
            for figure, twin in zip(figures, twins[key], strict=True):
                figure.earlier = twin


def _keyed(report: Report) -> Iterator[tuple[object, Amount]]:
    def lasting(passages: list[Passage]) -> tuple[str, ...]:
        words = report.words(passages)
        return tuple(w.text for w in words if not isinstance(w, Amount | Day | Turn))

    for figure in report.figures:
        sentence, cell = report.sentence_of(figure), report.cells.get(figure.passage)
        words = tuple(w.text for w in sentence.words if not isinstance(w, Amount | Day | Turn))
        place = (lasting(cell.left), cell.column) if cell else ()
        yield (words, place, lasting(list(figure.passage.headings[-1:]))), figure
