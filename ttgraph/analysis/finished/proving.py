"""Fills a learned template for its own period, and gives up whatever does not come out the same."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from ttgraph.analysis.finished.placeholders import Placeholders
from ttgraph.analysis.finished.report import passages_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.spots import Spot
from ttgraph.analysis.finished.wording import is_same
from ttgraph.documents import OBJECT, Finished, Passage, Sheet, load_template, open_finished
from ttgraph.errors import RunError
from ttgraph.plans import Plan, Query
from ttgraph.queries import Ladder
from ttgraph.settings import DocumentSettings

MOST_ROUNDS = 8

Fill = Callable[[Path, Path], set[str]]
"""Fills a template into a file, and gives the text of each request that failed."""


@dataclass
class Proof:
    placeholders: Placeholders
    search: Search
    ladder: Ladder
    settings: DocumentSettings
    fill: Fill
    path: Path
    """Where the template is tried out."""

    def template(self) -> bytes:
        """A template that gives the report back."""
        finished, out = self.search.report.finished, self.path.with_stem(f"{self.path.stem}-filled")
        out = out.with_suffix(
            {".dotx": ".docx", ".potx": ".pptx"}.get(out.suffix.lower(), out.suffix)
        )
        for _ in range(MOST_ROUNDS):
            content = self._readable()
            out.unlink(missing_ok=True)
            failed = self.fill(self.path, out)
            filled = open_finished(out, self.settings)
            wrong = list(_differences(finished, filled))
            charts = self._wrong_charts(filled)
            if not wrong and not charts:
                return content
            if not self._give_up(wrong, charts, failed):
                break
        place = wrong[0][0].place if wrong else "a chart"
        raise RunError(
            f"No template gives the report back: it differs at {place}. Nothing was written.",
            "Take that part out, and learn from the rest.",
        )

    def _readable(self) -> bytes:
        """The template, in which all plain words are read as they were meant."""
        ways, occasion = self.placeholders.ways, self.search.cubes.occasion
        while True:
            changes = self.placeholders.changes()
            self.path.write_bytes(content := self.search.report.finished.rewritten(changes))
            written = {id(edit) for edit in changes.edits}
            worded: dict[str, list[Spot]] = {}
            for spot, own in ways.items():
                if own and own[0].words_for and id(own[0].edit) in written:
                    worded.setdefault(own[0].body, []).append(spot)
            requests = load_template(self.path, self.settings).resolve(occasion)
            outcomes = self.ladder.resolve(requests, occasion)
            misread = []
            for body, spots in worded.items():
                read = [outcomes[request.key] for request in requests if request.text == body]
                pairs = zip(spots, read, strict=False)
                right = {
                    spot for spot, query in pairs if self._means(query, ways[spot][0].words_for)
                }
                misread += [s for s in spots if s not in right or len(read) != len(spots)]
            for spot in misread:
                ways[spot] = [way for way in ways[spot] if way.body != ways[spot][0].body]
            if not misread:
                return content

    def _means(self, query: object, plan: Plan | None) -> bool:
        if not (isinstance(query, Query) and query.plan and plan):
            return False
        schema, occasion = self.ladder.planner.schema, self.search.cubes.occasion
        return is_same(Plan.from_json(query.plan), plan, schema, occasion)

    def _wrong_charts(self, filled: Finished) -> list[Sheet]:
        charts = (
            [s for s in each.sheets if s.chart is not None]
            for each in (self.search.report.finished, filled)
        )
        wrong = []
        for old, new in zip(*charts, strict=False):
            figures = self.search.report.figures_in(list(passages_of(old)))
            if old in self.placeholders.grids:
                meant = sorted(self.search.cubes.value(f.claims[0]) or 0 for f in figures)
                shown = sorted(
                    float(c[0].text) for row in new.rows[1:] for c in row[1:] if c[0].text
                )
                meant, shown = ([value for value in each if value] for each in (meant, shown))
                if len(meant) != len(shown) or not all(map(_is_close, meant, shown)):
                    wrong.append(old)
        return wrong

    def _give_up(
        self, wrong: list[tuple[Passage, int, int]], charts: list[Sheet], failed: set[str]
    ) -> bool:
        """Take the next way for what came out wrong. False if there is none."""
        ways, grids, cells = (
            self.placeholders.ways,
            self.placeholders.grids,
            self.search.report.cells,
        )
        sheets = {cells[passage].sheet for passage, _, _ in wrong if passage in cells}
        sheets = {*charts, *sheets} & grids.keys()
        spots = {spot for spot, own in ways.items() if own and own[0].body in failed}
        for passage, start, end in wrong:
            own = [spot for spot in self.search.report.spots([passage]) if ways.get(spot)]
            if own and not (passage in cells and cells[passage].sheet in sheets):
                is_blamed = any(spot in spots for spot in own) and failed
                nearest = min(own, key=lambda s: max(s.start - end, start - s.end, -1))
                spots |= set() if is_blamed else {nearest}
        for sheet in sheets:
            del grids[sheet]
        for spot in spots:
            first = ways[spot][0]
            # Other words for the same plan would be written in the same wrong way.
            style = first.edit.text.replace(first.body, "") if first.body not in failed else None
            ways[spot] = [
                way
                for way in ways[spot][1:]
                if way.edit.text.replace(way.body, "") != style and way.body not in failed
            ]
        return bool(sheets or spots)


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)


def _differences(report: Finished, filled: Finished) -> Iterator[tuple[Passage, int, int]]:
    """Each range of the report that the other has not. Notes that a run adds do not count."""
    own, other = ([p for p in each.passages if p.text.strip()] for each in (report, filled))
    old, new = ([" ".join(p.text.replace(OBJECT, "").split()) for p in e] for e in (own, other))
    for kind, a, a_end, b, b_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "insert" and 0 < a < len(own) and other[b].place.startswith(("table", "line")):
            yield own[a - 1], 0, 0
        for at in range(a_end - a) if kind in ("replace", "delete") else ():
            passage, text = own[a + at], other[b + at].text if b + at < b_end else ""
            parts = SequenceMatcher(None, passage.text, text, autojunk=False).get_opcodes()
            yield from ((passage, start, end) for its, start, end, _, _ in parts if its != "equal")
