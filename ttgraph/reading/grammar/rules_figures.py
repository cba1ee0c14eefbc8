"""Rules for the words that set a figure against a target or another period."""

from itertools import pairwise

from ttgraph.language import Period
from ttgraph.plans import Aggregate, Dated, Span, home_of
from ttgraph.reading.building import days_of
from ttgraph.reading.grammar.clauses import in_the_report, last_phrase, step_named
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.tokens import tags_in
from ttgraph.reading.measures import are_events, is_a_level, target_for, targets
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Ungrammatical
from ttgraph.sources import GRAINS

RULES: list[Rule] = []
"""Tried once the measures and the bounds are made."""


@rule(RULES, "left=(measure|column) sign=comma right=(measure|column)")
def _a_sign(context: Context, m: Match) -> list[Item] | None:
    """Between two measures, "/" divides and "-" subtracts."""
    kind = {"/": "divided", "-": "minus"}.get(m["sign"].text)
    sides = (m["left"], m["right"])
    if not kind or not all(i.measure or context.is_quantity(i.ref) for i in sides):
        return None
    return [m["left"], m["sign"].but(kind=kind), m["right"]]


@rule(RULES, "first=(measure|target) (poss|of|prep)? second=(measure|target)")
def _its_target(context: Context, m: Match) -> list[Item] | None:
    """The profit target, and the budget for profit."""
    budgets = [item for item in (m["first"], m["second"]) if context.is_target(item)]
    if len(budgets) != 1 or (m.has("prep") and m.items[1].text.lower() != "for"):
        return None
    if m.has("of", "prep") and budgets[0] is m["second"]:
        return None
    [budget], [measure] = budgets, [i.measure for i in m.items if i.measure and i not in budgets]
    target = target_for(context.schema, measure, budget.measure)
    if target is None:
        raise Unclear("no_target", final=True)
    tables = (home_of(context.schema, target),)
    return [m.made("measure", measure=target, tables=tables).flagged("specific")]


@rule(RULES, "change=change word=(bare|worth)")
def _its_amount(context: Context, m: Match) -> list[Item] | None:
    is_an_amount = m["word"].text.lower() in ("amount", "金额", "额")
    return [m.made("change", args=("amount",))] if is_an_amount else None


@rule(RULES, "money change=change", "change=change money", "comma? prep money")
def _in_money(context: Context, m: Match) -> list[Item] | None:
    """The dollar increase, and a change in pounds, are amounts and not percentages."""
    if m.items[0].kind == "change" and "amount" in m["change"].args:
        return [Item("much"), m["change"]]
    if m.precedes("number") or not any(i.kind == "change" for i in (*m.before, *m.items)):
        return None
    return (
        [Item("absolute"), *m.all("change")]
        if m.has("prep")
        else [*m.all("change"), Item("absolute")]
    )


@rule(RULES, "word=prior period=period")
def _a_year_before(context: Context, m: Match) -> list[Item] | None:
    """Prior YTD."""
    is_so_far = m["period"].spans[0].phrase.endswith("year to date")
    return [m["period"], m["word"].but(kind="earlier", args=("year",))] if is_so_far else None


@rule(
    RULES,
    "word=whole_year budget=(target|measure)",
    "budget=(target|measure) prep? word=whole_year",
)
def _for_the_whole_year(context: Context, m: Match) -> list[Item] | None:
    """The annual budget, which the year so far is set against."""
    if not context.is_target(m["budget"]) or any(i.kind in ("by", "each") for i in m.after):
        return None
    context.cue("annual")
    return [m["budget"]]


@rule(RULES, "period=period")
def _since_the_last(context: Context, m: Match) -> list[Item] | None:
    """In a report on May, the change since April is that on April."""
    period, report = m["period"], context.occasion.period
    span = period.spans[0].but(bound="in")
    if period.spans[0].bound != "since" or not any(item.kind == "change" for item in m.before):
        return None
    if not report or days_of(span, context.occasion) != report.shifted("previous"):
        return None
    return [Item("versus"), period.but(spans=(span,))]


