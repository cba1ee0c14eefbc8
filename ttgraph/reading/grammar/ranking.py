"""Decides what a ranking, an order or a condition on a measure is about."""

from ttgraph.plans import Aggregate, AmongTop, Having, Measure, home_of, traits_of
from ttgraph.reading.conditions import compared, same_thing
from ttgraph.reading.fragment import Figure, Sort, Test
from ttgraph.reading.grammar.draft import Draft
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import aggregate_in, counted_by, is_a
from ttgraph.semantics import Ambiguity, Ref, Refusal


def apply_ranking(draft: Draft) -> None:
    ranks, bases = draft.find("rank"), draft.find("basis")
    if len(ranks) == 2 and not ranks[0].measure and ranks[0].ref == Ref():
        ranks = [ranks[1].but(limit=ranks[1].limit or ranks[0].limit, start=ranks[0].start)]
        draft.items = [
            ranks[0] if i.start == ranks[0].start and i.kind == "rank" else i for i in draft.items
        ]
    if len(ranks) > 1 or len(bases) > 1:
        raise Refusal("It ranks by two things at once. Ask for each apart.")
    if not ranks:
        if bases and not draft.find("order"):
            _by(
                draft,
                bases[0],
                descending=True,
                subject=_subject(draft, bases[0], bases[0].measure),
            )
        return
    rank = ranks[0]
    sorts = [item for item in draft.find("order") if item.measure or item.ref.column]
    if not bases and not rank.measure and rank.ref == Ref() and sorts:
        bases = sorts[:1]
        draft.items = [item for item in draft.items if item is not sorts[0]]
    if "common" in rank.flags and (counts := _named_count(draft, rank)):
        at, rank = draft.items.index(rank), rank.but(measure=counts)
        draft.items[at] = rank
    by = bases[0] if bases else rank
    subject = _subject(draft, rank, None if "common" in rank.flags else by.measure)
    if "common" in rank.flags and not rank.measure and subject:
        by = rank.but(measure=Aggregate("count", Ref(table=_only_child(draft, subject.ref.table))))
    others = [group for group in draft.groups if group is not subject]
    if subject in draft.groups and subject.arg() == "each" and not (bases or draft.context.partial):
        raise Refusal(f'It does not say what to rank in each "{subject.text}".')
    if subject and others:
        # "Top 5 products by month" may be each month's best, or the year's best month by month.
        if any(g.arg() == "by" and not bases and not rank.measure for g in others) or not (
            by.measure or by.ref != Ref() or draft.measures or draft.context.partial
        ):
            raise Ambiguity('It is not clear whether the ranking starts anew. Say "in each".')
        draft.within = others
    elif draft.context.partial and others and all(g.arg() != "by" for g in others):
        draft.within = others
    draft.offset = rank.values[0] if rank.values else 0
    limits = [item.limit for item in draft.find("limit")]
    draft.limit = rank.limit or next(iter(limits), None)
    if draft.limit is None and (
        draft.within or not (subject and "plural" in subject.flags and by is not rank)
    ):
        draft.limit = 1
    if subject is None and not draft.context.partial and not draft.listed:
        if not by.ref.column:
            raise Refusal("It does not say what to rank.")
        subject = by.but(kind="column")
        draft.listed.append(subject)
    draft.ranked = subject
    _by(draft, by, descending=rank.descending, subject=subject)


def _named_count(draft: Draft, rank: Item) -> Measure | None:
    """The commonest reason "among the leavers" is by their number, and not by that of all."""
    rows = counted_by(draft.schema, rank.measure)
    return next((m for m in draft.measures if rows and counted_by(draft.schema, m) == rows), None)


