"""Rules for sorting and grouping."""

from ttgraph.plans import Aggregate, Metric
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import count_of
from ttgraph.semantics import Ambiguity, Ref, Refusal

RULES: list[Rule] = []


@rule(
    RULES,
    "word=sort between=((cond|period|table|column|prep|of|poss)+)"
    " link=(by|prep) key=(measure|column|table)",
)
def _sort_first(context: Context, m: Match) -> list[Item] | None:
    """To rank hotels by revenue is to show their revenue, highest first."""
    verb = m["word"].text.lower() in ("rank", "sort", "arrange", "order the")
    if m["link"].kind == "prep" and m["link"].text.lower() != "on":
        return None
    if not verb or not m.follows("start", "ask", "comma", "stop"):
        return None
    key = m["key"]
    if key.kind == "table":
        key = key.but(kind="measure", measure=Aggregate("count", key.ref), ref=Ref())
    elif key.kind == "column" and context.schema.is_additive(key.ref):
        ranked = next((item for item in m.all("between") if item.kind in NOUNS), key)
        if context.schema.times.has(key.tables[0]) and ranked.ref != Ref(table=key.tables[0]):
            key = key.but(kind="measure", measure=Aggregate("sum", key.ref), ref=Ref())
    return [Item("list"), *m.all("between"), m["word"], key]


@rule(
    RULES,
    "sort? prep? way=(asc|desc) sort? (of|by|prep) its? by=(measure|column)",
    "sort its? (by|prep)? way=(asc|desc) by=(measure|column)",
    "sort its? (by|prep)? its? by=(measure|column) (comma? prep? way=(asc|desc))?",
    "by its? by=(measure|column) (comma|prep)* (way=(asc|desc) sort?|sort)",
    "by=(measure|column) way=(asc|desc) sort?",
)
def _sorted_by(context: Context, m: Match) -> list[Item] | None:
    by, way = m["by"], m.get("way")
    ranking = any(
        item.kind == "sort" and item.text.lower().startswith(("rank", "排名", "排行"))
        for item in m.items
    )
    if way is None and len(m.after) < 6 and any(item.kind in ("asc", "desc") for item in m.after):
        way = next(item for item in m.after if item.kind in ("asc", "desc"))
    if (
        by.kind == "column"
        and not context.is_quantity(by.ref)
        and m.items[0].kind == "by"
        and any(item.measure for item in m.before)
        and not (way and way.arg())
    ):
        return None
    descending = way.kind == "desc" if way else ranking or isinstance(by.measure, Metric)
    order = m.made("order", by, descending=descending)
    return [by, order] if m.items[0] is by else [order]


@rule(RULES, "sort? its? prep? way=(asc|desc) sort?", "sort")
def _sorted(context: Context, m: Match) -> list[Item]:
    way = m.get("way")
    if way is None and m.items[0].text.lower() == "ordered":
        raise Refusal('It is not clear what "ordered" means here.')
    if (
        way
        and any(item.kind == "rank" and item.limit is None for item in m.before)
        and not any(item.kind == "limit" for item in m.before)
    ):
        raise Ambiguity("It asks both for one row and for an order. Say how many rows.")
    if any(item.kind in ("order", "rank") for item in (*m.before, *m.after)):
        return []
    if way is None:
        return [m.made("order", descending=True)]
    return [m.made("order", descending=way.kind == "desc", args=way.args).flagged("said")]


@rule(RULES, "(by|prep) its? by=(measure|column|table)")
def _ranked_by(context: Context, m: Match) -> list[Item] | None:
    by = m["by"]
    others = [*m.before, *m.after]
    if not m.has("by") or not any(
        item.kind in ("rank", "order") and not item.measure and item.ref == Ref() for item in others
    ):
        return [m.made("basis", by)] if by.measure and m.has("by") else None
    if (by.kind == "table" or "things" in by.flags) and "plural" in by.flags:
        return [m.made("basis", by, measure=count_of(context.things(by) or by.ref), ref=Ref())]
    if by.measure or (by.kind == "column" and context.is_quantity(by.ref)):
        return [m.made("basis", by)]
    return None


@rule(RULES, "(prep|of)? word=(by|each|per) distinct? conds=cond* noun=(column|table)")
def _group(context: Context, m: Match) -> list[Item] | None:
    noun = m["noun"]
    if "verb" in noun.flags:
        return None
    return [*m.all("conds"), m.made("group", noun, args=(m["word"].kind,))]


@rule(RULES, "group=group (and|comma)+ noun=(column|table)", "group=group and noun=group")
def _more_groups(context: Context, m: Match) -> list[Item] | None:
    noun = m["noun"]
    if context.is_quantity(noun.ref) or (
        m.has("comma") and not m.precedes("and", "comma", "end", "stop")
    ):
        return None
    return [m["group"], noun.but(kind="group", args=m["group"].args)]
