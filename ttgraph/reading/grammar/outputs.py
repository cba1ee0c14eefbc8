"""Decides what a request asks to see: its measures, groups and listed columns."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from ttgraph.plans import (
    Aggregate,
    Condition,
    Group,
    Measure,
    Metric,
    Seen,
    home_of,
    rewrite,
    traits_of,
    unit_of,
    unit_size,
    walk,
)
from ttgraph.reading.fragment import Figure
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.draft import OPENERS, Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    count_of,
    counted_by,
    is_a,
    left_out,
    metrics_in,
    only_leaves_out,
    only_those_of,
    rows_counted,
    sole_sum_of,
)
from ttgraph.semantics import Ambiguity, Ref, Refusal, Ungrammatical, word_class

EXACT = 0.25
"""Up to this cost, a column was asked for by its own name."""


def choose_outputs(draft: Draft) -> None:
    """Sorts the nouns into measures, things to show, and tables that are only mentioned."""
    columns, tables = of_kind(draft.nouns, "column"), of_kind(draft.nouns, "table")
    summed = [item for item in columns if _is_summed(draft, item, tables)]
    draft.implied = {item: Aggregate("sum", item.ref) for item in summed}
    for item in draft.nouns:
        if (things := draft.context.things(item)) and _is_counted_too(draft, item):
            draft.implied[item] = count_of(things)
    draft.measures += draft.implied.values()
    columns, tables = ([i for i in nouns if i not in draft.implied] for nouns in (columns, tables))
    columns += summed
    draft.listed = [item for item in columns if item not in summed]
    for table in tables:
        if _is_shown(draft, table, tables, columns):
            draft.listed.append(table)
    draft.listed.sort(key=lambda item: item.start)
    _fold_counts(draft)
    _check_two_counts(draft)
    if not draft.measures:
        _imply_measure(draft, tables)
    elif not draft.find("rank", "having", "which", "list", "and", "with", "have", "basis"):
        _drop_modifiers(draft)


def _check_two_counts(draft: Draft) -> None:
    """ "How many applicants got an interview" is one figure, and not two side by side."""
    if draft.find("rank", "basis", "group"):
        return
    for first, second in pairwise(draft.find("measure")):
        between = [item for item in draft.items if first.end <= item.start < second.start]
        is_one = of_kind(between, "verb", "have") and not of_kind(between, "and", "comma", "with")
        if is_one and counted_by(draft.schema, first.measure):
            raise Refusal(f'It is not clear how "{second.text}" narrows "{first.text}".')


def _fold_counts(draft: Draft) -> None:
    """The average salary "of placements" is one figure, over the rows that the metric counts."""
    for item in draft.find("measure"):
        things, before = counted_by(draft.schema, item.measure), draft.before(item)
        while before.kind in ("cond", "period", "poss", "now"):
            before = draft.before(before)
        others = [measure for measure in draft.measures if measure != item.measure]
        if not things or before.kind not in ("of", "prep") or len(others) != 1:
            continue
        own = next(metrics_in(draft.schema, item.measure), None)
        if not own or own.active or own.snapshot or draft.context.chinese:
            continue
        if aggregate_in(others[0]) and home_of(draft.schema, others[0]) == things.table:
            draft.measures = others
            draft.items = [each for each in draft.items if each is not item]
            draft.filters += only_those_of(draft.schema, item.measure)
            if own.time:
                draft.timing.time = Ref(table=own.time[0], column=own.time[1])


def _is_counted_too(draft: Draft, noun: Item) -> bool:
    """In "revenue and orders by month", the orders are a second figure."""
    before, after = draft.before(noun), draft.after(noun)
    is_listed = before.kind in ("and", "comma", "have") and draft.after(after).kind == "comma"
    if is_listed and after.kind in ("time", "cond") and draft.after(draft.after(after)).measure:
        raise Refusal(f'It is not clear whether "{noun.text} {after.text}" is a figure of its own.')
    is_things = (noun.kind == "table" or "things" in noun.flags) and (
        "plural" in noun.flags or draft.context.chinese
    )
    is_event = noun.kind == "table" and draft.schema.times.is_event(noun.ref.table)
    # After the basis of a ranking come its other figures.
    trails = is_event and any(item.start < noun.start for item in draft.find("basis"))
    if not is_things or (draft.find("rank", "having", "list", "which") and not trails):
        return False
    if trails and before.kind == "have" and draft.before(before).kind == "comma":
        return True
    joints = ("and", "comma")
    beside = [draft.before(before)] * (before.kind in joints) + [draft.after(after)] * (
        after.kind in joints
    )
    leads = noun.start < min((item.start for item in draft.find("measure")), default=0)
    if leads and not (is_event or any(group.arg() != "each" for group in draft.groups)):
        return False
    return any(
        item.kind == "measure" or (draft.groups and (item.kind == "table" or item in draft.implied))
        for item in beside
    )


def _is_shown(draft: Draft, table: Item, tables: list[Item], columns: list[Item]) -> bool:
    before = draft.before(table)
    while before.kind in ("cond", "period", "distinct", "time"):
        before = draft.before(before)
    if Aggregate("count", table.ref) in draft.measures:
        return False
    if before.kind in ("and", "with", "its") and draft.listed and not draft.measures:
        return not draft.find("cond", "having")
    if draft.context.chinese:
        return before.kind == "which" or (
            table is tables[-1] and not columns and not draft.measures
        )
    earlier = [
        item for item in (*columns, *tables, *draft.find("measure")) if item.start < table.start
    ]
    return before.kind in (*OPENERS, "is") and not earlier


def _drop_modifiers(draft: Draft) -> None:
    """In "customer revenue" the table makes no rows, unless a table or a chart is wanted."""
    for head in of_kind(draft.listed, "table"):
        used = {table for item in draft.items if item is not head for table in item.tables}
        idle = head.ref.table not in used and not draft.schema.times.is_event(head.ref.table)
        if not idle or draft.groups or draft.wanted == "value" or draft.context.partial:
            draft.listed.remove(head)
        elif draft.wanted is None and draft.after(head).kind == "measure":
            raise Ambiguity(
                f'It could be a total, or one for each {head.text}. Say "by" or "total".'
            )
        elif draft.wanted is None:
            draft.listed.remove(head)


def _imply_measure(draft: Draft, tables: list[Item]) -> None:
    only = draft.listed[0] if len(draft.listed) == 1 else None
    if (
        only
        and (only.kind == "table" or {"things", "plural"} <= only.flags)
        and _is_counted(draft, only)
    ):
        if draft.find("share") and draft.schema.words(only.ref.table)[-1] in word_class(
            "countable"
        ):
            raise Ambiguity(f'"{only.text}" could be their number or their amount. Say which.')
        draft.listed.clear()
        draft.measures = [bare_measure(draft.context, only)]
        draft.implied[only] = draft.measures[0]
    elif not draft.listed and tables and draft.find("share", "rate") and not draft.find("sum"):
        draft.measures = [Aggregate("count", tables[0].ref)]
    elif draft.find("rate") and (conds := draft.find("cond")):
        draft.measures = [Aggregate("count", Ref(table=conds[0].tables[0]))]


def bare_measure(context: Context, noun: Item) -> Measure:
    """What a noun alone measures: payments are an amount, and orders a count."""
    schema, rows = context.schema, context.things(noun) or noun.ref
    if rows.column:
        return count_of(rows)
    names = schema.words(rows.table)
    if any(
        schema.words(rows.table, c.name) == names
        for c in schema.table(rows.table).columns
        if schema.is_quantity(rows.but(column=c.name))
    ):
        raise Ambiguity(f'"{noun.text}" is a table and one of its columns. Define a metric.')
    amount = schema.amount(rows.table)
    return (
        Aggregate("sum", amount) if amount and names[-1] in word_class("sums") else count_of(rows)
    )


def _is_summed(draft: Draft, column: Item, tables: list[Item]) -> bool:
    """Whether a bare quantity means its total, as "sales by region" does."""
    schema, items = draft.schema, draft.items
    if not draft.context.is_quantity(column.ref) or any(
        not r.measure and r.ref == column.ref for r in of_kind(items, "rank")
    ):
        return False
    table = column.tables[0]
    own_rows = any(item.ref == Ref(table=table) for item in (*tables, *draft.groups))
    did = any("did" in item.flags for item in items) and schema.times.has(table)
    did = did and not own_rows and (schema.is_additive(column.ref) or schema.is_rate(column.ref))
    if (
        did
        or "counted" in column.flags
        or (
            column.text.lower().startswith("number of")
            and len(of_kind(draft.nouns, "column")) == 1
            and not of_kind(items, "rank", "order")
        )
    ):
        if schema.is_rate(column.ref) and not schema.in_class(column.ref, "price"):
            raise Ambiguity(
                f'"{column.text}" is a rate, so its sum means nothing. Define a metric.'
            )
        single = any("named" in item.flags and table in item.tables for item in items)
        return not single and not (own_rows and of_kind(items, "rank", "group"))
    lists = of_kind(items, "list") and not (draft.groups and schema.times.has(table))
    if not schema.is_additive(column.ref) or lists or of_kind(items, "distinct"):
        return False
    if draft.groups or draft.compares or of_kind(items, "share", "makes_up", "trend", "running"):
        return not any(item.ref == Ref(table=table) for item in draft.groups)
    if draft.measures or ("total" in column.text.lower() and not column.owner and _is_alone(draft)):
        return True
    others = [
        item for item in draft.nouns if item is not column and not schema.is_additive(item.ref)
    ]
    facts = bool(schema.times.has(table)) or len(schema.catalog.tables) == 1
    if of_kind(items, "rank"):
        return facts and not own_rows
    return facts and not of_kind(others, "column") and not (own_rows and of_kind(items, "ask"))


def _is_alone(draft: Draft) -> bool:
    """Whether a total is the only noun, but for its rows: "the total of our unpaid invoices"."""
    rows = [n for n in draft.nouns if n.kind == "table" and "plural" in n.flags]
    is_one = draft.schema.definitions.metrics and not draft.find("rank", "order", "group")
    return len(draft.nouns) - len(rows) * bool(is_one) == 1


def _is_counted(draft: Draft, table: Item) -> bool:
    """Whether a bare table means the number of its rows, as "orders by month" does."""
    items = draft.items
    if (
        of_kind(items, "rank", "having", "list", "which", "when", "everything", "basis")
        or draft.context.partial
        or any(item.measure for item in of_kind(items, "order"))
    ):
        return False
    # In "the products, and each one's maker", nothing is counted.
    splits = draft.groups and not any(
        draft.before(g).kind in ("with", "and") for g in draft.groups[:1]
    )
    if splits or draft.compares or of_kind(items, "share", "rate", "makes_up", "trend"):
        return True
    if draft.wanted in ("value", "text"):
        return True
    event = draft.schema.times.is_event(table.ref.table) or draft.find("time")
    return bool(event) and draft.wanted is None and not of_kind(items, "ask", "order")


def choose_groups(draft: Draft) -> list[Group]:
    schema = draft.schema
    items = sorted((*draft.listed, *draft.groups), key=lambda item: item.start)
    if draft.find("trend") and not any(item.ref.grain for item in items):
        items.insert(0, Item("group", ref=Ref(grain="month")))
    items = [*draft.within, *(item for item in items if item not in draft.within)]
    if draft.context.partial or (draft.figures and not draft.measures):
        return [item.group for item in items]
    if not draft.measures:
        table = items[0].tables[0] if len(items) == 1 and items[0].tables else ""
        drawn = draft.wanted == "chart" and table and schema.times.has(table)
        if table and (draft.find("spread") or (drawn and not schema.is_quantity(items[0].ref))):
            draft.measures = [Aggregate("count", Ref(table=table))]
            draft.figures = [Figure(draft.measures[0])]
            return [items[0].ref]
        return [*_columns(draft, items)]
    _check_beside_measures(draft)
    # In 费用最高的课程及其费用, the second 费用 is the figure.
    summed = [a.of for a in map(aggregate_in, draft.measures) if a and a.function == "sum"]
    items = [item for item in items if item.kind != "column" or item.ref not in summed]
    refs = [item.group for item in items]
    first = aggregate_in(draft.measures[0])
    if first and first.function == "count" and first.of in refs:
        raise Refusal("It counts the very rows that it groups by. Say what to count.")
    homes = {home_of(schema, measure) for measure in draft.measures}
    for item in items:
        if (
            item.kind == "column"
            and schema.is_quantity(item.ref)
            and item.tables[0] in homes
            and not draft.find("rank", "having")
            and item.start > draft.find("measure", "column")[0].start
        ):
            raise Refusal(f'It does not say whether to add up or to average "{item.text}".')
    # A customer's name stands for the customer, of whom two may share it.
    for table in dict.fromkeys(t for item in items for t in item.tables[:1] if t not in homes):
        label = [Ref(table=table, column=name) for name in schema.label(table)]
        named = any(item.ref == Ref(table=table) for item in (*draft.nouns, *draft.groups))
        if len(label) == 1 and label[0] in refs and (named or Ref(table=table) in refs):
            refs = [Ref(table=table) if ref == label[0] else ref for ref in refs]
        if label and Ref(table=table) in refs:
            refs += _key_shown(draft, table, homes)
    return refs


def _key_shown(draft: Draft, table: str, homes: Collection[str] = ()) -> list[Ref]:
    """With no definitions, nobody has said how rows are known, and it may be by their key."""
    schema = draft.schema
    key = schema.key(table)
    if draft.wanted or schema.definitions.metrics or len(key) != 1:
        return []
    # The measured rows' own copy of the key also tells apart those whose parent is missing.
    copies = [
        step.edge
        for home in homes
        for step in schema.joins.steps(home)
        if step.up and step.target == table and step.target_columns == key
    ]
    if len(copies) == len(homes) == 1:
        return [Ref(table=copies[0].child, column=copies[0].columns[0])]
    return [Ref(table=table, column=key[0])]


def _check_beside_measures(draft: Draft) -> None:
    """A column beside a measure groups it only if the two are asked for side by side."""
    measures = draft.find("measure")
    if not measures or draft.find("rank", "having", "basis", "share"):
        return
    if draft.context.chinese:
        if dates := [item for item in draft.listed if draft.context.is_date(item.ref)]:
            raise Refusal(f'It is not clear what "{dates[0].text}" asks for.')
        return
    for column in of_kind(draft.listed, "column"):
        before = draft.before(measures[0])
        apart = column.start < measures[0].start and before.kind not in (*OPENERS, "have", "is")
        twin = (
            column.start > measures[0].start
            and is_a(measures[0].measure, "distinct")
            and draft.before(column).kind == "and"
        )
        if apart or twin:
            raise Refusal(
                f'It is not clear how "{column.text}" and "{measures[0].text}" go together.'
            )


def _columns(draft: Draft, items: list[Item]) -> list[Ref]:
    """The columns of a listing."""
    schema = draft.schema
    if not items and draft.find("everything", "who") and (tables := of_kind(draft.nouns, "table")):
        items = tables[:1]
    if any(
        item.ref.grain or item.derived for item in items if item.derived or item in draft.groups
    ) or (
        any(schema.is_quantity(i.ref) for i in draft.listed)
        and any(
            g.kind == "group"
            and g.ref.column
            and g.arg() != "each"
            and not schema.is_unique(g.ref.table, g.ref.column)
            for g in draft.groups
        )
    ):
        raise Refusal("It does not say whether to add up or to average. Name the measure.")
    refs: list[Ref] = []
    for item in items:
        if item.ref.column or item.ref.defined or item.ref.grain:
            refs.append(item.ref)
            continue
        table = item.ref.table
        names = schema.label(table)
        if draft.find("when") and (date := schema.times.own(table)):
            names = date[1:]
        if not names and any(other.ref.column for other in items):
            names = schema.key(table)
        if item.kind != "column" and (not names or draft.find("everything")):
            names = tuple(column.name for column in schema.table(table).columns)
            if all(schema.joins.key(table, name) for name in names) and item.cost > 0:
                raise Ungrammatical(f"{table} only links other tables. Name the one to list.")
        refs += [Ref(table=table, column=name) for name in names]
        refs += _key_shown(draft, table) if item.kind == "table" and not is_distinct(draft) else []
    if draft.find("everything") and not of_kind(items, "table"):
        raise Refusal("It does not say whose details to show.")
    # A reader sees what the rows are sorted by, unless that would repeat a row asked for once.
    sorts = [order.by for order in draft.order if isinstance(order.by, Ref)]
    once = any(ref.column and schema.is_unique(ref.table, ref.column) for ref in refs)
    if is_distinct(draft):
        sorts = [by for by in sorts if once and by.table == refs[0].table]
    return refs + sorts if draft.limit or not draft.wanted else refs


def is_distinct(draft: Draft) -> bool:
    if draft.find("distinct"):
        return True
    # "Which cities" and "list all categories" ask for each one once.
    only = draft.listed[0] if len(draft.listed) == 1 and not draft.groups else None
    if only is None or only.kind != "column" or draft.order or only.owner:
        return False
    which = draft.before(only).kind == "which"
    if of_kind(draft.nouns, "table") and not which:
        return False
    column = draft.schema.plain(only.ref)
    if column and column[1] in draft.schema.label(column[0]):
        return False
    # Two equal amounts are two amounts, but a grade or a floor is a kind.
    return not draft.schema.is_quantity(only.ref) or (
        which and not draft.schema.is_additive(only.ref)
    )


def in_unit(draft: Draft, groups: list[Group]) -> list[Group]:
    """Converts each column that has such a unit to the one asked for."""
    for item in draft.find("in_unit"):
        size = unit_size(item.arg())

        def converted(part: Any, unit: str = item.arg(), size: object = size and size[0]) -> Any:
            stored = isinstance(part, Ref) and unit_size(unit_of(draft.schema, part))
            return part.but(unit=unit) if stored and stored[0] == size else part

        def measured(part: Any, convert: Callable[[Any], Any] = converted) -> Any:
            return part.but(of=convert(part.of)) if isinstance(part, Aggregate) else part

        draft.swap(partial(rewrite, change=measured))
        groups = list(map(converted, groups))
    return groups


def measure_as_defined(draft: Draft, linked: Sequence[Item]) -> None:
    """Orders are counted, and "their value" is added up, as the definitions have it."""
    schema, counts = draft.schema, dict[object, Measure]()
    tests = [*draft.filters, *(test for figure in draft.figures for test in figure.part)]
    picked = any(
        isinstance(part, Seen) and part.each.table for part in walk((*tests, *draft.measures))
    )
    named = [item.ref for item in of_kind(linked, "column") if item.cost <= EXACT]
    parts = list(walk(tuple(draft.measures)))
    tests += [part for part in parts if isinstance(part, Condition)]
    for part in () if picked else parts:
        if isinstance(part, Aggregate) and part == Aggregate(part.function, part.of):
            metric = sole_sum_of(schema, part.of, part.function)
            if metric is None or left_out(schema, metric, tests) or part.of.since or part.of.unit:
                continue
            # "Fees" are the fee income, though a column has that very name. "Amount" is not.
            shared = set(schema.split(metric.name)) & set(
                schema.words(*schema.plain(part.of) or ("",))
            )
            is_its_name = shared or part.of.column in metric.name
            if part.of not in named or is_its_name or only_leaves_out(schema, metric):
                counts[part] = metric
    for item in of_kind(linked, "table"):
        rows, own = Aggregate("count", item.ref), item.namesake or _plain_count(draft, item.ref)
        if amount := _named_after(draft, item, linked):
            counts[rows] = amount
        elif own and counted_by(schema, own) and not left_out(schema, own, tests):
            counts[rows] = own
        else:
            counts[rows] = _those_active(draft, item.ref) or rows_counted(schema, item.ref.table)
    if counts:
        draft.swap(partial(rewrite, change=lambda part: counts.get(part, part)))


def _named_after(draft: Draft, table: Item, linked: Sequence[Item]) -> Measure | None:
    """With no word for counting, 回款 is the one metric whose name begins so: 回款金额."""
    if not draft.context.chinese or of_kind(linked, "count", "many", "each", "avg", "cmp", "after"):
        return None
    metrics = draft.schema.definitions.metrics.values()
    found = [
        Metric(m.name)
        for m in metrics
        if any(name.startswith(table.text) for name in (m.name, *m.aliases))
        if m.tables[:1] == table.tables[:1] and not (m.ratio or m.where)
    ]
    return found[0] if len(found) == 1 and traits_of(draft.schema, found[0]).additive else None


def _plain_count(draft: Draft, things: Ref) -> Measure | None:
    """The "shipment count", which "shipments" name too, so that the two make one reading."""
    schema = draft.schema
    own = (*schema.words(things.table), "count")
    names = [m.name for m in schema.definitions.metrics.values() if schema.split(m.name) == own]
    return next((Metric(n) for n in names if counted_by(schema, Metric(n)) == things), None)


def _those_active(draft: Draft, things: Ref) -> Measure | None:
    """The headcount, for a number of employees that names none of their dates."""
    schema = draft.schema
    metrics = (
        Metric(m.name) for m in schema.definitions.metrics.values() if m.active and not m.where
    )
    found = [metric for metric in metrics if counted_by(schema, metric) == things]
    refs = (part for part in walk((*draft.measures, *draft.filters)) if isinstance(part, Ref))
    dated = draft.timing.time or any(map(draft.context.is_date, refs))
    return (
        found[0] if len(found) == 1 and not (dated or schema.times.is_event(things.table)) else None
    )
