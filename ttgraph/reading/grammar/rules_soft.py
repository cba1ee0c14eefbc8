"""Rules for nouns such as "people" and "records", which may name nothing."""

from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_words import CONTENT
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.semantics import Ref, Refusal, Ungrammatical, word_class

RULES: list[Rule] = []


@rule(RULES, "word=soft verb=(verb|rel)")
def _those_employed(context: Context, m: Match) -> list[Item] | None:
    """The people who work here are the staff."""
    staff = context.staff()
    works = m["verb"].text.lower().startswith(("employ", "work"))
    if m["word"].text.lower() != "people" or not works or len(staff) != 1:
        return None
    return [m.made("table", ref=Ref(table=staff[0]), tables=(staff[0],))]


@rule(RULES, "word=soft")
def _soft(context: Context, m: Match) -> list[Item] | None:
    """A word such as "records" is empty only beside the noun that it leans on."""
    is_the_firm = m["word"].text.lower() in word_class("firm")
    if "stored" in m["word"].flags and m.precedes(*NOUNS, "measure") and not is_the_firm:
        raise Ungrammatical(f'"{m["word"].text}" is a stored value here.')
    if m["word"].text.lower() == "people" and m.precedes("measure") and context.things(m.after[0]):
        return []
    if m.follows(
        "by", "each", "per", "sort", "which", "count", "many", "distinct"
    ) and not m.precedes(*NOUNS, "of", "value", "boss"):
        tables = [table.name for table in context.schema.catalog.tables]
        if len(tables) == 1 and m.follows("count", "many"):
            return [m.made("table", ref=Ref(table=tables[0]), tables=(tables[0],))]
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    # In Chinese it may open the sentence as the owner of what is asked for, or as its place.
    is_a_place = m.precedes("prep") and m.after[0].text in ("里", "中")
    subject = context.chinese and m.follows("start") and (m.precedes("have", "poss") or is_a_place)
    if m.follows("ask", "list", "and", "comma", "avg", "sum", "max", "min", "start") and not (
        subject or m.precedes(*CONTENT)
    ):
        quantity = (
            m.precedes("of") and len(m.after) > 1 and m.after[1].kind in ("measure", "column")
        )
        quantity = quantity and not (m.after[1].measure and context.things(m.after[1]))
        if not quantity and not (context.partial and m["word"].text.lower() in ("one", "ones")):
            raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    if m.follows("table") and m["word"].text.lower().rstrip("s") in (
        "type",
        "kind",
        "level",
        "size",
        "value",
        "amount",
        "number",
        "company",
    ):
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    return []
