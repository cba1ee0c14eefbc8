"""What the labels of a cell's row and column say: a measure, a value, a period or a total."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ttgraph.sql.leaning.edits import conditions, count_of, not_on, rivals
from ttgraph.sql.leaning.findings import Gathered, Neighbour, Unclear
from ttgraph.sql.leaning.prose import PLACEHOLDER
from ttgraph.sql.leaning.reader import Reader, is_clean, only, tidy, without, words
from ttgraph.sql.planner.findings import Fragment
from ttgraph.sql.planner.plan import Filter, Plan
from ttgraph.sql.query import Surroundings


def read_label(label: str, reader: Reader, near: Plan | None) -> Fragment:
    """One label. A table's name there, as in the column "Orders", asks for its count."""
    text = tidy(label).replace(PLACEHOLDER, " ")
    # A unit in brackets is no part of the meaning: "Revenue ($)", 销量（件）.
    text = re.sub(r"[(（]([^)）]*)[)）]", lambda m: "" if _is_unit(m[1]) else f" {m[1]} ", text)
    if only(text, "neutral_labels", "total_labels", "everything") and not _is_metric(text, reader):
        return Fragment(plan=reader.read(text).plan) if "%" in text else Fragment()
    if words("rest_labels").match(text) and not is_clean(reader.plainly(text, near)):
        return Fragment()
    if words("everything").match(text):
        found = reader.read(without(text, "everything"), near)
        return replace(found, plan=found.plan.but(groups=()), nouns=())
    found = reader.read(text, near)
    plan = found.plan
    if len(found.nouns) == 1 and not plan.measures and not plan.order and not plan.filters:
        [noun] = found.nouns
        measures = (count_of(noun),) if noun.table and not noun.column else ()
        return replace(found, plan=plan.but(groups=(), measures=measures))
    return found


def _is_unit(text: str) -> bool:
    return "%" not in text and only(text, "neutral_labels")


def _is_metric(text: str, reader: Reader) -> bool:
    return bool(text.strip() and reader.planner.link(text, reader.occasion).metrics)


def same_row(around: Surroundings, earlier: Sequence[Neighbour]) -> list[Neighbour]:
    """The earlier cells that share this one's row label."""
    mine = (around.paragraph, around.row_label)
    return [n for n in earlier if (n.around.paragraph, n.around.row_label) == mine]


def same_column(around: Surroundings, earlier: Sequence[Neighbour]) -> list[Neighbour]:
    """The cells above this one, top first. Rows of one table are numbered without a gap."""
    found: list[Neighbour] = []
    row = around.paragraph
    for neighbour in reversed(earlier):
        other = neighbour.around
        if other.paragraph < row - 1 or not (other.row_label or other.column_label):
            break
        row = other.paragraph
        if row != around.paragraph and other.column_label == around.column_label:
            found.append(neighbour)
    return found[::-1]


def summed_up(
    label: str, siblings: Sequence[Neighbour], gathered: Gathered, reader: Reader
) -> tuple[Filter, ...]:
    """The condition of a "Total" or "Other" cell: what its siblings list, or the rest."""
    text = tidy(label)
    is_rest = bool(words("rest_labels").match(text)) and not reader.plainly(text).plan.filters
    is_total = bool(words("total_labels").search(text)) and only(text, "total_labels")
    if not is_rest and not is_total:
        return ()
    plans = [sibling.plan for sibling in siblings]
    known = [plan for plan in plans if plan]
    listed = _listed(known)
    if (
        len({plan.period for plan in known}) > 1
        or len(known) < len(plans)
        or (is_rest and not listed)
    ):
        raise Unclear(
            f"It is not clear what “{text}” covers here. Write it out in the placeholder."
        )
    for sibling in siblings if listed else ():
        gathered.lean_on(sibling)
    gathered.add(text)
    if not listed or (is_total and any(f.negated for f in listed)):
        return ()
    values = dict.fromkeys(value for condition in listed for value in condition.values)
    return (listed[0].but(values=tuple(values), negated=is_rest),)


def _listed(plans: Sequence[Plan]) -> list[Filter]:
    """The conditions in which the plans differ, if each has one and all test the same thing."""
    each = [conditions(plan) for plan in plans]
    own = [[f for f in mine if not all(f in other for other in each)] for mine in each]
    found = [filters[0] for filters in own if len(filters) == 1 and filters[0].op == "="]
    alike = all(rivals(found[0], condition) for condition in found)
    return found if alike and len(found) == len(plans) else []


def lifted_by(label: str, filters: Sequence[Filter], reader: Reader) -> tuple[Filter, ...]:
    """`filters` less those that a label such as "All countries" or "Overall" lifts."""
    text = tidy(label)
    if not words("everything").match(text):
        return tuple(filters)
    rest = without(text, "everything")
    return () if only(rest, "total_labels") else not_on(filters, reader.plainly(rest).nouns)
