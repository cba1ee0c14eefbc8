"""Decides which rows a request is about, and which of them are the part in a share."""

from ttgraph.plans import home_of
from ttgraph.plans.plan import Filter, Measure, Share
from ttgraph.reading.clauses import share_part
from ttgraph.reading.draft import Draft
from ttgraph.reading.items import Item
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class


def apply_conditions(draft: Draft, groups: list[Ref]) -> Share | None:
    conds = draft.find("cond")
    _side_by_side(draft, conds, groups)
    is_share = bool(draft.find("share", "makes_up", "rate")) and not draft.timing.comparison
    part = share_part(draft.items, conds, grouped=bool(groups)) if is_share else []
    tests = [test for item in conds if item not in part for test in _each_of(draft, item, groups)]
    if draft.find("both") and len({test.on for test in tests}) == len(tests):
        raise Refusal('It is not clear what "both" applies to.')
    if draft.find("both") and any(test.op != "=" for test in tests):
        raise Refusal("It asks for two different rows at once. Write it in SQL.")
    for test in tests:
        twins = [
            other
            for other in tests
            if other != test
            and draft.context.same(other.on, test.on)
            and other.op == test.op == "="
            and not other.negated
            and not test.negated
        ]
        if twins and all(
            draft.context.above(t, draft.base(groups)) for t in draft.schema.tables_of(test.on)
        ):
            raise Refusal("No row can have both values. Ask for each apart.")
    for low in (
        test for test in tests if test.op in (">", ">=") and isinstance(test.values[0], int | float)
    ):
        for high in (test for test in tests if test.op in ("<", "<=") and test.on == low.on):
            if not isinstance(high.values[0], int | float) or high.values < low.values:
                raise Refusal("No row can meet both limits. Ask for each apart.")
    draft.filters += tests
    shared = draft.measures[0].filters if draft.measures else ()
    if (
        not is_share
        and all(m.filters == shared and not m.per for m in draft.measures)
        and not draft.find("having")
    ):
        draft.filters += shared
        draft.order = [
            o.but(by=o.by.but(filters=())) if isinstance(o.by, Measure) else o for o in draft.order
        ]
        draft.measures = [measure.but(filters=()) for measure in draft.measures]
    if not is_share:
        return None
    own = tuple(_scoped(draft, item) for item in part)
    if not own and not groups and shared:
        own, draft.measures = shared, [draft.measures[0].but(filters=()), *draft.measures[1:]]
    if tops := tuple(each for each in draft.filters if each.op in ("top", "bottom")):
        if own:
            raise Refusal("It does not say which part the share is of.")
        own, draft.filters = tops, [each for each in draft.filters if each not in tops]
    if not own and not groups and not draft.context.partial:
        raise Refusal("It does not say which part the share is of.")
    return Share(part=own)


def _each_of(draft: Draft, item: Item, groups: list[Ref]) -> list[Filter]:
    test = _attached(draft, item, _scoped(draft, item), groups)
    if "and" not in item.flags or test.negated:
        return [test]
    if draft.find("both"):
        return [test.but(values=(value,)) for value in test.values]
    base = draft.base(groups)
    if not all(draft.context.above(table, base) for table in item.tables) and test.on not in groups:
        raise Ambiguity(f'It is not clear whether "{item.text}" means both or either. Say which.')
    return [test]


def _attached(draft: Draft, item: Item, test: Filter, groups: list[Ref]) -> Filter:
    """In "teachers of students in History", it is the students' department that counts."""
    before = draft.before(item)
    while before.kind in ("prep", "of", "rel", "that", "have", "is", "who"):
        before = draft.before(before)
    if (
        before.kind != "table"
        or test.op in ("exists", "any")
        or "several" in item.flags
        or draft.context.partial
    ):
        return test
    table, base, joins = before.ref.table, draft.base(groups), draft.schema.joins
    if draft.context.above(table, base) or item.tables[0] in (table, base):
        return test
    way = {step.target for step in joins.path(base, item.tables[0], draft.via())}
    if table in way:
        return test
    raise Refusal(f'It is not clear whether "{item.text}" is about {table} or about {base}.')


def _side_by_side(draft: Draft, conds: list[Item], groups: list[Ref]) -> None:
    """Several values or periods that are to be shown one row each."""
    apart = draft.find("each", "apart")
    for item in conds:
        if (
            "several" in item.flags
            and item.filter
            and (
                apart
                or draft.wanted in ("table", "chart")
                or ("and" in item.flags and draft.measures and draft.measures[0].aggregate == "avg")
            )
            and draft.measures
            and not groups
        ):
            groups.append(item.filter.on)
    if spans := draft.timing.several:
        grains = {span.grain for span in spans}
        date = draft.timing.time or _event_date(draft, groups)
        if (
            len(grains) > 1
            or not grains <= {"day", "month", "quarter", "year"}
            or any(s.bound != "in" for s in spans)
            or not draft.measures
            or draft.find("both")
            or not draft.schema.times.has(draft.base(groups))
        ):
            raise Refusal("It names several periods. Ask for each apart.")
        draft.filters.append(Filter(on=date, op="during", values=spans))
        if (
            not any(group.grain for group in groups)
            and not draft.find("or")
            and not any(
                "said" in i.flags
                for i in draft.items
                if i.measure and i.measure.aggregate != "count"
            )
        ):
            groups.insert(0, Ref.model_validate({"grain": grains.pop()}))