def _subject(draft: Draft, item: Item, measure: Measure | None) -> Item | None:
    """The noun that a ranking or a condition on a measure is about."""
    counts = [
        i.but(kind="table", ref=things)
        for i in draft.find("measure")
        if i.measure != measure and (things := counted_by(draft.schema, i.measure))
        if aggregate_in(i.measure) or item.kind == "having"
    ]
    owners = [
        noun.but(kind="table", ref=Ref(table=noun.owner), start=noun.start + 1)
        for noun in draft.nouns
        if noun.owner
        and noun.ref.column in (*draft.schema.label(noun.owner), *draft.schema.key(noun.owner))
    ]
    nouns = sorted((*draft.nouns, *draft.groups, *counts, *owners), key=lambda noun: noun.start)
    nouns = [n for n in nouns if not draft.schema.is_quantity(n.ref) or n in draft.listed]
    nouns = [noun for noun in nouns if noun.kind != "group" or noun.arg() != "each"] or nouns
    if measure and not is_a(measure, "distinct"):
        nouns = [noun for noun in nouns if noun.ref != Ref(table=home_of(draft.schema, measure))]
    before = [noun for noun in nouns if noun.start < item.start]
    after = [noun for noun in nouns if noun.start >= item.start]
    following = draft.items[draft.items.index(item) + 1 :]
    adjacent = next(
        (i for i in following if i.kind not in ("cond", "poss", "limit", "period")), None
    )
    if after and (
        (
            adjacent is after[0]
            and not (before and after[0].kind == "group" and (item.kind == "having" or item.limit))
        )
        or not before
        or (draft.context.chinese and not draft.find("which"))
    ):
        return after[0]
    return before[-1] if before else None


def _only_child(draft: Draft, table: str) -> str:
    children = {step.target for step in draft.schema.joins.steps(table) if not step.up}
    if len(children) != 1:
        raise Refusal(f"It does not say what to count for each of {table}.")
    return children.pop()


def _by(draft: Draft, by: Item, *, descending: bool, subject: Item | None) -> None:
    """Order by a measure or a column, which is summed if the subject has many of its rows."""
    schema = draft.schema
    measure = by.measure
    if subject and is_a(measure, "count") and (things := counted_by(schema, measure)):
        tally = ("number", *schema.words(things.table))
        columns = [c.name for t in subject.tables[:1] for c in schema.table(t).columns]
        if own := [name for name in columns if schema.words(subject.tables[0], name) == tally]:
            raise Ambiguity(f"It could count the {things.table}, or take {own[0]}. Say which.")
    if not measure and by.ref.column + by.ref.defined and subject:
        table = by.tables[0]
        own_rows = subject.ref == Ref(table=table) or subject.ref == by.ref
        lasting = not schema.times.has(table) and len(schema.catalog.tables) > 1
        if (
            not own_rows
            and schema.is_additive(by.ref)
            and not (lasting and table in subject.tables)
        ):
            measure = Aggregate("sum", by.ref)
    if not measure and by.ref == Ref():
        if not (draft.measures or draft.context.partial or draft.find("attainment", "change")):
            raise Ambiguity('It does not say what to rank by. Add "by" and a measure.')
        if subject and draft.measures and draft.find("share") and not draft.find("its"):
            return _by(
                draft, by.but(measure=draft.measures[0]), descending=descending, subject=subject
            )
        draft.order.append(Sort(None, descending))
    elif draft.limit and subject and _is_narrowing(draft, subject, measure):
        if (measure is None and not draft.measures) or (
            measure and not any(item.measure for item in draft.find("measure"))
        ):
            raise Refusal("It lists one thing and ranks another. Ask for the top one first.")
        if measure is None and draft.context.is_date(by.ref):
            raise Refusal("Many rows may share the first or last date. Name that date.")
        basis = measure or Aggregate("max" if descending else "min", by.ref)
        if draft.offset or draft.within:
            raise Refusal("It lists one thing and ranks another. Ask for the ranking first.")
        draft.filters.append(AmongTop(subject.ref, draft.limit, basis, descending))
        draft.limit = draft.ranked = None
        draft.listed = [item for item in draft.listed if item is not subject]
        return None
    else:
        if measure:
            draft.measures = (
                [measure, *draft.measures] if measure not in draft.measures else draft.measures
            )
        draft.order.append(Sort(Figure(measure) if measure else by.ref, descending))
    if (subject and draft.measures and subject not in (*draft.listed, *draft.groups)) or (
        subject and not draft.listed and not draft.groups
    ):
        draft.listed.append(subject)
    return None


