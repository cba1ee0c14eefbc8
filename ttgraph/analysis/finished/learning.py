"""`learn` and `check`, from a finished report to what is written and said of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from shlex import quote

from ttgraph.analysis.finished.claims import View
from ttgraph.analysis.finished.examining import Edition, Steps, examine
from ttgraph.analysis.finished.findings import Finding, Findings
from ttgraph.analysis.finished.listings import mark_unread_rankings
from ttgraph.analysis.finished.placeholders import Placeholders
from ttgraph.analysis.finished.proving import Fill, Proof
from ttgraph.analysis.finished.report import passages_of
from ttgraph.analysis.finished.search import Search
from ttgraph.analysis.finished.sentences import is_a, tagged
from ttgraph.analysis.finished.spots import Amount, Day, Spot
from ttgraph.analysis.finished.vicinity import UNKNOWN, Vicinity
from ttgraph.analysis.finished.words import say
from ttgraph.documents import Edit, Finished, definitions_beside
from ttgraph.language import Formatter, language_of
from ttgraph.plans import Metric, period_text
from ttgraph.queries import Ladder
from ttgraph.semantics import Draft
from ttgraph.settings import DocumentSettings

_LONGEST_NAME = 30


def language_of_report(finished: Finished) -> str:
    return language_of(" ".join(passage.text for passage in finished.passages)[:20_000])


@dataclass
class Examination:
    """A report of which each figure has been looked for in the data."""

    search: Search
    formatter: Formatter
    language: str

    @classmethod
    def of(
        cls,
        edition: Edition,
        earlier: Edition | None,
        ladder: Ladder,
        formatters: Callable[[str], Formatter],
        steps: Steps,
    ) -> "Examination":
        language = language_of_report(edition.finished)
        formatter = formatters(language)
        return cls(examine(edition, earlier, ladder, formatter, steps), formatter, language)

    @property
    def _findings(self) -> Findings:
        return Findings(self.search, self.formatter, self.language)

    def checked(self) -> tuple[list[Finding], Callable[[], bytes]]:
        """The findings, and what makes a copy of the report with comments."""
        found = {
            spot: self._findings.of(key, spot)
            for key, spot in self._findings.keyed()
            if not isinstance(spot, Day)
        }
        # Whichever of its readings was meant, the figure is right.
        found = {s: replace(f, status="confirmed") if f.choices else f for s, f in found.items()}
        comments = [
            self._comment(spot, finding)
            for spot, finding in found.items()
            if finding.status == "contradicted"
            or (finding.status == "unplaced" and spot.passage.origin is not None)
        ]
        return list(found.values()), lambda: self.search.report.finished.commented(
            list(filter(None, comments))
        )

    def _comment(self, spot: Spot, finding: Finding) -> Edit | None:
        text = say(
            self.language, f"comment_{finding.status}", value=finding.value, reading=finding.reading
        )
        if spot.passage.origin is not None:
            start, end = spot.whole if isinstance(spot, Amount) else (spot.start, spot.end)
            return Edit(spot.passage, start, end, text)
        beside = self.search.report.cells[spot.passage].sheet.beside
        return Edit(beside, 0, len(beside.text), f"{finding.sentence}: {text}") if beside else None

    def names(self) -> dict[str, str]:
        """Words of the report that the definitions lack, each with the measure that it names."""
        found: dict[str, str] = {}
        for figure, vicinity in self.search.vicinities.items():
            claim = figure.claim if figure.status == "confirmed" else None
            if claim and isinstance(claim.measure, Metric) and claim.view == View():
                named = [measure for _, measure in self.search.measures.named(vicinity)]
                said = {pick for _, word in vicinity for _, pick in getattr(word, "picks", ())}
                is_plain = said.issuperset(pick.unranked for pick in claim.picks)
                if is_plain and not named and (words := _subject(vicinity)):
                    found.setdefault(
                        words if words.isupper() else words.lower(), claim.measure.name
                    )
        return found

    def add_names(self, names: dict[str, str], draft: Draft) -> None:
        for name, metric in names.items():
            entry = next(entry for entry in draft.metrics if entry.name == metric)
            if draft.is_free(name):
                entry.body["aliases"] = [*entry.body.get("aliases", ()), name]
                entry.doubts.append(self.say("name_doubt", name))

    def say(self, phrase: str, /, *parts: object, **values: object) -> str:
        return say(self.language, phrase, *parts, **values)

    def notes(self, template: Path, is_drafted: bool, names: dict[str, str]) -> list[str]:
        """What is left to say after the findings."""
        period, pictures = self.search.cubes.occasion.period, self.search.report.finished.pictures
        assert period
        lines = [self.say("pictures", pictures)] * bool(pictures)
        lines += [self.say("drafted", definitions_beside(template))] * is_drafted
        listed = "; ".join(f"{name} = {metric}" for name, metric in names.items())
        lines += [self.say("names", listed)] * bool(names and not is_drafted)
        command = {"template": quote(str(template)), "period": quote(period_text(period))}
        return [*lines, self.say("review", **command)]

    def learned(
        self,
        choices: Mapping[str, int],
        ladder: Ladder,
        settings: DocumentSettings,
        fill: Fill,
        trial: Path,
    ) -> tuple[list[Finding], bytes]:
        """The findings and the template. It is tried out at `trial`, and read with `ladder`."""
        mark_unread_rankings(self.search.report)
        keyed = list(self._findings.keyed())
        for key, spot in keyed:
            if spot.status == "ambiguous" and key in choices and choices[key] < len(spot.claims):
                spot.status, spot.claims = "confirmed", [spot.claims[choices[key]]]
        placeholders = Placeholders(self.search, self.formatter, self.language)
        content = Proof(placeholders, self.search, ladder, settings, fill, trial).template()
        in_grids = {
            s for grid in placeholders.grids.values() for spots, _ in grid.columns for s in spots
        }
        findings = []
        for key, spot in (pair for pair in keyed if not placeholders.is_charted(pair[1])):
            if spot.status == "confirmed" and not placeholders.ways[spot] and spot not in in_grids:
                spot.status = "unplaced"
            findings.append(self._findings.of(key, spot, placeholders.written_for(spot)))
        return [*findings, *self._charts(placeholders)], content

    def _charts(self, placeholders: Placeholders) -> Iterator[Finding]:
        charts = (s for s in self.search.report.finished.sheets if s.chart is not None)
        for number, sheet in enumerate(charts, 1):
            grid, first = placeholders.grids.get(sheet), next(passages_of(sheet), sheet.beside)
            title = " ".join(passage.text for passage in sheet.captions[:1])
            yield Finding(
                key=f"c{number}",
                kind="chart",
                written=say(self.language, "chart"),
                place=first.place if first else "",
                sentence=title,
                status="confirmed" if grid else "unplaced",
                placeholder=placeholders.chart(grid) if grid else placeholders.mark(""),
            )


def _subject(vicinity: Vicinity) -> str:
    """A label, or the start of a sentence, that is nothing but words which are not understood."""
    spot, cell = vicinity.spot, vicinity.cell
    labels = [vicinity.report.words([p]) for p in (*cell.left, *cell.above)] if cell else []
    start = list(
        takewhile(lambda word: is_a(word, *UNKNOWN, "the", "sum"), vicinity.sentence.words)
    )
    is_first = vicinity.sentence.figures[0] is spot and is_a(
        vicinity.neighbour(start[-1], 1) if start else None, "is", "verb", "plain", "comma"
    )
    for words in (*labels, start * is_first):
        runs = vicinity.runs(unknown := tagged(words, *UNKNOWN))
        is_all = words is start or len(unknown) == len(words)
        if is_all and len(runs) == 1 and len(runs[0]) <= _LONGEST_NAME:
            return runs[0]
    return ""
