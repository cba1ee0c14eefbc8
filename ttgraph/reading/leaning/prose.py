"""What headings and the sentence say that a figure is about, and when they do not."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ttgraph.language import find_periods
from ttgraph.plans import home_of
from ttgraph.plans.plan import Filter, Measure, Plan, Span
from ttgraph.reading.findings import LinkedValue
from ttgraph.reading.leaning.edits import count_of, overlaid, rivals
from ttgraph.reading.leaning.findings import Neighbour
from ttgraph.reading.leaning.pointers import named_by
from ttgraph.reading.leaning.reader import (
    PARAMETER,
    PLACEHOLDER,
    Reader,
    Shift,
    form,
    is_clean,
    only,
    tidy,
    without,
    words,
)
from ttgraph.reading.values import FEW
from ttgraph.semantics import Ref, spoken


@dataclass(frozen=True)
class Subject:
    """What a stretch of text narrows its figures to."""

    filters: tuple[Filter, ...] = ()
    period: Span | None = None
    winner: Neighbour | None = None
    """The placeholder whose answer the sentence goes on about."""
    lifted: bool = False
    """Whether it speaks of everything, so that no heading narrows it."""
    unknown: str = ""
    """A place that it names and that the data do not have."""

    def then(self, later: "Subject") -> "Subject":
        """This, with what a later stretch changes."""
        if later.lifted:
            return Subject(later.filters, later.period or self.period, lifted=True)
        winner = later.winner or self.winner
        group = winner.plan.groups[0] if winner and winner.plan else None
        if group and not later.winner and any(rivals(Filter(on=group), f) for f in later.filters):
            winner = None
        filters = overlaid(self.filters, later.filters)
        unknown = later.unknown or ("" if later.filters or later.winner else self.unknown)
        return Subject(filters, later.period or self.period, winner, self.lifted, unknown)


class Prose:
    """Reads the running text around a placeholder. `near` is what the placeholder itself says."""

    def __init__(self, reader: Reader, near: Plan | None) -> None:
        self._reader = reader
        self._near = near

    def of_headings(self, headings: tuple[str, ...]) -> Subject:
        """What the headings narrow to; an inner one overrules an outer one."""
        subject = Subject()
        for depth, heading in enumerate(map(tidy, headings)):
            text = without(heading.replace(PLACEHOLDER, " "), "heading_words")
            text = re.sub(r"^(?:\d{1,2}(?:\.\d+)*|[一二三四五六七八九十]+)[.、)）\s]", "", text)
            filters = self._of_clause(text).filters
            if filters and not depth and not self._is_a_title_about(text):
                filters = self._reader.parameters_in(text, self._near)  # It may be a firm's name.
            period = self._period(text, alone=True)
            subject = subject.then(Subject(filters, period, lifted=self._lifts(text)))
        return subject

    def of_sentence(self, before: str, after: str, others: Mapping[int, Neighbour]) -> Subject:
        """What the sentence narrows to. `others` are its earlier placeholders, by position."""
        subject, named = Subject(), list[Filter]()
        pieces = tidy(before).split(PLACEHOLDER)
        for position, piece in enumerate(pieces):
            period = subject.period
            for number, clause in enumerate(form("clause_end").split(piece)):
                if position and not number:
                    # Words that trail the last placeholder were about that one.
                    clause = clause[len(self._trailing(clause)) :]
                if words("turns").search(clause):
                    subject = Subject(period=subject.period)
                subject = self._after(subject, clause, named)
            if position and position < len(pieces) - 1 and self._is_an_aside(piece):
                subject = replace(subject, period=period)
            other = others.get(position)
            if other and named_by(other, self._reader):
                subject = subject.then(Subject(winner=other))
        trailing = self._trailing(own_clause(before, after)[1])
        return self._after(subject, trailing, named)

    def _is_an_aside(self, piece: str) -> bool:
        """Whether it only sets another period's figure beside the last: 为{{}}，上一年为{{}}，…"""
        clause, occasion = form("clause_end").split(piece)[-1], self._reader.occasion
        for mention in find_periods(clause, occasion.as_of, within=occasion.period)[:1]:
            return only(clause[: mention.start] + clause[mention.end :], "links")
        return False

    def _after(self, subject: Subject, clause: str, named: list[Filter]) -> Subject:
        """The subject after one more clause. `named` collects the sentence's values so far."""
        found = self._of_clause(clause)
        named += found.filters
        rest = words("the_rest").search(clause)
        if not rest or found.filters or any(f.negated for f in subject.filters):
            return subject.then(found)
        alike = [f for f in named if f.op == "=" and rivals(f, named[-1])]
        if not alike or subject.winner:
            return Subject(period=subject.period, unknown=rest[0])
        values = tuple(dict.fromkeys(value for condition in alike for value in condition.values))
        return subject.then(Subject((alike[0].but(values=values, negated=True),)))

    def measure_in(self, text: str, *, nouns: bool = False) -> tuple[Measure, ...]:
        """The one measure that `text` names. With `nouns`, a table's name asks for its count."""
        links = self._reader.planner.link(text, self._reader.occasion) if text.strip() else None
        if links and any(self._qualifies(word, text) for word in links.unplaced):
            return ()
        if links and len(set(links.metrics)) == 1:
            return self._reader.plainly(links.metrics[0]).plan.measures
        if not links or links.metrics or not nouns:
            return ()
        if len(links.columns) == 1 and not links.values and not links.dimensions:
            [(table, column)] = links.columns
            if self._reader.planner.schema.column(table, column).kind in ("integer", "number"):
                return self._reader.column_named(f"{spoken(table)} {spoken(column)}")
        is_table = len(links.tables) == 1 and not links.columns and not links.values
        return (count_of(Ref(table=links.tables[0])),) if is_table and not links.dimensions else ()

    def names_no_measure(self, text: str, *, after_a_figure: bool) -> bool:
        """Whether `text` has only stored values, periods and the words that join them."""
        if after_a_figure:
            text = text[len(self._trailing(text)) :]
        for value in self._reader.planner.link(text, self._reader.occasion).values:
            text = text.replace(value.words, " ")
        text = without(PARAMETER.sub(" ", text), *self._reader.earlier_periods(), "this_period")
        return only(re.sub(r"\d+", " ", text), "links", "everything", "bare", "turns", "the_rest")

    def is_unknown(self, name: str) -> bool:
        """Whether `name` is a word that neither the data nor the grammar have."""
        name = without(tidy(name), "heading_words", "neutral_labels")
        links = self._reader.planner.link(name, self._reader.occasion)
        return bool(links.unplaced) and not (links.tables or links.periods) and "{" not in name

    def earlier_period(self, before: str, after: str) -> Shift:
        """The shift of "{{ revenue }} a year earlier", or of 上年同期为{{销售额}}."""
        lead, tail = own_clause(before, after)
        earlier = "|".join(words(name).pattern for name in self._reader.earlier_periods())
        named = re.search(rf"(?i){earlier}", tail)
        if named:
            opening = between = tail[: named.start()]
        elif named := re.search(rf"(?i){earlier}", lead):
            opening, between = lead[: named.start()], lead[named.end() :]
        if not named or words("comparing").search(opening) or not self.is_only_a_link(between):
            return ""
        return self._reader.shift_in(named[0])

    def _qualifies(self, word: str, text: str) -> bool:
        """Whether an unknown word narrows the term right after it, as in "refunded revenue"."""
        _, _, tail = text.lower().partition(word)
        if word.isascii():
            tail = " ".join(tail.split()[:1]) if tail.startswith(" ") else ""
        elif not form("qualifier").match(word):
            return False
        is_a_link = only(word, "links", "everything", "turns", "comparing")
        return not is_a_link and bool(self._reader.planner.link(tail, self._reader.occasion).tables)

    def _of_clause(self, clause: str) -> Subject:
        if aside := words("asides").search(clause):
            # In Chinese the verb of an aside may follow what it is about.
            clause = clause[: aside.start()] if aside[0].isascii() else ""
        filters, placed = self._filters(clause), form("in_a_place").search(clause)
        unknown = placed["name"] if placed and self.is_unknown(placed["name"]) else ""
        return Subject(filters, self._period(clause), None, self._lifts(clause), unknown)

    def _lifts(self, text: str) -> bool:
        return bool(words("everything").search(text)) and not self._filters(text)

    def _trailing(self, text: str) -> str:
        """The start of `text` as far as it only qualifies the figure before it: "units in Peru"."""
        end = re.search(rf"(?i)\b(?:and|or)\b|{words('comparing').pattern}(?<!from)|和|及", text)
        text = text[: end.start()] if end else text
        return text if self.is_only_a_link(text) else ""

    def is_only_a_link(self, text: str) -> bool:
        """Whether `text` brings in nothing that the data do not know."""
        text = PARAMETER.sub(" ", text)
        if only(text, "links", "everything", "neutral_labels", "the_rest"):
            return True
        unplaced = self._reader.planner.link(text, self._reader.occasion).unplaced
        return all(
            only(word, "links", "everything", "neutral_labels", "the_rest") for word in unplaced
        )

    def _filters(self, text: str) -> tuple[Filter, ...]:
        if only(text):
            return ()
        found = list(self._reader.parameters_in(text, self._near))
        for name in self._names(PARAMETER.sub(" ", text)):
            fragment = self._reader.plainly(name, self._near)
            for new in fragment.plan.filters if is_clean(fragment) else ():
                new = new.but(negated=True) if words("leaving_out").search(text) else new
                old = next((f for f in found if rivals(f, new) and f.op == "="), None)
                if old:
                    found[found.index(old)] = old.but(values=(*old.values, *new.values))
                else:
                    found.append(new)
        return tuple(found)

    def _names(self, text: str) -> Iterator[str]:
        links = self._reader.planner.link(text, self._reader.occasion)
        yield from links.filters
        yield from dict.fromkeys(
            value.words for value in links.values if self._is_meant(value, text)
        )

    def _is_meant(self, value: LinkedValue, text: str) -> bool:
        """Whether prose means a stored value, for titles and labels are ordinary words too."""
        schema, written = self._reader.planner.schema, value.words
        lead, _, tail = text.partition(written)
        if only(lead + tail) or not written.isascii():
            return True
        is_a_name = written[0].isupper() and bool(lead.strip())
        if not is_a_name and " " not in written and not self._describes_the_rows(value):
            return False
        if len(schema.sample(value.table, value.column).values) > FEW:
            return " " in written or is_a_name
        if written != written.lower() or str(value.value).islower():
            return True
        # "Store" is meant in "store orders" and "in store", but not in "the store did well".
        following = self._reader.planner.link(" ".join(tail.split()[:1]), self._reader.occasion)
        return bool(following.tables or form("placing").search(lead))

    def _describes_the_rows(self, value: LinkedValue) -> bool:
        """Whether each measured row has one such value, as a sale has a genre but no playlist."""
        schema = self._reader.planner.schema
        measures = self._near.measures if self._near else ()
        return all(schema.joins.is_above(value.table, home_of(schema, m)) for m in measures[:1])

    def _is_a_title_about(self, text: str) -> bool:
        values = self._reader.planner.link(text, self._reader.occasion).values
        is_one_value = any(only(text.replace(value.words, " ")) for value in values)
        return is_one_value or (
            self.is_only_a_link(text) and all(map(self._describes_the_rows, values))
        )

    def _period(self, text: str, *, alone: bool = False) -> Span | None:
        occasion = self._reader.occasion
        text = without(text, *self._reader.earlier_periods(), "this_period")
        mentions = find_periods(
            text, occasion.as_of, occasion.fiscal_year_start, within=occasion.period
        )
        if len(mentions) != 1 or mentions[0].period == occasion.period:
            return None
        [mention] = mentions
        lead, rest = text[: mention.start], text[mention.end :]
        if alone and not only(lead + rest):
            return None
        if not alone and (mention.bare or words("comparing").search(lead[-16:])):
            return None
        return self._reader.plainly(f"in {text[mention.start : mention.end]}").plan.period


def own_clause(before: str, after: str) -> tuple[str, str]:
    """The words on each side of a placeholder, up to a punctuation mark or another placeholder."""
    # In "Units: {{ value }}" the colon joins a caption to its figure.
    piece = tidy(before).split(PLACEHOLDER)[-1].rstrip(":： $€£¥")
    lead = form("clause_end").split(piece)[-1]
    return lead, form("clause_end").split(tidy(after).split(PLACEHOLDER)[0])[0]


def wide_clause(before: str, after: str) -> str:
    """The placeholder's clause, reaching past other placeholders."""
    ends = form("clause_end")
    return f"{ends.split(tidy(before))[-1]} {ends.split(tidy(after))[0]}".replace(PLACEHOLDER, " ")
