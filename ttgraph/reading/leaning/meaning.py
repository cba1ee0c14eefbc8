"""One placeholder's plan: its own words first, then its labels, sentence and headings."""

from ttgraph.plans.plan import Comparison, Filter, Plan
from ttgraph.reading.leaning import edits
from ttgraph.reading.leaning.findings import Neighbour, Unclear
from ttgraph.reading.leaning.labels import with_labels
from ttgraph.reading.leaning.measuring import predecessors, with_measure
from ttgraph.reading.leaning.narrowing import Narrowing
from ttgraph.reading.leaning.own import read_own
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.pointers import find_pointer, last_naming
from ttgraph.reading.leaning.prose import Prose
from ttgraph.reading.leaning.reader import is_clean
from ttgraph.reading.leaning.relations import Change


class Meaning:
    """Works one placeholder out. Its place gathers what the surroundings add."""

    def __init__(self, place: Place) -> None:
        self._place = place
        last = last_naming(None, place.in_paragraph(), place.reader)
        self._pointer = find_pointer(place.text, place.reader, last.request.text if last else "")
        self.own, self._rank = read_own(self._pointer.rest if self._pointer else place.text, place)

    def plan(self) -> Plan:
        """The whole plan, which lacks any of its own words that `own` could not place."""
        place, source = self._place, None
        plan, labels = with_labels(self.own.plan, place)
        if is_clean(self.own) and not self._is_a_listing(plan):
            plan, source = with_measure(plan, self.own.aggregate, place)
        own_period = plan.period is not None
        plan = Narrowing(plan, place).applied(labels, source, self._pointer)
        plan = self._at_its_rank(self._compared(plan, source, own_period))
        if self.own.plan == Plan() and any(_repeats(plan, n) for n in place.in_paragraph()):
            raise Unclear(f"“{place.text}” would only repeat the figure before it. Say what it is.")
        return plan

    def stands_alone(self, plan: Plan) -> bool:
        """Whether `plan` is just what the planner makes of the placeholder's own words."""
        place = self._place
        if place.gathered.terms or place.gathered.leans_on:
            return False
        return not is_clean(self.own) or plan == place.reader.plainly(place.text).plan

    def _is_a_listing(self, plan: Plan) -> bool:
        needs_a_measure = plan.comparison or plan.share or any(o.by is None for o in plan.order)
        return bool(plan.groups and self.own.nouns and not plan.measures and not needs_a_measure)

    def _compared(self, plan: Plan, source: Neighbour | None, own_period: bool) -> Plan:
        place = self._place
        is_plain = not (plan.comparison or own_period or plan.groups or plan.share)
        prose = Prose(place.reader, None)
        if is_plain and (shift := prose.earlier_period(place.around.before, place.around.after)):
            place.gathered.add("a year earlier" if shift == "year" else "in the period before")
            return plan.but(comparison=Comparison(shift=shift, show="previous"))
        if plan.comparison is None:
            return plan
        change = Change(place, predecessors(plan, place) if source else [])
        return change.complete(plan, plan.comparison, own_period=own_period)

    def _at_its_rank(self, plan: Plan) -> Plan:
        """The second largest is the largest of those that earlier placeholders have not named."""
        if self._rank == 1:
            return plan
        alike = [n for n in self._place.earlier if n.plan and _ranking(n.plan) == _ranking(plan)]
        ahead = alike[1 - self._rank :]
        if len(ahead) < self._rank - 1:
            raise Unclear("No placeholder before it gives the places ahead of it.", final=False)
        taken = tuple(self._place.gathered.answer_of(neighbour) for neighbour in ahead)
        thing = edits.dated(plan.groups[0], ahead[0].outcome)
        return plan.filtered(Filter(on=thing, values=taken, negated=True))


def _repeats(plan: Plan, neighbour: Neighbour) -> bool:
    other = neighbour.plan
    return other is not None and (other.but(filters=()), set(other.filters)) == (
        plan.but(filters=()),
        set(plan.filters),
    )


def _ranking(plan: Plan) -> tuple[object, ...]:
    filters = set(edits.not_on(plan.filters, plan.groups))
    upwards = bool(plan.order) and not plan.order[0].descending
    return plan.groups, edits.ranked_by(plan)[:1], filters, plan.period, plan.limit, upwards
