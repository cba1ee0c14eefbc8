"""What stands in a learned template for each spot, table and chart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ttgraph.analysis.finished.claims import Claim, Pick
from ttgraph.analysis.finished.dates import DateWriter
from ttgraph.analysis.finished.directions import sign_of
from ttgraph.analysis.finished.grids import Grid, grid_of
from ttgraph.analysis.finished.report import passages_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.spots import Amount, Day, Name, Spot, Turn
from ttgraph.analysis.finished.styles import Styles
from ttgraph.analysis.finished.wording import plain_words, sql_of
from ttgraph.analysis.finished.words import own
from ttgraph.documents import Changes, Edit, Passage, Sheet
from ttgraph.language import Formatter
from ttgraph.plans import Arithmetic, Call, Number, Plan, period_text

_SCALED = (0, 3, 4, 6, 8, 9)
"""The powers of ten that a format has."""


@dataclass(frozen=True)
class Way:
    """One way to write a spot."""

    edit: Edit
    words_for: Plan | None = None
    """Set if it is plain words, which must be read as this plan."""
    body: str = ""


def tag(*parts: str) -> str:
    return "{{ " + " | ".join(parts) + " }}"


class Placeholders:
    """Each spot has its ways, the most readable first. One that fails makes room for the next."""

    def __init__(self, search: Search, formatter: Formatter, language: str) -> None:
        self._search, self._report, self._schema = search, search.report, search.cubes.schema
        self._formatter, self._language = formatter, language
        period = search.cubes.occasion.period
        assert period
        self._period = period_text(period)
        self._words = own(language, "options")
        self._colon = "：" if language == "zh" else ": "
        self._styles = Styles([f for f in self._report.figures if not self.is_charted(f)], language)
        self._dates = DateWriter(period, formatter, language)
        spots = self._report.spots(self._report.finished.passages)
        self.ways = {spot: list(self._ways(spot)) for spot in spots if spot.status != "fixed"}
        found = ((sheet, grid_of(sheet, search)) for sheet in self._report.finished.sheets)
        self.grids = {sheet: grid for sheet, grid in found if grid and self._can_write(sheet, grid)}

    def is_charted(self, spot: Spot) -> bool:
        return spot.passage.origin is None

    def changes(self) -> Changes:
        changes, taken = Changes(), set[Passage]()
        for sheet in self._report.finished.sheets:
            grid = self.grids.get(sheet)
            if sheet.chart is None and grid:
                first, *rest = (
                    [p for c in row for p in c] for row in self._report.body(sheet)[: grid.rows]
                )
                taken |= {passage for row in (first, *rest) for passage in row}
                changes.edits += self._each(grid, first)
                changes.dropped += [next(p for p in row if p.text) for row in rest]
            elif sheet.chart is not None and grid:
                changes.charts[sheet] = self.chart(grid)
            elif sheet.chart is not None and sheet.beside:
                end = len(sheet.beside.text)
                changes.edits.append(Edit(sheet.beside, end, end, self.mark("")))
            elif sheet.chart is not None:
                changes.charts[sheet] = self.mark("")
        edits = (self.way(spot).edit for spot in self.ways if spot.passage not in taken)
        changes.edits += edits
        return changes

    def way(self, spot: Spot) -> Way:
        return (self.ways[spot] or [self._marked(spot)])[0]

    def written_for(self, spot: Spot) -> str:
        for grid in self.grids.values():
            if any(spot in spots for spots, _ in grid.columns):
                return self._opening(grid)
        return self.way(spot).edit.text if spot in self.ways else ""

    def chart(self, grid: Grid) -> str:
        return tag(self._words["chart"] + self._colon + sql_of(grid.plan, self._schema))

    def mark(self, text: str, *choices: str) -> str:
        return tag(self._words["unplaced"] + self._colon + text, self._period, *choices)

    def _marked(self, spot: Spot) -> Way:
        text = self.mark(spot.text, *(self._choice(spot, claim) for claim in spot.claims))
        if any(sign in spot.text for sign in "|｜{}\n"):
            # Its text cannot stand inside a placeholder, so the mark stands after it.
            return Way(Edit(spot.passage, spot.end, spot.end, self.mark("")))
        return Way(Edit(spot.passage, spot.start, spot.end, text))

    def _choice(self, spot: Spot, claim: Claim) -> str:
        return sql_of(self._shown(spot, claim).plan(), self._schema)

    def _shown(self, spot: Spot, claim: Claim) -> Claim:
        """With the arithmetic that no format does."""
        if isinstance(spot, Amount) and spot.power not in _SCALED and spot.end == spot.whole[1]:
            return claim.seen_as(factor=claim.view.factor - spot.power)
        return claim

    def _ways(self, spot: Spot) -> Iterator[Way]:
        if spot.status != "confirmed":
            return
        if isinstance(spot, Day):
            if text := self._dates.placeholder(spot):
                yield Way(Edit(spot.passage, spot.start, spot.end, text))
            return
        claim = self._shown(spot, spot.claims[0])
        plan, (start, end) = claim.plan(), (spot.start, spot.end)
        words = plain_words(
            claim, self._schema, self._language, is_labelled=spot.passage in self._report.cells
        )
        if isinstance(spot, Amount):
            start, end = self._styles.range_of(spot, [spot])
            if spot.decimals < 0:
                plan, words = _rounded(plan, spot.power - spot.decimals), []
            elif not spot.number and not claim.view.change:
                # With no rows a sum is no data, and this report writes that as 0.
                zero = Call("coalesce", (plan.measures[0], Number(0)))
                plan, words = replace(plan, measures=(zero,)), []
        for options in self._options([spot]):
            for body in (*words, sql_of(plan, self._schema)):
                edit = Edit(spot.passage, start, end, tag(body, *options))
                yield Way(edit, plan if body in words else None, body)

    def _options(self, column: list[Spot]) -> list[list[str]]:
        first = column[0]
        if isinstance(first, Amount):
            return self._styles.options([each for each in column if isinstance(each, Amount)])
        if isinstance(first, Turn):
            up, down = (first.text, first.opposite)[
                :: sign_of(first, first.claims[0], self._search)
            ]
            is_usual = (up, down) == tuple(map(self._formatter.direction, ("up", "down")))
            return [[] if is_usual else [f"{self._words['rename']}=up: {up}; down: {down}"]]
        if isinstance(first, Day):
            period = first.mention.period
            return list(filter(None, [self._dates.options(first, period.start, period.grain)]))
        picks = [_shown_pick(name) for name in column if isinstance(name, Name)]
        if grain := getattr(picks[0].group, "grain", None):
            return list(filter(None, [self._dates.options(first, picks[0].value, grain)]))
        other = [(p.value, s.text) for p, s in zip(picks, column, strict=True) if p.value != s.text]
        renames = "; ".join(f"{value}: {text}" for value, text in other)
        return [[], *[[f"{self._words['rename']}={renames}"]] * bool(other)]

    def _can_write(self, sheet: Sheet, grid: Grid) -> bool:
        if sheet.chart is not None:
            return True
        held = {spot for spots, _ in grid.columns for spot in spots}
        rows = [[p for c in row for p in c] for row in self._report.body(sheet)[: grid.rows]]
        loose = (s for row in rows for s in self._report.spots(row) if s not in held)
        # The first row is the pattern of all, so their text must differ only in their spots.
        return (
            len({self._skeleton(row) for row in rows}) == 1
            and all(spot.status == "fixed" for spot in loose)
            and all(self._options(spots) for spots, _ in grid.columns)
            and not any(getattr(spot, "decimals", 0) < 0 for spot in held)
            and sum(bool(passage.text) for passage in rows[0]) > 1
            and len(set(passages_of(sheet))) == len(list(passages_of(sheet)))
        )

    def _skeleton(self, row: list[Passage]) -> tuple[str, ...]:
        texts = []
        for passage in row:
            text = passage.text
            for spot in reversed(self._report.spots([passage])):
                start, end = spot.whole if isinstance(spot, Amount) else (spot.start, spot.end)
                text = text[:start] + str(getattr(spot, "power", "")) + text[end:]
            texts.append(text.strip())
        return tuple(texts)

    def _opening(self, grid: Grid) -> str:
        return tag(self._words["each"] + self._colon + sql_of(grid.plan, self._schema))

    def _each(self, grid: Grid, row: list[Passage]) -> Iterator[Edit]:
        row = [passage for passage in row if passage.text]
        yield Edit(row[0], 0, 0, self._opening(grid))
        for spots, part in grid.columns:
            first = spots[0]
            start, end = first.start, first.end
            if isinstance(first, Amount):
                start, end = self._styles.range_of(
                    first, [s for s in spots if isinstance(s, Amount)]
                )
            is_plain = isinstance(first, Amount) and not (
                first.power or first.claims[0].view.change
            )
            options = self._options(spots)[0 if is_plain else -1]
            yield Edit(
                first.passage, start, end, tag(f".{grid.plan.columns.index(part) + 1}", *options)
            )
        for number in self._report.spots(row):
            if isinstance(number, Amount) and number.status == "fixed" and number.number == 1:
                yield Edit(number.passage, number.start, number.end, tag(".#"))
        yield Edit(row[-1], len(row[-1].text), len(row[-1].text), tag(self._words["close"]))


def _shown_pick(name: Name) -> Pick:
    return next(pick for _, pick in name.picks if pick.group == name.claims[0].shows)


def _rounded(plan: Plan, zeros: int) -> Plan:
    unit = Number(10**zeros)
    near = Arithmetic(Call("round", (Arithmetic(plan.measures[0], "/", unit),)), "*", unit)
    return replace(plan, measures=(near,))