@rule(RULES, "word=grain thing=measure")
def _the_full_year(context: Context, m: Match) -> list[Item] | None:
    """At the end of the year, full-year sales are those of the year to date."""
    report, start = context.occasion.period, context.occasion.fiscal_year_start
    if not report or not m["word"].text.lower().startswith("full"):
        return None
    if Period.around(report.last_day, "year", start).end != report.end:
        return None
    span = Span(f"{'fiscal ' * (start != 1)}year to date")
    return [m["word"].but(kind="period", spans=(span,), args=()), m["thing"]]


@rule(RULES, "word=table")
def _table_of_targets(context: Context, m: Match) -> list[Item] | None:
    """销售目标 names a table, and means the one target that it holds."""
    schema, word = context.schema, m["word"]
    held = [target for target in targets(schema) if home_of(schema, target) == word.ref.table]
    if len(held) != 1 or not context.chinese:
        return None
    context.cost -= word.cost
    return [word.but(kind="measure", measure=held[0], ref=Ref(), namesake=None)]


@rule(RULES, "period=period")
def _so_far(context: Context, m: Match) -> list[Item]:
    period = m["period"]
    span = period.spans[0]
    if "all" not in period.flags:
        span = in_the_report(span, context.occasion.period)
    return [period.but(spans=(span, *period.spans[1:]))]


@rule(RULES, "word=now")
def _the_period(context: Context, m: Match) -> list[Item] | None:
    """In a report on June, "the year" is the year so far."""
    word, report = m["word"], context.occasion.period
    if not word.arg() or (report and report.grain == word.arg()):
        return None
    if report is None and word.arg() != "year":
        return None
    span = in_the_report(Span(f"this {word.arg()}"), report)
    if not span.phrase.endswith("to date"):
        raise Ungrammatical(f'It is not clear which {word.arg()} "{word.text}" is. Name it.')
    return [word.but(kind="period", spans=(span,), args=())]


@rule(RULES, "word=comparative between=((measure|table|column|prep|period|value|cond)*) versus")
def _more_than(context: Context, m: Match) -> list[Item] | None:
    """More tickets in May than in April."""
    if m.items[-1].text.lower() != "than":
        return None
    named = [item for item in m.all("between") if item.kind in ("measure", "table")]
    counted = [
        i if i.measure else i.but(kind="measure", measure=Aggregate("count", i.ref), ref=Ref())
        for i in named
    ]
    rest = [item for item in m.all("between") if item not in named]
    return [*rest, *counted, m.made("cmp", args=m["word"].args, start=m.items[-1].start)]


@rule(RULES, "word=cmp prep base=(period|earlier)")
def _than_in(context: Context, m: Match) -> list[Item] | None:
    return [m["word"], m["base"]] if m["word"].text.lower().endswith("than") else None


@rule(RULES, "is? furthest word=cmp its? budget=(target|measure)")
def _furthest(context: Context, m: Match) -> list[Item] | None:
    """The one furthest behind its budget has the lowest variance."""
    if not context.is_target(m["budget"]):
        return None
    extreme = m.made("max" if m["word"].arg() == ">" else "min", end=m["word"].end)
    variance = m["word"].but(kind="change", args=("variance",))
    return [Item("have"), extreme, variance, Item("versus"), m["budget"]]


@rule(RULES, "(closing|end)? each of? period=period")
def _each_of_them(context: Context, m: Match) -> list[Item] | None:
    """Each of the last four quarters."""
    grain = m["period"].spans[0].phrase.split()[-1:]
    if not grain or grain[0].removesuffix("s") not in set(GRAINS) - set(grain):
        return None
    return [m.items[0].but(kind="every", args=(grain[0].removesuffix("s"),)), m["period"]]


