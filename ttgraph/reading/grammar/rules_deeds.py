"""Rules for questions that name their figure by a verb, and their rows by "who"."""

from collections.abc import Callable, Sequence

from ttgraph.plans import Measure, Metric, Named, home_of, traits_of
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import counted_by, is_money, limited, metrics_in, only_those_of
from ttgraph.semantics import Ambiguity, Ref, word_class

RULES: list[Rule] = []
_BETWEEN = "(value|cond|period|prep|poss|have|is|verb|its|pointer|table|column|soft|piece)*"


def _meant(context: Context, deed: Item, fits: Callable[[Measure], object]) -> Item | None:
    """The deed as the one of its metrics that fits."""
    found = [metric for metric in map(Metric, deed.values) if fits(metric)]
    if len(found) != 1:
        return None
    context.cost -= FITS
    tables = (home_of(context.schema, found[0]),)
    return deed.but(kind="measure", measure=found[0], tables=tables, values=())


def _is_a_sum(context: Context, measure: Measure) -> bool:
    traits = traits_of(context.schema, measure)
    return traits.additive or traits.balance


def _names_a_figure(context: Context, items: Sequence[Item]) -> bool:
    return any(item.measure or context.is_quantity(item.ref) for item in items)


def _less_its_rows(context: Context, items: Sequence[Item], measure: Item) -> list[Item]:
    """In "how much do clients owe", the clients make no rows."""
    tables = [item for item in items if item.kind == "table"]
    idle = [t for t in tables if context.above(t.ref.table, measure.tables[0])]
    return [item for item in items if item not in idle and item.kind != "piece"]


@rule(RULES, "deed=deed word=many piece=piece rest=deed")
def _split_in_two(context: Context, m: Match) -> list[Item] | None:
    """退了多少笔货 has its number in the middle of 退货."""
    word, metrics = m["deed"].text + m["rest"].text, context.schema.definitions.metrics

    def is_named(metric: Measure) -> bool:
        own = metrics[metric.name] if isinstance(metric, Metric) else None
        names = (own.name, *own.aliases) if own else ()
        is_counted = bool(counted_by(context.schema, metric))
        fits = _is_in_pieces(context, metric, m["piece"])
        return (
            fits
            and is_counted == (m["piece"].text in word_class("occasions"))
            and any(word in name for name in names)
        )

    made = _meant(context, m["deed"], is_named)
    return [made] if made else None


@rule(RULES, "figure=measure between=((value|cond|period|prep|have|is)*) deed=deed")
def _as_its_name_says(context: Context, m: Match) -> list[Item] | None:
    """How much premium did we write, where premium is the written premium."""
    if not _meant(context, m["deed"], lambda metric: metric == m["figure"].measure):
        return None
    return [m["figure"], *m.all("between"), m["deed"].but(kind="verb")]


@rule(
    RULES,
    "(count|many) of? conds=((value|cond)*) noun=(table|measure)"
    " between=((value|cond|period|prep|have|is|that|who|verb)*) deed=deed",
    "deed=deed (count|many) piece? conds=((value|cond)*) noun=(table|measure|piece)",
    "(count|many) of? conds=((value|cond)*) noun=(soft|value)"
    " between=((have|is|that|verb|prep)*) deed=deed",
    "(max|min) conds=((value|cond)*) noun=(table|measure) deed=deed",
    "deed=deed (max|min) conds=((value|cond)*) noun=(table|measure)",
)
def _how_many_did(context: Context, m: Match) -> list[Item] | None:
    """How many sailings did we cancel asks for the cancellations, which count sailings."""
    schema, noun = context.schema, m["noun"]
    # Tractors are some of the machines.
    things = Ref(table=noun.tables[0]) if noun.kind == "value" else context.things(noun)

    def counts_them(metric: Measure) -> bool:
        if noun.kind == "piece":
            return _is_in_pieces(context, metric, noun)
        if noun.kind == "soft":
            return noun.text.lower() == "people" and bool(counted_by(schema, metric))
        return things is not None and counted_by(schema, metric) == things

    if not (made := _meant(context, m["deed"], counts_them)):
        return None
    ranks = of_kind(m.items, "max", "min")
    rest = [*m.all("conds"), *of_kind([noun], "value"), *m.all("between")]
    return [*[Item("have")] * bool(ranks), *ranks, made, *[Item("prep")] * bool(rest), *rest]


def _is_in_pieces(context: Context, metric: Measure, piece: Item) -> bool:
    """次 and 笔 count events, and any other measure word an amount of goods or of people."""
    if piece.text in word_class("occasions"):
        return bool(counted_by(context.schema, metric))
    return _is_a_sum(context, metric) and not is_money(context.schema, metric)


