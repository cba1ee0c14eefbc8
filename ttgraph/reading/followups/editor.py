"""Merges a follow-up with the answer before it.

Most of the work is to clear from the old fragment what the message displaces, and to spell out in
the new one what it leaves to be understood. `merge` does the rest.
"""

from typing import Any

from ttgraph.plans import (
    Aggregate,
    Compare,
    Condition,
    Exists,
    Group,
    Having,
    In,
    InPeriod,
    Measure,
    Not,
    Occasion,
    Share,
    Span,
    home_of,
    rewrite,
    walk,
)
from ttgraph.reading.building import TO_DATE, all_conditions, days_of, fixed, is_bucket
from ttgraph.reading.conditions import (
    compared,
    not_on,
    overlaid,
    positive,
    rivals,
    same_thing,
    subject,
    values_of,
    widened,
)
from ttgraph.reading.followups.periods import over_both, with_periods
from ttgraph.reading.followups.removals import aligned, as_levels, leaving_out, regrouped, without
from ttgraph.reading.followups.rows import chosen_row, narrowed_to, ranked_rows
from ttgraph.reading.fragment import Figure, Fragment, Sort, Test, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import Item
from ttgraph.reading.measures import (
    aggregate_in,
    are_events,
    average_per,
    count_of,
    counted_by,
    is_a,
    is_money,
    limited,
    limits_of,
)
from ttgraph.reading.placeholders.clauses import sole_measure
from ttgraph.reading.reasons import Unclear
from ttgraph.reading.topic import Topic
from ttgraph.semantics import Ref, Schema