@rule(RULES, "(each|by) word=closing")
def _at_each_end(context: Context, m: Match) -> list[Item] | None:
    return [m["word"].but(kind="every"), m["word"]] if m["word"].arg() else None


@rule(
    RULES,
    "budget=(target|measure) (reached|verb) word=share",
    "reached budget=(target|measure) poss word=share",
)
def _how_far_reached(context: Context, m: Match) -> list[Item] | None:
    """目标完成了百分之多少."""
    is_its_rate = context.chinese and context.is_target(m["budget"])
    return [m["budget"], m["word"].but(kind="attainment", args=())] if is_its_rate else None


@rule(RULES, "word=(reached|verb) its? budget=(target|measure)")
def _reached(context: Context, m: Match) -> list[Item] | None:
    """To hit a target is to come to at least as much."""
    if m["word"].kind == "verb" and "reached" not in tags_in(m["word"].text):
        return None
    if not context.is_target(m["budget"]) or m.precedes("share", "attainment", "rate"):
        return None
    return [m["word"].but(kind="cmp", args=(">=",)), m["budget"]]


@rule(
    RULES, "(count|many) of? noun=(table|column|measure)", "poss noun=(table|column|measure) count"
)
def _how_many_passed(context: Context, m: Match) -> list[Item] | None:
    """The number of regions above budget is the number of rows that their list would have."""
    noun, rest = m["noun"], m.before if m.has("poss") else m.after
    things = context.things(noun)
    tested = any(
        a.kind == "cmp" and (context.is_target(b) or b.kind in ("earlier", "period"))
        for a, b in pairwise(item for item in rest if item.kind != "its")
    )
    moved = any(item.kind == "change" and {"up", "down"} & set(item.args) for item in rest)
    if things is None or are_events(context.schema, things):
        return None
    if not (tested or (moved and any(item.measure for item in rest))):
        return None
    context.cue("counting")
    noun = context.as_noun(noun, things) if noun.measure else noun
    return [m.items[0], noun] if m.has("poss") else [Item("which"), noun]


@rule(RULES, "(count|many)? noun=(table|measure) first=column word=(and|versus) second=column")
def _two_events(context: Context, m: Match) -> list[Item] | None:
    """Tickets opened and resolved are two counts, each by its own date."""
    noun, dates = m["noun"], (m["first"], m["second"])
    if not all("verb" in date.flags and context.is_date(date.ref) for date in dates):
        return None
    measure = noun.measure or Aggregate("count", noun.ref)
    first, second = (
        date.but(kind="measure", measure=Dated(measure, date.ref), ref=Ref(), flags=frozenset())
        for date in dates
    )
    return [first, m["word"].but(kind="and"), second]


@rule(RULES, "(period|now) (poss|is)? share of whole=period")
def _share_of_the_year(context: Context, m: Match) -> list[Item] | None:
    """June's share of the year to date."""
    whole = m["whole"].spans[0]
    if not whole.phrase.endswith("to date") or not m.precedes("end", "stop", "measure"):
        return None
    return [m.items[0], m["whole"].but(kind="attainment")]


@rule(RULES, "word=(share|makes_up|versus|minus|cmp) of? when=period budget=(target|measure)")
def _for_the_same_days(context: Context, m: Match) -> list[Item] | None:
    """In "YTD sales as a % of YTD budget", the period is said once for both."""
    when, earlier = m["when"], [item.spans for item in m.before if item.kind == "period"]
    if not context.is_target(m["budget"]) or earlier not in ([], [when.spans]):
        return None
    if not when.spans[0].phrase.endswith("to date") and not earlier:
        return None  # Sales so far may be set against the whole of "this year's budget".
    if not earlier and any(item.measure for item in m.before):
        return None
    return [*[when] * (not earlier), *(item for item in m.items if item is not when)]


@rule(RULES, "word=minus its? base=(target|measure|earlier|period)")
def _less_its_base(context: Context, m: Match) -> list[Item] | None:
    """Sales less budget are the variance, as an amount."""
    if m["base"].measure and not context.is_target(m["base"]):
        return None
    return [m["word"].but(kind="change", args=("amount",)), Item("versus"), m["base"]]