@rule(RULES, "word=(which|list|ask) noun=(table|measure) between=((have|is|that)*) deed=deed")
def _which_did(context: Context, m: Match) -> list[Item] | None:
    """Which sites did we lose are the ones that "sites lost" counts."""
    schema, noun, things = context.schema, m["noun"], context.things(m["noun"])
    if not things or not m.precedes("end", "stop", "period", "prep"):
        return None
    made = _meant(context, m["deed"], lambda metric: counted_by(schema, metric) == things)
    if not made or not (those := only_those_of(schema, made.measure)):
        return None
    listed = context.as_noun(noun, things) if noun.measure else noun
    own = next(metrics_in(schema, made.measure))
    if own.time and not own.where:
        date = made.but(kind="column", measure=None, ref=Ref(table=own.time[0], column=own.time[1]))
        return [m["word"], listed, date.flagged("verb")]
    return [m["word"], listed, made.but(kind="cond", measure=None, filter=those[0])]


@rule(
    RULES,
    f"word=(much|ask) between=({_BETWEEN}) deed=deed",
    "deed=deed word=(much|many) money? between=(table?)",
)
def _how_much_did(context: Context, m: Match) -> list[Item] | None:
    """How much did we refund, and 赔了多少钱."""
    schema, word = context.schema, m["word"]
    if _names_a_figure(context, (*m.before, *m.items, *m.after)):
        return None
    if (word.kind == "ask" and "did" not in word.flags) or m.precedes("piece"):
        return None
    if root(m["deed"].text.lower()) == root("spend") and of_kind(m.items, "pointer", "its"):
        return None  # What customers spend is no cost of ours.
    made = _meant(
        context, m["deed"], lambda each: is_money(schema, each) and _is_a_sum(context, each)
    )
    return [made, Item("prep"), *_less_its_rows(context, m.all("between"), made)] if made else None


@rule(RULES, "deed=deed word=(max|min)")
def _who_did_most(context: Context, m: Match) -> list[Item] | None:
    """Which tenants owed the most."""
    if m["word"].arg() != "many" or _names_a_figure(context, (*m.before, *m.after)):
        return None
    if m.precedes(*NOUNS, "value") or not (
        made := _meant(context, m["deed"], lambda each: _is_a_sum(context, each))
    ):
        return None
    return [made, m["word"]] if context.chinese else [Item("have"), m["word"], made]


@rule(RULES, "word=how_long", "word=how_full")
def _how_long(context: Context, m: Match) -> list[Item] | None:
    """How long did it take to close a claim asks for the days to close."""
    schema, rest = context.schema, [*m.before, *m.after]
    kind = word_class("periods" if m["word"].kind == "how_long" else "fullness")
    metrics = schema.definitions.metrics.values()
    names = [
        x.name for x in metrics if any(kind & set(schema.split(n)) for n in (x.name, *x.aliases))
    ]
    verbs = [item for item in rest if item.kind == "deed"]
    if m["word"].kind == "how_long":
        named = [item.measure.name for item in rest if isinstance(item.measure, Metric)]
        names = [n for n in names if n in named or any(n in verb.values for verb in verbs)]
    made = _meant(context, m["word"].but(values=tuple(names)), lambda x: not _is_a_sum(context, x))
    if made is None or any(item.measure and item.measure != made.measure for item in rest):
        return None
    return [made.flagged("asked_how")]


@rule(RULES, "(deed|avg|verb|measure|table|its|pointer)")
def _told_already(context: Context, m: Match) -> list[Item] | None:
    """The other words of "how long did it take to close a claim on average"."""
    [word] = m.items
    asked = next((i for i in (*m.before, *m.after) if "asked_how" in i.flags), None)
    if asked is None or not isinstance(asked.measure, Metric):
        return None
    told = {
        "deed": asked.measure.name in word.values,
        "measure": word.measure == asked.measure,
        "table": word.ref.table in asked.tables,
        "its": word.text.lower() == "it",
        "pointer": word.text.lower() == "it",
    }
    return [] if told.get(word.kind, True) else None


@rule(RULES, "word=owing")
def _owed(context: Context, m: Match) -> list[Item] | None:
    """With no metric for it, what is owed is the worth of the rows that a filter calls unpaid."""
    schema = context.schema
    unpaid = [
        each
        for each in schema.definitions.filters.values()
        if word_class("unsettled") & {each.name, *each.aliases}
    ]
    # In a report, the period would keep all older debts out.
    dated = context.occasion.period or of_kind((*m.before, *m.after), "period")
    if len(unpaid) != 1 or dated or _names_a_figure(context, (*m.before, *m.after)):
        return None
    worth = limited(context.worth(unpaid[0].tables[0]), [Named(unpaid[0].name)])
    made = m.made("measure", measure=worth, tables=(home_of(schema, worth),)).flagged("owed")
    return [made]


