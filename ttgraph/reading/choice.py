"""Reads each likely linking into a fragment, and answers only if one of them clearly wins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ttgraph.errors import InputError
from ttgraph.language import has_chinese, language_of
from ttgraph.plans import (
    Aggregate,
    Declined,
    Exists,
    Kind,
    Metric,
    Not,
    Occasion,
    Part,
    Query,
    home_of,
    walk,
)
from ttgraph.reading.building import with_budgeted
from ttgraph.reading.conditions import subject, values_of
from ttgraph.reading.fragment import Figure, Fragment, Sort, Test
from ttgraph.reading.grammar.assembly import Stray, assembled
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import UNPLACED, Item
from ttgraph.reading.linking.lattice import Said
from ttgraph.reading.linking.linker import Linking
from ttgraph.reading.linking.links import words_of
from ttgraph.reading.measures import aggregate_in, is_a, targets
from ttgraph.reading.reasons import declined, quoted, say
from ttgraph.reading.ties import plain_reading
from ttgraph.semantics import DOWN, TURN, UP, Ambiguity, Path, Ref, Refusal, Schema, Ungrammatical

CLOSE = 0.09
"""Two readings whose costs differ by less than this are equally likely."""
FAR = 2.6
"""A linking that costs so much more than the best one is not what the words mean."""
BEHIND = 0.75
"""A reading may not stand in for a failed one that fits the words better by this much."""
CLOSE_BY_NAMES, BEHIND_BY_NAMES = 0.5, 0.1
"""The same where no metric is defined. The first applies to a request that spans tables."""
UNGRAMMATICAL = 0.7
HOP = 0.3
NEXT_BEST = 1.5
"""The same for a fragment, whose few words leave less to be misread."""
MOST_READINGS = 4
_IDLE = ("filler", "piece", "prep", "poss", "the", "soft", "verb", "is", "have", "ask", "of")
_TYING = ("rel", "list", "which", "that", "with", "and", "named", "cue", "remark", "drawn", "text")
_INCIDENTAL = ("via", "words", "nouns", "cues", "declined", "pointer")
NEARLY_EXACT, VERB, LOOSEST = 0.25, 0.3, 0.5
"""Across tables with no definitions: a free misfit for each name, a verb's, and the most in all."""


Finish = Callable[[Fragment], Query]
"""Makes a query of a fragment, or raises `Refusal`."""


@dataclass(frozen=True)
class _Candidate:
    cost: float
    """How unlikely it is, with the joins that its plan needs."""
    misfit: float
    """How badly it fits the words, which is known even if it has no plan."""
    said: Fragment | Refusal
    spans_tables: bool = False
    steering: Fragment = field(default_factory=Fragment)
    """What even a failed reading shows: that it points at something, or is an edit."""


