"""What the words that a request was declined for may mean, for a person or a model to choose."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches
from itertools import islice
from typing import TYPE_CHECKING, Any

from ttgraph.language import folded, language_of
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.placeholders import Earlier, plan_in_context
from ttgraph.reading.reasons import say
from ttgraph.reading.request import Request, Surroundings
from ttgraph.semantics import Meaning, Ref, Schema, spoken

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

MOST_OFFERED = 6
MOST_TRIED = 24
SPELT_ALIKE = 0.6
"""How like a word a column or a stored value must be. Every defined term is worth offering."""


def likely_meanings(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> dict[str, tuple[Meaning, ...]]:
    """Only those with which the request can be read. A choice of joins is under the empty word."""

    def read(*meanings: Meaning) -> Query | Declined:
        taught = replace(request, meanings=(*request.meanings, *meanings))
        if request.surroundings is None:
            return planner.plan(taught, occasion)
        return plan_in_context(taught, earlier, planner, occasion)

    first = read()
    if isinstance(first, Query):
        return {}
    language, around = language_of(request.text), request.surroundings or Surroundings()
    if first.ways:
        return {"": tuple(Meaning("", "relationship", way, label=way) for way in first.ways)}
    phrases = _phrases(
        first.unplaced,
        " | ".join((request.hint, request.text, around.row_label, around.column_label)),
    )

    def fits(meaning: Meaning) -> bool:
        found = read(meaning)
        if isinstance(found, Query) or found.readings:
            return True
        return (
            len(phrases) > 1
            and bool(found.unplaced)
            and not set(found.unplaced) & set(meaning.word.split())
        )

    found = {}
    for phrase in phrases:
        ranked = sorted(_candidates(phrase, planner.schema, language), key=lambda pair: -pair[0])
        tried = (meaning for _, meaning in ranked[:MOST_TRIED])
        found[phrase] = tuple(islice(filter(fits, tried), MOST_OFFERED))
    return found


def _phrases(words: tuple[str, ...], text: str) -> list[str]:
    """Words that stand side by side are one name: "loyalty tier"."""
    phrases: list[str] = []
    for word in words:
        if phrases and f"{phrases[-1]} {word}" in text.lower():
            phrases[-1] += f" {word}"
        else:
            phrases.append(word)
    return phrases


def _candidates(word: str, schema: Schema, language: str) -> Iterator[tuple[float, Meaning]]:
    """Each thing that a word may name, with how like it the word is, from 0 to over 1."""
    said = {root(each) for each in schema.split(word)}

    def likeness(*names: str, description: str = "") -> float:
        spelt = max(SequenceMatcher(None, folded(word), folded(name)).ratio() for name in names)
        shared = said & {
            root(each) for name in (*names, description) for each in schema.split(name)
        }
        return spelt * (spelt >= SPELT_ALIKE) + 0.7 * len(shared) / max(len(said), 1)

    def offered(kind: Any, name: str, shown: str, value: str = "") -> Meaning:
        return Meaning(word, kind, name, value, say(language, f"a_{kind}", shown, value))

    definitions = schema.definitions
    defined = {
        "metric": definitions.metrics,
        "dimension": definitions.dimensions,
        "filter": definitions.filters,
    }
    for kind, entries in defined.items():
        for entry in entries.values():
            names = (entry.name, *entry.aliases)
            shown = next((name for name in names if language_of(name) == language), entry.name)
            yield (
                0.2 + likeness(*names, description=entry.description),
                offered(kind, entry.name, shown),
            )
    dimensions = {schema.plain(Ref(defined=name)): name for name in definitions.dimensions}
    for table in schema.catalog.tables:
        yield (
            0.1 + likeness(spoken(table.bare_name)),
            offered("table", table.name, spoken(table.bare_name)),
        )
        for column in table.columns:
            key, name = (table.name, column.name), f"{table.name}.{column.name}"
            if key not in dimensions and not schema.is_identifier(*key):
                yield likeness(spoken(column.name)), offered("column", name, name)
            values = schema.sample(*key).values if column.kind == "text" else ()
            holder = dimensions.get(key, name)
            for value in get_close_matches(
                word.title(), [v for v in values if isinstance(v, str)], 3, SPELT_ALIKE
            ):
                yield likeness(value), offered("value", holder, holder, value)
            for value in (
                values if len(values) <= MOST_OFFERED and not schema.times.form(*key) else ()
            ):
                yield 0.05, offered("value", holder, holder, str(value))
