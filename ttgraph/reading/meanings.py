"""What the words that a request was declined for may mean, for a person or a model to choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher, get_close_matches
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from ttgraph.language import folded, has_chinese, language_of, load
from ttgraph.plans import Declined, Occasion, Query, home_of
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import targets
from ttgraph.reading.placeholders import Earlier, plan_in_context
from ttgraph.reading.reasons import say
from ttgraph.reading.request import Request, Surroundings
from ttgraph.semantics import Meaning, Ref, Schema, spoken

if TYPE_CHECKING:
    from ttgraph.reading.planner import Planner

MOST_OFFERED = 12
MOST_TRIED = 30
SPELT_ALIKE = 0.8
"""How like a name a word must be spelt, to be taken for a slip of the pen."""
SHARED_WORD, SAME_KIND = 0.7, 0.6
"""Likeness by a word in common, and by words for one kind of thing."""
FEW_VALUES, FEW_GROUPS = 6, 60
"""A column with no more values has each one offered, or is offered as a grouping."""

Role = Literal["figure", "group", "condition"]
"""What a word does in its request, judging by its neighbours."""
_NOUNS = ("table", "column", "measure")
_BEFORE_GROUPS = ("by", "each", "per", "top", "bottom", "which", "number")


@dataclass(frozen=True)
class _Phrase:
    text: str
    role: Role
    with_figure: str = ""
    """The same and the metric that it stands before, if it does."""


def likely_meanings(
    request: Request, earlier: Earlier, planner: "Planner", occasion: Occasion
) -> dict[str, tuple[Meaning, ...]]:
    """Only those with which the request can be read. A choice of joins is under the empty word."""

    def read(*meanings: Meaning) -> Query | Declined:
        taught = replace(request, meanings=(*request.meanings, *meanings))
        if request.surroundings is None:
            return planner.plan(taught, occasion)
        return plan_in_context(taught, earlier, planner, occasion)

    first, language = read(), language_of(request.text)
    if isinstance(first, Query):
        return {}
    if first.ways:
        ways = [
            Meaning("", "relationship", way, label=say(language, "a_way", way))
            for way in first.ways
        ]
        return {"": tuple(ways)}
    around, phrases = request.surroundings or Surroundings(), list[_Phrase]()
    left = list(first.unplaced)
    for text in filter(None, (request.text, request.hint, around.row_label, around.column_label)):
        if words := [word for word in left if word in text.lower()]:
            items = planner.linked(text, occasion, meanings=request.meanings)[0].items
            phrases += _phrases(words, text.lower(), items)
            left = [word for word in left if word not in words]

    def fits(meaning: Meaning) -> bool:
        found = read(meaning)
        if isinstance(found, Query) or found.readings:
            return True
        others = len(phrases) > 1 and bool(found.unplaced)
        return others and not any(word in meaning.word for word in found.unplaced)

    def best(phrase: str, role: Role, most: int) -> list[Meaning]:
        ranked = sorted(_candidates(phrase, role, planner.schema, language), key=lambda c: -c[0])
        tried = list(dict.fromkeys(meaning for _, meaning in ranked))[:MOST_TRIED]
        return list(islice(filter(fits, tried), most))

    found = {}
    for phrase in phrases:
        # "Net" may narrow the sales, or "net sales" may be what these people call them.
        names = best(phrase.with_figure, "figure", 1) if phrase.with_figure else []
        names = [replace(name, is_close=False) for name in names if name.is_close]
        found[phrase.text] = (*best(phrase.text, phrase.role, MOST_OFFERED), *names)
    return found


def _phrases(words: Sequence[str], text: str, items: Sequence[Item]) -> Iterator[_Phrase]:
    """Words that stand side by side are one name, as in "loyalty tier" and "product line"."""
    runs: list[str] = []
    for word in words:
        if runs and f"{runs[-1]} {word}" in text:
            runs[-1] += f" {word}"
        else:
            runs.append(word)
    has_figure = any(item.kind in ("measure", "count", "many") for item in items)
    role: Role = "figure"
    for run in runs:
        start = next((i.start for i in items if i.text and run.startswith(i.text.lower())), -1)
        start = start if start >= 0 and text.startswith(run, start) else text.find(run)
        end = start + len(run)
        before = [item for item in items if item.end <= start and item.kind != "the"]
        after = next((item for item in items if item.start >= end), Item("end"))
        kinds = ["", "", *(item.kind for item in before)]
        follows_by = kinds[-2] in _BEFORE_GROUPS and kinds[-1] not in _BEFORE_GROUPS
        if (kinds[-1] in ("table", "column") or follows_by) and start - before[-1].end < 2:
            start, kinds = before[-1].start, kinds[:-1]
        is_listed = kinds[-1] in ("and", "or")
        last = kinds[-2] if is_listed else kinds[-1]
        if is_listed and last in ("unknown", "text"):
            pass  # It does what the word before it does.
        elif last in _BEFORE_GROUPS and (after.kind not in _NOUNS or has_chinese(run)):
            role = "group"
        elif after.kind in _NOUNS or last == "value" or (has_figure and last and not is_listed):
            role = "condition"
        else:
            role = "figure"
        has_figure = has_figure or role == "figure"
        names_figure = role == "condition" and after.kind == "measure"
        yield _Phrase(text[start:end], role, text[start : after.end] * names_figure)


class _Likeness:
    """How like a word some names are, from 0."""

    def __init__(self, word: str, schema: Schema) -> None:
        self._word, self._schema = folded(word), schema
        self._said = self._roots(word)
        groups = (group.split() for group in load("sql_checks")["alike"])
        self._kindred = {
            root(other)
            for group in groups
            if any(root(w) in self._said or (has_chinese(w) and w in word) for w in group)
            for other in group
        }

    def __call__(self, *names: str, description: str = "") -> float:
        spelt = max(SequenceMatcher(None, self._word, folded(name)).ratio() for name in names)
        own = self._roots(*names)
        shared = len(self._said & (own | self._roots(description))) / max(len(self._said), 1)
        kindred = SAME_KIND * bool(own & self._kindred)
        return spelt * (spelt >= SPELT_ALIKE) + SHARED_WORD * shared + kindred

    def _roots(self, *names: str) -> set[str]:
        return {root(word) for name in names for word in self._schema.split(name)}


def _candidates(
    word: str, role: Role, schema: Schema, language: str
) -> Iterator[tuple[float, Meaning]]:
    """All that has the word's role, and whatever else is like it. A defined term comes first."""
    likeness = _Likeness(word, schema)
    for plays, rank, kind, name, names, value in _things(word, schema):
        entry = getattr(schema.definitions, f"{kind}s").get(name) if kind != "value" else None
        like = likeness(*names, description=entry.description if entry else "")
        if plays == role or like >= SAME_KIND:
            shown = next((each for each in names if language_of(each) == language), name)
            label = say(
                language, f"a_{kind}", name if kind in ("value", "column") else shown, value
            )
            meaning = Meaning(word, kind, name, value, label, is_close=like >= SAME_KIND)
            yield like + rank + SAME_KIND * (plays == role), meaning


