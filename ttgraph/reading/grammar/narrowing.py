"""Decides which rows a request is about, and which of them are the part in a share."""

from itertools import permutations

from ttgraph.plans import (
    Aggregate,
    AmongTop,
    Compare,
    Condition,
    Exists,
    Group,
    Having,
    In,
    InPeriod,
    IsNull,
    Metric,
    Not,
    Or,
    Seen,
    Span,
    home_of,
    walk,
)
from ttgraph.reading.building import is_bucket
from ttgraph.reading.conditions import negated, positive, subject, values_of
from ttgraph.reading.grammar.clauses import last_phrase, share_part
from ttgraph.reading.grammar.draft import Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import counted_by, is_a, limits_of, metrics_in, unlimited
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

LOOSE = 0.6
"""From this cost on, a stored value was found by another form of its word."""


def apply_conditions(draft: Draft, groups: list[Group]) -> None:
    conds = draft.find("cond")
    _side_by_side(draft, conds, groups)
    is_share = any(figure.share for figure in draft.figures)
    part = share_part(draft.items, conds, grouped=bool(groups)) if is_share else []
    tests = [test for item in conds if item not in part for test in _each_of(draft, item, groups)]
    _check_together(draft, tests, groups)
    draft.filters += tests
    shared = limits_of(draft.measures[0]) if draft.measures else ()
    # One that depends on the period must stay with its measure, which may be moved back.
    movable = not any(isinstance(each, Seen) for each in walk(shared))
    alike = movable and all(limits_of(measure) == shared for measure in draft.measures)
    if not is_share:
        if alike and not draft.find("having"):
            draft.filters += shared
            draft.swap(unlimited)
        return
    own = tuple(_scoped(draft, item) for item in part)
    earlier = draft.items[: draft.items.index(part[0])] if part else []
    if len(draft.figures) > 1 and len(last_phrase(earlier)) < len(earlier):
        draft.context.cue("own_part")
    if not own and shared and (not groups or not movable):
        own = shared
        draft.swap(unlimited)
    if tops := tuple(each for each in draft.filters if isinstance(each, AmongTop)):
        if own:
            raise Refusal("It does not say which part the share is of.")
        own, draft.filters = tops, [each for each in draft.filters if each not in tops]
    draft.figures = [figure.but(part=own) if figure.share else figure for figure in draft.figures]
    if not own and not groups and not draft.context.partial:
        raise Refusal("It does not say which part the share is of.")


def _check_together(draft: Draft, tests: list[Condition], groups: list[Group]) -> None:
    if draft.find("both") and len(set(map(subject, tests))) == len(tests):
        raise Refusal('It is not clear what "both" applies to.')
    if draft.find("both") and not all(map(values_of, tests)):
        raise Refusal("It asks for two different rows at once. Write it in SQL.")
    for one, other in permutations(dict.fromkeys(tests), 2):
        if not draft.context.same(subject(one), subject(other)):
            continue
        tables = draft.schema.tables_of(subject(one)) if isinstance(one, In) else ()
        single = bool(tables) and all(draft.context.above(t, draft.base(groups)) for t in tables)
        if single and isinstance(other, In):
            raise Refusal("No row can have both values. Ask for each apart.")
        match one, other:
            case Compare(_, ">" | ">=", int() | float() as low), Compare(_, "<" | "<=", high):
                if not isinstance(high, int | float) or high < low:
                    raise Refusal("No row can meet both limits. Ask for each apart.")


def _each_of(draft: Draft, item: Item, groups: list[Group]) -> list[Condition]:
    test = _attached(draft, item, _scoped(draft, item), groups)
    table = item.tables[0] if item.tables else ""
    is_loose = item.cost >= LOOSE and values_of(test) and table and (draft.measures or groups)
    if is_loose and not draft.context.above(table, draft.base(groups)):
        # "Trains that ran late" are not those with a complaint whose category is Lateness.
        named = (noun.ref.table for noun in draft.find("table"))
        if not any(draft.context.above(table, each) for each in named):
            raise Refusal(f'It is not clear how "{item.text}" narrows the question.')
    if isinstance(test, IsNull) and table and (draft.measures or groups):
        base = draft.base(groups)
        if not draft.context.above(table, base):
            # An apartment with no facility has no row of them, and so no row that lacks a name.
            return [Not(Exists(table, (Not(test),), base))]
    if "and" not in item.flags or not isinstance(test, In):
        return [test]
    if draft.find("both"):
        return [test.but(values=(value,)) for value in test.values]
    base = draft.base(groups)
    # A studio has many films, though each row is one film and has one director.
    shared = [ref for ref in groups if isinstance(ref, Ref) and ref.column]
    is_one_of_many = (
        not draft.measures and len(shared) == len(groups) == 1 and not draft.context.partial
    )
    is_one_of_many = is_one_of_many and not draft.schema.is_unique(
        shared[0].table, shared[0].column
    )
    is_one_of_many = is_one_of_many and bool(draft.find("that", "who", "have"))
    is_below = not all(draft.context.above(table, base) for table in item.tables)
    if (is_below or is_one_of_many) and test.of not in groups:
        raise Ambiguity(f'It is not clear whether "{item.text}" means both or either. Say which.')
    return [test]


