"""The edits that one message makes to a plan."""

from ttgraph.conversation.following.periods import with_period
from ttgraph.conversation.following.rows import chosen_row, narrowed_to
from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.conversation.followup import Topic
from ttgraph.language.phrases import pattern
from ttgraph.sql.leaning import edits
from ttgraph.sql.leaning.findings import Unclear
from ttgraph.sql.leaning.pointers import find_pointer
from ttgraph.sql.leaning.reader import is_clean
from ttgraph.sql.planner.findings import Fragment
from ttgraph.sql.planner.plan import Filter, Measure, Order, Plan, Ref, Share


class Editor:
    """Applies `wording` to the plan of `topic`. `said` is what its last words came to."""

    def __init__(self, topic: Topic, wording: Wording) -> None:
        self.old = Plan.model_validate(topic.plan)
        self.said = Fragment()
        self._topic, self._wording = topic, wording

    def edited(self) -> Plan:
        """The new plan. Raises `Unclear` if a word finds no place in it."""
        wording, plan = self._wording, self.old
        if row := chosen_row(plan, self._topic, wording):
            plan = narrowed_to(plan, [row])
        plan = self._without_pointer(self._without_the_replaced(plan))
        plan = self._switched(self._dropped(with_period(plan, wording)))
        self.said = said = wording.read(plan)
        if not is_clean(said):
            unknown = ", ".join(f"“{word}”" for word in said.unplaced)
            cause = said.problem or f"Nothing in the data or the definitions matches {unknown}."
            raise Unclear(f"{cause} Ask the whole question.", said.unplaced, final=False)
        new = said.plan
        plan = self._of_those_rows(plan, new)
        plan = self._with_measures(plan, said)
        plan = self._with_groups(plan, said)
        plan = self._with_ranking(self._with_share(self._with_filters(plan, new), new), new)
        changes = {
            name: getattr(new, name) or getattr(plan, name) for name in ("period", "time", "via")
        }
        return self._with_comparison(plan.but(**changes), new)

    def _without_the_replaced(self, plan: Plan) -> Plan:
        """ "Jazz instead of Peru" drops Peru; "units instead of dollars" only names the new."""
        wording = self._wording
        found = wording.find("replaced")
        if not found or is_filler(wording.rest.replace(found[0], " ")):
            return plan
        wording.take(found)
        old = wording.read(plan, found["old"]).plan
        filters = edits.not_on(plan.filters, [f.on for f in old.filters])
        groups = [g for g in plan.groups if not any(edits.same_thing(g, o) for o in old.groups)]
        return plan.but(filters=filters, groups=tuple(groups))

    def _without_pointer(self, plan: Plan) -> Plan:
        """ "That country" says nothing new of a plan that is about one country."""
        pointer = find_pointer(self._wording.rest, self._wording.reader)
        if pointer and pointer.noun:
            about = [*plan.groups, *(f.on for f in edits.conditions(plan))]
            if any(edits.same_thing(pointer.noun, thing) for thing in about):
                self._wording.rest = pointer.rest
        return plan

    def _dropped(self, plan: Plan) -> Plan:
        """ "Drop the country filter", "all genres", "without Peru"."""
        wording = self._wording
        verb = pattern("dropping", FILE).search(wording.rest)
        if (
            verb is None
            or plan.share != self.old.share
            or pattern("of_a_whole", FILE).search(wording.rest)
        ):
            return plan
        lead, target = wording.rest[: verb.start()], wording.rest[verb.end() :]
        target, stop, tail = _up_to_a_stop(target)
        named = pattern("filter_words", FILE).sub(
            " ", pattern("grouping_words", FILE).sub(" ", target)
        )
        lifts = pattern("lifting", FILE).fullmatch(verb[0]) is not None
        dropped = self._drop(plan, named, target, lifts)
        if dropped is not None:
            wording.rest = f"{lead} {stop}{tail}"
        return dropped or plan

    def _drop(self, plan: Plan, named: str, target: str, lifts: bool) -> Plan | None:
        if is_filler(named) and named != target:
            return (
                plan.but(filters=())
                if pattern("filter_words", FILE).search(target)
                else _ungrouped(plan)
            )
        if is_filler(named, "limit_words") and not is_filler(named):
            return plan.but(limit=None)
        if is_filler(named, "period_words") and not is_filler(named):
            groups = tuple(group for group in plan.groups if not group.grain)
            grouped = groups != plan.groups and not pattern("filter_words", FILE).search(target)
            return plan.but(groups=groups) if grouped else plan.but(period=None, comparison=None)
        found = self._wording.read(plan, named)
        new = found.plan
        if not is_clean(found) or new.period or (lifts and (new.filters or new.measures)):
            return None
        if new.filters:
            return _leaving_out(plan, new.filters)
        if new.measures and (kept := [m for m in plan.measures if m not in new.measures]):
            return plan.but(measures=tuple(kept))
        filters = edits.not_on(plan.filters, new.groups)
        if filters != plan.filters:
            return plan.but(filters=filters)
        groups = tuple(
            g for g in plan.groups if not any(edits.same_thing(g, n) for n in new.groups)
        )
        if groups != plan.groups:
            return plan.but(limit=None) if lifts and plan.limit else _regrouped(plan, groups)
        return None

    def _switched(self, plan: Plan) -> Plan:
        """Edits that a set phrase makes alone."""
        wording = self._wording
        if wording.is_spent("all_rows") and plan.limit and wording.take_words("all_rows"):
            return plan.but(limit=None)
        if wording.is_spent("one_total") and plan.groups and wording.take_words("one_total"):
            return _ungrouped(narrowed_to(plan, self._ranked(plan)) if plan.limit else plan)
        for words, descending in (("higher", True), ("lower", False)):
            if plan.groups and wording.is_spent(words, "which") and wording.take_words(words):
                wording.take_words("which")
                return plan.but(order=(Order(descending=descending),), limit=1)
        if wording.take_words("plain_numbers"):
            shown = plan.comparison and plan.comparison.but(show="amount")
            return plan.but(share=None, filters=edits.conditions(plan), comparison=shown)
        if plan.order and wording.take_words("reversing"):
            return plan.but(order=tuple(o.but(descending=not o.descending) for o in plan.order))
        counted = plan.measures[0] if len(plan.measures) == 1 and not plan.groups else None
        if counted and counted.aggregate in ("count", "distinct") and wording.is_spent("listing"):
            if wording.take_words("listing"):
                return plan.but(
                    measures=(), groups=(counted.of,), distinct=counted.aggregate == "distinct"
                )
        return plan

    def _ranked(self, plan: Plan) -> list[list[object]]:
        if plan.limit is None or (plan.limit > len(self._topic.head) and not self._topic.complete):
            raise Unclear("Not all of those rows were kept. Ask the whole question.")
        return [list(row) for row in self._topic.head]

    def _of_those_rows(self, plan: Plan, new: Plan) -> Plan:
        """ "Their units" keeps the ranked rows; "rank by units instead" ranks anew."""
        wording = self._wording
        if not plan.limit or not plan.groups or new.limit or wording.says("instead"):
            return plan
        if wording.says("reranking") and not new.groups:
            return plan
        splits = (
            bool(new.groups) and not self.said.nouns and (plan.limit == 1 or wording.says("adding"))
        )
        if splits or (wording.says("plural") and (new.measures or new.period or new.groups)):
            return narrowed_to(plan, self._ranked(plan))
        return plan

    def _with_measures(self, plan: Plan, said: Fragment) -> Plan:
        measures = said.plan.measures or self._implied_measure(plan, said)
        if not measures or measures == plan.measures:
            return plan
        if plan.measures and self._wording.says("adding") and not said.plan.groups:
            return plan.but(measures=tuple(dict.fromkeys((*plan.measures, *measures))))
        if not plan.measures and not edits.ranked_by(plan):
            # A listing's columns are not groups: only "each" keeps its rows apart.
            apart = self._wording.says("each")
            return plan.but(measures=measures, groups=plan.groups[:apart], distinct=False, order=())
        order = tuple(o.but(by=None) if isinstance(o.by, Measure) else o for o in plan.order)
        if not self._wording.says("instead") and not said.plan.share and not plan.groups:
            plan = plan.but(filters=edits.conditions(plan), share=None, comparison=None)
        return plan.but(measures=measures, order=order)

    def _implied_measure(self, plan: Plan, said: Fragment) -> tuple[Measure, ...]:
        """ "How many", "the average", or another thing to count."""
        first = plan.measures[0] if plan.measures else None
        if said.plan.comparison or said.plan.share:
            return ()
        if said.aggregate in ("count", "distinct"):
            counts = first and first.aggregate in ("count", "distinct")
            if first and not plan.groups and (counts or self._wording.says("how_much")):
                return (first,)
            if not first and plan.groups:
                return (
                    edits.count_of(
                        Ref(table=plan.groups[0].table)
                        if plan.groups[0].table and not plan.distinct
                        else plan.groups[0]
                    ),
                )
            raise Unclear("It is not clear what to count. Name it.")
        if (
            not plan.groups
            and not said.plan.groups
            and said.plan.order
            and first
            and first.of.column
        ):
            return (first.but(aggregate="max" if said.plan.order[0].descending else "min"),)
        if said.aggregate:
            if first and first.of.column and not first.per:
                return (first.but(aggregate=said.aggregate),)
            if first and said.aggregate == "sum":
                return (first,)
            raise Unclear("It is not clear what that is taken over. Ask the whole question.")
        counts = first and first.aggregate == "count" and not said.plan.limit and not plan.limit
        if counts and len(said.nouns) == 1 and not said.nouns[0].column and said.nouns[0].table:
            return (edits.count_of(said.nouns[0]),)
        return ()

    def _with_groups(self, plan: Plan, said: Fragment) -> Plan:
        counted = [measure.of for measure in plan.measures if measure.aggregate == "count"]
        new = tuple(g for g in said.plan.groups if not (g in said.nouns and g in counted))
        if not new or all(group in plan.groups for group in new):
            return plan
        wording = self._wording
        if said.nouns and not said.plan.order and not said.plan.measures and not plan.limit:
            if wording.says("plural") or wording.says("singular"):
                # "Their cities" lists something else about the same rows.
                own = plan.groups[:1] or tuple(counted[:1])
                return plan.but(measures=(), groups=(*own, *new), order=(), share=None)
        kept = plan.groups
        if not wording.says("adding") or wording.says("instead"):
            alike = [g for g in kept if bool(g.grain) == bool(new[0].grain)]
            kept = tuple(g for g in kept if alike and g not in alike[-1:])
        kept = tuple(g for g in kept if not any(edits.same_thing(g, other) for other in new))
        # A breakdown of one country by country would be one row.
        single = [f for f in plan.filters if f.op == "=" and len(f.values) == 1 and not f.negated]
        lifted = [f for f in single if not edits.not_on([f], [g for g in new if not g.grain])]
        plan = plan.but(filters=tuple(f for f in plan.filters if f not in lifted))
        if any(group.grain for group in new) and not said.nouns:
            plan = plan.but(limit=None, order=())
        return _regrouped(plan, (*kept, *new))

    def _with_filters(self, plan: Plan, new: Plan) -> Plan:
        wording, filters = self._wording, new.filters
        if not filters or new.share:
            return plan
        if plan.share and any(edits.rivals(f, filters[0]) for f in plan.share.part):
            return plan.but(share=Share(part=edits.overlaid(plan.share.part, filters)))
        beside = wording.says("beside") and not new.comparison
        if beside or (wording.says("adding") and not new.groups and not new.measures):
            filters = tuple(_widened(plan, condition) for condition in filters)
            if beside and len(filters[0].values) > 1 and edits.not_on(filters[:1], plan.groups):
                plan = plan.but(groups=(*plan.groups, filters[0].on))
        if plan.limit and not filters[0].negated and not edits.not_on(filters[:1], plan.groups):
            plan = plan.but(limit=None)
        return plan.but(filters=edits.overlaid(plan.filters, filters))

    def _with_share(self, plan: Plan, new: Plan) -> Plan:
        if new.share is None:
            return plan
        if plan.comparison and not new.comparison and not self._wording.says("of_a_whole"):
            return plan.but(comparison=plan.comparison.but(show="percent"))
        named = edits.conditions(new)
        old = edits.conditions(plan)
        if plan.groups:
            return plan.but(filters=edits.overlaid(old, named), share=Share(), comparison=None)
        # In "as a share of Peru", Peru is the whole; in "what share is Jazz", Jazz is the part.
        whole = tuple(f for f in named if f in old)
        part = tuple(f for f in named if f not in old)
        if part:
            whole = tuple(f for f in old if not any(edits.rivals(f, other) for other in part))
        part = part or tuple(f for f in old if f not in whole)
        if not part:
            raise Unclear("The last answer is not a part of anything. Say whose share you want.")
        return plan.but(filters=whole, share=Share(part=part), comparison=None)

    def _with_ranking(self, plan: Plan, new: Plan) -> Plan:
        if not new.order and not new.limit:
            return plan
        if not plan.groups and plan.measures != self.old.measures and not new.measures:
            return plan  # "The highest" has become the measure's maximum.
        if not plan.groups:
            raise Unclear(
                "The last answer has no rows to rank. Say what to rank, as in “top 3 by …”."
            )
        order = new.order or plan.order or ((Order(),) if plan.measures else ())
        return plan.but(order=order, limit=new.limit or plan.limit)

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
        return plan.but(comparison=asked, filters=edits.conditions(plan), share=None)


