"""Rules for where a customer stands in the period: new, returning, lapsed, kept."""

import re
from typing import Any

from ttgraph.plans import (
    Aggregate,
    And,
    Before,
    Cohort,
    Condition,
    Dated,
    Measure,
    Metric,
    Not,
    Seen,
    Share,
    ToDate,
    Where,
)
from ttgraph.reading.conditions import negated
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.history import History
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import counted_by, limited
from ttgraph.semantics import Ref, Refusal, word_class

RULES: list[Rule] = []


def _is_timed(item: Item) -> bool:
    return item.kind in ("period", "grain", "every", "now", "earlier", "shift", "trend")


@rule(
    RULES,
    "noun=(table|column|measure) (that|who|is|have|verb|trade|table|prep|period|rel)*"
    " word=first_time",
)
def _for_the_first_time(context: Context, m: Match) -> list[Item]:
    rest = [item for item in m.items[1:-1] if item.kind in ("period", "table")]
    return [m["word"].but(kind="stage", args=("new",)).flagged("first_time"), m["noun"], *rest]


@rule(RULES, "word=first_time (verb|trade|table|column)? poss? noun=(table|column|measure)")
def _first_time_before(context: Context, m: Match) -> list[Item] | None:
    if m.items[1].kind == "column" and len(m.items) > 2 and "verb" not in m.items[1].flags:
        return None
    return [m["word"].but(kind="stage", args=("new",)).flagged("first_time"), m["noun"]]


@rule(RULES, "word=(starters|leavers)")
def _joining_or_leaving(context: Context, m: Match) -> list[Item] | None:
    """The staff, counted by the date on which they came or went."""
    schema, staff = context.schema, context.staff()
    kind = word_class("beginning" if m["word"].kind == "starters" else "leaving")
    dates = [
        Ref(table=table, column=date)
        for table in staff
        for date in schema.times.dates(table)
        if kind & set(schema.words(table, date))
    ]
    if len(dates) != 1:
        return None
    count = Dated(Aggregate("count", Ref(table=dates[0].table)), dates[0])
    return [m.made("measure", measure=count, tables=(dates[0].table,))]


def _are_people(context: Context, things: Ref) -> bool:
    words = context.schema.words(things.table, things.column) if things.table else ()
    return not (word_class("payers") | word_class("people")).isdisjoint(words)


def _has_a_status(context: Context, things: Ref) -> bool:
    """Whether a column says which are active, so that their events do not."""
    schema = context.schema
    if things.column or not things.table:
        return False
    names = (schema.words(things.table, c.name) for c in schema.table(things.table).columns)
    return schema.times.is_event(things.table) or any({"status", "active"} & set(w) for w in names)


def _is_stored(context: Context, word: str, table: str) -> bool:
    """Whether a column has that very word, as the condition of a machine may be New."""
    columns = context.schema.table(table).columns if table else ()
    samples = (context.schema.sample(table, c.name) for c in columns if c.kind == "text")
    return any(str(value).lower() == word.lower() for each in samples for value in each.values)


@rule(RULES, "(count|many)? word=distinct noun=table")
def _different_ones(context: Context, m: Match) -> list[Item] | None:
    """A table's rows all differ, so a report's "distinct customers" are those of its events."""
    noun, around = m["noun"], (*m.before, *m.after)
    if not context.occasion.period or context.schema.times.has(noun.ref.table):
        return None
    if not _are_people(context, noun.ref) or any(i.kind == "table" for i in around):
        return None
    count = History(context, noun, around).count
    return [m.made("measure", measure=count, tables=noun.tables)]


@rule(RULES, "noun=(table|column|measure) (that|who|is|have)* word=stage")
def _staged_after(context: Context, m: Match) -> list[Item] | None:
    """Customers lost, and customers who were new."""
    alone = not m.precedes("table", "column", "measure", "cond", "poss")
    return [m["word"], m["noun"]] if alone and context.things(m["noun"]) else None


@rule(
    RULES,
    "word=stage conds=cond* noun=(table|column|measure)",
    "word=stage poss noun=(table|column|measure)",
)
def _staged(context: Context, m: Match) -> list[Item] | None:
    """It is their count, until a later rule finds that it only describes another measure."""
    stage, noun, schema = m["word"].arg(), m["noun"], context.schema
    around = (*m.before, *m.after)
    timed = context.occasion.period or context.partial or any(_is_timed(item) for item in around)
    things = context.things(noun)
    if things is None or not timed:
        return None
    if stage == "active" and (_has_a_status(context, things) or not _are_people(context, things)):
        return None
    own = not things.column and not things.defined
    if _is_stored(context, m["word"].text, things.table) and not _are_people(context, things):
        return None
    began = (
        schema.times.beginning(things.table)
        if own and "first_time" not in m["word"].flags
        else None
    )
    if own and stage == "new" and not began and schema.times.is_event(things.table):
        context.cost += 2 * FITS  # A stored value that is spelt so comes first.
        return [*m.all("conds"), noun]  # Each of a period's orders is a new one.
    if began and stage == "new":
        count: Measure = Dated(Aggregate("count", things), Ref(table=began[0], column=began[1]))
        test: Condition = Seen(things, count)
    else:
        history = History(context, noun, around)
        if stage == "active":
            test, count = history.still_there(), history.present()
        elif stage == "lapsed":
            test = And(
                (
                    Seen(things, history.earlier(history.balance or history.events)),
                    Not(history.still_there()),
                )
            )
            count = limited(history.there_before(), (Not(history.still_there()),))
        else:
            test = negated(Seen(things, Before(history.events)), stage == "new")
            count = limited(history.count, (test,))
    made = m.made("measure", measure=count, filter=test, ref=things, tables=(things.table,))
    return [*m.all("conds"), made.flagged("staged", *noun.flags & {"plural"})]