def _attached(draft: Draft, item: Item, test: Condition, groups: list[Group]) -> Condition:
    """In "teachers of students in History", it is the students' department that counts."""
    before = draft.before(item)
    while before.kind in ("prep", "of", "rel", "that", "have", "is", "who"):
        before = draft.before(before)
    if (
        before.kind != "table"
        or isinstance(positive(test), Exists | Or | Seen)
        or not item.tables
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


def _side_by_side(draft: Draft, conds: list[Item], groups: list[Group]) -> None:
    """Several values or periods that are to be shown one row each."""
    apart = draft.find("each", "apart")
    for item in conds:
        if (
            "several" in item.flags
            and item.filter
            and (
                apart
                or draft.wanted in ("table", "chart")
                or ("and" in item.flags and draft.measures and is_a(draft.measures[0], "avg"))
            )
            and (draft.measures or (apart and draft.context.partial))
            and subject(item.filter) not in groups
            and (apart or not groups)
        ):
            groups.append(subject(item.filter))
    if spans := draft.timing.several:
        dated = draft.measures and draft.schema.times.has(draft.base(groups))
        if draft.find("both") or not (dated or draft.context.partial):
            raise Refusal("It names several periods. Ask for each apart.")
        draft.filters.append(InPeriod(draft.timing.time or Ref(), spans))
        summed = any(
            "said" in i.flags for i in draft.items if i.measure and not is_a(i.measure, "count")
        )
        if not (any(map(is_bucket, groups)) or draft.find("or") or summed):
            groups.insert(0, Ref.model_validate({"grain": spans[0].grain}))


def _scoped(draft: Draft, item: Item) -> Condition:
    """The condition. "Invoices that contain Rock" is about whole invoices, and says so."""
    test = item.filter or IsNull(item.ref)
    if isinstance(test, Exists | Or | Not | Seen) or not draft.measures or not item.tables:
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
    # In "who has the highest total of unpaid bills", the condition is part of the figure.
    if owner and any(owner.start < rank.start < item.start for rank in draft.find("rank")):
        return test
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
    return Exists(item.tables[0], (test,), owner.ref.table)


def require_mentioned(draft: Draft, groups: list[Group]) -> None:
    """A table that is only named must have a related row: customers who placed an order."""
    if not draft.measures and (draft.context.partial or draft.figures):
        return
    base, schema = draft.base(groups), draft.schema
    _date_by_the_noun(draft, base)
    for group in draft.groups:
        # "For each courier" does not ask about the orders that had none.
        if group.arg() == "each" and draft.measures and _may_lack(draft, base, group.ref):
            draft.filters.append(Exists(group.ref.table))
    used = {t for item in draft.items if item.kind != "table" for t in item.tables}
    used |= {t for ref in groups if isinstance(ref, Ref) for t in schema.tables_of(ref)}
    used |= {subject(each).table for each in draft.filters}
    for item in draft.find("table"):
        table = item.ref.table
        if item in draft.implied or _measured_over(draft, item):
            continue
        related = [
            c for c in draft.filters if isinstance(positive(c), Exists) and subject(c) == item.ref
        ]
        if any(_has_none(each) for each in related) and not item.flags & {"owner"}:
            raise Refusal(f'It asks both for rows with "{item.text}" and for rows with none.')
        if related:
            continue
        if "trade" in item.flags and schema.words(base)[-1] in word_class("trade"):
            continue
        if table == base and item.via:
            draft.filters.append(Exists(item.tables[-1]))
        if table == base or item in draft.listed or item is draft.ranked:
            continue
        if schema.joins.is_above(table, base, draft.via()):
            if (
                table not in used
                and not item.flags & {"verb", "owner"}
                and draft.before(item).kind in ("have", "some")
            ):
                draft.filters.append(Exists(table))
            elif (
                table not in used
                and not schema.times.is_event(table)
                and not any(draft.context.above(t, table) for t in used)
            ):
                draft.context.cost += 1
        elif table not in used or (draft.period and schema.times.is_event(table)):
            on_way = any(
                table in (step.target for step in schema.joins.path(base, other, draft.via()))
                for other in used - {""}
            )
            if not on_way or (
                schema.times.has(table)
                and not schema.times.has(base)
                and (draft.period or draft.context.occasion.period)
            ):
                loose = item.cost > 0.3 and "verb" not in item.flags
                if loose or (draft.before(item).kind == "of" and not schema.times.has(table)):
                    raise Refusal(f'It is not clear how "{item.text}" narrows the question.')
                metrics = schema.definitions.metrics.values()
                is_now = not (draft.period or draft.context.occasion.period)
                is_now = is_now and draft.before(item).text.lower() in ("on", "in")
                if is_now and any(m.active and table in m.tables for m in metrics):
                    raise Ambiguity(
                        f'"{item.text}" may be those that still run, or any. Say which.'
                    )
                own = next(metrics_in(schema, item.namesake), None)
                is_a_part = own and own.where and counted_by(schema, item.namesake)
                seen = Seen(Ref(table=base), item.namesake) if item.namesake and is_a_part else None
                draft.filters += [Exists(table), *filter(None, [seen])]
                _date_by_the_verb(draft, item, base)


def count_those_with_events(draft: Draft) -> None:
    """The members who bought twice in May are not also those who joined in May."""
    schema, measure = draft.schema, draft.measures[0] if len(draft.measures) == 1 else None
    things = counted_by(schema, measure)
    if not things or things.column or not things.table or draft.timing.time:
        return
    if not schema.times.lasts(things.table):
        return
    own = next(metrics_in(schema, measure), None)
    tables = [c.table for c in draft.filters if isinstance(c, Exists)]
    tested = (part for c in draft.filters if isinstance(c, Having) for part in walk(c.test))
    tables += [home_of(schema, part) for part in tested if isinstance(part, Metric | Aggregate)]
    events = {t for t in tables if schema.times.has(t) and draft.context.above(things.table, t)}
    is_dated = schema.times.has(things.table) or (own and own.active)
    is_plain = is_a(measure, "count") or not any(item.measure == measure for item in draft.items)
    has_a_period = draft.period or draft.context.occasion.period
    if is_dated and is_plain and has_a_period and len(events) == 1:
        counted = Aggregate("distinct", things, over=events.pop())
        draft.swap(lambda _: counted)


def date_the_related_rows(draft: Draft, groups: list[Group]) -> None:
    """Of "customers with no orders in May", May is when they did not order, not when they came."""
    schema, period = draft.schema, draft.period or (draft.context.occasion.period and Span())
    if not period or period.bound == "ever" or draft.timing.time or draft.context.partial:
        return
    if not all(is_a(measure, "count") for measure in draft.measures):
        return
    base = draft.base(groups)
    if not (schema.times.lasts(base) and schema.times.has(base)):
        return
    for at, test in enumerate(draft.filters):
        related = positive(test)
        if not isinstance(related, Exists) or draft.context.above(related.table, base):
            continue
        if date := schema.times.of(related.table):
            during = InPeriod(Ref(table=date[0], column=date[1]), (period,))
            dated = related.but(where=(*related.where, during))
            draft.filters[at] = negated(dated, isinstance(test, Not))
            draft.period = Span(bound="ever")


def _has_none(test: Condition) -> bool:
    return isinstance(test, Not) and isinstance(test.of, Exists) and not test.of.where


def _date_by_the_noun(draft: Draft, base: str) -> None:
    """In a listing for "exhibitions in 2004", it is their own year that counts."""
    periods = [] if draft.measures or draft.timing.time else draft.timing.periods
    nouns = [noun for noun in draft.nouns if periods and noun.start < periods[0].start]
    table = nouns[-1].ref.table if nouns and nouns[-1].kind == "table" else base
    dates = draft.schema.times.dates(table) if table != base else []
    if len(dates) == 1 and not draft.schema.in_class(Ref(table=table, column=dates[0]), "life"):
        draft.timing.time = Ref(table=table, column=dates[0])


def _date_by_the_verb(draft: Draft, event: Item, base: str) -> None:
    """Orders refunded in May go by the refund's date, if it has one of its own."""
    times, dated = draft.schema.times, draft.period or draft.context.occasion.period
    if dated and event.flags & {"verb", "trade"} == {"verb"} and times.has(base):
        own = times.own(event.ref.table)
        if own and not draft.timing.time:
            draft.timing.time = Ref(table=own[0], column=own[1])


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
    if measure not in draft.measures or not isinstance(measure, Aggregate):
        return False
    home = home_of(draft.schema, measure)
    if (
        measure.function not in ("sum", "avg")
        or name == home
        or not draft.context.above(home, name)
        or draft.schema.times.has(home)
    ):
        return False
    draft.swap(lambda each: measure.but(over=name) if each == measure else each)
    return True