def _up_to_a_stop(text: str) -> tuple[str, str, str]:
    found = pattern("stops", FILE).search(text)
    return (text[: found.start()], found[0], text[found.end() :]) if found else (text, "", "")


def _widened(plan: Plan, new: Filter) -> Filter:
    for old in plan.filters:
        if edits.rivals(old, new) and old.op == new.op == "=" and old.negated == new.negated:
            return old.but(values=tuple(dict.fromkeys((*old.values, *new.values))))
    return new


def _leaving_out(plan: Plan, unwanted: tuple[Filter, ...]) -> Plan:
    """A value that the plan asks for is taken off its list; any other is excluded."""
    filters = list(plan.filters)
    for new in unwanted:
        old = next((f for f in filters if edits.rivals(f, new) and not f.negated), None)
        if old is None:
            excluded = _widened(plan, new.but(negated=not new.negated))
            filters = list(edits.overlaid(filters, [excluded]))
            continue
        filters.remove(old)
        if left := tuple(value for value in old.values if value not in new.values):
            filters.append(old.but(values=left))
    return plan.but(filters=tuple(filters))


def _regrouped(plan: Plan, groups: tuple[Ref, ...]) -> Plan:
    if not groups:
        return _ungrouped(plan)
    order = tuple(o for o in plan.order if not isinstance(o.by, Ref) or o.by in groups)
    return plan.but(groups=groups, order=order)


def _ungrouped(plan: Plan) -> Plan:
    share = plan.share if plan.share and plan.share.part else None
    return plan.but(groups=(), order=(), limit=None, share=share)