def _is_narrowing(draft: Draft, subject: Item, measure: Measure | None) -> bool:
    """Whether a ranking only picks rows for something else: the staff of the top store."""
    if draft.context.partial:
        return False
    shares = [item for item in draft.find("share") if item.start < subject.start]
    if draft.context.chinese or draft.after(subject).kind == "poss":
        shares = (
            [] if draft.find("and", "with", "comma", "apart") else draft.find("share", "makes_up")
        )
    if shares and measure and not draft.compares and not draft.find("each", "group"):
        return True
    if measure is None:
        below = (
            any(
                not draft.context.above(t, subject.tables[0])
                for i in draft.listed
                for t in i.tables
            )
            if subject.tables
            else False
        )
        each = any(draft.before(item).kind == "its" for item in draft.find("measure"))
        if each and draft.limit != 1:
            raise Refusal('It ranks by one thing and asks for another. Say "by" and a measure.')
        return bool(draft.measures) or (below and subject.kind == "table")
    said = [
        i
        for i in draft.find("measure")
        if i.start < subject.start
        and (
            ("said" in i.flags and i.measure != measure)
            or (draft.limit == 1 and draft.after(i).kind == "of")
        )
    ]
    below = subject.kind == "table" and any(
        not draft.context.above(t, subject.ref.table) for i in draft.listed for t in i.tables
    )
    return (bool(said) and not draft.context.chinese and subject not in draft.listed) or below


def apply_sorting(draft: Draft) -> None:
    for item in draft.find("order"):
        if draft.find("basis") and not draft.find("rank") and (item.measure or item.ref != Ref()):
            raise Refusal("It ranks by two things at once. Ask for each apart.")
        by = (
            next(iter(draft.find("basis")), item)
            if not item.measure and item.ref == Ref()
            else item
        )
        if by.measure or by.ref != Ref():
            summed = Aggregate("sum", by.ref)
            if by.measure or summed in draft.measures:
                measure = by.measure or summed
                draft.measures += [measure]
                draft.order.append(Sort(Figure(measure), item.descending))
            else:
                alike = [m for m in draft.measures if (a := aggregate_in(m)) and a.of == by.ref]
                draft.order.append(Sort(Figure(alike[0]) if alike else by.ref, item.descending))
        elif draft.context.partial and item.arg():
            draft.order.append(Sort(Ref(), item.descending))
        elif (draft.measures and not item.arg()) or draft.context.partial:
            draft.order.append(Sort(None, item.descending))
        else:
            choices = [
                i
                for i in (*draft.listed, *draft.groups)
                if not item.arg() or not draft.schema.is_number(i.ref)
            ]
            if len(choices) != 1:
                raise Refusal("It does not say what to sort by.")
            descending = item.descending and "said" in item.flags
            draft.order.append(Sort(choices[0].ref, descending))


def apply_having(draft: Draft) -> None:
    for item in draft.find("having"):
        subject, test = _subject(draft, item, item.measure), item.test
        if test is None:
            continue
        measure = test.figure.measure
        if subject is None or test.figure.show or measure is None:
            asks = draft.wanted == "value" or draft.find("is")
            is_a_question = asks and set(draft.measures) <= {measure}
            if not (subject or is_a_question or test.figure.show or draft.context.partial):
                raise Refusal(f'It does not say what "{item.text}" is about.')
            if subject and subject not in (*draft.listed, *draft.groups):
                raise Refusal(
                    f'It is not clear how "{item.text}" narrows the figure. List them first.'
                )
            draft.tests.append(test)
            draft.measures += [measure] if measure and measure not in draft.measures else []
            continue
        # Those with no rows at all have fewer than five too, and no figure to be shown by.
        lacking = traits_of(draft.schema, measure).sums and _holds_for_zero(test)
        shown = subject.kind != "table" or subject in draft.listed
        plain = shown and len(draft.listed) == 1 and not draft.order and not lacking
        if not draft.measures and (plain or subject.kind == "column"):
            draft.measures.append(measure)
        rows = [each.ref for each in (*draft.listed, *draft.groups)]
        own = bool(rows) and all(same_thing(ref, subject.ref) for ref in rows)
        if (
            own
            and draft.measures
            and (not lacking or subject.kind != "table" or measure in draft.measures)
        ):
            draft.tests.append(test)
        else:
            each = draft.context.things(subject) or subject.ref
            draft.filters.append(Having(each, compared(measure, test.op, test.values)))


def _holds_for_zero(test: Test) -> bool:
    low, high = min(test.values), max(test.values)
    holds = {"<": low > 0, "<=": low >= 0, ">": low < 0, ">=": low <= 0}
    return bool(holds.get(test.op, low <= 0 <= high))
