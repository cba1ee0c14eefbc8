"""Puts the pieces that the rules made together into one fragment, and leaves none of them out."""

from collections.abc import Sequence
from dataclasses import replace

from ttgraph.plans import Function, Group, Kind, Span
from ttgraph.reading.conditions import subject, values_of
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar import (
    rules_bases,
    rules_counts,
    rules_deeds,
    rules_elapsed,
    rules_figures,
    rules_measures,
    rules_nouns,
    rules_numbers,
    rules_order,
    rules_ratios,
    rules_relations,
    rules_soft,
    rules_sorting,
    rules_stages,
    rules_steering,
    rules_units,
    rules_values,
    rules_words,
    rules_worth,
)
from ttgraph.reading.grammar.clauses import asks_whether
from ttgraph.reading.grammar.columns import choose_groups, is_distinct
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.defined import in_unit, measure_as_defined
from ttgraph.reading.grammar.draft import Draft
from ttgraph.reading.grammar.figures import read_figures
from ttgraph.reading.grammar.narrowing import (
    apply_conditions,
    count_those_with_events,
    date_the_related_rows,
    require_mentioned,
)
from ttgraph.reading.grammar.outputs import choose_outputs
from ttgraph.reading.grammar.placement import check_nouns
from ttgraph.reading.grammar.ranking import apply_having, apply_ranking, apply_sorting
from ttgraph.reading.grammar.sense import absent_tables, check_sense
from ttgraph.reading.linking.items import Item, rewrite
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ambiguity, Ref, Refusal, Ungrammatical, word_class

RULES = (
    *rules_deeds.RULES,
    *rules_steering.RULES,
    *rules_figures.RULES,
    *rules_words.RULES,
    *rules_worth.RULES,
    *rules_soft.RULES,
    *rules_nouns.RULES,
    *rules_elapsed.RULES,
    *rules_units.RULES,
    *rules_values.RULES,
    *rules_stages.RULES,
    *rules_counts.RULES,
    *rules_measures.RULES,
    *rules_counts.LAST_RULES,
    *rules_ratios.RULES,
    *rules_numbers.BOUNDS,
    *rules_bases.RULES,
    *rules_numbers.RULES,
    *rules_order.RULES,
    *rules_sorting.RULES,
    *rules_relations.RULES,
)
_FUNCTIONS: dict[str, Function] = {
    "count": "count",
    "many": "count",
    "sum": "sum",
    "avg": "avg",
    "median": "median",
}
_GLUE = (
    "ask list which who when that its is of poss prep have with and comma stop either some verb "
    "rel kind apart spread distinct both named contains"
)
"""Kinds that may be left over, since they only tie the others together."""
_USED = (
    "table column measure cond having rank order limit basis group period time ever now change "
    "versus shift earlier share makes_up in_unit everything trend attainment target running moving "
    "closing opening absolute actual totals others"
)
"""Kinds that the plan is made of."""


def _stray(draft: Draft) -> list[Item]:
    """The words that no rule had a use for."""
    allowed = {*_GLUE.split(), *_USED.split()}
    if draft.compares or (draft.context.partial and draft.find("share")):
        allowed |= {"much", "many", "rate", "by", "cmp", "between"}
    last = next((item for item in reversed(draft.items) if item.kind != "stop"), None)
    if last and last.kind == "much" and draft.find("rank", "having"):
        allowed |= {"much"}
    if draft.compares or draft.context.partial:
        allowed |= {"points"}
    if draft.timing.several or draft.timing.filters:
        allowed |= {"or"}
    if draft.find("share", "makes_up", "attainment"):
        allowed |= {"sum", "many", "much"}
    if draft.context.partial:
        allowed |= {*_FUNCTIONS, "much"} | (
            {"each", "by"} if draft.context.voice == "reply" else set()
        )
    if draft.measures or draft.find("having", "rank"):
        allowed |= {"sum"}
    if (
        any("several" in item.flags for item in draft.items)
        or draft.groups
        or (draft.nouns and draft.measures)
    ):
        allowed |= {"each"}
    pairs = zip(draft.items, [*draft.items[1:], None], strict=False)
    return [
        item
        for item, following in pairs
        if item.kind not in allowed
        and not (item.kind in ("by", "each") and following and following.kind == "cond")
        and not (item.kind == "piece" and draft.context.chinese and not _is_a_word(draft, item))
        and not (item.kind == "rate" and draft.before(item).kind == "cond")
    ]


def _is_a_word(draft: Draft, piece: Item) -> bool:
    """Measure words side by side, or after 各, are a word that the data lack: 各大类."""
    return draft.before(piece).kind in ("piece", "each", "by") or draft.after(piece).kind == "piece"


class Stray(Ungrammatical):
    """Some words that no rule had a use for."""

    def __init__(self, items: list[Item]) -> None:
        words = ", ".join(f'"{item.text}"' for item in items)
        super().__init__(f"It is not clear what {words} applies to. Reword it more simply.")
        self.items = items


