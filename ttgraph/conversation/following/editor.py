"""The edits that one message makes to a plan, in the order in which they use up its words."""

from typing import Any

from ttgraph.conversation.following.conditions import aligned, with_filters, with_share
from ttgraph.conversation.following.measures import COUNTS, with_measures
from ttgraph.conversation.following.pairs import of_both, set_against
from ttgraph.conversation.following.periods import with_period
from ttgraph.conversation.following.removals import dropped, without_the_replaced
from ttgraph.conversation.following.rows import chosen_row, narrowed_to, ranked_rows
from ttgraph.conversation.following.switches import switched
from ttgraph.conversation.following.wording import FILE, Wording
from ttgraph.conversation.topic import Topic
from ttgraph.language import expression, language_of, load
from ttgraph.plans.plan import Order, Plan
from ttgraph.reading import Fragment, Unclear, edits, find_pointer, is_clean
from ttgraph.semantics import Ref, spoken


class Editor:
    """Applies `wording` to the plan of `topic`. `said` is what its last words came to.

    `before` is the plan of the answer before that one, for "both" and "the difference".
    """

    def __init__(self, topic: Topic, wording: Wording, before: dict[str, Any] | None) -> None:
        self._before = Plan.model_validate(before) if before else None
        self.old = Plan.model_validate(topic.plan)
        self.said = Fragment()
        self._topic, self._wording = topic, wording

    def edited(self) -> Plan:
        """The new plan. Raises `Unclear` if a word finds no place in it."""
        wording, plan = self._wording, self.old
        if row := chosen_row(plan, self._topic, wording):
            plan = narrowed_to(plan, [row])
        plan = of_both(without_the_replaced(plan, wording), self._before, wording)
        self._spell_out_pointers(plan)
        plan = switched(dropped(with_period(plan, wording), wording), self._topic, wording)
        self.said = said = self._read(plan)
        new = said.plan.but(filters=aligned(said.plan.filters, self.old, wording))
        plan = with_measures(self._of_those_rows(plan, new), said, wording)
        plan = with_filters(self._with_groups(plan, said), self.old, new, wording)
        plan = self._with_ranking(with_share(plan, new, wording), new)
        plan = plan.but(period=new.period or plan.period, time=new.time or plan.time)
        return self._with_comparison(plan.but(via=new.via or plan.via), new)

    def _read(self, plan: Plan) -> Fragment:
        said = self._wording.read(plan)
        if not is_clean(said) and (rows := self._rows_counted(plan)):
            # "Longer than ten minutes" needs to be said of something.
            named = self._wording.read(plan, f"{rows} {self._wording.rest}")
            said = named if is_clean(named) and named.plan.filters else said
        if not is_clean(said):
            reason = load(FILE)["reasons"]["unplaced"][language_of(self._wording.said)]
            cause = reason.format(" ".join(said.unplaced))
            raise Unclear(said.problem or cause, said.unplaced, final=False)
        return said

    def _spell_out_pointers(self, plan: Plan) -> None:
        wording = self._wording
        pointer = find_pointer(wording.rest, wording.reader)
        about = [*plan.groups, *(f.on for f in edits.conditions(plan))]
        # "That country" says nothing new of a plan that is about one country.
        if pointer and pointer.noun and not edits.other_than([pointer.noun], about):
            wording.rest = pointer.rest
        # The planner reads "how many of them ordered" best with their name in it.
        if (rows := self._rows_counted(plan)) and not plan.groups:
            them = expression("how_many_of_them", FILE)
            wording.rest = them.sub(lambda _: f"how many {rows}", wording.rest)

    def _rows_counted(self, plan: Plan) -> str:
        counts = plan.measures and plan.measures[0].aggregate == "count"
        return spoken(plan.measures[0].of.table) if counts else ""

    def _of_those_rows(self, plan: Plan, new: Plan) -> Plan:
        """Keep the ranked rows for "their units", but rank anew for "by units instead"."""
        wording = self._wording
        if not plan.limit or not plan.groups or new.limit or new.share or wording.says("instead"):
            return plan
        if wording.says("reranking") and not new.groups:
            return plan
        splits = new.groups and not self.said.nouns and (plan.limit == 1 or wording.says("adding"))
        if splits or (wording.says("plural") and (new.measures or new.period or new.groups)):
            return narrowed_to(plan, ranked_rows(plan, self._topic))
        return plan

    def _with_groups(self, plan: Plan, said: Fragment) -> Plan:
        counted = tuple(m.of for m in plan.measures if m.aggregate in COUNTS)
        # In "only web orders" the noun merely carries the condition.
        carries = said.plan.filters and not said.plan.order
        # In 最多的那个国家, so does the kind of the row that was picked.
        picked = () if plan.groups else self.old.groups
        schema = self._wording.reader.planner.schema
        if carries and any(map(schema.is_quantity, said.nouns)):
            raise Unclear("It is not clear what to measure. Ask the whole question.", final=False)
        idle = [noun for noun in said.nouns if carries or noun in (*counted, *picked)]
        new = tuple(group for group in said.plan.groups if group not in idle)
        if not new or all(group in plan.groups for group in new):
            return plan
        if self._asks_for_names(plan, said):
            return self._listing(plan, plan.groups[:1] or counted[:1], new)
        kept = plan.groups
        if not self._wording.says("adding") or self._wording.says("instead"):
            alike = [group for group in kept if bool(group.grain) == bool(new[0].grain)]
            kept = edits.other_than(kept, alike[-1:]) if alike else ()
        # A breakdown of one country by country would be one row.
        single = [f for f in plan.filters if f.op == "=" and len(f.values) == 1 and not f.negated]
        staying = edits.not_on(single, [group for group in new if not group.grain])
        plan = plan.but(filters=tuple(f for f in plan.filters if f in staying or f not in single))
        if any(group.grain for group in new) and not said.nouns:
            plan = plan.but(limit=None, order=())
        return edits.regrouped(plan, (*edits.other_than(kept, new), *new))

    def _asks_for_names(self, plan: Plan, said: Fragment) -> bool:
        """Whether it lists something else about the same rows, as "their cities" does."""
        new, wording = said.plan, self._wording
        if set(new.groups) != set(said.nouns) or new.order or new.measures or plan.limit:
            return False
        of_a_row = self.old.groups and not plan.groups
        pointed = of_a_row or wording.says("plural") or wording.says("singular")
        return bool(pointed) and not said.aggregate and not wording.says("counting")

    def _listing(self, plan: Plan, own: tuple[Ref, ...], new: tuple[Ref, ...]) -> Plan:
        # Rows that are named need no period to be found.
        is_named = edits.not_on(plan.filters, self.old.groups) != plan.filters
        planner = self._wording.reader.planner
        lasting = not any(group.table and planner.event_time(group.table) for group in new)
        period = None if is_named and lasting else plan.period
        return plan.but(
            measures=(), groups=(*own, *new), order=(), share=None, period=period, distinct=not own
        )

    def _with_ranking(self, plan: Plan, new: Plan) -> Plan:
        if not new.order and not new.limit:
            return plan
        if plan.groups:
            order = new.order or plan.order or ((Order(),) if plan.measures else ())
            return plan.but(order=order, limit=new.limit or plan.limit)
        if plan.measures != self.old.measures and not new.measures:
            return plan  # "The highest" has become the measure's maximum.
        raise Unclear("The last answer has no rows to rank. Say which, as in “top 3 products”.")

    def _with_comparison(self, plan: Plan, new: Plan) -> Plan:
        asked, old = new.comparison, plan.comparison
        if asked is None:
            return plan
        if asked.show == "previous" and self._wording.says("beside"):
            asked = asked.but(show="all")
        period = edits.period_of(plan.period, self._wording.reader.occasion)
        if asked.show == "previous" and period and not asked.base:
            return plan.but(period=edits.fixed(period.shifted(asked.shift or "previous")))
        if old and not asked.shift and not asked.base:
            asked = old.but(show=asked.show)
        elif not asked.shift and not asked.base and plan == self.old:
            plan, asked = set_against(plan, self._before, asked, self._wording)
        return plan.but(comparison=asked, filters=edits.conditions(plan), share=None)
