"""Rules for questions that name their figure by a verb, and their rows by "who"."""

from collections.abc import Callable, Sequence

from ttgraph.plans import Measure, Metric, home_of, traits_of
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import counted_by, is_money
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
    "(max|min) conds=((value|cond)*) noun=(table|measure) deed=deed",
    "deed=deed (max|min) conds=((value|cond)*) noun=(table|measure)",
)
def _how_many_did(context: Context, m: Match) -> list[Item] | None:
    """How many sailings did we cancel asks for the cancellations, which count sailings."""
    schema, things = context.schema, context.things(m["noun"])

    def counts_them(metric: Measure) -> bool:
        if m["noun"].kind == "piece":
            return _is_a_sum(context, metric) and not is_money(schema, metric)
        return things is not None and counted_by(schema, metric) == things

    if not (made := _meant(context, m["deed"], counts_them)):
        return None
    ranks = of_kind(m.items, "max", "min")
    rest = [*m.all("conds"), *m.all("between")]
    return [*[Item("have")] * bool(ranks), *ranks, made, *[Item("prep")] * bool(rest), *rest]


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


@rule(RULES, "word=paying")
def _paid_out(context: Context, m: Match) -> list[Item] | None:
    """The commission that we paid is the commission. The invoices that we paid are only some."""
    schema = context.schema
    figures = [i for i in (*m.before, *m.after) if _names_a_figure(context, [i])]
    in_money = all(
        is_money(schema, i.measure) if i.measure else schema.in_class(i.ref, "money")
        for i in figures
    )
    is_active = "we" in m["word"].flags or m.follows("value")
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
    if not asks or not events or any(_are_people(context, item.ref) for item in named):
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
        and _are_people(context, Ref(table=table.name), "payers" if payers else "persons")
    ]
    nearest = [name for steps, name in near if steps == min(near)[0]]
    if len(nearest) > 1:
        raise Ambiguity(f'"{m["word"].text}" could be {" or ".join(nearest)}. Say which.')
    if not nearest or any(item.kind == "column" and "verb" not in item.flags for item in named):
        return None
    noun = m["word"].but(kind="table", ref=Ref(table=nearest[0]), tables=(nearest[0],))
    return [Item("which", noun.start, noun.start), noun]


def _are_people(context: Context, things: Ref, kind: str = "persons") -> bool:
    schema, column = context.schema, context.schema.plain(things)
    words = {*(schema.words(things.table)[-1:] if things.table and not column else ())}
    words |= {*schema.words(*column), *schema.words(column[0])[-1:]} if column else set()
    return not words.isdisjoint(word_class(kind))
