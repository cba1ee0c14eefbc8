"""A review or a report that a person works on. Each change shows in it at once."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from ttgraph.documents import reword
from ttgraph.errors import InputError
from ttgraph.graph.desk.cards import Card, cards_of, digest
from ttgraph.graph.desk.reports import Contents, Kept, Order, Reports, now
from ttgraph.graph.desk.seat import Seat
from ttgraph.graph.desk.templates import Templates
from ttgraph.graph.results import OnProgress, Trace
from ttgraph.graph.reviewing import Review

_GROUPS = ("changed", "gap", "waiting", "settled")


class OutOfDate(InputError):
    def __init__(self) -> None:
        super().__init__("These queries have changed.", "Look at them again.")


class OpenReport:
    """A change names its card by `Card.edition`, so a view that is out of date changes nothing."""

    def __init__(self, seat: Seat, order: Order, kept: Kept | None = None) -> None:
        self.id, self.order, self.kept = secrets.token_hex(8), order, kept
        self._seat, self._templates, self._reports = seat, Templates(seat), Reports(seat)
        self._as_of = date.fromisoformat(kept.as_of) if kept else seat.as_of or date.today()
        self._contents = self._reports.contents(kept.id) if kept else None
        self._review: Review | None = None
        self._tried: dict[str, str] = {}
        """By key: own SQL that is not approved yet, which must outlast other changes."""
        self._ranks: dict[str, int] = {}
        self._is_draft = False
        """Whether `kept` was written here. A reopened report may have been sent, so it stays."""
        self._changing = threading.Lock()

    @property
    def cards(self) -> list[Card]:
        """First what changed since it was approved, then the gaps, then what awaits approval.

        A card keeps its place while it is worked on.
        """
        return sorted(
            self._shown.cards, key=lambda c: self._ranks.setdefault(c.key, _GROUPS.index(c.group))
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._shown.warnings

    @property
    def trace(self) -> Trace:
        return self._shown.trace

    @property
    def edition(self) -> str:
        """That of all the cards together."""
        return digest(*(card.edition for card in self._shown.cards))

    def check_nothing_waits(self) -> None:
        if self._tried:
            raise InputError(
                "Your own SQL is not approved yet, so the report would not use it.",
                "Approve it, or undo it.",
            )

    def refresh(self, progress: OnProgress = None) -> None:
        """Run the queries again, and write nothing."""
        self._take(self._seat.agent.review(**self._request(progress)))

    def write(self, progress: OnProgress = None) -> None:
        reports, earlier, request = self._reports, self.kept, self._request(progress)
        name, can_write = reports.new_id(), self._templates.formats(self.order.template)
        suffixes = (*filter(can_write.get, dict.fromkeys(self.order.formats)), ".html")
        try:
            outs = [reports.path(name, suffix) for suffix in suffixes]
            report = self._seat.agent.report(**request, out=outs)
            review = Review(report._state, self._seat.services)
            contents = Contents(self._cards_of(review), report.warnings, report.trace)
            job = review.run[0]
            period = job.occasion.period.label(job.language) if job.occasion.period else ""
            gaps = sum(bool(card.error) for card in contents.cards)
            kept = Kept(name, self.order, period, str(self._as_of), now(), suffixes, gaps)
            reports.keep(kept, contents)
        except BaseException:
            reports.delete(name)
            raise
        if earlier and self._is_draft and kept.gaps <= earlier.gaps:
            reports.delete(earlier.id)
        self.kept, self._is_draft, self._contents = kept, True, contents
        self._take(review)

    def reword(
        self, edition: str, words: str, progress: OnProgress = None, *, as_text: bool = False
    ) -> None:
        """Write other words into the template wherever this card's stand, or plain text."""
        with self._change(edition, progress) as (_, card):
            if as_text:
                # The placeholders after it get other keys.
                self.check_nothing_waits()
                self._ranks.clear()
            with self._templates.editing():
                template = self._templates.load(self.order.template)
                now = {mark.key: mark.written[2:-2].strip() for mark in template.marks}
                if now.get(card.key) != card.words:
                    raise OutOfDate
                keys = [key for key in card.keys if now.get(key) == card.words]
                reword(template, keys, words, as_text=as_text)
            self._tried.pop(card.key, None)
            self._review = None
            self._run_again(progress)

    def try_sql(self, edition: str, sql: str, progress: OnProgress = None) -> None:
        """Run your own SQL in a card. No report uses it until it is approved."""
        with self._change(edition, progress) as (review, card):
            review.try_sql(card.key, sql.strip())
            self._tried[card.key] = sql.strip()
            self._show(review)

    def undo_sql(self, edition: str, progress: OnProgress = None) -> None:
        """Drop your own SQL: that which was only tried, or else that which was approved."""
        with self._change(edition, progress) as (review, card):
            if self._tried.pop(card.key, None) is not None:
                self.refresh(progress)
            else:
                review.forget(card.key)
                self._run_again(progress)

    def define(self, edition: str, choice: int, progress: OnProgress = None) -> None:
        """Write one of a card's `meanings` into the definitions."""
        with self._change(edition, progress) as (review, card):
            if not 0 <= choice < len(card.meanings):
                raise OutOfDate
            review.define(card.meanings[choice])
            self._after(review, progress)

    def approve(self, edition: str, by: str, progress: OnProgress = None) -> None:
        """One card, or with the report's own `edition`, all that await approval."""
        with self._changing:
            review, is_all = self._reviewed(progress), edition == self.edition
            cards = self._shown.cards if is_all else [self._card(edition)]
            keys = [card.key for card in cards if card.awaits_approval or not is_all]
            review.approve(*keys, by=by)
            self._tried = {key: sql for key, sql in self._tried.items() if key not in keys}
            self._after(review, progress)

    def withdraw(self, edition: str, progress: OnProgress = None) -> None:
        with self._change(edition, progress) as (review, card):
            review.withdraw(card.key)
            self._after(review, progress)

    @property
    def _shown(self) -> Contents:
        assert self._contents
        return self._contents

    def _request(self, progress: OnProgress) -> dict[str, Any]:
        seat, order = self._seat, self.order
        seat.notice_edits()
        return {
            "template": self._templates.path(order.template),
            "period": order.period,
            "params": order.params,
            "as_of": self._as_of,
            "user": seat.user,
            "source": seat.source,
            "on_progress": progress,
        }

    @contextmanager
    def _change(self, edition: str, progress: OnProgress) -> Iterator[tuple[Review, Card]]:
        with self._changing:
            yield self._reviewed(progress), self._card(edition)

    def _reviewed(self, progress: OnProgress) -> Review:
        if self._review is None:
            self.refresh(progress)
        assert self._review
        return self._review

    def _card(self, edition: str) -> Card:
        for card in self._shown.cards:
            if card.edition == edition:
                return card
        raise OutOfDate

    def _after(self, review: Review, progress: OnProgress) -> None:
        """A document names its approvers and marks what is unreviewed, so it is written again."""
        self._show(review)
        if self.kept:
            self.write(progress)

    def _run_again(self, progress: OnProgress) -> None:
        (self.write if self.kept else self.refresh)(progress)

    def _take(self, review: Review) -> None:
        for key, sql in self._tried.items():
            review.try_sql(key, sql)
        self._review = review
        self._show(review)

    def _show(self, review: Review) -> None:
        cards = self._cards_of(review)
        before = self._contents or Contents(cards, review.run[0].notes, review.trace)
        self._contents = replace(before, cards=cards, trace=review.trace)

    def _cards_of(self, review: Review) -> list[Card]:
        return cards_of(review, self._seat.services.formatter(review.template.language))
