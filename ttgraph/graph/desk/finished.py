"""A finished report that a user has uploaded: learning a template from it, and checking it."""

import secrets
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ttgraph.graph.desk.reports import Order
from ttgraph.graph.desk.seat import Seat
from ttgraph.graph.desk.templates import OWN, Templates
from ttgraph.graph.results import OnProgress, Trace
from ttgraph.language import parse_period
from ttgraph.plans import period_text

if TYPE_CHECKING:
    from ttgraph.analysis import Finding

_FIRST = ("contradicted", "ambiguous", "unplaced", "confirmed", "fixed")


@dataclass(frozen=True)
class Examined:
    """What was found in a finished report."""

    order: Order
    """The report, and the period that it is about."""
    figures: "list[Finding]"
    """Those that need a look come first."""
    trace: Trace
    next_order: Order | None = None
    """If a template was learned: that template, for the period after."""
    choices: dict[str, int] = field(default_factory=dict)
    drafted: bool = False
    """Whether definitions were drafted for the template, as the project has none."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class FinishedReports:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._templates = seat, Templates(seat)

    def learn(self, order: Order, on_progress: OnProgress = None) -> Examined:
        """Make a template among the user's uploads. It never replaces one of theirs."""
        report = self._templates.path(order.template)
        names = (
            f"{report.stem}-template{f'-{n}' * (n > 1)}{report.suffix.lower()}" for n in count(1)
        )
        name = next(name for name in names if not self._templates.uploaded(name))
        return self._learn(order, self._templates.free_place(name), {}, on_progress)

    def choose(
        self, learned: Examined, key: str, choice: int, on_progress: OnProgress = None
    ) -> Examined:
        """Settle a figure that has several readings, and write the same template again."""
        assert learned.next_order
        out = self._templates.path(learned.next_order.template)
        return self._learn(learned.order, out, learned.choices | {key: choice}, on_progress)

    def check(self, order: Order, on_progress: OnProgress = None) -> Examined:
        """Hold each figure against the data, and keep a copy with comments."""
        report = self._templates.path(order.template)
        copy = self._templates.commented(report.name)
        checked = self._seat.agent.check(report, order.period, copy, **self._whose(on_progress))
        return Examined(order, _in_order(checked.figures), checked.trace)

    def _learn(
        self, order: Order, out: Path, choices: dict[str, int], on_progress: OnProgress
    ) -> Examined:
        report, today = self._templates.path(order.template), self._seat.occasion
        learned = self._seat.agent.learn(
            report, out, order.period, choices=choices, replace=True, **self._whose(on_progress)
        )
        after = parse_period(order.period, today.as_of, today.fiscal_year_start).moved(1)
        name = OWN + out.name
        next_order = Order(name, period_text(after), formats=(self._templates.usual_format(name),))
        figures, drafted = _in_order(learned.figures), learned.definitions is not None
        return Examined(order, figures, learned.trace, next_order, choices, drafted)

    def _whose(self, on_progress: OnProgress) -> dict[str, Any]:
        seat = self._seat
        seat.notice_edits()
        return {
            "as_of": seat.as_of,
            "user": seat.user,
            "source": seat.source,
            "on_progress": on_progress,
        }


def _in_order(figures: "list[Finding]") -> "list[Finding]":
    return sorted(figures, key=lambda figure: _FIRST.index(figure.status))
