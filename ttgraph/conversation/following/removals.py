"""Edits that take something away: "drop the country filter", "all genres", "without Peru"."""

from ttgraph.conversation.following.conditions import aligned
from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.language import expression, pattern
from ttgraph.plans.plan import Filter, Plan
from ttgraph.reading import edits, is_clean
from ttgraph.semantics import Ref, spoken


def without_the_replaced(plan: Plan, wording: Wording) -> Plan:
    """`plan` less the X of "swap X for Y" or "Y instead of X". In the latter, X may be unknown."""
    # In 年份改为2025 the year is what changes, and no breakdown by year.
    wording.take(wording.find("relabelled"))
    if swap := wording.find("swapped") or wording.find("corrected"):
        old = wording.read(plan, swap["old"])
        if is_clean(old) and old.plan != Plan() and _is_asked_for(old.plan, plan):
            wording.rest = swap["new"]
            return _less(plan, old.plan)
    found = wording.find("replaced")
    if not found or is_filler(wording.rest.replace(found[0], " ")):
        return plan
    wording.take(found)
    return _less(plan, wording.read(plan, found["old"]).plan)


def _is_asked_for(old: Plan, plan: Plan) -> bool:
    """Only what the plan has can be replaced: else "not Peru, by month" leaves Peru out."""
    values = {value for f in edits.conditions(plan) if not f.negated for value in f.values}
    return all(set(condition.values) <= values for condition in old.filters)


def _less(plan: Plan, old: Plan) -> Plan:
    asked = [f for f in old.filters if any(edits.rivals(f, own) for own in plan.filters)]
    plan = _leaving_out(plan, tuple(asked))
    return plan.but(groups=edits.other_than(plan.groups, old.groups))


def dropped(plan: Plan, wording: Wording) -> Plan:
    """`plan` less what the wording says to drop. Words that drop nothing stay for other edits."""
    if len(plan.filters) == 1 and wording.is_spent("everyone") and wording.take_words("everyone"):
        return plan.but(filters=())
    listed = [f for f in plan.filters if f.op == "=" and not f.negated]
    if len(listed) == 1 and wording.is_spent("the_others") and wording.take_words("the_others"):
        return plan.but(filters=edits.overlaid(plan.filters, [listed[0].but(negated=True)]))
    if (but := wording.find("all_but")) and (
        named := wording.read(plan, but["named"])
    ).plan.filters:
        wording.rest = " ".join(named.unplaced)
        left_out = [f.but(negated=True) for f in aligned(named.plan.filters, plan, wording)]
        return plan.but(filters=edits.overlaid(plan.filters, left_out))
    verb = pattern("dropping", FILE).search(wording.rest)
    if verb is None or pattern("of_a_whole", FILE).search(wording.rest):
        return plan
    lead, after = wording.rest[: verb.start()], wording.rest[verb.end() :]
    after = expression("its_condition", FILE).sub("", after)
    stop = pattern("stops", FILE).search(after)
    cut = stop.start() if stop else len(after)
    lifts = pattern("lifting", FILE).fullmatch(verb[0]) is not None
    smaller = _without_a_part(plan, after[:cut]) or _without_the_named(
        plan, after[:cut], lifts, wording
    )
    if smaller is None:
        return plan
    wording.rest = f"{lead} {after[cut:]}"
    return smaller


def _without_a_part(plan: Plan, target: str) -> Plan | None:
    """For words about the plan itself: "the filters", "the breakdown", "the date filter"."""

    def says(words: str) -> bool:
        return pattern(words, FILE).search(target) is not None

    if not is_filler(target, "filter_words", "grouping_words", "period_words", "limit_words"):
        return None
    if says("period_words"):
        groups = tuple(group for group in plan.groups if not group.grain)
        if groups != plan.groups and not says("filter_words"):
            return edits.regrouped(plan, groups)
        return plan.but(period=None, comparison=None)
    if says("limit_words"):
        return plan.but(limit=None)
    if says("filter_words"):
        return plan.but(filters=())
    return edits.regrouped(plan, ()) if says("grouping_words") else None


def _without_the_named(plan: Plan, target: str, lifts: bool, wording: Wording) -> Plan | None:
    for words in ("filter_words", "grouping_words"):
        target = pattern(words, FILE).sub(" ", target)
    found = wording.read(plan, target)
    named = found.plan
    if not is_clean(found) or named.period or (lifts and (named.filters or named.measures)):
        return None
    if named.filters:
        return _leaving_out(plan, aligned(named.filters, plan, wording))
    if named.measures:
        kept = tuple(measure for measure in plan.measures if measure not in named.measures)
        return plan.but(measures=kept) if kept else None
    if (filters := edits.not_on(plan.filters, _and_namesakes(named.groups, plan))) != plan.filters:
        return plan.but(filters=filters)
    if (groups := edits.other_than(plan.groups, named.groups)) != plan.groups:
        return plan.but(limit=None) if lifts and plan.limit else edits.regrouped(plan, groups)
    return None


def _and_namesakes(things: tuple[Ref, ...], plan: Plan) -> list[Ref]:
    """With the tested columns of the same name: "the country filter" may be on any country."""

    def name(thing: Ref) -> list[str]:
        return spoken(thing.defined or thing.column or thing.table).split()[-1:]

    names = [name(thing) for thing in things if name(thing) != ["name"]]
    return [*things, *(f.on for f in plan.filters if name(f.on) in names)]


def _leaving_out(plan: Plan, unwanted: tuple[Filter, ...]) -> Plan:
    """A value that the plan asks for is taken off its list; any other is excluded."""
    filters = list(plan.filters)
    for new in unwanted:
        old = next((f for f in filters if edits.rivals(f, new) and not f.negated), None)
        if old is None:
            excluded = edits.widened(plan, new.but(negated=not new.negated))
            filters = list(edits.overlaid(filters, [excluded]))
            continue
        filters.remove(old)
        if left := tuple(value for value in old.values if value not in new.values):
            filters.append(old.but(values=left))
    return plan.but(filters=tuple(filters))
