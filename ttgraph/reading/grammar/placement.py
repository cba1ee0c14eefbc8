"""Checks that each column and table that a request names has a place in its meaning."""

from itertools import combinations, pairwise

from ttgraph.reading.grammar import rules_nouns
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import NOUNS
from ttgraph.reading.grammar.draft import OPENERS, Draft
from ttgraph.reading.linking.items import Item
from ttgraph.semantics import Edge, Ref, Refusal, Ungrammatical, name_words


def check_nouns(draft: Draft) -> None:
    """A column that is neither asked for nor tested would be a condition that was dropped."""
    for item in (item for item in draft.find("column") if not item.derived):
        before = draft.before(item)
        if before.kind == "period" and draft.before(before).kind in OPENERS:
            before = draft.before(before)
        edge = draft.schema.joins.key(item.ref.table, item.ref.column)
        if edge and not draft.measures and _is_about_parent(draft, item, edge):
            # The id of a customer is its own key, not a pointer to it that may be missing.
            draft.context.cost += 0.5
        if rules_nouns.is_generic(item) and not item.owner:
            _check_whose(draft, item)
        _check_nearest(draft, item)
        if "verb" in item.flags and not (
            draft.context.is_quantity(item.ref) and (draft.measures or draft.context.partial)
        ):
            raise Refusal(f'It is not clear what "{item.text}" asks for.')
        if before.kind in OPENERS or "counted" in item.flags or draft.context.partial:
            continue
        earlier = of_kind(draft.items[: draft.items.index(item)], *NOUNS, "measure", "having")
        asked = (
            before.kind in ("is", "of", "prep", "cond", "period", "table", "time", "now")
            and not earlier
        )
        shown = before.kind == "have" and draft.find("rank", "group") and before.text == "with"
        shown = shown and draft.after(item).kind != "cond"
        around = draft.context.chinese and before.kind in (
            "cond",
            "period",
            "prep",
            "is",
            "have",
            "verb",
            "rank",
        )
        if not (asked or shown or around):
            raise Ungrammatical(f'It is not clear what to do with "{item.text}".')
    for first, second in combinations(draft.find("table"), 2):
        if first.ref == second.ref and first.via != second.via:
            raise Refusal(
                f'"{first.text}" and "{second.text}" are different rows of one table. Use SQL.'
            )
    for first, link, second in zip(draft.items, draft.items[1:], draft.items[2:], strict=False):
        if link.kind == "and" and first.kind == second.kind == "column" and first.ref == second.ref:
            raise Refusal(f'"{first.text}" and "{second.text}" would be the same column.')
    for first, second in pairwise(draft.items):
        if (
            first.kind == "column"
            and second.kind in (*NOUNS, "measure")
            and "verb" not in second.flags
            and not draft.context.chinese
            and not draft.find("rank")
        ):
            raise Refusal(f'Nothing in the data matches "{first.text} {second.text}".')
        if first.kind == second.kind == "measure" or (
            first.kind in ("measure", "group")
            and second.kind == "column"
            and not draft.context.is_quantity(second.ref)
            and not draft.find("rank")
        ):
            raise Refusal(f'Nothing in the data matches "{first.text} {second.text}".')
        if first.kind == second.kind == "table" and not (first.flags | second.flags) & {
            "verb",
            "owner",
        }:
            draft.context.cost += 1


def _is_about_parent(draft: Draft, key: Item, edge: Edge) -> bool:
    """Whether a request names the table that a key points at, or nothing of the key's own."""
    others = [item for item in draft.items if item is not key]
    return any(noun.ref == Ref(table=edge.parent) for noun in draft.nouns) or not any(
        edge.child in item.tables for item in others
    )


def _check_nearest(draft: Draft, column: Item) -> None:
    """The date of a payment is the payment's own, if it has one, and not that of its claim."""
    schema, said = draft.schema, set(name_words(column.text))
    named = [item.ref.table for item in draft.find("table") if "verb" not in item.flags]
    if column.owner or not column.ref.column or column.ref.table in named:
        return
    if said >= set(schema.own_words(column.ref.table, column.ref.column)):
        return
    for table in named:
        if any(said <= set(schema.words(table, own.name)) for own in schema.table(table).columns):
            raise Refusal(f'It is not clear which "{column.text}" is meant. Use its full name.')


def _check_whose(draft: Draft, column: Item) -> None:
    """A bare "name" is that of a table that the request is about, most likely the first."""
    others = [
        item for item in draft.items if item is not column and not rules_nouns.is_generic(item)
    ]
    named = [
        item.ref.table if item.kind == "table" else item.owner
        for item in others
        if item.kind in NOUNS
    ]
    named += [item.ref.table for item in draft.groups]
    named = [table for table in named if table]
    following = [
        item
        for item in draft.items
        if item.start > column.start and item.kind not in ("column", "and", "comma")
    ]
    if not named or (following and following[0].kind == "of"):
        return
    if column.tables[0] not in named:
        raise Refusal(f'It is not clear whose "{column.text}" is meant.')
    draft.context.cost += 0.4 * (column.tables[0] != named[0])
