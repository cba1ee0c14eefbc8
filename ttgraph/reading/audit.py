"""The audit: each thing that was said is ticked off against the plan, whoever made the plan.

The grammar refuses a word that it has no rule for. This is the check after it, on the plan itself.
"""

from collections.abc import Collection, Iterable, Sequence

from ttgraph.language import Typed
from ttgraph.plans import (
    Aggregate,
    AmongTop,
    Arithmetic,
    Before,
    Between,
    Change,
    Compare,
    Dated,
    During,
    Exists,
    Having,
    In,
    InPeriod,
    IsNull,
    Matches,
    Measure,
    Metric,
    Not,
    Occasion,
    Order,
    Plan,
    Query,
    Seen,
    Share,
    Shift,
    Span,
    ToDate,
    Trailing,
    Window,
    home_of,
    traits_of,
    walk,
)
from ttgraph.reading.building import TO_DATE, days_of
from ttgraph.reading.conditions import same_column, values_of
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import in_the_report, step_named
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import counted_by, is_money, left_out, targets
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Schema, word_class

_NEEDS: dict[str, tuple[type, ...]] = {
    "share": (Share, Change, Arithmetic, Metric),
    "attainment": (Share, Arithmetic),
    "shift": (Shift, During, Window),
    "earlier": (Shift, During, Window, Before),
    "running": (Window, ToDate, Metric, Aggregate),
    "moving": (Window, Trailing),
    "minus": (Arithmetic, Change),
    "divided": (Arithmetic, Share),
    "stage": (Seen, Dated, InPeriod, Having, Exists, Aggregate, Metric),
    "first_time": (Seen,),
    "whole_year": (During,),
}
"""For a word of the grammar, the parts of which a plan must have one."""
_STRICT: dict[str, tuple[type, ...]] = {
    "share": (Share, Change, Arithmetic),
    "change": (Change, Arithmetic),
    "versus": (Change, Arithmetic, Shift, During, Share, In),
    "running": (Window, ToDate),
    "stage": (Seen, Dated, InPeriod, Having),
    "cmp": (Compare, Between, Change),
    "not": (Not, Compare, IsNull),
    "no": (Not, Compare, IsNull),
}
"""The same for a plan that the grammar did not make."""


class _Contents:
    """All that a plan holds."""

    def __init__(self, plan: Plan, schema: Schema) -> None:
        self.plan, self.schema, self.parts = plan, schema, list(walk(plan))
        refs = [part for part in self.parts if isinstance(part, Ref)]
        self.refs = [*refs, *(ref.since for ref in refs if ref.since)]
        self.numbers = {abs(p) for p in self.parts if isinstance(p, int | float)}
        self.texts = {part.casefold() for part in self.parts if isinstance(part, str)}

    def has(self, *types: type) -> bool:
        return any(isinstance(part, types) for part in self.parts)

    def has_value(self, value: object) -> bool:
        return value in self.parts or str(value).casefold() in self.texts

    def has_column(self, ref: Ref) -> bool:
        column = self.schema.plain(ref)
        rows = Ref(table=column[0]) if column else None
        return any(same_column(self.schema, ref, own) or own == rows for own in self.refs)


def tick_off(words: Sequence[Item], plan: Plan, schema: Schema, occasion: Occasion) -> None:
    """Raises `Unclear` if a stored value, a metric, a number or a period is not in the plan."""
    contents = _Contents(plan, schema)
    _refuse([item for item in words if not _is_in(item, contents, occasion)])


def tick_off_strictly(
    words: Sequence[Item], plan: Plan, schema: Schema, occasion: Occasion, excused: Collection[str]
) -> None:
    """The same for a model's plan, in which each column and word of grammar must show too."""
    contents, pardoned = _Contents(plan, schema), " ".join(excused).casefold()
    left = [item for item in words if item.text.casefold() not in pardoned]
    pairs = zip((Item("start"), *left), left, strict=False)
    _refuse([
        item
        for before, item in pairs
        if not (_is_in(item, contents, occasion) and _shows(item, before, contents))
    ])  # fmt: skip


def check_nothing_added(said: Iterable[object], plan: Plan, excused: Collection[str]) -> None:
    """A model may not narrow the rows by a value that nobody named."""
    known = {str(value).casefold() for value in said}
    for test in walk(plan):
        values = values_of(test) if isinstance(test, In) else ()
        values += (test.right,) if isinstance(test, Compare) else ()
        added = [v for v in values if isinstance(v, str) and v.casefold() not in known]
        if added and not excused:
            raise Unclear("not_asked", added[0])


