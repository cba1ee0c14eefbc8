"""What was found for each spot, as its author is told."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ttgraph.analysis.finished.claims import Claim
from ttgraph.analysis.finished.directions import sign_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.spots import Amount, Day, Name, Spot, Status, Turn
from ttgraph.analysis.finished.wording import sql_of
from ttgraph.documents import OBJECT
from ttgraph.language import Formatter
from ttgraph.plans import bind, compile_plan, read_back
from ttgraph.semantics import Refusal

Kind = Literal["number", "date", "name", "direction", "chart"]
_KINDS: dict[type, Kind] = {Amount: "number", Day: "date", Name: "name", Turn: "direction"}
_LONGEST_SENTENCE = 300


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One figure, date, name, direction word or chart of a finished report."""

    key: str
    kind: Kind
    written: str
    place: str
    """Such as `line 12` or `slide 3`."""
    sentence: str
    """Its sentence, or its labels in a table."""
    status: Status
    """`ambiguous` is for one that several readings give, and `fixed` for one that is no data."""
    value: str = ""
    """What the data give, in the same style."""
    reading: str = ""
    query: str = ""
    """Its plan, as SQL over `metrics`."""
    placeholder: str = ""
    """What a learned template has in its place."""
    choices: tuple[str, ...] = ()
    """The readings of one that is ambiguous."""


class Findings:
    def __init__(self, search: Search, formatter: Formatter, language: str) -> None:
        self._search, self._formatter, self._language = search, formatter, language

    def keyed(self) -> Iterator[tuple[str, Spot]]:
        """The spots that are worth a word. A name or a date that stays as it is has none."""
        spots = self._search.report.spots()
        told = (
            s for s in spots if s.status != "fixed" or (isinstance(s, Amount) and not s.is_spelt)
        )
        return ((f"f{number}", spot) for number, spot in enumerate(told, 1))

    def of(self, key: str, spot: Spot, placeholder: str = "") -> Finding:
        claim, schema = spot.claim, self._search.cubes.schema
        return Finding(
            key=key,
            kind=_KINDS[type(spot)],
            written=spot.written.strip(),
            place=spot.passage.place,
            sentence=self._sentence(spot),
            status=spot.status,
            value=self._value(spot, claim) if claim else "",
            reading=self.reading(claim) if claim else "",
            query=sql_of(claim.plan(), schema) if claim else "",
            placeholder=placeholder,
            choices=tuple(map(self.reading, spot.claims)) * (spot.status == "ambiguous"),
        )

    def reading(self, claim: Claim) -> str:
        cubes = self._search.cubes
        try:
            query = compile_plan(cubes.schema, claim.plan(), cubes.occasion, self._language)
        except Refusal:
            return ""
        return read_back(query, bind(query, cubes.occasion, {}))

    def _sentence(self, spot: Spot) -> str:
        report = self._search.report
        cell, text = report.cells.get(spot.passage), report.sentence_of(spot).text
        labels = [passage.text for passage in (*cell.left, *cell.above)] if cell else []
        return " ".join(" · ".join([*labels, text]).replace(OBJECT, "").split())[:_LONGEST_SENTENCE]

    def _value(self, spot: Spot, claim: Claim) -> str:
        cubes = self._search.cubes
        if spot.status == "confirmed":
            return spot.written.strip()
        if (pick := claim.ranked) and pick.ranking and claim.shows:
            return self._formatter.value(cubes.ranked(pick.ranking)[pick.position][0])
        value = cubes.value(claim) or 0.0
        if isinstance(spot, Turn):
            is_opposite = value * sign_of(spot, claim, self._search) < 0
            return spot.opposite if is_opposite else self._formatter.direction("flat")
        assert isinstance(spot, Amount)
        text, (start, end) = spot.passage.text, spot.whole
        digits = self._formatter.value(spot.as_written(value), f"number:{max(spot.decimals, 0)}")
        digits = digits.replace(self._formatter.symbols[0], "") if spot.grouped is False else digits
        sign = (
            "" if spot.turn else "-" if value < 0 else "+" * bool(spot.sign and claim.view.change)
        )
        before, after = text[start : spot.start].strip("+-−–( "), text[spot.end : end].rstrip(") ")
        return sign + before + digits + after