def assembled(context: Context, linked: Sequence[Item], kind: Kind | None = None) -> Fragment:
    """What one linking says. Raises `Refusal` if a word finds no place in it."""
    context.cue(*["whether"] * asks_whether(linked))
    items = rewrite(context, RULES, rules_words.without_fillers(context, linked))
    context.is_parsed = True
    draft = Draft(context, items, kind)
    if left := _stray(draft):
        raise Stray(left)
    check_nouns(draft)
    if any(item.ref.grain for item in draft.find("order")) and not (
        draft.measures or context.partial
    ):
        raise Refusal("It does not say which date to sort by.")
    choose_outputs(draft)
    apply_ranking(draft)
    apply_sorting(draft)
    apply_having(draft)
    read_figures(draft)
    groups = choose_groups(draft)
    apply_conditions(draft, groups)
    require_mentioned(draft, groups)
    groups = in_unit(draft, groups)
    measure_as_defined(draft, linked)
    count_those_with_events(draft)
    date_the_related_rows(draft, groups)
    said = _fragment(draft, groups).but(words=tuple(linked))
    if "pair" in context.asides and any(each.show and not each.base for each in said.figures):
        raise Ambiguity("It subtracts one value from another. Write that in SQL over metrics.")
    if said.period is None and any(item.text.lower() in word_class("never") for item in linked):
        said = said.but(period=Span(bound="ever"))
    if any("merit" in item.flags for item in linked):
        said = said.but(order=tuple(replace(sort, merit=True) for sort in said.order))
    if said.time and not context.occasion.period and draft.schema.in_class(said.time, "coming"):
        for period in (item for item in draft.timing.periods if "yearless" in item.flags):
            raise Unclear("which_years", period.text, final=True)
    if not context.partial:
        _check_whole(draft, said)
    return said


def _fragment(draft: Draft, groups: list[Group]) -> Fragment:
    named = [_FUNCTIONS[item.kind] for item in draft.find(*_FUNCTIONS)]
    relates = any(figure.show or figure.share for figure in draft.figures)
    bare = [name for name in named if not relates and not (draft.measures and name == "sum")]
    cues = {item.kind for item in draft.find("absolute", "apart", "each", "actual", "much")}
    return draft.context.steering.but(
        figures=tuple(draft.figures),
        groups=tuple(dict.fromkeys(groups)),
        conditions=tuple(dict.fromkeys(draft.filters)),
        period=draft.period,
        time=draft.timing.time,
        tests=tuple(draft.tests),
        order=tuple(draft.order),
        limit=draft.limit or next((item.limit for item in draft.find("limit")), None),
        offset=draft.offset,
        within=tuple(item.group for item in draft.within),
        distinct=not draft.measures and is_distinct(draft),
        totals=bool(draft.find("totals")),
        others=bool(draft.find("others")),
        via=draft.via(),
        kind=draft.kind,
        nouns=tuple(item.group for item in draft.listed if item.group in groups),
        function=bare[0] if bare and draft.context.partial else None,
        cues=draft.context.steering.cues | cues,
    )


def _lists_bare_numbers(draft: Draft, said: Fragment, refs: list[Ref]) -> bool:
    """Whether it would show one quantity of many events, with nothing to tell them apart."""
    schema = draft.schema
    if said.measures or said.limit or not refs or not schema.definitions.metrics:
        return False
    tables = {table for ref in refs for table in schema.tables_of(ref)}
    picked = (subject(each) for each in said.conditions if values_of(each))
    is_one_row = any(ref.column and schema.is_identifier(ref.table, ref.column) for ref in picked)
    are_numbers = all(map(schema.is_quantity, refs)) and any(map(schema.times.has, tables))
    return are_numbers and not (is_one_row or draft.find("list", "distinct", "order"))


def _check_whole(draft: Draft, said: Fragment) -> None:
    context, refs = draft.context, [group for group in said.groups if isinstance(group, Ref)]
    if "figures" in context.asides and not (
        said.figures or any(map(draft.schema.is_quantity, refs))
    ):
        raise Refusal("It does not say which figure to show. Name the measure.")
    asks_who = draft.find("who") or any("谁" in item.text for item in said.words)
    if asks_who and not draft.nouns[len(refs) :] and refs and all(map(context.is_quantity, refs)):
        raise Refusal('It is not clear who "who" asks for. Name them.')
    if context.chinese and draft.find("list") and said.measures and not said.groups:
        raise Ambiguity("It asks for a list, and names a figure. Name the things to list.")
    if _lists_bare_numbers(draft, said, refs):
        raise Refusal("It does not say whether to add up, to average or to list. Say which.")
    if draft.find("many") and not said.measures and not any(map(context.is_quantity, refs)):
        raise Refusal("It is not clear what to count. Name it.")
    dated = any(ref.grain or context.is_date(ref) for ref in refs)
    if any(item.kind == "when" for item in draft.items[:1]) and not (said.measures or dated):
        raise Refusal('It is not clear which date "when" asks for. Name it.')
    ranked = {table for item in draft.find("rank") for table in item.tables}
    if (absent := absent_tables(said)) and (said.distinct or absent & ranked):
        raise Refusal("It is not clear which rows must have none. Ask for those rows by name.")
    check_sense(draft.schema, said)
