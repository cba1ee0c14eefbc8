"""Which key joins two tables, where the data have several."""

from dataclasses import replace

from ttgraph.plans import Declined, Occasion, Plan, Query, compile_plan
from ttgraph.reading.reasons import Choice, say
from ttgraph.reading.ties import plain_reading
from ttgraph.semantics import Edge, Meaning, Schema, TwoWays, word_class


def compile_by_plain_way(
    schema: Schema, plan: Plan, chosen: tuple[Meaning, ...], occasion: Occasion, language: str
) -> Query:
    """Of `customer_id` and `referrer_id`, the first is the plain way to customers."""
    try:
        return compile_plan(schema, plan, occasion, language)
    except TwoWays as choice:
        names = {meaning.name for meaning in chosen}
        picked = [edge for edge in choice.edges if _line(edge) in names]
        picked = picked or [edge for edge in choice.edges if _is_plain(schema, edge)]
        if any(edge.name in plan.via for edge in choice.edges):
            raise
        queries = {}
        for edge in picked if len(picked) == 1 else choice.edges:
            by_edge = plan.but(via=(*plan.via, edge.name))
            queries[_line(edge)] = compile_by_plain_way(schema, by_edge, chosen, occasion, language)
        if len(queries) > 1:
            readings = tuple(f"{plain_reading(q)} ({way})" for way, q in queries.items())
            plans = tuple(query.plan or {} for query in queries.values())
            reason = say(language, "which_way", *queries)
            raise Choice(
                Declined(reason, readings=readings, plans=plans, ways=(*queries,))
            ) from None
        [(way, query)] = queries.items()
        return replace(query, reading=query.reading + say(language, "by_way", way))


def _line(edge: Edge) -> str:
    return f"{edge.name} = {edge.parent}.{edge.references[0]}"


def _is_plain(schema: Schema, edge: Edge) -> bool:
    """Whether a key is named after the table that it points at, and not after a role."""
    words = set(schema.words(edge.child, edge.columns[0])) - word_class("identifiers")
    return words <= set(schema.words(edge.parent))
