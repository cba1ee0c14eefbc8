"""Rules for "none", "not", "or" and the verbs that only tie nouns together."""

from ttgraph.plans import Compare, Dated, Exists, InPeriod, IsNull, Not, Or
from ttgraph.reading.conditions import negated
from ttgraph.reading.grammar.context import NOUNS, Context, cond, tables_named
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import counted_by
from ttgraph.semantics import Ambiguity, Ref, Refusal, Ungrammatical

RULES: list[Rule] = []
_SMALL = ("prep", "is", "have", "that", "who", "either")
_TIES = "(have|rel|verb|prep|is|some|by|of|contains|either)"


def _subject(context: Context, m: Match) -> str:
    """The table that a clause is about: named before it in English, and after it in Chinese."""
    sides = [m.after, m.before[::-1]] if context.chinese else [m.before[::-1]]
    for side in sides:
        for item in side:
            if item.kind == "table" and "verb" not in item.flags and "owner" not in item.flags:
                return item.ref.table
            if (things := counted_by(context.schema, item.measure)) and not things.column:
                return things.table
    return next(
        iter(tables_named(item for item in (*m.before, *m.after) if item.kind in NOUNS)), ""
    )


@rule(RULES, "noun=(table|column|measure) word=(rel|verb) prep*")
def _with_no_object(context: Context, m: Match) -> list[Item] | None:
    """Of "customers we delivered to in May", May is not when they became customers."""
    word, times = m["word"], context.schema.times
    is_an_event = "we" in word.flags and (word.kind == "rel" or "stored" in word.flags)
    is_an_event = is_an_event and m.precedes("period", "end", "stop")
    if is_an_event and m["noun"].tables and all(map(times.lasts, m["noun"].tables)):
        raise Ungrammatical(f'Nothing in the data says what "{word.text}" means.')
    return None


@rule(RULES, "word=rel")
def _tie(context: Context, m: Match) -> list[Item] | None:
    """A verb says nothing new only between two things. "Used cars" are not all cars."""
    things = (*NOUNS, "cond", "measure", "having", "rank", "group", "period", "each")
    before = sum(item.kind in (*things, "who") for item in m.before)
    after = any(item.kind in things for item in m.after)
    adjective = m.precedes(*NOUNS) and m.follows(
        "start", "ask", "list", "of", "prep", "many", "count"
    )
    # The litres of fuel "used" are the litres of fuel.
    is_spent = m.follows("measure", "column") and context.is_quantity(m.before[-1].ref)
    amounts = [i for i in m.before if i.measure and not counted_by(context.schema, i.measure)]
    is_spent = is_spent or bool(amounts and "we" in m["word"].flags)
    asked = is_spent or (before > 1 and not (m.follows("is") and m["word"].text.endswith("ed")))
    # "Paid in cash" names a method, but "paid in May" is an event of its own.
    event = m["word"].text.lower().startswith("paid") and m.precedes("period", "now")
    if adjective or event or not before or not (after or asked):
        raise Refusal(f'Nothing in the data says what "{m["word"].text}" means.')
    return None


@rule(RULES, "first=cond table? comma? or (that|have|is|prep|rel|who|verb|table)* second=cond")
def _either(context: Context, m: Match) -> list[Item] | None:
    first, second = m["first"], m["second"]
    named = {item.ref.table for item in m.items if item.kind == "table"}
    if not first.filter or not second.filter or not named <= {*first.tables, *second.tables}:
        return None
    before = [item.kind for item in reversed(m.before) if item.kind not in _SMALL]
    after = [item.kind for item in m.after if item.kind not in _SMALL]
    if m.precedes("cond") or any(
        side[:2] in (["and", "cond"], ["comma", "cond"]) for side in (before, after)
    ):
        raise Ambiguity('It is not clear whether "and" or "or" comes first. Ask for each apart.')
    choices = first.filter.parts if isinstance(first.filter, Or) else (first.filter,)
    test = Or((*choices, second.filter))
    return [m.made("cond", filter=test, tables=first.tables + second.tables)]


@rule(RULES, "first=period comma? and? (verb|have)* (not|no) (verb|table|prep|have|some)* period")
def _dated_then_not(context: Context, m: Match) -> list[Item] | None:
    """The same, where "ordered" was read as the order's date."""
    first = m["first"]
    if not first.tables:
        return None
    event = Item("table", ref=Ref(table=first.tables[0]), tables=first.tables[:1]).flagged("verb")
    if context.schema.times.own(event.ref.table) != context.schema.plain(first.ref):
        raise Refusal("It names two dates for one period.")
    return [event, first.but(ref=Ref(), tables=()), *m.items[1:]]


@rule(
    RULES,
    "event=table prep? first=period comma? and? (verb|have)* (not|no)"
    " (verb|table|prep|have|some)* second=period",
    "event=table prep? both prep? first=period and prep? second=period",
)
def _then_but_not(context: Context, m: Match) -> list[Item] | None:
    """Customers who ordered in May but not in June."""
    event, subject = m["event"], _subject(context, m)
    date = context.schema.times.of(event.ref.table)
    if date is None or not subject or context.above(event.ref.table, subject):
        return None
    made = [Item("ever")]
    for name in ("first", "second"):
        during = InPeriod(Ref(table=date[0], column=date[1]), m[name].spans[:1])
        lacking = name == "second" and not m.has("both")
        test = negated(Exists(event.ref.table, (during,), subject), lacking)
        made.append(m.made("cond", filter=test, tables=(subject,)))
    return made