@rule(
    RULES,
    "is? (share|makes_up) (of|prep)? budget=(target|measure) (poss share)?",
    "budget=(target|measure) poss? attainment",
    "attainment (of|prep|versus) budget=(target|measure)",
)
def _attainment(context: Context, m: Match) -> list[Item] | None:
    budget = m["budget"]
    if not context.is_target(budget):
        return None
    if m.has("share") and any(item.kind == "change" for item in last_phrase(m.before)):
        return [*(i for i in m.items if i.kind == "share"), Item("versus"), budget]
    is_a_share = (
        m.has("share") and not m.has("makes_up") and m.items[m.has("is")].arg() != "percent"
    )
    if is_a_share or (m.items[0].kind == "share" and not m.has("of", "prep")):
        return None
    return [m.made("attainment", measure=budget.measure, flags=budget.flags)]


@rule(RULES, "(and|prep) base=((earlier|period|target|measure)+) word=versus")
def _compared_after(context: Context, m: Match) -> list[Item] | None:
    """与去年同期相比 is "against the same period last year"."""
    closes = context.chinese and not m.precedes("earlier", "period", "target")
    return [m["word"], *m.all("base")] if closes else None


@rule(RULES, "period=period")
def _since_its_end(context: Context, m: Match) -> list[Item] | None:
    """A balance's change since the end of May is that on May's."""
    period, span = m["period"], m["period"].spans[0]
    if span.bound != "after" or not any(item.kind == "change" for item in m.before):
        return None
    if not any(item.measure and is_a_level(context.schema, item.measure) for item in m.before):
        return None
    return [Item("versus"), period.but(spans=(span.but(bound="in"),)).flagged("all", "balance")]


@rule(RULES, "word=(end|start_of) period=period", "period=period word=end")
def _at_its_edge(context: Context, m: Match) -> list[Item]:
    edge = m["word"].but(kind="closing" if m["word"].kind == "end" else "opening")
    # The end of last year is its last day, and not this day a year ago.
    return [edge, m["period"].flagged(*["all"] * (step_named(m["period"]) == "year"))]


@rule(RULES, "word=(end|start_of) (now|earlier)", "(now|earlier) word=end")
def _at_the_edge(context: Context, m: Match) -> list[Item]:
    edge = m["word"].but(kind="closing" if m["word"].kind == "end" else "opening")
    return [edge, *(item for item in m.items if item.kind == "earlier")]


@rule(RULES, "(versus|prep|cmp) word=opening")
def _since_the_start(context: Context, m: Match) -> list[Item] | None:
    """A balance's change since the start of the month is that on the month before."""
    compares = m.has("versus", "cmp") or any(item.kind == "change" for item in m.before)
    compares = compares or (m.items[0].text == "比" and bool(m.after))
    if not compares or (m.precedes("measure", "period") and not context.chinese):
        return None
    if m["word"].arg() == "year":
        return [
            Item("versus"),
            m["word"].but(kind="period", spans=(Span("last year"),)).flagged("all", "balance"),
        ]
    return [
        Item("versus"),
        m["word"].but(kind="earlier", args=("previous", *m["word"].args)).flagged("balance"),
    ]


@rule(
    RULES,
    "n=number piece? unit=(grain|unit) word=moving",
    "word=moving (prep|of|comma)? n=number unit=(grain|unit)",
)
def _moving(context: Context, m: Match) -> list[Item] | None:
    count, grain = m["n"].values[0], m["unit"].but(kind="every")
    if not isinstance(count, int) or count < 2 or grain.arg() not in GRAINS:
        return None
    bucketed = any(item.kind in ("every", "grain") for item in (*m.before, *m.after))
    return [m.made("moving", values=(count,), args=grain.args), *[grain] * (not bucketed)]