def _refuse(left: Sequence[Item]) -> None:
    if left:
        unknown = [item.text.lower() for item in left if item.kind in ("unknown", "text")]
        raise Unclear("left_over", ", ".join(item.text for item in left), unplaced=unknown)


def _is_in(item: Item, contents: _Contents, occasion: Occasion) -> bool:
    if item.kind == "value":
        if any(ref.since and _names_a_date(item, ref, contents.schema) for ref in contents.refs):
            return True
        return contents.has(Matches) or all(map(contents.has_value, item.values))
    if item.kind == "cond":
        return item.filter in contents.parts
    if item.kind == "measure":
        return _has_measure(item.measure, contents)
    if item.kind == "number":
        number = abs(item.values[0])
        forms = {number, number / 100, *[number - 1] * ("ordinal" in item.flags)}
        return number == 1 or bool(contents.numbers & forms) or contents.has_value(number)
    if item.kind == "period":
        return _has_period(item, contents, occasion)
    if item.kind == "money" and contents.has(Change):
        return any(is_money(contents.schema, p.of) for p in contents.parts if isinstance(p, Change))
    if item.kind == "spread":
        return bool(contents.plan.groups) or contents.has(Share)
    if item.kind == "totals":
        return bool(contents.plan.totals) or not contents.plan.groups
    if item.kind == "earlier" and contents.plan.period:
        return True
    return item.kind not in _NEEDS or contents.has(*_NEEDS[item.kind]) or not contents.plan.measures


def _names_a_date(value: Item, elapsed: Ref, schema: Schema) -> bool:
    """In "days from order to shipment", the shipment is a date, though a status has that name."""
    said = {root(word) for word in schema.split(value.text)}
    return bool(said & {root(word) for word in schema.words(elapsed.table, elapsed.column)})


def _has_measure(measure: Measure | None, contents: _Contents) -> bool:
    schema = contents.schema
    if measure in contents.parts:
        return True
    if things := counted_by(schema, measure):
        # Its name may stand for the things themselves, which are then listed or measured.
        tables = {table for ref in contents.refs for table in schema.tables_of(ref)}
        tables |= {home_of(schema, part) for part in contents.parts if isinstance(part, Metric)}
        return contents.has(Exists) or any(schema.joins.is_above(things.table, t) for t in tables)
    budgets = {target: of for target, of in targets(schema).items() if target in contents.parts}
    if measure in budgets.values() or (budgets and measure in targets(schema)):
        return True
    metric = schema.definitions.metrics.get(measure.name) if isinstance(measure, Metric) else None
    if metric and metric.active and contents.has(Dated):
        return any(schema.plain(ref) in metric.columns for ref in contents.refs)
    # Products with no sales have no row that sales are taken over.
    return contents.has(Exists) or any(ref.since for ref in contents.refs)


def _has_period(item: Item, contents: _Contents, occasion: Occasion) -> bool:
    spans = [part for part in contents.parts if isinstance(part, Span)]
    if contents.plan.period is None:
        spans.append(Span())
    said = [in_the_report(span, occasion.period) for span in item.spans]
    if item.spans[0].bound == "since" and contents.has(Change):
        item = item.but(spans=(item.spans[0].but(bound="in"),))  # It is the change's base.
        said += item.spans
    days = {days_of(span.but(bound="in"), occasion) for span in spans if span.bound != "ever"}
    if any(
        span in spans or days_of(span.but(bound="in"), occasion) in days - {None} for span in said
    ):
        return True
    moved = contents.has(Shift) or any(span.shift for span in spans)
    is_relative = step_named(item) or said[0].grain == "year"
    return bool((moved and is_relative) or (contents.has(ToDate) and said[0].phrase in TO_DATE))