class Editor:
    """`before` is the answer before the last, for "both" and "the difference"."""

    def __init__(
        self,
        old: Fragment,
        said: Fragment,
        topic: Topic,
        before: Fragment | None,
        schema: Schema,
        occasion: Occasion,
    ) -> None:
        self.first = self.old = old
        self.new = said.but(conditions=aligned(said.conditions, old, schema))
        self.cues, self.topic, self.before = said.cues, topic, before
        self.schema, self.occasion = schema, occasion
        self.context = Context(schema, occasion, chinese=False, partial=True)
        self.adds = "add" in said.cues and "instead" not in said.cues
        self.of_them = bool(said.pointer and said.pointer.which == "many")

    def edited(self) -> Fragment:
        """Raises `Unclear` if the message does not fit the last answer."""
        if row := chosen_row(self.old, self.new.pointer, self.topic):
            self.old = narrowed_to(self.old, [row])
        elif self.new.pointer and self.new.pointer.which not in ("one", "many", "that"):
            raise Unclear("no_such_row")
        if self.new.dropped:
            must = not self.cues & {"instead", "all"}
            self.old = without(
                self.old, self.new.dropped, self.schema, lifts="all" in self.cues, must=must
            )
        asks_what = of_kind(self.new.words, "trade") and of_kind(self.new.words[:1], "ask")
        if asks_what and not (self.new.groups or self.new.figures or self.new.function):
            raise Unclear("nothing_to_list")
        self._set_phrases()
        self._periods()
        self._rows_kept()
        self._measures()
        self._groups()
        self._conditions()
        self._views()
        self._ranking()
        whole = merge(self.old, self.new)
        grew = any("growth" in item.args for item in of_kind(self.new.words, "change"))
        if grew and whole.figure.show == "amount" and len(whole.figures) == 1:
            # "How much did it grow?" is answered both ways.
            whole = whole.but(figures=(whole.figure, whole.figure.but(show="percent")))
        # What is taken away is rightly missing from the plan.
        removes = self.new.dropped or (
            self.first.conditions and of_kind(self.new.words, "not", "no", "drop")
        )
        kinds = (
            "period",
            "earlier",
            "number",
            "share",
            *("value", "cond", "measure") * bool(removes),
        )
        return whole.but(words=tuple(i for i in whole.words if i.kind not in kinds), pointer=None)

    def _set_phrases(self) -> None:
        old, new, cues = self.old, self.new, self.cues
        says_no_more = new == Fragment(
            cues=cues, pointer=new.pointer, function=new.function, dropped=new.dropped
        )
        listed = [each for each in old.conditions if isinstance(each, In)]
        if "absolute" in cues and not new.figures:
            old = old.with_figure(show="amount") if old.figure.show else as_levels(old)
        if "both" in cues and not new.figures:
            old = regrouped(old, ()) if old.groups else self._with_the_one_before(old)
        if (
            cues & {"everyone", "overall"}
            and len(listed) == 1
            and not old.groups
            and not new.conditions
        ):
            old = old.but(conditions=tuple(each for each in old.conditions if each not in listed))
        if "others" in cues and len(listed) == 1 and not old.limit:
            old = old.but(conditions=overlaid(old.conditions, [Not(listed[0])]))
        elif cues & {"all_rows", "others"}:
            old = old.but(limit=None, offset=0, others=False)
        if (
            old.groups
            and says_no_more
            and "instead" not in cues
            and (cues & {"one_total", "overall"} or new.function == "sum")
        ):
            old, self.new = regrouped(ranked_rows(old, self.topic), ()), new.but(function=None)
        if "reverse" in cues:
            order = old.order or (
                Sort(old.groups[0], False) if old.groups and is_bucket(old.groups[0]) else Sort(),
            )
            old = old.but(order=tuple(Sort(sort.by, not sort.descending) for sort in order))
        asks_which = "listing" in cues or (says_no_more and of_kind(new.words, "list"))
        if asks_which and not old.groups and not new.groups and not new.order:
            old = self._listed(old)
        self.old = old

    def _listed(self, old: Fragment) -> Fragment:
        """After a count, "list them" names what was counted."""
        things = counted_by(self.schema, old.figure.measure)
        if things is None or len(self.schema.key(things.table)) > 1 or old.figure.show:
            raise Unclear("nothing_to_list")
        count = aggregate_in(old.figure.measure)
        related = [Exists(count.over)] if count and count.over not in ("", things.table) else []
        conditions = (*all_conditions(old), *limits_of(old.measures[0]), *related)
        if (
            not count
            and not things.column
            and home_of(self.schema, old.measures[0]) != things.table
        ):
            conditions = (*conditions, Exists(home_of(self.schema, old.measures[0])))
        noun = self.context.as_noun(Item("measure"), things).ref
        return Fragment(
            (),
            (noun,),
            conditions,
            period=old.period,
            time=old.time,
            distinct=bool(things.column),
            via=old.via,
        )

    def _with_the_one_before(self, old: Fragment) -> Fragment:
        """After Peru and then Chile, "both together" is one figure for the two."""
        if not self.before or not _values_apart(old, self.before):
            raise Unclear("which_two")
        return old.but(conditions=tuple(widened(self.before.conditions, c) for c in old.conditions))

    def _periods(self) -> None:
        self.new = new = with_periods(self.old, self.new, self.occasion)
        if (
            new.period
            and self.adds
            and self.old.period
            and not (new.figures or new.groups or new.conditions)
        ):
            if new.period.phrase in TO_DATE:
                self.new = new.but(figures=(Figure(period=new.period),), period=None)
            else:
                self.old, self.new = (
                    over_both(self.old, new.period, self.occasion),
                    new.but(period=None),
                )
        elif new.period and self.old.figures:
            self._to_another_period(new.period)

    def _to_another_period(self, span: Span) -> None:
        old = self.old.but(
            conditions=tuple(c for c in self.old.conditions if not _picks_periods(c))
        )
        base, days = old.figure.base, days_of(old.period, self.occasion)
        if span.bound == "ever":
            old = as_levels(old) if old.figure.show else old
        elif isinstance(base, Span) and days:
            # After 2024 against 2023, "and 2022?" is against 2021.
            steps = [
                s for s in ("year", "previous") if days.shifted(s) == days_of(base, self.occasion)
            ]
            old = old.with_figure(base=steps[0]) if steps else old
        self.old = old

    def _rows_kept(self) -> None:
        """Keep the ranked rows for "their units", but rank anew for "by units instead"."""
        old, new = self.old, self.new
        reranks = (
            new.limit
            or new.figure.share
            or "instead" in self.cues
            or (new.order and new.order[0].by is None)
        )
        if (
            not (old.limit or old.tests)
            or not old.groups
            or (reranks and not self.of_them)
            or new.limit
        ):
            return
        if self.of_them and (reranks or new.order) and not new.groups:
            self.old = old if reranks else ranked_rows(old, self.topic)
            return
        if "drill" in self.cues:
            self.new = new = new.but(nouns=())
        splits = len(new.groups) > len(new.nouns) and (
            old.limit == 1
            or self.adds
            or "drill" in self.cues
            or (new.pointer and any(map(is_bucket, new.groups)))
        )
        by_name = new.order and not isinstance(new.order[0].by, Figure)
        if (
            splits
            or by_name
            or (self.of_them and (new.measures or new.period or new.groups or new.function))
        ):
            self.old = ranked_rows(old, self.topic)
            self.adds = self.adds or bool(splits and self.old.groups)

    def _measures(self) -> None:
        measure = self._implied()
        old, new = self.old, self.new
        if measure:
            new = new.with_figure(measure=measure)
            new = new.but(
                groups=tuple(
                    g for g in new.groups if g not in new.nouns or not self._stands_for(g, measure)
                )
            )
        figures = tuple(f.but(measure=self._among_the_old(f.measure)) for f in new.figures)
        self.new = new = new.but(figures=figures, function=None)
        if not new.measures or new.measures == old.measures:
            return
        sorts = of_kind(new.words, "sort", "asc", "desc") and not new.limit
        if old.figures and new.order and sorts and "instead" not in self.cues and not old.limit:
            # To sort by a measure is not to drop the others.
            shown = [f for f in new.figures if f.measure not in old.measures]
            order = tuple(Sort(s.by or new.figure, s.descending) for s in new.order)
            self.old = old.but(figures=(*old.figures, *shown))
            self.new = new.but(figures=(), order=order)
        elif old.figures and new.figure.share and new.words[0].text.lower() in ("as", "占"):
            self._as_a_share_of(new.measures[0])
        elif not old.figures:
            # A listing's columns are not groups: only "each" keeps its rows apart.
            self.old = old.but(groups=old.groups[: "each" in self.cues], distinct=False, order=())
        elif self.adds and not (new.groups and not new.nouns):
            self.old, self.new = old.but(figures=(*old.figures, *new.figures)), new.but(figures=())
        else:
            if "instead" not in self.cues and not new.figure.share and not old.groups:
                old = (
                    as_levels(old)
                    if old.figure.share or self.new.pointer or self.new.words[0].kind != "and"
                    else old
                )
            order = tuple(
                Sort(None, s.descending) if isinstance(s.by, Figure) else s for s in old.order
            )
            conditions = tuple(self._moved(each, new.measures[0]) for each in old.conditions)
            for each in not_on(conditions, map(subject, new.conditions)):
                if values_of(each) and not self._reaches(each, new.measures[0]):
                    raise Unclear("does_not_carry", values_of(each)[0])
            same_rows = home_of(self.schema, new.measures[0]) == home_of(
                self.schema, old.measures[0]
            )
            figures = tuple(dict.fromkeys(f.but(measure=None, budget=None) for f in old.figures))
            time = old.time if same_rows else None
            self.old = old.but(
                figures=figures, order=order, conditions=conditions, time=time, tests=()
            )

    def _reaches(self, condition: Condition, measure: Measure) -> bool:
        """Whether the measure's rows belong to the tested ones, or the other way round."""
        home, joins = home_of(self.schema, measure), self.schema.joins
        tested = self.schema.nearest(subject(condition), home)
        tables = self.schema.tables_of(tested)
        return all(
            joins.is_above(t, home) or joins.is_above(home, t) or joins.path(home, t)[-1].up
            for t in tables
        )

    def _as_a_share_of(self, whole: Measure) -> None:
        """After the costs, "as a share of revenue" divides the one by the other."""
        old = self.old
        own = tuple(c for c in old.conditions if not self._reaches(c, whole))
        figure = Figure(Share(limited(old.measures[0], own), whole))
        conditions = tuple(c for c in old.conditions if c not in own)
        self.old, self.new = (
            old.but(figures=(figure,), conditions=conditions),
            self.new.but(figures=()),
        )

    def _stands_for(self, noun: Group, measure: Measure) -> bool:
        own = aggregate_in(measure)
        return isinstance(noun, Ref) and own is not None and own.of.table == noun.table

    def _implied(self) -> Measure | None:
        """The measure of "how many of them?", "and the average?" and "what about orders?"."""
        old, new = self.old, self.new
        first = old.figure.measure
        if new.measures or new.figure.show or new.figure.share:
            return None
        if new.function == "count":
            return self._counted()
        own = aggregate_in(first)
        extreme = new.order and not new.groups and not old.groups and own and own.of.column
        function: Any = ("max" if new.order[0].descending else "min") if extreme else new.function
        per = new.groups[-1] if of_kind(new.words, "per", "each") and new.groups else None
        if first and function == "avg" and isinstance(per, Ref) and not is_a(first, "avg"):
            self.new = new.but(groups=())
            return average_per(self.schema, first, per)
        if first and own and function and own.function not in ("count", "distinct"):
            self.new = new.but(order=(), limit=None) if extreme else new
            return rewrite(
                first,
                lambda part: own.but(function=function, fraction=None) if part == own else part,
            )
        if function and (function != "sum" or own):
            raise Unclear(
                "over_what",
                " ".join(i.text for i in of_kind(new.words, "avg", "sum", "median", "max", "min")),
            )
        if (
            not first
            or len(new.nouns) != 1
            or new.order
            or of_kind(new.words, "which", "list")
            or self._asks_for_names()
        ):
            return None
        is_quantity = isinstance(new.nouns[0], Ref) and self.context.is_quantity(new.nouns[0])
        is_a_figure = (
            is_quantity or self.adds or is_a(first, "count") or not (old.groups or new.conditions)
        )
        noun = new.nouns[0]
        is_a_figure = is_a_figure or (
            not new.conditions
            and isinstance(noun, Ref)
            and bool(noun.table)
            and are_events(self.schema, noun)
        )
        carries = (
            new.conditions
            and not is_quantity
            and (
                counted_by(self.schema, first) is None
                or not_on(new.conditions, new.nouns) != new.conditions
                or self._describes(noun)
            )
        )
        return sole_measure(new, self.context) if is_a_figure and not carries else None

    def _describes(self, noun: Group) -> bool:
        """In "trade customers only", after a count of orders, the noun only carries the value."""
        tables = {t for each in self.new.conditions for t in self.schema.tables_of(subject(each))}
        return isinstance(noun, Ref) and noun.table in tables and not are_events(self.schema, noun)

    def _counted(self) -> Measure:
        old, new = self.old, self.new
        first = old.figure.measure
        is_amount = first and not counted_by(self.schema, first)
        own = aggregate_in(first)
        in_money = first and (
            is_money(self.schema, first) or (own and self.schema.in_class(own.of, "money"))
        )
        asks_how_much = any(item.text == "多少" for item in new.words)
        if (
            first
            and (not is_amount or asks_how_much or not in_money)
            and not (self.of_them and old.groups and not new.conditions)
        ):
            return first
        listed = old.groups[0] if old.groups else None
        if not first and isinstance(listed, Ref):
            return count_of(listed if old.distinct or listed.defined else Ref(table=listed.table))
        raise Unclear("count_what")

    def _among_the_old(self, measure: Measure | None) -> Measure | None:
        """After a period's revenue, "how many customers" counts those who bought in it."""
        times = self.schema.times
        if (
            not isinstance(measure, Aggregate)
            or measure.function != "count"
            or not self.old.measures
        ):
            return measure
        home, table = home_of(self.schema, self.old.measures[0]), measure.of.table
        is_above = home != table and self.schema.joins.is_above(table, home)
        return (
            measure.but(function="distinct", over=home)
            if is_above and times.has(home) and not times.has(table)
            else measure
        )

    def _moved(self, condition: Condition, measure: Measure) -> Condition:
        """After "customers in Peru", "and employees?" means employees in Peru."""
        tested, table = subject(condition), home_of(self.schema, measure)
        if (
            not is_a(measure, "count")
            or not tested.column
            or self.schema.joins.is_above(tested.table, table)
        ):
            return condition
        words = self.schema.words(tested.table, tested.column)
        own = [
            c.name
            for c in self.schema.table(table).columns
            if self.schema.words(table, c.name) == words != ("name",)
        ]
        return (
            rewrite(
                condition, lambda part: Ref(table=table, column=own[0]) if part == tested else part
            )
            if own
            else condition
        )

    def _asks_for_names(self) -> bool:
        """Whether it lists something else about the same rows, as "their cities" does."""
        new, of_a_row = self.new, self.first.groups and not self.old.groups
        if not new.groups or new.groups != new.nouns or new.order or new.figures or new.function:
            return False
        is_measured = any(
            isinstance(g, Ref) and g.table and not g.column and are_events(self.schema, g)
            for g in new.groups
        )
        return (
            bool(of_a_row or (new.pointer and new.pointer.which != "that"))
            and not self.old.limit
            and not is_measured
        )

    def _groups(self) -> None:
        old, new = self.old, self.new
        counted = [counted_by(self.schema, measure) for measure in (*old.measures, *new.measures)]
        # In "only web orders" the noun merely carries the condition.
        carries = new.conditions and not new.order
        if carries and any(
            isinstance(n, Ref) and self.context.is_quantity(n) for n in new.nouns if n in new.groups
        ):
            raise Unclear("no_measure")
        picked = () if old.groups else self.first.groups
        idle = [
            noun
            for noun in new.nouns
            if (carries and not of_kind(new.words, "which")) or noun in (*counted, *picked)
        ]
        groups = tuple(group for group in new.groups if group not in idle)
        self.new = new = new.but(groups=groups, nouns=tuple(n for n in new.nouns if n in groups))
        if not groups or (
            set(groups) <= set(old.groups) and (self.adds or new.nouns or new.within)
        ):
            self.new = new.but(groups=(), within=new.within)
            return
        if self._asks_for_names():
            self._list_beside(old.groups[:1] or tuple(filter(None, counted))[:1])
            return
        kept = old.groups
        if not (self.adds or new.within == groups or "apart" in self.cues):
            alike = [group for group in kept if is_bucket(group) == is_bucket(groups[0])]
            kept = (
                tuple(g for g in kept if g not in alike[-1:]) if alike and len(groups) == 1 else ()
            )
        # A breakdown of one country by country would be one row.
        single = [c for c in old.conditions if isinstance(c, In) and len(c.values) == 1]
        lifted = set(single) - set(not_on(single, [g for g in groups if not is_bucket(g)]))
        old = old.but(conditions=tuple(c for c in old.conditions if c not in lifted))
        if any(map(is_bucket, groups)) and not new.nouns and not new.within:
            old = old.but(limit=None, order=())
        kept = tuple(g for g in kept if not any(same_thing(g, other) for other in groups))
        every = (*groups, *kept) if new.within == groups else (*kept, *groups)
        self.old, self.new = regrouped(old, every).but(tests=()), new.but(groups=())

    def _list_beside(self, own: tuple[Group, ...]) -> None:
        old, columns = self.old, self.new.groups
        # Rows that are named need no period to be found.
        is_named = not_on(old.conditions, self.first.groups) != old.conditions
        lasting = not any(
            isinstance(c, Ref) and c.table and self.schema.times.has(c.table) for c in columns
        )
        period = None if is_named and lasting else old.period
        self.old = Fragment(
            (), (*own, *columns), all_conditions(old), period=period, distinct=not own, via=old.via
        )
        self.new = self.new.but(groups=())

    def _conditions(self) -> None:
        old, new = self.old, self.new
        if not new.conditions or new.figure.share:
            return
        # "Drop Peru" takes it off the list of countries, if there is one.
        unwanted = [
            c.of
            for c in new.conditions
            if isinstance(c, Not)
            and any(
                isinstance(o, In) and len(o.values) > 1 and rivals(o, c) for o in old.conditions
            )
        ]
        old = old.but(conditions=leaving_out(old.conditions, unwanted))
        conditions = [c for c in new.conditions if positive(c) not in unwanted]
        beside = bool(
            self.cues & {"beside", "apart"}
            or (of_kind(new.words, "versus") and not new.figure.base)
        )
        shortened = any(c not in self.first.conditions for c in old.conditions) and bool(
            new.dropped
        )
        if beside or shortened or (self.adds and not new.groups and not new.measures):
            conditions = [widened(old.conditions, c) for c in conditions]
        conditions = [widened(old.conditions, c) if isinstance(c, Not) else c for c in conditions]
        for each in conditions[:1]:
            is_grouped = not not_on([each], old.groups)
            if beside and len(values_of(each)) < 2:
                raise Unclear("which_two")
            if beside and not is_grouped:
                old = old.but(groups=(*old.groups, subject(each)))
            if is_grouped and isinstance(each, In):
                old = old.but(limit=None)
        part = old.figure.part
        if part and conditions and any(rivals(own, conditions[0]) for own in part):
            old, conditions = old.with_figure(part=overlaid(part, conditions)), []
        inner = [
            c
            for own in old.conditions
            for c in list(walk(own))[1:]
            if isinstance(c, In) and not values_of(own)
        ]
        nested = {own: each for own in inner for each in conditions if rivals(own, each)}
        self.old = old.but(
            conditions=rewrite(
                old.conditions, lambda p: nested.get(p, p) if isinstance(p, In) else p
            )
        )
        self.new = new.but(conditions=tuple(c for c in conditions if c not in nested.values()))

    def _views(self) -> None:
        old, new = self.old, self.new
        figure = new.figure
        if figure.measure or (figure.is_plain and not figure.period) or not old.figures:
            return
        in_percent = all(
            item.arg() == "percent" for item in of_kind(new.words, "share", "makes_up")
        )
        if figure.share and old.figure.show and in_percent and not of_kind(new.words, "of", "all"):
            self.new = new.but(figures=(Figure(show="percent"),))
        elif self.adds or (figure.as_base and "beside" in self.cues):
            added = tuple(figure.over(Figure(measure)) for measure in old.measures)
            self.old, self.new = old.but(figures=(*old.figures, *added)), new.but(figures=())
        elif figure.share:
            self._as_a_share()
        elif (
            figure.show
            and not figure.base
            and not old.figure.base
            and figure.show not in ("attainment", "variance")
        ):
            self._against_the_one_before()
        elif figure.show and figure.base:
            shown = (
                old.figure.show
                if figure.show == "beside" and old.figure.show not in ("", "attainment")
                else figure.show
            )
            self.old = old.with_figure(show="", base=None, grain="", back="", target=False)
            self.new = new.with_figure(show=shown)
        elif not figure.show:
            self.old = as_levels(old)

    def _as_a_share(self) -> None:
        """In "as a share of Peru", Peru is the whole; in "what share is Jazz", Jazz is the part."""
        old, new = as_levels(self.old), self.new
        named = all_conditions(new)
        part = tuple(each for each in named if each not in old.conditions)
        whole = old.conditions
        if not part and not old.groups:
            stays = [
                c
                for c in old.conditions
                if c in named or any(self._is_the_whole(c, w) for w in new.words)
            ]
            part, whole = tuple(c for c in old.conditions if c not in stays), tuple(stays)
            if self.first.groups and part:
                part, whole = old.nearest, tuple(c for c in old.conditions if c not in old.nearest)
        if not part and not old.groups:
            raise Unclear("whose_share")
        self.old, self.new = (
            old.but(conditions=whole),
            new.with_figure(part=part).but(conditions=()),
        )

    def _is_the_whole(self, condition: Condition, word: Item) -> bool:
        return word.kind == "value" and set(word.values) <= set(values_of(condition))

    def _against_the_one_before(self) -> None:
        """A change with no base, after one figure for two periods or values, is between them."""
        old, before = self.old, self.before
        if not before or old != self.first or self.new.period:
            return
        if _values_apart(old, before) and old.figure.is_plain:
            theirs, ours = (
                tuple(c for c in a.conditions if c not in b.conditions)
                for a, b in ((before, old), (old, before))
            )
            figure = Figure(limited(old.measures[0], theirs), base=limited(old.measures[0], ours))
            self.old = old.but(
                figures=(figure,), conditions=tuple(c for c in old.conditions if c not in ours)
            )
            return
        periods = {p for said in (before, old) if (p := days_of(said.period, self.occasion))}
        if before.but(period=old.period) == old and len(periods) == 2:
            earlier, later = sorted(periods, key=lambda period: period.start)
            self.old = old.with_figure(base=fixed(earlier)).but(period=fixed(later))

    def _ranking(self) -> None:
        old, new = self.old, self.new
        bounds = [c for c in old.conditions if isinstance(c, Compare | Having)]
        if "same_base" in self.cues:
            if not (old.groups and old.figure.base):
                raise Unclear("against_what")
            tested = old.figure.but(show="amount")
            self.new = new.but(tests=(Test(tested, new.tests[0].op),), figures=())
            return
        if new.tests and not (old.groups or bounds or new.tests[0].figure.show):
            raise Unclear("no_rows")
        if new.tests and not new.figures and new.tests[0].figure == Figure():
            self._bound(bounds[0] if len(bounds) == 1 and not old.tests else None)
        if not (new.order or new.limit or new.others):
            return
        if not old.groups:
            raise Unclear("no_rows")
        named = next((group for group in old.groups if not is_bucket(group)), old.groups[0])
        order = tuple(Sort(named, s.descending) if s.by == Ref() else s for s in new.order)
        order = tuple(
            Sort(old.order[0].by, s.descending)
            if s.by is None
            and old.order
            and isinstance(old.order[0].by, Figure)
            and not new.figures
            else s
            for s in order
        )
        if (
            any(isinstance(sort.by, Ref) and sort.by not in old.groups for sort in order)
            and old.figures
        ):
            order = tuple(
                Sort(named, s.descending) if self._is_its_name(s.by, named) else s for s in order
            )
        self.new = self.new.but(order=order or old.order or ((Sort(),) if old.figures else ()))

    def _is_its_name(self, by: object, group: Group) -> bool:
        return (
            isinstance(by, Ref)
            and bool(by.column)
            and self.schema.words(by.table, by.column)[-1:] == ("name",)
        ) or same_thing(by, group)

    def _bound(self, old: Condition | None) -> None:
        """After "over 500", "over 1000" moves that bound."""
        test = self.new.tests[0]

        def moved(part: Any) -> Any:
            return compared(part.left, test.op, test.values) if isinstance(part, Compare) else part

        if old is not None:
            conditions = tuple(rewrite(c, moved) if c == old else c for c in self.old.conditions)
            self.old, self.new = self.old.but(conditions=conditions), self.new.but(tests=())
        else:
            figure = self.old.tests[0].figure if self.old.tests else self.old.figure
            self.new = self.new.but(tests=(Test(figure, test.op, test.values),))


def _picks_periods(condition: Condition) -> bool:
    return (isinstance(condition, InPeriod) and condition.of == Ref()) or bool(
        subject(condition).grain
    )


def _values_apart(one: Fragment, other: Fragment) -> bool:
    """Whether they differ only in the value of one thing."""
    changed = set(one.conditions) ^ set(other.conditions)
    return (
        one.but(conditions=()) == other.but(conditions=())
        and len(changed) == 2
        and rivals(*changed)
    )