@rule(
    RULES,
    f"(not|no) {_TIES}* inside=((cond|period)* table ({_TIES}|cond|table|named|that|period)*)",
)
def _none(context: Context, m: Match) -> list[Item] | None:
    inside = m.all("inside")
    table = next(item for item in inside if item.kind == "table")
    subject = _subject(context, m)
    conds = [item for item in inside if item.filter]
    direct = m.items[0].kind == "not" and m.items[1].kind == "cond"
    if (
        not subject
        or subject == table.ref.table
        or direct
        or ("owner" in table.flags and context.above(table.ref.table, subject))
    ):
        return None
    if context.above(table.ref.table, subject) and conds:
        return None
    own = [item for item in conds if all(context.above(each, subject) for each in item.tables)]
    where = tuple(item.filter for item in conds if item.filter and item not in own)
    periods = [item for item in inside if item.kind == "period"]
    further = tuple(item.ref.table for item in inside if item.kind == "table")
    test = Not(Exists(table.ref.table, where, subject))
    made = m.made("cond", filter=test, tables=(subject,))
    return [made.but(via=made.via + further), *own, *periods]


@rule(RULES, f"(not|no) {_TIES}* table=table? cond=cond besides?", "cond=cond besides")
def _not(context: Context, m: Match) -> list[Item] | None:
    item = m["cond"]
    if item.filter is None:
        return None
    subject = _subject(context, m)
    if m.items[0].text.lower() == "never" and all(
        context.above(table, subject) for table in item.tables
    ):
        raise Refusal('It is not clear which rows "never" is about. Name them.')
    if (
        m.get("table")
        and m["table"].ref.table in item.tables
        and m.has("no", "have")
        and "owner" not in m["table"].flags
    ):
        raise Refusal("It is not clear what must have none. Name the table.")
    nouns = [each for each in m.before if each.kind in NOUNS and "owner" not in each.flags]
    lacking = m.has("no") or (m.has("have") and m.has("some", "table"))
    if lacking and nouns and all(each.kind == "column" for each in nouns):
        # A city with no gold member is not the city of a member who is not gold.
        raise Refusal(f'It is not clear which rows of "{nouns[0].text}" must have none.')
    return [
        *m.all("table"),
        cond(m.made("cond", item), negated(item.filter)),
    ]


@rule(RULES, "(have|some|verb)+ column=column")
def _has_a(context: Context, m: Match) -> list[Item] | None:
    """Customers with a fax, and loans with a late fee. Those "with their fax" are all of them."""
    column = m["column"]
    said = m.follows("table", "that", "who", "measure", "period", "start")
    if column.flags & {"plural", "definite"} or not said or not column.ref.column:
        return None
    if any(item.kind == "rank" for item in m.before):
        return None
    if context.is_quantity(column.ref):
        some = "indefinite" in column.flags or m.has("some")
        test = Compare(column.ref, ">", 0)
        return (
            [m.made("cond", column, filter=test)] if some and not m.precedes("of", "cmp") else None
        )
    if m.has("verb") or not m.precedes("end", "stop", "poss"):
        return None
    return [m.made("cond", column, filter=negated(IsNull(column.ref)))]


@rule(RULES, "not? (have|is)? column=column")
def _happened(context: Context, m: Match) -> list[Item] | None:
    """Shipped orders have a ship date."""
    column = m["column"]
    if "verb" not in column.flags or not context.is_date(column.ref):
        return None
    if m.precedes("prep") and m.after[0].text.lower() == "by" and m.follows("that"):
        return None
    if any(item.kind == "when" for item in m.before):
        return [column.but(flags=frozenset())] if not m.has("not") else None
    subject = _subject(context, m)
    if m.has("not") and subject and not context.above(column.tables[0], subject):
        test = Not(Exists(column.tables[0], (negated(IsNull(column.ref)),), subject))
        return [m.made("cond", filter=test, tables=(subject,))]
    others = [
        item
        for item in (*m.before, *m.after)
        if item.kind in ("period", "group") and not item.tables
    ]
    others += [item for item in (*m.before, *m.after) if item.kind in ("earlier", "shift", "now")]
    if (others or context.occasion.period) and not m.has("not"):
        return [m.made("time", column)]
    return [m.made("cond", column, filter=negated(IsNull(column.ref), not m.has("not")))]


@rule(RULES, "thing=measure (is|that|have)* date=time", "date=time poss? thing=measure")
def _dated_by_its_event(context: Context, m: Match) -> list[Item] | None:
    """Of orders placed and orders shipped, each goes by its own date."""
    thing, column = m["thing"], context.schema.plain(m["date"].ref)
    if not thing.measure or not column or any(item.kind == "share" for item in m.before):
        return None
    if not any(item.measure for item in (*m.before, *m.after)):
        return None
    return [m.made("measure", thing, measure=Dated(thing.measure, m["date"].ref))]
