"""One user's place of work."""

import os
from typing import TYPE_CHECKING

from ttgraph.conversation import Welcome, welcome_to
from ttgraph.graph.desk.conversations import Conversations
from ttgraph.graph.desk.finished import FinishedReports
from ttgraph.graph.desk.open_report import OpenReport
from ttgraph.graph.desk.reports import Order, Reports
from ttgraph.graph.desk.seat import Seat
from ttgraph.graph.desk.templates import Templates
from ttgraph.graph.results import OnProgress

if TYPE_CHECKING:
    from ttgraph.memory import Record


class Desk:
    """What `Agent.desk` returns. Nothing on it is seen from another user's."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.conversations = Conversations(seat)
        self.templates = Templates(seat)
        self.reports = Reports(seat)
        self.finished = FinishedReports(seat)

    def welcome(self, language: str) -> Welcome | None:
        """What there is to ask about, or None with no data."""
        has_data = self._seat.services.has_data(self._seat.source)
        return welcome_to(self._seat.ladder(), self._seat.occasion, language) if has_data else None

    def review(self, order: Order, on_progress: OnProgress = None) -> OpenReport:
        """Run a template's queries, and write no document."""
        opened = OpenReport(self._seat, order)
        opened.refresh(on_progress)
        return opened

    def write(self, order: Order, on_progress: OnProgress = None) -> OpenReport:
        """Write a report, and keep it."""
        opened = OpenReport(self._seat, order)
        opened.write(on_progress)
        return opened

    def reopen(self, report: str) -> OpenReport:
        """A kept report, as it was written. No query runs until something in it is changed."""
        kept = self.reports.get(report)
        return OpenReport(self._seat, kept.order, kept)

    def without_paths(self, message: str) -> str:
        """A message that names an upload by its file's name alone."""
        return message.replace(f"{self.templates.folder}{os.sep}", "")

    def memories(self, words: str = "") -> "list[Record]":
        """What is remembered that has `words`: standing instructions, then the newest."""
        records = self._seat.services.memory(self._seat.user).records()
        current = {_fact(record) or record.id: record for record in records}
        found = [each for each in current.values() if words.casefold() in each.text.casefold()]
        return sorted(found, key=lambda record: (bool(_fact(record)), record.at), reverse=True)

    def forget(self, memory: str) -> None:
        """Erase a memory. A fact goes with its earlier values, which would else hold again."""
        own = self._seat.services.memory(self._seat.user)
        fact = _fact(own.get(memory))
        own.forget(*([r.id for r in own.records() if _fact(r) == fact] if fact else [memory]))

    def forget_all(self) -> None:
        self._seat.services.memory(self._seat.user).forget_all()


def _fact(record: "Record") -> str:
    """The name of the standing instruction that it holds, if any."""
    return next((claim.name for claim in record.claims if claim.origin == "fact"), "")