def _event_date(draft: Draft, groups: list[Ref]) -> Ref:
    date = draft.schema.times.of(draft.base(groups))
    if date is None:
        raise Refusal("It names several periods. Ask for each apart.")
    return Ref(table=date[0], column=date[1])


def _scoped(draft: Draft, item: Item) -> Filter:
    """The condition. "Invoices that contain Rock" is about whole invoices, and says so."""
    test = item.filter or Filter()
    if test.op in ("exists", "any") or not draft.measures or test.negated:
        return test
    home = home_of(draft.schema, draft.measures[0])
    side = (
        draft.items[draft.items.index(item) :]
        if draft.context.chinese
        else draft.items[: draft.items.index(item)][::-1]
    )
    side = [
        i.but(kind="table", ref=Ref(table=i.owner)) if i.measure and i.owner else i for i in side
    ]
    owner = next(
        (
            i
            for i in side
            if i.kind == "table"
            and not i.flags & {"verb", "owner"}
            and not any(draft.context.above(t, i.ref.table) for t in item.tables)
        ),
        None,
    )
    if (
        not draft.find("contains", "have", "that", "who")
        or owner is None
        or not draft.context.above(owner.ref.table, home)
    ):
        return test
    if owner.ref.table != home and all(draft.context.above(table, home) for table in item.tables):
        if not draft.schema.times.is_event(owner.ref.table):
            raise Ambiguity(
                f'"{item.text}" could limit the measure, or only pick the {owner.text}.'
            )
    elif owner.ref.table != home:
        return test
    return Filter(on=Ref(table=item.tables[0]), op="exists", where=(test,), subject=owner.ref.table)


def require_mentioned(draft: Draft, groups: list[Ref]) -> None:
    """A table that is only named must have a related row: customers who placed an order."""
    if draft.context.partial and not draft.measures:
        return
    base, schema = draft.base(groups), draft.schema
    for group in draft.groups:
        # "For each courier" does not ask about the orders that had none.
        if group.arg() == "each" and draft.measures and _may_lack(draft, base, group.ref):
            draft.filters.append(Filter(on=group.ref, op="exists"))
    used = {t for item in draft.items if item.kind != "table" for t in item.tables}
    used |= {t for ref in groups for t in schema.tables_of(ref)}
    used |= {each.on.table for each in draft.filters}
    for item in draft.find("table"):
        table = item.ref.table
        if _measured_over(draft, item):
            continue
        related = [each for each in draft.filters if each.op == "exists" and each.on == item.ref]
        if any(each.negated and not each.where for each in related) and not item.flags & {"owner"}:
            raise Refusal(f'It asks both for rows with "{item.text}" and for rows with none.')
        if related:
            continue
        if "trade" in item.flags and schema.words(base)[-1] in word_class("trade"):
            continue
        if table == base and item.via:
            draft.filters.append(Filter(on=Ref(table=item.tables[-1]), op="exists"))
        if table == base or item in draft.listed or item is draft.ranked:
            continue
        if schema.joins.is_above(table, base, draft.via()):
            if (
                table not in used
                and not item.flags & {"verb", "owner"}
                and draft.before(item).kind in ("have", "some")
            ):
                draft.filters.append(Filter(on=item.ref, op="exists"))
            elif (
                table not in used
                and not schema.times.is_event(table)
                and not any(draft.context.above(t, table) for t in used)
            ):
                draft.context.cost += 1
        elif table not in used or (draft.timing.period and schema.times.is_event(table)):
            on_way = any(
                table in (step.target for step in schema.joins.path(base, other, draft.via()))
                for other in used - {""}
            )
            if not on_way or (
                schema.times.has(table)
                and not schema.times.has(base)
                and (draft.timing.period or draft.context.occasion.period)
            ):
                loose = item.cost > 0.3 and "verb" not in item.flags
                if loose or (draft.before(item).kind == "of" and not schema.times.has(table)):
                    raise Refusal(f'It is not clear how "{item.text}" narrows the question.')
                draft.filters.append(Filter(on=item.ref, op="exists"))


def _may_lack(draft: Draft, base: str, rows: Ref) -> bool:
    """Whether `rows` is a table that some rows of `base` have no row of."""
    schema = draft.schema
    if not rows.table or rows.column or not schema.joins.is_above(rows.table, base, draft.via()):
        return False
    path = schema.joins.path(base, rows.table, draft.via())
    return any(schema.sample(step.source, step.source_columns[0]).has_null for step in path)


def _measured_over(draft: Draft, table: Item) -> bool:
    """The weight of the stock items counts a model's weight once for each item."""
    before, name = draft.before(table), table.ref.table
    while before.kind == "cond":
        before = draft.before(before)
    measure = draft.before(before).measure if before.kind == "of" else None
    if measure not in draft.measures or not measure or measure.aggregate not in ("sum", "avg"):
        return False
    home = home_of(draft.schema, measure)
    if (
        measure.per
        or name == home
        or not draft.context.above(home, name)
        or draft.schema.times.has(home)
    ):
        return False
    draft.measures = [each.but(over=name) if each == measure else each for each in draft.measures]
    return True
