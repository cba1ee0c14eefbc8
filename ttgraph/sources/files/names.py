"""Names for columns and tables."""

from collections import Counter
from collections.abc import Sequence

from ttgraph.sources.files.shapes import Line


def column_names(header: Sequence[Line], width: int) -> list[str]:
    """The names in the last line. The lines above fill its gaps, and tell repeated names apart."""
    names = [header[-1].text(column) for column in range(width)]
    for line in reversed(header[:-1]):
        repeats, group = Counter(name.casefold() for name in names), ""
        for column, name in enumerate(names):
            group = line.text(column) or group
            if not name:
                names[column] = line.text(column)
            elif repeats[name.casefold()] > 1:
                names[column] = f"{group} {name}".strip()
    taken: set[str] = set()
    return [unique(name or f"column{column + 1}", taken) for column, name in enumerate(names)]


def unique(name: str, taken: set[str]) -> str:
    """`name`, numbered if it is among `taken`, which it then joins."""
    found, count = name, 1
    while found.casefold() in taken:
        count += 1
        found = f"{name}_{count}"
    taken.add(found.casefold())
    return found
