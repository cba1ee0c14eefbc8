"""What the labels of a cell's row and column say: a measure, a value, a period or a total."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ttgraph.plans.plan import Filter, Plan
from ttgraph.reading.findings import Fragment
from ttgraph.reading.leaning.edits import conditions, count_of, not_on, rivals
from ttgraph.reading.leaning.findings import Neighbour, Unclear
from ttgraph.reading.leaning.own import filled
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.reader import PLACEHOLDER, Reader, is_clean, only, tidy, without, words


def with_labels(own: Plan, place: Place) -> tuple[Plan, tuple[Filter, ...]]:
    """`own` with what the labels add to it, and apart from that, their conditions."""
    labels = (place.around.column_label, place.around.row_label)
    plans = (own, *(read_label(label, place.reader, None).plan for label in labels))
    near = next((plan for plan in plans if plan.measures), None)
    read = [read_label(label, place.reader, near) for label in labels]
    plan, filters = own, list[Filter]()
    sides = zip(labels, (place.in_row(), place.in_column()), read, read[::-1], strict=True)
    for label, siblings, found, other in sides:
        if not is_clean(found):
            if _is_all_that_differs(own, other.plan, siblings, place):
                place.gathered.add(tidy(label))
                fix = "Add it to the definitions, or write the request out in the placeholder."
                reason = f"The label “{tidy(label)}” is not clear from the data. {fix}"
                raise Unclear(reason, found.unplaced, final=False)
            continue
        filters += [*_summed_up(tidy(label), siblings, place), *found.plan.filters]
        before, plan = plan, filled(plan, found.plan)
        if found.plan.filters or plan != before:
            place.gathered.add(tidy(label))
    return plan, tuple(filters)


def _is_all_that_differs(
    own: Plan, other: Plan, siblings: Sequence[Neighbour], place: Place
) -> bool:
    """Whether only its label tells the cell from the next. If not, the label is a caption."""
    if not own.measures and not own.groups:
        return True
    repeats_the_other_label = own == Plan(measures=other.measures)
    return repeats_the_other_label or any(n.request.text == place.request.text for n in siblings)


def read_label(label: str, reader: Reader, near: Plan | None) -> Fragment:
    """One label. A table's name there, as in the column "Orders", asks for its count."""
    text = tidy(label).replace(PLACEHOLDER, " ")
    # A unit in brackets is no part of the meaning: "Revenue ($)", 销量（件）.
    text = re.sub(r"[(（]([^)）]*)[)）]", lambda m: "" if _is_unit(m[1]) else f" {m[1]} ", text)
    if only(text, "neutral_labels", "total_labels", "everything") and not _is_metric(text, reader):
        return reader.read("%") if "%" in text else Fragment()
    if _is_the_rest(text, reader):
        return Fragment()
    if words("everything").match(text):
        found = reader.read(without(text, "everything"), near)
        return replace(found, plan=found.plan.but(groups=()), nouns=())
    found = reader.read(text, near)
    plan = found.plan
    if len(found.nouns) == 1 and not plan.measures and not plan.order:
        [noun] = found.nouns
        counts = (
            noun.table
            and not noun.column
            and not any(f.on.table == noun.table and f.op == "=" for f in plan.filters)
        )
        return replace(
            found, plan=plan.but(groups=(), measures=(count_of(noun),) if counts else ())
        )
    return found


def lifted_by(label: str, filters: Sequence[Filter], reader: Reader) -> tuple[Filter, ...]:
    """`filters` less those that a label such as "All countries" or "Overall" lifts."""
    text = tidy(label)
    if not words("everything").match(text):
        return tuple(filters)
    rest = without(text, "everything")
    return () if only(rest, "total_labels") else not_on(filters, reader.plainly(rest).nouns)


def _is_unit(text: str) -> bool:
    return "%" not in text and only(text, "neutral_labels")


def _is_metric(text: str, reader: Reader) -> bool:
    return bool(text.strip() and reader.planner.link(text, reader.occasion).metrics)


def _is_the_rest(text: str, reader: Reader) -> bool:
    """Whether the label is "Other" or "Rest of the world", and no stored value of that name."""
    if not words("rest_labels").match(text):
        return False
    links = reader.planner.link(text, reader.occasion)
    return not links.metrics and not any(value.words == text for value in links.values)


def _summed_up(label: str, siblings: Sequence[Neighbour], place: Place) -> tuple[Filter, ...]:
    """The condition of a "Total" or "Other" cell: what its siblings list, or the rest."""
    is_rest = _is_the_rest(label, place.reader)
    if not is_rest and not (words("total_labels").search(label) and only(label, "total_labels")):
        return ()
    plans = [plan for sibling in siblings if (plan := sibling.plan)]
    listed = _listed(plans)
    unread = any(not n.plan and n.request.text == place.request.text for n in siblings)
    is_mixed = unread or len({plan.period for plan in plans}) > 1
    if is_mixed or (is_rest and not listed):
        raise Unclear(f"It is not clear what “{label}” covers. Write it out in the placeholder.")
    place.gathered.add(label)
    is_overall = words("everything").search(place.text) or len(plans) < len(siblings)
    if not listed or (not is_rest and (is_overall or any(f.negated for f in listed))):
        return ()
    for sibling in siblings:
        place.gathered.lean_on(sibling)
    values = dict.fromkeys(value for condition in listed for value in condition.values)
    return (listed[0].but(values=tuple(values), negated=is_rest),)


def _listed(plans: Sequence[Plan]) -> list[Filter]:
    """The conditions in which the plans differ, if each has one and all test the same thing."""
    each = [conditions(plan) for plan in plans]
    own = [[f for f in mine if not all(f in other for other in each)] for mine in each]
    found = [filters[0] for filters in own if len(filters) == 1 and filters[0].op == "="]
    alike = all(rivals(found[0], condition) for condition in found)
    return found if alike and len(found) == len(plans) else []