class Chooser:
    """The linkings of some words, and the choice among them."""

    def __init__(
        self, schema: Schema, linkings: list[Linking], said: Said, occasion: Occasion
    ) -> None:
        self._schema, self._said, self._occasion = schema, said, occasion
        self._language = language_of(said.text)
        least = min(linking.cost for linking in linkings)
        self._unknown = linkings[0].unknown
        self._likely = [
            each
            for each in linkings
            if (each.cost <= least + FAR or _has_text(each)) and not _empties(each, linkings[0])
        ]

    def whole(self, kind: Kind | None, finish: Finish) -> tuple[Fragment, Query] | Declined:
        """The one reading that makes a query by itself."""
        if self._unknown:
            return self._unplaced(self._unknown)
        candidates = sorted(
            (self._whole(each, kind) for each in self._likely), key=lambda c: c.cost
        )
        found: dict[object, tuple[_Candidate, Fragment, Query]] = {}
        refusals: list[Refusal] = []
        seen: set[Fragment] = set()
        fittest = min(candidate.misfit for candidate in candidates)
        by_names = not self._schema.definitions.metrics
        for candidate in candidates:
            best = next((each for each, _, _ in found.values()), None)
            close = CLOSE_BY_NAMES if best and by_names and best.spans_tables else CLOSE
            if best and candidate.cost > best.cost + close:
                break
            if candidate.misfit > fittest + (BEHIND_BY_NAMES if by_names and not best else BEHIND):
                continue
            try:
                if isinstance(said := candidate.said, Refusal):
                    raise said
                if said not in seen:
                    seen.add(said)
                    query = finish(said)
                    if all(query.reading != other.reading for _, _, other in found.values()):
                        found.setdefault(_meaning(self._schema, said), (candidate, said, query))
            except Refusal as refusal:
                if (isinstance(refusal, Ambiguity) or refusal.final) and not found:
                    return self._declined(refusal, grammar=refusal is candidate.said)
                refusals.append(refusal)
        if len(found) > 1:
            return between(self._language, [query for _, _, query in found.values()])
        for _, said, query in found.values():
            return said, query
        # A year that was read as a bare number is not what is wrong with a request.
        first = min(
            refusals, key=lambda r: isinstance(r, Stray) and bool(of_kind(r.items, "number"))
        )
        return self._declined(first, grammar=any(first is each.said for each in candidates))

    def parts(self) -> list[Fragment]:
        """The likeliest readings of words that may be less than a request, best first."""
        likely = self._likely[:1] if self._unknown else self._likely
        # The joins to the tables near by choose among meanings, and not where a word ends.
        best = min(likely, key=lambda linking: linking.cost)
        if isinstance(self._part(best).said, Fragment):
            likely = [each for each in likely if len(each.items) <= len(best.items)]
        candidates = sorted(map(self._part, likely), key=lambda c: c.cost)
        first = candidates[0]
        read = [(c.cost, c.said) for c in candidates if isinstance(c.said, Fragment)]
        if isinstance(first.said, Refusal) and (not read or read[0][0] > first.cost + NEXT_BEST):
            why = self._declined(first.said, grammar=True)
            why = self._unplaced(self._unknown) if self._unknown else why
            return [first.steering.but(declined=why, words=likely[0].items)]
        close = [said for cost, said in read if cost <= read[0][0] + CLOSE]
        distinct: dict[object, Fragment] = {}
        for said in close:
            distinct.setdefault(_meaning(self._schema, said), said)
        return list(distinct.values())

    def _context(self, linking: Linking, *, partial: bool) -> Context:
        # The grammar may be Chinese, though long English names outnumber its words.
        chinese = any(has_chinese(item.text) and not item.tables for item in linking.items)
        chinese = chinese or self._language == "zh"
        voice, near = self._said.voice, self._said.near
        return Context(self._schema, self._occasion, chinese, partial, voice=voice, near=near)

    def _whole(self, linking: Linking, kind: Kind | None) -> _Candidate:
        context = self._context(linking, partial=False)
        try:
            said = assembled(context, linking.items, kind)
            _check_evidence(self._schema, said, linking.items)
            cost, spread = linking.cost + context.cost, _spread(self._schema, said, linking.items)
            return _Candidate(cost + spread, cost + linking.spread, said, spread > 0)
        except (Refusal, InputError) as error:
            return _failed(linking, context, error)

    def _part(self, linking: Linking) -> _Candidate:
        context = self._context(linking, partial=True)
        try:
            said = assembled(context, linking.items)
            cost = linking.cost + linking.spread + context.cost
            return _Candidate(cost, cost, said)
        except (Refusal, InputError) as error:
            return _failed(linking, context, error)

    def _unplaced(self, items: Sequence[Item]) -> Declined:
        words = words_of(self._said.text, items)
        return Declined(say(self._language, "unplaced", quoted(self._language, words)), words)

    def _declined(self, refusal: Refusal, *, grammar: bool) -> Declined:
        if isinstance(refusal, Stray) and (unknown := of_kind(refusal.items, *UNPLACED)):
            return self._unplaced(unknown)
        return declined(refusal, self._language, self._said.text if grammar else "")


def between(language: str, queries: Sequence[Query]) -> Declined:
    """A choice among close readings."""
    return Declined(
        say(language, "several_readings"),
        readings=tuple(map(plain_reading, queries[:MOST_READINGS])),
        plans=tuple(query.plan or {} for query in queries[:MOST_READINGS]),
    )


def _failed(linking: Linking, context: Context, error: Refusal | InputError) -> _Candidate:
    refusal = error if isinstance(error, Refusal) else Refusal(str(error))
    cost = linking.cost + context.cost + linking.spread
    # A linking that is not even grammatical says little about what the words mean.
    cost += UNGRAMMATICAL * (isinstance(refusal, Ungrammatical) or not context.is_parsed)
    return _Candidate(cost, cost, refusal, steering=context.steering)


