"""Reads each likely linking into a plan, and answers only if one of them clearly wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import pairwise

from ttgraph.errors import InputError
from ttgraph.language import has_chinese, language_of
from ttgraph.plans import Declined, Kind, Labels, Occasion, Query, compile_plan, home_of
from ttgraph.plans.plan import Measure, Plan
from ttgraph.reading.assembly import assembled, parsed, stray
from ttgraph.reading.context import Context
from ttgraph.reading.draft import Draft
from ttgraph.reading.items import Item
from ttgraph.reading.linker import Linking
from ttgraph.reading.request import Request
from ttgraph.reading.ties import plain_reading
from ttgraph.semantics import (
    DOWN,
    TURN,
    UP,
    Ambiguity,
    Node,
    Path,
    Ref,
    Refusal,
    Schema,
    Ungrammatical,
    spoken,
)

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
NEARLY_EXACT, VERB, LOOSEST = 0.25, 0.3, 0.5
"""Across tables with no definitions: a free misfit for each name, a verb's, and the most in all."""


@dataclass(frozen=True)
class _Candidate:
    cost: float
    """How unlikely it is, with the joins that its plan needs."""
    misfit: float
    """How badly it fits the words, which is known even if it has no plan."""
    plan: Plan | Refusal
    kind: Kind | None = None
    spans_tables: bool = False


def words_of(text: str, items: Sequence[Item]) -> tuple[str, ...]:
    """English words singly and Chinese ones in runs."""
    spans: list[list[int]] = []
    for item in items:
        if spans and spans[-1][1] == item.start and has_chinese(item.text):
            spans[-1][1] = item.end
        else:
            spans.append([item.start, item.end])
    return tuple(word for start, end in spans for word in text[start:end].lower().split())


def unplaced(schema: Schema, text: str, items: Sequence[Item]) -> Declined:
    words = words_of(text, items)
    names = [*schema.definitions.metrics, *schema.definitions.dimensions]
    names += [spoken(c.name) for table in schema.catalog.tables[:100] for c in table.columns]
    close = [name for word in words for name in get_close_matches(word, names, n=1, cutoff=0.8)]
    say = Labels(schema, language_of(text)).say
    hint = say("did_you_mean", close[0]) if close and close[0] not in words else ""
    listed = say("list").join(say("quoted", word) for word in words)
    return Declined(say("unplaced", listed, hint), unplaced=words)


def _spread(schema: Schema, plan: Plan, items: Sequence[Item]) -> float:
    """How far the plan's tables lie from the one that it measures or lists."""
    listed = [table for ref in plan.groups for table in schema.tables_of(ref)]
    base = home_of(schema, plan.measures[0]) if plan.measures else schema.lowest(listed, plan.via)
    total = 0.0
    for table in {table for item in items for table in item.tables} - {base}:
        distance = schema.joins.distance(base, table)
        if distance is None and len(plan.measures) < 2:
            schema.joins.path(base, table)
        if (
            distance
            and distance > DOWN + TURN
            and not any(m.aggregate in ("metric", "sum") for m in plan.measures)
        ):
            _check_turns(schema, schema.joins.path(base, table, plan.via), items)
        total += (distance or UP) / UP * HOP
    return total


def _check_evidence(schema: Schema, plan: Plan, items: Sequence[Item]) -> None:
    """With no definitions, only names say how tables relate, so the words must fit them well."""
    if schema.definitions.metrics or len({table for item in items for table in item.tables}) < 2:
        return
    loose = sum(max(item.cost - NEARLY_EXACT, 0) for item in items if item.tables)
    loose += VERB * sum(item.kind in ("rel", "verb", "soft") for item in items)
    asks = sum(item.kind in ("ask", "list", "many", "which") for item in items)
    related = (each for each in plan.filters if each.op == "exists" and not each.negated)
    undated = any(not schema.times.has(f.on.table) and f.on not in plan.groups for f in related)
    # Of rows that have many others, "not in X" may mean none in X, or one outside it.
    lacking = not plan.measures and any(f.negated and f.op == "=" for f in plan.filters)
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


