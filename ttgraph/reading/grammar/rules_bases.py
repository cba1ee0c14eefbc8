"""Rules that test a figure against its target or another period: "above budget"."""

from typing import Any

from ttgraph.plans import Metric, home_of
from ttgraph.reading.fragment import Figure, Test
from ttgraph.reading.grammar.clauses import step_named
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.rules_numbers import bounded
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import is_a, metric_named, targets
from ttgraph.semantics import Refusal, word_class

_BASES = "(target|measure|earlier|period)"
RULES: list[Rule] = []


@rule(RULES, f"thing=measure? (is|that|have|verb)* not? word=cmp its? base={_BASES}")
def _against_its_base(context: Context, m: Match) -> list[Item] | None:
    """Sales above budget, and regions below last year."""
    thing, base, word = m.get("thing"), m["base"], m["word"]
    measured = base.kind == "measure" and not context.is_target(base)
    if word.arg(1) or (measured and (not thing or is_a(base.measure, "avg"))):
        return None
    asks_how_far = any(
        item.kind in ("much", "many", "share", "change") for item in (*m.before, *m.after)
    )
    is_a_time = base.kind == "period" and word.text.lower() == "over"
    if (base.text.isdigit() or is_a_time) and not asks_how_far:
        return None
    is_asked = "whether" in context.steering.cues
    if asks_how_far or (base.kind == "period" and not thing and not is_asked):
        return [*m.all("thing"), word.but(kind="change", args=()), word.but(kind="versus"), base]
    figure = Figure(thing.measure if thing else None, show="amount")
    if context.is_target(base):
        of = targets(context.schema).get(base.measure) if isinstance(base.measure, Metric) else None
        is_bare = set(context.schema.split(base.text)) <= word_class("targets")
        figure = figure.but(
            base="target", budget=base.measure, measure=figure.measure or (None if is_bare else of)
        )
    else:
        step: Any = base.arg() if base.kind == "earlier" else step_named(base)
        figure = figure.but(base=step or base.measure or base.spans[0])
    test = bounded(figure, word.but(kind="bound", values=(0,)), m.has("not"))
    return [
        m.made(
            "having",
            thing,
            test=test,
            measure=figure.measure,
            tables=thing.tables if thing else base.tables,
        )
    ]


@rule(RULES, "(one|soft)? word=cmp")
def _against_the_same(context: Context, m: Match) -> list[Item] | None:
    """After sales against budget, "which missed it?" asks for those below that base."""
    word = m["word"]
    if context.voice != "reply" or word.arg(1) or not m.precedes("end", "stop", "poss"):
        return None
    context.cue("same_base")
    test = bounded(Figure(show="amount"), word.but(kind="bound", values=(0,)))
    return [m.made("having", test=test)]


@rule(RULES, "(that|is|have)* word=loss")
def _losing_money(context: Context, m: Match) -> list[Item]:
    schema = context.schema
    profit = metric_named(schema, word_class("profits"))
    if profit is None:
        raise Refusal(f'Nothing says what "{m["word"].text}" means. Define a metric named profit.')
    test = Test(Figure(profit), "<")
    return [m.made("having", test=test, measure=profit, tables=(home_of(schema, profit),))]


@rule(
    RULES,
    "(table|column) (that|have|verb|is)* thing=measure? (have|is)? word=change by? bound=bound?",
    "(table|column) (have|verb) word=change (prep|of)? thing=measure",
    "thing=measure shift? word=change bound=bound? poss (table|column)",
)
def _that_moved(context: Context, m: Match) -> list[Item] | None:
    """Products whose sales fell, and 销售额下降的产品."""
    word, thing, bound = m["word"], m.get("thing"), m.get("bound")
    noun = m.items[-1] if m.has("poss") else m.items[0]
    asked = m.has("that", "have", "poss") or m.follows("which")
    if not asked or m.precedes("max", "min") or not (bound or {"up", "down"} & set(word.args)):
        return None
    if context.is_quantity(noun.ref) or (bound and bound.arg() not in (">", ">=")):
        return None
    figure = Figure(
        thing.measure if thing else None,
        show="percent" if bound and "percent" in bound.flags else "amount",
    )
    test = Test(figure, bound.arg() if bound else ">", bound.values if bound else (0,))
    if "down" in word.args:
        test = Test(figure, test.op.replace(">", "<"), (-test.values[0],))
    having = m.made("having", thing, test=test, measure=figure.measure, start=word.start).flagged(
        "moved"
    )
    shifts = [item for item in m.items if item.kind == "shift"]
    change = word.but(args=(figure.show,))
    return [having, change, *shifts, m.items[-2], noun] if m.has("poss") else [noun, having, change]