@rule(
    RULES,
    "thing=measure word=(max|min)",
    "word=much between=((table|value|is|prep)+) thing=measure",
)
def _owing(context: Context, m: Match) -> list[Item] | None:
    thing = m["thing"]
    if "owed" not in thing.flags:
        return None
    if m.has("much"):
        return [thing, Item("prep"), *_less_its_rows(context, m.all("between"), thing)]
    return [Item("have"), m["word"], thing]


@rule(RULES, "word=(much|worth) is? cond=cond", "cond=cond word=worth")
def _worth_of_those(context: Context, m: Match) -> list[Item] | None:
    """How much is overdue, and the unpaid amount."""
    those, others = m["cond"], (*m.before, *m.after)
    if _names_a_figure(context, others) or m["word"].arg() or m.precedes(*NOUNS):
        return None
    if context.voice == "reply" and of_kind(others, "pointer"):
        return None
    if not context.schema.times.is_event(those.tables[0]):
        return None
    worth = context.worth(those.tables[0])
    return [
        m["word"].but(kind="measure", measure=worth, tables=(home_of(context.schema, worth),)),
        Item("prep"),
        those,
    ]


@rule(RULES, "word=paying")
def _paid_out(context: Context, m: Match) -> list[Item] | None:
    """The commission that we paid is the commission. The invoices that we paid are only some."""
    schema = context.schema
    figures = [i for i in (*m.before, *m.after) if _names_a_figure(context, [i])]
    is_billing = root(m["word"].text.lower()) == root("bill") and "we" in m["word"].flags
    asks = of_kind(m.before, "ask", "much") and not of_kind(m.before, *NOUNS)
    if is_billing and asks and not figures and context.metric_in("takings"):
        return [context.as_takings(m["word"]), Item("prep")]
    in_money = all(
        is_money(schema, i.measure) if i.measure else schema.in_class(i.ref, "money")
        for i in figures
    )
    # Of compensation that no column says is paid or not, all is paid.
    columns = (
        schema.words(t, c.name) for i in figures for t in i.tables for c in schema.table(t).columns
    )
    doubts = {root(m["word"].text.lower()), "status"}
    is_all = m.follows("measure", "column") and not any(doubts & set(map(root, c)) for c in columns)
    is_all = is_all and not any(
        i.measure and i.measure == context.metric_in("takings") for i in figures
    )
    is_active = "we" in m["word"].flags or m.follows("value") or is_all
    return [m["word"].but(kind="verb")] if figures and in_money and is_active else None


@rule(RULES, "word=who")
def _who(context: Context, m: Match) -> list[Item] | None:
    """With no noun for them, they are the people nearest to the rows that the question is about."""
    schema = context.schema
    asks = (
        m.precedes("end", "stop") if context.chinese and m.before else not of_kind(m.before, *NOUNS)
    )
    events = [i.tables[0] for i in (*m.before, *m.after) if i.measure or i.kind == "table"]
    if of_kind(m.after, "trade"):
        events.append(context.trade())
    events += context.near
    named = [i for i in (*m.before, *m.after) if i.kind in NOUNS and not context.is_quantity(i.ref)]
    if not asks or not events or any(are_people(context, item.ref) for item in named):
        return None
    if context.chinese and not of_kind(m.before, "max", "min", "top"):
        return None
    payers = any(item.kind in ("trade", "spend") for item in m.after)
    near = [
        (schema.joins.distance(events[0], table.name) or 0, table.name)
        for table in schema.catalog.tables
        if table.name != events[0]
        and context.above(table.name, events[0])
        and schema.label(table.name)
        and are_people(context, Ref(table=table.name), "payers" if payers else "persons")
    ]
    nearest = [name for steps, name in near if steps == min(near)[0]]
    if len(nearest) > 1:
        raise Ambiguity(f'"{m["word"].text}" could be {" or ".join(nearest)}. Say which.')
    if not nearest or any(item.kind == "column" and "verb" not in item.flags for item in named):
        return None
    noun = m["word"].but(kind="table", ref=Ref(table=nearest[0]), tables=(nearest[0],))
    return [Item("which", noun.start, noun.start), noun]


def are_people(context: Context, things: Ref, kind: str = "persons") -> bool:
    schema, column = context.schema, context.schema.plain(things)
    words = {*(schema.words(things.table)[-1:] if things.table and not column else ())}
    words |= {*schema.words(*column), *schema.words(column[0])[-1:]} if column else set()
    return not words.isdisjoint(word_class(kind))