def _candidate(
    schema: Schema, linking: Linking, request: Request, occasion: Occasion
) -> _Candidate:
    context = Context(schema, occasion, language_of(request.text) == "zh" or is_chinese(linking))
    items: list[Item] = []
    try:
        items = parsed(context, linking.items)
        draft = Draft(context, items, request.kind)
        if left := stray(draft):
            raise _Stray(left)
        plan = assembled(draft)
        _check_evidence(schema, plan, linking.items)
        cost = linking.cost + context.cost
        plan = plan.but(limit=request.limit or plan.limit)
        spread = _spread(schema, plan, linking.items)
        return _Candidate(cost + spread, cost + linking.spread, plan, draft.kind, spread > 0)
    except (Refusal, InputError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        # A linking that is not even grammatical says little about what the words mean.
        doubt = UNGRAMMATICAL * (isinstance(refusal, Ungrammatical) or not items)
        cost = linking.cost + context.cost + linking.spread + doubt
        return _Candidate(cost, cost, refusal)


def is_chinese(linking: Linking) -> bool:
    """Whether the grammar is, though long English names may outnumber its words."""
    return any(has_chinese(item.text) and not item.tables for item in linking.items)


class _Stray(Ungrammatical):
    def __init__(self, items: list[Item]) -> None:
        words = ", ".join(f'"{item.text}"' for item in items)
        super().__init__(f"The planner cannot tell what {words} applies to. Reword it more simply.")
        self.items = items


def choose(
    schema: Schema, linkings: list[Linking], request: Request, occasion: Occasion, language: str
) -> Query | Declined:
    least = min(linking.cost for linking in linkings)
    likely = [linking for linking in linkings if linking.cost <= least + FAR or _has_text(linking)]
    candidates = sorted(
        (_candidate(schema, each, request, occasion) for each in likely), key=lambda c: c.cost
    )
    queries: dict[object, tuple[_Candidate, Query]] = {}
    refusals: list[Refusal] = []
    seen: set[Plan] = set()
    fittest = min(candidate.misfit for candidate in candidates)
    by_names = not schema.definitions.metrics
    for candidate in candidates:
        best = next(iter(queries.values()), None)
        close = CLOSE_BY_NAMES if best and by_names and best[0].spans_tables else CLOSE
        if best and candidate.cost > best[0].cost + close:
            break
        if candidate.misfit > fittest + (BEHIND_BY_NAMES if by_names and not best else BEHIND):
            continue
        try:
            if isinstance(candidate.plan, Refusal):
                raise candidate.plan
            if candidate.plan not in seen:
                seen.add(candidate.plan)
                query = compile_plan(schema, candidate.plan, occasion, language)
                if all(query.reading != other.reading for _, other in queries.values()):
                    queries.setdefault(_meaning(schema, candidate.plan), (candidate, query))
        except Refusal as refusal:
            if isinstance(refusal, Ambiguity) and not queries:
                return Declined.because(refusal)
            refusals.append(refusal)
    if len(queries) == 1:
        candidate, query = next(iter(queries.values()))
        return replace(query, kind=request.kind or candidate.kind)
    if queries:
        return _between(schema, language, [query for _, query in queries.values()][:4])
    # A year that was read as a bare number is not what is wrong with a request.
    first = min(
        refusals, key=lambda r: isinstance(r, _Stray) and any(i.kind == "number" for i in r.items)
    )
    if isinstance(first, _Stray) and (
        unknown := [i for i in first.items if i.kind in ("text", "unknown")]
    ):
        return unplaced(schema, request.text, unknown)
    return Declined.because(first)


def _has_text(linking: Linking) -> bool:
    return any(item.kind in ("contains", "starts", "ends") for item in linking.items)


def _meaning(schema: Schema, part: object) -> object:
    """The same for plans that differ only in the end of a key, or the name of a column."""
    if isinstance(part, Ref) and (column := schema.plain(part)):
        edge = schema.joins.key(*column)
        table, name = (edge.parent, edge.references[0]) if edge else column
        return part.but(
            table=table, column="" if schema.key(table) == (name,) else name, defined=""
        )
    if isinstance(part, Ref):
        return part
    if isinstance(part, Measure) and part.aggregate == "distinct":
        part = part.but(over=home_of(schema, part))
    if isinstance(part, Node):
        return tuple(_meaning(schema, value) for name, value in part if name != "via")
    return (
        tuple(dict.fromkeys(_meaning(schema, each) for each in part))
        if isinstance(part, tuple)
        else part
    )


def _between(schema: Schema, language: str, queries: list[Query]) -> Declined:
    return Declined(
        Labels(schema, language).say("several_readings"),
        readings=tuple(map(plain_reading, queries)),
        plans=tuple(query.plan or {} for query in queries),
    )