@rule(RULES, "word=stage thing=measure")
def _newly_started(context: Context, m: Match) -> list[Item] | None:
    """New MRR is that of the rows that started in the period."""
    thing = m["thing"].measure
    metric = context.schema.definitions.metrics[thing.name] if isinstance(thing, Metric) else None
    if m["word"].arg() != "new" or not metric or not metric.active or metric.where:
        return None
    if not re.fullmatch(r"SUM\([^()*/+-]+\)", metric.sql) or len(metric.columns) != 1:
        return None
    amount, start = (Ref(table=t, column=c) for t, c in (metric.columns[0], metric.active[0]))
    return [m.made("measure", m["thing"], measure=Dated(Aggregate("sum", amount), start))]


@rule(RULES, "staged=measure")
def _describing(context: Context, m: Match) -> list[Item] | None:
    """In "revenue from new customers" and "list the new customers", nothing counts them."""
    staged = m["staged"]
    if "staged" not in staged.flags or m.follows("count", "many") or m.precedes("count"):
        return None
    owns = m.precedes("measure", "column") or (
        m.precedes("poss") and len(m.after) > 1 and m.after[1].kind != "count"
    )
    follows = m.follows("prep", "of") and any(
        item.measure or item.kind in NOUNS for item in m.before
    )
    listed = m.follows("list", "which", "top", "number")
    if not (owns or follows or listed):
        return None
    test = staged.but(kind="cond", measure=None, ref=Ref())
    return [test, context.as_noun(staged.but(filter=None), staged.ref)] if listed else [test]


@rule(
    RULES, "noun=(table|column|measure)? poss? word=(churn|retention) (of other=(table|measure))?"
)
def _churn(context: Context, m: Match) -> list[Item] | None:
    """Of those who were there at the start, the percentage that left, or that stayed."""
    noun, word = m.get("noun") or m.get("other") or _payers(context), m["word"]
    if noun is None:
        return None
    around = (*m.before, *m.after)
    is_named = m.get("noun") or m.get("other")
    if set(noun.tables) & set(context.staff()) or (
        not is_named and word.arg() == "staff" and context.staff()
    ):
        raise Refusal(f'Firms work out "{word.text}" in several ways. Define it as a metric.')
    if context.things(noun) and word.arg() != "net":
        history = History(context, noun, around)
        if any(item.kind == "cohort" for item in around):
            # A cohort is measured against all who ever joined it.
            joined = ToDate(history.count, "ever")
            stayed = negated(history.still_there(), word.kind == "churn")
            share = Share(Where(joined, (stayed,)), joined)
            return [m.made("measure", measure=share, tables=(history.table,)).flagged("said")]
        stayed = negated(history.still_there(), word.kind == "churn")
        rate = Share(limited(history.there_before(), (stayed,)), history.there_before())
    elif word.arg() == "net" and (payers := _payers(context)):
        history = History(context, payers, around)
        money = (
            noun.measure
            if noun.measure and not context.things(noun)
            else _recurring(context, history)
        )
        before = history.earlier(money)
        rate = Share(Where(money, (Seen(history.things, before),)), before)
    else:
        return None
    return [m.made("measure", measure=rate, tables=(history.table,)).flagged("said")]


def _recurring(context: Context, history: History) -> Measure:
    metrics = context.schema.definitions.metrics.values()
    found = [
        Metric(m.name)
        for m in metrics
        if m.active and not counted_by(context.schema, Metric(m.name))
    ]
    return found[0] if len(found) == 1 and history.balance else context.takings()


def _payers(context: Context) -> Item | None:
    """The customers, where the data have one such kind of thing."""
    schema, found = context.schema, []
    for table in schema.catalog.tables:
        if schema.words(table.name)[-1:] and schema.words(table.name)[-1] in word_class("payers"):
            found.append(Item("table", ref=Ref(table=table.name), tables=(table.name,)))
    for table in () if found else schema.catalog.tables:
        for column in table.columns:
            words = schema.words(table.name, column.name)
            if words[1:] == ("id",) and words[0] in word_class("payers"):
                ref = Ref(table=table.name, column=column.name)
                found.append(Item("column", ref=ref, tables=(table.name,)).flagged("things"))
    return found[0] if len(found) == 1 else None


@rule(RULES, "word=max")
def _spenders(context: Context, m: Match) -> list[Item] | None:
    payers = m["word"].arg(1) == "payers" and _payers(context)
    if not payers:
        return None
    noun = payers.but(start=m["word"].end - 1, text=m["word"].text)
    return [m["word"].but(args=("takings",)), noun.flagged(*m["word"].flags)]


@rule(
    RULES,
    "by (stage|opening|column|min|unknown)? grain=(grain|every)? word=cohort",
    "by word=cohort grain=grain",
)
def _cohort(context: Context, m: Match) -> list[Item] | None:
    payers = _payers(context)
    things = payers and context.things(payers)
    if not things or m.has("unknown"):
        return None
    grain: Any = m["grain"].arg() if m.get("grain") else "month"
    return [m.made("group", derived=Cohort(things, grain))]
