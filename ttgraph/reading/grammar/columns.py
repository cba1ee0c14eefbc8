"""Decides what the rows of an answer are: its groups, or its listed columns."""

from collections.abc import Collection

from ttgraph.plans import (
    Aggregate,
    Group,
    home_of,
)
from ttgraph.reading.fragment import Figure
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.draft import OPENERS, Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    is_a,
)
from ttgraph.semantics import Ref, Refusal, Ungrammatical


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
