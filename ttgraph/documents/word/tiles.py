"""Large figures in a Word table's cells, set smaller where they would break over two lines."""

from collections.abc import Iterable

from ttgraph.documents.word.room import width_at
from ttgraph.documents.word.styles import Styles
from ttgraph.documents.word.xml import ROW, Element, P, R, T, above, restyle

# In points: type this large is a headline, and is never set smaller than this.
_LARGE, _SMALLEST = 13, 10
# In ems, of the widest font that a reader's system may put in the place of a missing one.
_WIDE, _NARROW = 0.70, 0.38


def fit_tiles(runs: Iterable[Element], styles: Styles, columns: dict[Element, int]) -> None:
    """`runs` hold figures in cells. Those of one size in a row keep one size."""
    fitting: dict[tuple[Element, float], float] = {}
    for run in runs:
        if (size := styles.size(run, above(run, P))) < _LARGE:
            continue
        words = "".join(text.text or "" for text in above(run, P).iter(T)).split(" ")
        ems = max(sum(_em(character) for character in word) for word in words)
        tiles = (above(run, ROW), size)
        fitting[tiles] = min(fitting.get(tiles, size), width_at(run, columns) / 20 / (ems or 1))
    for (row, size), points in fitting.items():
        halves = int(2 * max(points, _SMALLEST))
        for run in row.iter(R) if points < size else ():
            if styles.size(run, above(run, P)) == size:
                restyle(run, f'<w:sz w:val="{halves}"/><w:szCs w:val="{halves}"/>')


def _em(character: str) -> float:
    return (
        _NARROW
        if character in ".,'\u00a0\u202f"
        else 1.0
        if character >= "\u2e80" or character == "%"
        else _WIDE
    )
