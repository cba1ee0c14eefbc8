"""The options of a placeholder that write its value as the report has it."""

from collections.abc import Sequence

from ttgraph.analysis.finished.spots import Amount
from ttgraph.analysis.finished.words import own
from ttgraph.language import load


class Styles:
    """For one report, whose habits decide what a single figure does not show."""

    def __init__(self, figures: Sequence[Amount], language: str) -> None:
        known = [figure.grouped for figure in figures if figure.grouped is not None]
        self._grouped = 2 * sum(known) >= len(known) if known else language != "zh"
        self._minus = next((s for f in figures if f.sign < 0 for s in "−–" if s in f.written), "-")
        self._plus = any(figure.sign > 0 for figure in figures)
        self._words, self._formats = own(language, "options"), own(language, "formats")

    def takes_its_unit(self, column: Sequence[Amount]) -> bool:
        """Whether the placeholder must write the currency too, as a sign goes before that."""
        may_fall = any(f.sign or (f.claim and f.claim.view.change and not f.turn) for f in column)
        return may_fall and any(figure.whole[0] < figure.start for figure in column)

    def range_of(self, figure: Amount, column: Sequence[Amount]) -> tuple[int, int]:
        if not self.takes_its_unit(column):
            return figure.start, figure.end
        return figure.whole[0], figure.whole[1] if _has_brackets(column) else figure.end

    def options(self, column: Sequence[Amount]) -> list[list[str]]:
        """The ways to write figures that are all alike, the plainest first."""
        first, words = column[0], self._words
        if first.is_spelt:
            return [[f"{words['pattern']}=words"]]
        scales = {power: name for name, (power, _) in load("formats")["scaled_formats"].items()}
        name, decimals = scales.get(first.power, "number"), max(max(f.decimals for f in column), 0)
        shown = self._formats.get(name, name)
        known = [figure.grouped for figure in column if figure.grouped is not None]
        is_grouped = known[0] if known else self._grouped
        digits = "#,##" * is_grouped + "0" + ("." + "0" * decimals) * bool(decimals)
        pattern = self._pattern(column, digits)
        patterned = [shown] * (name != "number") + [f"{words['pattern']}={pattern}"]
        is_plain = pattern == digits and (is_grouped or (first.unit in ("percent", "points")))
        return [[f"{shown}:{decimals}"]] * is_plain + [patterned]

    def _pattern(self, column: Sequence[Amount], digits: str) -> str:
        if any(figure.turn and figure.turn.claims for figure in column):
            return f"{digits};{digits}" if not _is_known(column) else digits
        is_change = any(figure.claim and figure.claim.view.change for figure in column)
        if not self.takes_its_unit(column):
            return digits

        def shape(figure: Amount) -> str:
            text, (start, end) = figure.passage.text, self.range_of(figure, column)
            return text[start : figure.start] + digits + text[figure.end : end]

        positive = next((shape(f) for f in column if f.sign >= 0 and f.number), None)
        negative = next((shape(f) for f in column if f.sign < 0), None)
        bare = (positive or negative or shape(column[0])).strip().strip("+-−–()").replace("-", "")
        positive = positive or "+" * (self._plus and is_change) + bare
        negative = negative or self._minus + bare
        return positive if negative == f"-{positive}" else f"{positive};{negative}"


def _has_brackets(column: Sequence[Amount]) -> bool:
    return any(figure.written.strip().startswith("(") for figure in column)


def _is_known(column: Sequence[Amount]) -> bool:
    """Whether a template drops the sign beside these direction words by itself."""
    pairs = load("formats")["directions"]
    words = {word.lower() for f in column if f.turn for word in (f.turn.text, f.turn.opposite)}
    return words <= {word for pair in pairs for word in pair}