def _things(word: str, schema: Schema) -> Iterator[tuple[str, float, Any, str, Sequence[str], str]]:
    """Each one's role, its rank among its like, its kind, its name, what it is called, a value."""
    given = schema.definitions
    for role, kind in (("figure", "metric"), ("group", "dimension"), ("condition", "filter")):
        for entry in getattr(given, f"{kind}s").values():
            yield role, 0.2, kind, entry.name, (entry.name, *entry.aliases), ""
    dimensions = {
        schema.plain(Ref(defined=name, table=table)): name
        for name, dimension in given.dimensions.items()
        for holder in dimension.holders
        for table in holder.tables
    }
    summed = {column for metric in given.metrics.values() for column in metric.columns}
    budgets = {home_of(schema, target) for target in targets(schema)}
    tables = [table for table in schema.catalog.tables if not table.is_view]
    for table in (t for t in tables or schema.catalog.tables if t.name not in budgets):
        label = [(table.name, column) for column in schema.label(table.name)]
        if not any(column in dimensions for column in label):
            yield "group" * bool(label), 0.1, "table", table.name, (spoken(table.bare_name),), ""
        for column in table.columns:
            key, name = (table.name, column.name), f"{table.name}.{column.name}"
            is_text = column.kind == "text" and not schema.times.form(*key)
            values = [str(value) for value in schema.sample(*key).values] if is_text else []
            if not (
                key in dimensions or key in summed or key in label or schema.is_identifier(*key)
            ):
                is_amount = schema.is_additive(Ref(table=table.name, column=column.name))
                role = "figure" if is_amount else "group" if 1 < len(values) <= FEW_GROUPS else ""
                yield role, 0, "column", name, (spoken(column.name),), ""
            few = values if 1 < len(values) <= FEW_VALUES else []
            for value in (*few, *get_close_matches(word.title(), values, 3, SPELT_ALIKE)):
                holder = dimensions.get(key, name)
                yield "condition", 0.1 * (key in dimensions), "value", holder, (value,), value
