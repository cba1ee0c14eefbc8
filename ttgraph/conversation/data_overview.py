"""What the data hold, for a user who asks what there is to ask about."""

from ttgraph.language import say
from ttgraph.semantics import Definitions
from ttgraph.sources import Catalog

_MOST_NAMES = 30


def overview(catalog: Catalog, definitions: Definitions, language: str) -> list[str]:
    """A line for each table, and one for the defined names."""
    tables = catalog.tables[:_MOST_NAMES]
    lines = [f"{t.name}: {_listed([column.name for column in t.columns])}" for t in tables]
    if left_out := len(catalog.tables) - len(tables):
        lines.append(say(language, "more_tables", count=left_out))
    if defined := [*definitions.metrics, *definitions.dimensions, *definitions.filters]:
        lines.append(say(language, "defined", names=_listed(defined)))
    return lines


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES))
