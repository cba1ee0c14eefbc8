"""Rules for words beside a figure or a noun that give its unit, or say which rows it is of."""

from ttgraph.plans import unit_of, unit_size
from ttgraph.reading.conditions import subject
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.defined import EXACT
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.tokens import grammar, key_of
from ttgraph.reading.measures import counted_by
from ttgraph.reading.parameters import parameter_test
from ttgraph.semantics import Ref, Refusal, Ungrammatical, word_class

RULES: list[Rule] = []


@rule(RULES, "word=param")
def _by_parameter(context: Context, m: Match) -> list[Item]:
    test = parameter_test(context.schema, m["word"].arg(), context.occasion)
    return (
        [m.made("cond", filter=test, tables=context.schema.tables_of(subject(test)))]
        if test
        else []
    )


@rule(RULES, "comma? (prep|many|by|comma) unit=unit comma?")
def _in_unit(context: Context, m: Match) -> list[Item] | None:
    """Marks "in minutes", which the assembly applies to the column that has such a unit."""
    size = unit_size(m["unit"].arg())
    stored = (
        unit_size(unit_of(context.schema, item.ref))
        for item in (*m.before, *m.after)
        if item.kind == "column"
    )
    if size is None or not any(other and other[0] == size[0] for other in stored):
        return None
    return [m.made("in_unit", args=m["unit"].args)]


@rule(RULES, "money number=number", "number=number money")
def _money(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["number"]).flagged("money")]


@rule(RULES, "(prep|comma) money comma?", "many money")
def _in_money(context: Context, m: Match) -> list[Item] | None:
    """Nothing is converted, so a currency is dropped only if it merely says "as money"."""
    if key_of(m.items[1].text)[-1] not in ("$", "dollar", "usd", "元"):
        return None
    if m.has("many"):
        return None if context.chinese else [m.made("much")]
    return [m.made("absolute")]


@rule(RULES, "word=(number|many|which|each|some|top|avg) piece")
def _counted(context: Context, m: Match) -> list[Item] | None:
    """Drops a Chinese measure word. With no noun after it, it is the noun: 多少人, "3 times"."""
    if m["word"].kind == "each" and not m.precedes(*NOUNS, "measure", "grain", "value", "avg"):
        return None
    kinds = m.items[1].text in ("种", "種", "款", "类", "類")
    times = m.items[1].text.lower() in ("times", "次")
    return [m["word"].flagged("pieces", *["distinct"] * kinds, *["times"] * times)]


@rule(RULES, "verb=(measure|table) noun=table")
def _doing(context: Context, m: Match) -> list[Item] | None:
    """ "Paying customers" are customers who pay, and not their payments."""
    verb, noun = m["verb"], m["noun"]
    is_doing = verb.flags & {"verb", "doing"} and verb.text.endswith("ing")
    if not is_doing or not m.follows("start", "count", "many", "of", "by", "per"):
        return None
    if verb.measure:
        raise Refusal(f'"{verb.text}" describes the {noun.text}, and is no figure of its own.')
    return [noun, Item("that"), verb]


@rule(RULES, "table (who|that) have? verb=measure")
def _did(context: Context, m: Match) -> None:
    if "doing" in m["verb"].flags and m.precedes("end", "stop", "prep", "period"):
        raise Refusal(f'"{m["verb"].text}" says what they did, and is no figure of its own.')


@rule(RULES, "(who|that) have? word=(verb|rel)")
def _a_status(context: Context, m: Match) -> None:
    """Where Attended is a status, the patients who attended are not all who booked."""
    if "stored" in m["word"].flags and m.precedes("end", "stop", "period"):
        raise Ungrammatical(f'"{m["word"].text}" is a stored value here.')


@rule(RULES, "table who word=verb")
def _unknown_deed(context: Context, m: Match) -> None:
    """With nothing after it, the verb alone says which rows are meant."""
    if all(item.kind in ("stop", "prep", "period") for item in m.after):
        raise Refusal(f"Nothing in the data says who {m['word'].text}. Name a column or a value.")


@rule(RULES, "cmp number word=grain", "number word=grain after")
def _no_bucket(context: Context, m: Match) -> None:
    if unit_size(m["word"].arg()):
        raise Ungrammatical(f'"{m["word"].text}" is a unit here.')


@rule(RULES, "word=repeatedly")
def _repeatedly(context: Context, m: Match) -> list[Item]:
    times = m["word"].but(kind="number", values=(1,), args=()).flagged("pieces", "times")
    return [m["word"].but(kind="cmp", args=(">",)), times]


@rule(RULES, "thing=measure word=per value=value")
def _per_kind(context: Context, m: Match) -> list[Item] | None:
    """The downtime per breakdown is that for each job which is one."""
    table = m["value"].tables[0]
    if not context.schema.times.is_event(table) or not context.above(table, m["thing"].tables[0]):
        return None
    if not m.precedes("end", "stop", "prep", "period"):
        return None
    rows = Item("table", ref=Ref(table=table), tables=(table,))
    return [m["thing"], m["word"], rows, Item("prep"), m["value"]]


@rule(RULES, "number=number unit=(unit|aged)")
def _with_unit(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["number"], args=(m["unit"].arg() or "aged",))]


@rule(RULES, "word=prep (number|target|measure)", "(measure|column) is? word=prep period")
def _not_a_limit(context: Context, m: Match) -> None:
    """Before a number, "over" and "under" compare. So they do in "with revenue over 2000"."""
    if m.items[-1].measure and not context.is_target(m.items[-1]):
        return
    is_a_number = not m.has("period") or (m.items[-1].text.isdigit() and m.follows("have", "that"))
    if is_a_number and any(tag[0] == "cmp" for tag in grammar().get(key_of(m["word"].text))):
        raise Ungrammatical(f"It is not clear what is {m['word'].text} {m.items[-1].text}.")


@rule(RULES, "figure=measure word=column")
def _a_score(context: Context, m: Match) -> list[Item] | None:
    """The satisfaction score is the satisfaction, though some other column is a score too."""
    word, figure = m["word"], m["figure"]
    is_its_noun = word.text.lower() in word_class("rating") and word.cost > EXACT
    return [figure] if is_its_noun and not counted_by(context.schema, figure.measure) else None