def _spread(schema: Schema, said: Fragment, items: Sequence[Item]) -> float:
    """How far its tables lie from the one that it measures or lists."""
    measures = with_budgeted(said, schema).measures
    listed = [t for ref in said.groups if isinstance(ref, Ref) for t in schema.tables_of(ref)]
    base = home_of(schema, measures[0]) if measures else schema.lowest(listed, said.via)
    budgets = {home_of(schema, target) for target in targets(schema)}
    adds_up = any(not aggregate_in(measure) or is_a(measure, "sum") for measure in measures)
    total = 0.0
    for table in {t for item in items if not item.measure for t in item.tables} - {base}:
        distance = schema.joins.distance(base, table)
        if (
            distance is None
            and len(measures) < 2
            and not budgets & {base, table}
            and not schema.definitions.dimensions
        ):
            schema.joins.path(base, table)
        if distance and distance > DOWN + TURN and not _is_measured_apart(schema, table, said):
            path = schema.joins.path(base, table, said.via)
            # A sale has its product's tags, but not the departments of its store's staff.
            if not (adds_up and path[-1].up):
                _check_turns(schema, path, items)
        total += (distance or UP) / UP * HOP
    return total


def _is_measured_apart(schema: Schema, table: str, said: Fragment) -> bool:
    """Whether another of the figures is taken over its rows, which then need no join."""
    measures = (*said.measures, *(f.base for f in said.figures), *targets(schema))
    leaves = [part for part in walk(measures) if isinstance(part, Aggregate | Metric)]
    homes = {home_of(schema, leaf) for leaf in leaves}
    homes |= {
        t
        for leaf in leaves
        if isinstance(leaf, Metric)
        for t in schema.formula(leaf.name, "metrics").tables
    }
    return any(schema.joins.is_above(table, home) for home in homes)


def _check_evidence(schema: Schema, said: Fragment, items: Sequence[Item]) -> None:
    """With no definitions, only names say how tables relate, so the words must fit them well."""
    if schema.definitions.metrics or len({table for item in items for table in item.tables}) < 2:
        return
    loose = sum(max(item.cost - NEARLY_EXACT, 0) for item in items if item.tables)
    loose += VERB * len(of_kind(items, "rel", "verb", "soft"))
    asks = len(of_kind(items, "ask", "list", "many", "which"))
    related = (each for each in said.conditions if isinstance(each, Exists))
    undated = any(not schema.times.has(c.table) and subject(c) not in said.groups for c in related)
    # Of rows that have many others, "not in X" may mean none in X, or one outside it.
    lacking = not said.measures and any(
        isinstance(c, Not) and values_of(c) for c in said.conditions
    )
    if loose > LOOSEST or asks > 1 or undated or lacking:
        raise (Ungrammatical if asks > 1 else Refusal)(
            "The names of the tables and columns do not settle how these words relate. Ask one "
            "thing, in their own names, or add definitions."
        )


def _check_turns(schema: Schema, path: Path, items: Sequence[Item]) -> None:
    """Rows that only share a parent are related if the request names that parent."""
    named = {table for item in items for table in item.tables}
    for first, second in pairwise(path):
        if first.up and not second.up and first.target not in named:
            raise Refusal(f"It does not say how {path[0].source} relates to {path[-1].target}.")


def _empties(linking: Linking, best: Linking) -> bool:
    """Whether it loses a phrase that the best linking has, for a far poorer sense of its words."""
    for word in best.items:
        parts = [i for i in linking.items if i.start < word.end and word.start < i.end]
        idle = len(parts) > 1 and all(part.kind in _IDLE for part in parts)
        if idle and word.kind not in (*_IDLE, *_TYING):
            return True
        if word.kind == "period" and "bare" not in word.flags and of_kind(parts, "value"):
            return True  # "In August" is no guest of that name, even if the dates cannot be read.
        if word.measure and "defined" in word.flags and of_kind(parts[1:], "count"):
            return True  # Where 订单量 is defined, it is not any number of 订单.
        is_a_name = word.kind in ("value", "measure") and has_chinese(word.text)
        if is_a_name and len(parts) > 1 and not any(part.tables for part in parts):
            return True
    return False


def _has_text(linking: Linking) -> bool:
    return any(item.kind in ("contains", "starts", "ends") for item in linking.items)


def _meaning(schema: Schema, part: object) -> object:
    """The same for fragments that differ only in the end of a key, or the name of a column."""
    if isinstance(part, Ref) and (column := schema.plain(part)):
        edge = schema.joins.key(*column)
        table, name = (edge.parent, edge.references[0]) if edge else column
        name = "" if schema.key(table) == (name,) else name
        return part.but(table=table, column=name, defined="")
    if isinstance(part, Aggregate) and part.function == "distinct":
        part = part.but(over=home_of(schema, part))
    if isinstance(part, Part | Fragment | Figure | Sort | Test):
        fields = (value for name, value in vars(part).items() if name not in _INCIDENTAL)
        return (type(part), *(_meaning(schema, value) for value in fields))
    if isinstance(part, tuple):
        return tuple(dict.fromkeys(_meaning(schema, each) for each in part))
    return part