def _shows(item: Item, before: Item, contents: _Contents) -> bool:
    plan = contents.plan
    if item.kind in ("unknown", "text"):
        return contents.has_value(item.text)
    if item.kind == "measure":
        things = counted_by(contents.schema, item.measure)
        return (
            not things
            or item.measure in contents.parts
            or any(r.table == things.table for r in contents.refs)
        )
    if item.kind == "column":
        return contents.has_column(item.ref)
    if item.kind == "table" and before.kind in ("by", "each"):
        return any(item.ref.table in contents.schema.tables_of(ref) for ref in contents.refs)
    if item.kind == "every" or (item.kind == "grain" and before.kind in ("by", "each", "per")):
        return any(ref.grain == item.arg() for ref in contents.refs)
    if item.kind in ("top", "bottom", "max", "min"):
        way = item.kind in ("top", "max")
        ordered = any(part.descending == way for part in contents.parts if isinstance(part, Order))
        cut = plan.limit is not None or contents.has(Window)
        return (ordered and cut) or item.kind in contents.texts or contents.has(AmongTop)
    if item.kind in ("avg", "median"):
        return item.kind in contents.texts or (item.kind == "avg" and contents.has(Arithmetic))
    return item.kind not in _STRICT or contents.has(*_STRICT[item.kind])


def check_dates(plan: Plan, query: Query, schema: Schema, occasion: Occasion) -> None:
    """Refuses a figure that only seems to be for its period."""
    timed = plan.period.bound != "ever" if plan.period else occasion.period is not None
    measures = [part for part in walk(plan.measures) if isinstance(part, Aggregate | Metric)]
    for measure in measures[:1] if timed else ():
        table = home_of(schema, measure)
        if not query.event_time and (column := _unreadable_date(schema, table)):
            raise Unclear("unreadable_date", f"{table}.{column}", final=True)
    for part in walk(plan.measures):
        is_sum = isinstance(part, Aggregate) and part.function == "sum"
        if is_sum and _is_a_balance(schema, part.of) and not plan.time:
            raise Unclear("summed_balance", part.of.column, final=True)


def check_rows_exist(said: Fragment, schema: Schema) -> None:
    """Cancelled orders are not 0 because the definitions leave them out."""
    for figure in said.figures:
        tests = (*said.conditions, *figure.part)
        if figure.measure and (value := left_out(schema, figure.measure, tests)):
            raise Unclear("left_out", value, final=True)


def _unreadable_date(schema: Schema, table: str) -> str:
    """The column that would date the table's rows, or those of their event, if it could be read."""
    if schema.words(table)[-1:] and schema.words(table)[-1] in word_class("things"):
        return ""
    for name in (table, *(step.target for step in schema.joins.steps(table) if step.up)):
        is_event = not word_class("events").isdisjoint(schema.words(name))
        for column in schema.table(name).columns if is_event or name == table else ():
            words = set(schema.words(name, column.name))
            dated = words & {"date", "datetime", "timestamp", "period"} or (
                words & {"time", "month", "day"} and column.kind == "text"
            )
            if (
                dated
                and not words & word_class("life")
                and not schema.times.form(name, column.name)
            ):
                return column.name
    return ""


def _is_a_balance(schema: Schema, ref: Ref) -> bool:
    """Whether it is a level that is recorded again and again, as a daily balance is."""
    if not ref.column or not schema.times.is_event(ref.table):
        return False
    table, levels = set(schema.words(ref.table)), word_class("balances")
    snapshots = (m for m in schema.definitions.metrics.values() if m.snapshot)
    if any((ref.table, ref.column) in metric.columns for metric in snapshots):
        return True
    own = schema.own_words(ref.table, ref.column)
    is_a_level = schema.words(ref.table, ref.column)[-1] in levels or (
        bool((table | set(own)) & (levels | {"snapshot"})) and set(own) <= word_class("holdings")
    )
    return is_a_level and word_class("events").isdisjoint(table)


def check_unit(typed: Typed, said: Fragment, plan: Plan, schema: Schema) -> None:
    """The sign that the author typed beside a figure must be the figure's own."""
    if len(plan.measures) != 1 or plan.groups or said.figure.show == "direction":
        return
    [measure] = plan.measures
    traits = traits_of(schema, measure)
    is_amount = traits.format in ("currency", "integer") or traits.additive
    is_amount = is_amount or (
        isinstance(measure, Change) and measure.shown == "amount" and traits.format != "points"
    )
    is_a_score = said.figure.show == "points" and not typed.percent
    if (typed.percent or typed.points) and is_amount and not is_a_score:
        raise Unclear("not_a_percentage", final=True)
    counts = counted_by(schema, said.figure.measure) and not said.figure.share
    if typed.currency and (traits.format in ("percent", "points") or counts):
        raise Unclear("not_money", typed.currency, final=True)
