"""Decides which measures a request asks to see."""

from itertools import pairwise

from ttgraph.plans import (
    Aggregate,
    Measure,
    home_of,
)
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.draft import OPENERS, Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    count_of,
    counted_by,
    metrics_in,
    only_those_of,
)
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class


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
        if not own or draft.context.chinese:
            continue
        ratio = next(metrics_in(draft.schema, others[0]), own).ratio
        # The average basket "for Web transactions" is over those already.
        if not (ratio and ratio[1] == own.name):
            is_of_them = not (own.active or own.snapshot) and aggregate_in(others[0])
            if not is_of_them or home_of(draft.schema, others[0]) != things.table:
                continue
            draft.filters += only_those_of(draft.schema, item.measure)
            if own.time:
                draft.timing.time = Ref(table=own.time[0], column=own.time[1])
        draft.measures = others
        draft.items = [each for each in draft.items if each is not item]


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
