"""One placeholder's plan: its own words first, then its labels, sentence and headings."""

from collections.abc import Sequence
from dataclasses import replace

from ttgraph.sql.leaning import edits, labels
from ttgraph.sql.leaning.findings import Gathered, Neighbour, Unclear
from ttgraph.sql.leaning.pointers import Pointer, find_pointer, last_naming, named_by, rank_in
from ttgraph.sql.leaning.prose import PLACEHOLDER, Prose, Subject, own_clause
from ttgraph.sql.leaning.reader import Reader, form, is_clean, tidy, without, words
from ttgraph.sql.leaning.relations import Change
from ttgraph.sql.planner.findings import Fragment
from ttgraph.sql.planner.plan import Comparison, Filter, Measure, Plan, Share, Span
from ttgraph.sql.query import Declined, Request, Surroundings

REACH = 60
"""How many earlier placeholders are looked at, which keeps a long template linear."""


class Meaning:
    """Works one placeholder out. `gathered` says what its surroundings added."""

    def __init__(self, request: Request, earlier: Sequence[Neighbour], reader: Reader) -> None:
        self.gathered = Gathered()
        self.own = Fragment()
        """What the placeholder's own words say."""
        self._request, self._reader = request, reader
        self._around = request.surroundings or Surroundings()
        self._earlier = earlier
        self._text = tidy(request.text)
        self._label_filters: tuple[Filter, ...] = ()
        self._layers: list[tuple[Filter, ...]] = []
        """Conditions from the widest source to the nearest. The last sets a share's part off."""

    def plan(self) -> Plan:
        """The whole plan. Words of its own that are unknown stay in `own`."""
        pointer = find_pointer(self._text, self._reader)
        place = self._read_own_words(pointer)
        plan = self._with_labels(self.own.plan)
        plan, source = self._with_measure(self._last_year_alike(plan), Prose(self._reader, None))
        prose = Prose(self._reader, plan if plan.measures else None)
        own_period = plan.period is not None
        plan = self._with_subject(plan, source, pointer, prose)
        plan = self._with_relations(plan, source, prose, own_period)
        return self._at_place(plan, place)

    def stands_alone(self, plan: Plan) -> bool:
        """Whether `plan` is just what the planner makes of the placeholder's own words."""
        if self.gathered.terms or self.gathered.leans_on:
            return False
        return not is_clean(self.own) or plan == self._reader.plainly(self._text).plan

    def _read_own_words(self, pointer: Pointer | None) -> int:
        text = pointer.rest if pointer else self._text
        self.own, place = self._reader.read(text), 1
        if not is_clean(self.own) and words("everything").search(text):
            self.own = self._reader.read(without(text, "everything"))
        rank, first = rank_in(text)
        if rank > 1 and edits.is_winner((found := self._reader.read(first)).plan):
            self.own, place = found, rank
        if is_clean(self.own) and self.own.plan.measures:
            # A fragment is the likeliest reading; only a whole request is checked for rivals.
            alone = self._reader.planner.plan(Request("own", text), self._reader.occasion)
            if isinstance(alone, Declined) and alone.readings:
                self.own = replace(self.own, problem=alone.reason)
        self.own = self._with_hint(self.own)
        return place

    def _with_hint(self, own: Fragment) -> Fragment:
        """A hint fills only what the words leave open; one that says nothing known is let be."""
        text = tidy(self._request.hint.replace("_", " "))
        hint = self._reader.read(text, own.plan) if text else Fragment()
        if not is_clean(hint):
            return own
        plan = own.plan
        if not plan.measures and not plan.groups:
            plan = _filled(plan, hint.plan.but(share=None if plan.comparison else hint.plan.share))
        elif not plan.measures and own.nouns and words("counts").fullmatch(text):
            plan = plan.but(measures=(edits.count_of(own.nouns[0]),), groups=plan.groups[1:])
        plan = plan.but(filters=edits.overlaid(hint.plan.filters, plan.filters))
        return replace(
            own, plan=_filled(plan, Plan(comparison=hint.plan.comparison, period=hint.plan.period))
        )

    def _with_labels(self, plan: Plan) -> Plan:
        around = self._around
        sides = [
            (around.column_label, labels.same_row(around, self._earlier)),
            (around.row_label, labels.same_column(around, self._earlier)),
        ]
        read = [labels.read_label(label, self._reader, plan) for label, _ in sides]
        near = next((f.plan for f in (self.own, *read) if f.plan.measures), None)
        read = [labels.read_label(label, self._reader, near) for label, _ in sides]
        filters: tuple[Filter, ...] = ()
        for (label, siblings), found, other in zip(sides, read, read[::-1], strict=True):
            if not is_clean(found):
                self._unknown_label(label, found, other)
                continue
            filters += labels.summed_up(label, siblings, self.gathered, self._reader)
            filters += found.plan.filters
            before, plan = plan, _filled(plan, found.plan)
            if found.plan.filters or plan != before:
                self.gathered.add(tidy(label))
        self._label_filters = filters
        return plan

    def _unknown_label(self, label: str, found: Fragment, other: Fragment) -> None:
        """Such a label is only a caption, unless nothing else tells this cell from the next."""
        own = self.own.plan
        repeats = own.measures and own.measures == other.plan.measures
        if (repeats and own == Plan(measures=own.measures)) or (
            not own.measures and not own.groups
        ):
            self.gathered.add(tidy(label))
            cause = found.problem or f"The label “{tidy(label)}” matches nothing in the data."
            fix = "Add it to the definitions, or write the request out in the placeholder."
            raise Unclear(f"{cause} {fix}", found.unplaced, final=False)

    def _last_year_alike(self, plan: Plan) -> Plan:
        """Beside a month's revenue, "last year's revenue" is that of the same month."""
        if plan.period != Span(phrase="last year") or plan.groups or plan.comparison or plan.share:
            return plan
        source = self._source(plan.measures, plan) if self._reader.occasion.period else None
        if not source or not source.plan or source.plan.period:
            return plan
        return plan.but(period=None, comparison=Comparison(shift="year", show="previous"))

    def _with_measure(self, plan: Plan, prose: Prose) -> tuple[Plan, Neighbour | None]:
        """Find what is measured. The neighbour that comes back is the figure this one is about."""
        relates = bool(plan.comparison or plan.share)
        if plan.measures:
            return plan, self._source(plan.measures, plan) if relates else None
        is_listing = plan.groups and self.own.nouns and not any(o.by is None for o in plan.order)
        if (is_listing and not relates) or not is_clean(self.own):
            return plan, None
        lead, tail = own_clause(self._around.before, self._around.after)
        if plan.share and form("share_of").match(tail):
            named = prose.measure_in(tail, nouns=True)
        else:
            named = () if relates else prose.measure_in(" ".join(tail.split()[:3]), nouns=True)
        named = named or prose.measure_in(lead, nouns=not plan.groups and not self._follows())
        in_a_table = bool(self._around.row_label or self._around.column_label)
        if in_a_table and not relates:
            named = named or self._measure_from_afar(prose)
        source = self._source(named, plan)
        # "Returns were {{ value }}" is no second helping of the measure before it.
        borrows = relates or plan.groups or self._follows() or prose.names_no_measure(lead)
        measures = named
        if borrows and not measures:
            measures = self._measures_of(source) or self._measure_from_afar(prose)
        if not measures:
            raise Unclear(
                f"“{self._text}” names no measure, and neither do the words around it. "
                "Name one in the placeholder."
            )
        if named or not source:
            self.gathered.add(", ".join(map(_describe, measures)))
        goes_on = relates or not (named or in_a_table)
        return plan.but(measures=measures), source if goes_on else None

    def _follows(self) -> bool:
        """Whether the placeholder's clause starts at another placeholder, with that one's unit."""
        pieces = self._around.before.split(PLACEHOLDER)
        return len(pieces) > 1 and not form("clause_end").search(pieces[-1])

    def _source(self, measures: tuple[Measure, ...], plan: Plan) -> Neighbour | None:
        for neighbour in reversed(self._candidates(plan)):
            other = neighbour.plan
            if other is None and not measures:
                return neighbour
            is_single = other and (not other.groups or edits.is_winner(other))
            own = edits.ranked_by(other)[:1] if other and is_single else ()
            if own and (not measures or own == measures[:1]):
                return neighbour
        return None

    def _candidates(self, plan: Plan) -> list[Neighbour]:
        """The earlier placeholders that this one may go on from, nearest last."""
        around = self._around
        if around.row_label or around.column_label:
            row = labels.read_label(around.row_label, self._reader, None).plan
            if (row.comparison or row.share or row.period) and not row.measures:
                column = labels.read_label(around.column_label, self._reader, None).plan
                if not (column.comparison or column.share):
                    return labels.same_column(around, self._earlier)
            return labels.same_row(around, self._earlier)
        same = [n for n in self._earlier if n.around.paragraph == around.paragraph]
        if same or plan.measures or not (plan.comparison or plan.share):
            return same
        last = [n for n in self._earlier[-1:] if n.around.paragraph == around.paragraph - 1]
        return [n for n in last if n.around.headings == around.headings]

    def _measures_of(self, source: Neighbour | None) -> tuple[Measure, ...]:
        if source is None:
            return ()
        self.gathered.lean_on(source)
        if source.plan is None:
            reason = f"It builds on “{source.request.text}”, which has no plan. Name its measure."
            raise Unclear(reason, final=isinstance(source.outcome, Declined))
        return edits.ranked_by(source.plan)[:1]

    def _measure_from_afar(self, prose: Prose) -> tuple[Measure, ...]:
        for text in (self._around.before, *reversed(self._around.headings)):
            if measures := prose.measure_in(tidy(text).replace(PLACEHOLDER, " ")):
                return measures
        return ()

    def _with_subject(
        self, plan: Plan, source: Neighbour | None, pointer: Pointer | None, prose: Prose
    ) -> Plan:
        around = self._around
        headings = prose.of_headings(around.headings)
        sentence = prose.of_sentence(around.before, around.after, self._in_sentence())
        if self._is_about_everything(plan):
            headings, sentence = Subject(period=headings.period), Subject(period=sentence.period)
        wide = () if sentence.lifted else headings.filters
        for label in (around.row_label, around.column_label):
            wide = labels.lifted_by(label, wide, self._reader)
        layers = [edits.not_on(layer, plan.groups) for layer in (wide, sentence.filters)]
        # Beside a comparison, the sentence's own period is more likely its base.
        periods = [headings.period, None if plan.comparison else sentence.period]
        for term in (*(f for layer in layers for f in layer), *periods):
            self.gathered.add(_describe(term) if term else "")
        if source and source.plan and not sentence.lifted:
            self.gathered.lean_on(source)
            inherited = edits.not_on(edits.conditions(source.plan), plan.groups)
            layers.insert(1, tuple(f for f in inherited if f not in wide))
            periods.insert(1, source.plan.period)
        winner = self._winner(plan, pointer, sentence, source, [*layers, self._label_filters])
        if winner and (named := named_by(winner, self._reader)):
            chosen = Filter(
                on=edits.dated(named, winner.outcome), values=(self.gathered.answer_of(winner),)
            )
            layers += [winner.plan.filters if winner.plan else (), (chosen,)]
            periods.append(winner.plan.period if winner.plan else None)
        self._layers = [*layers, self._label_filters, plan.filters]
        filters: tuple[Filter, ...] = ()
        for layer in self._layers:
            filters = edits.overlaid(filters, layer)
        period = plan.period or next((span for span in reversed(periods) if span), None)
        time = plan.time or (source.plan.time if source and source.plan else None)
        return plan.but(filters=filters, period=period, time=time)

    def _in_sentence(self) -> dict[int, Neighbour]:
        """The sentence's earlier placeholders, by their position in it."""
        return {
            n.around.before.count(PLACEHOLDER): n
            for n in labels.same_row(self._around, self._earlier)
            if self._around.before.startswith(n.around.before + PLACEHOLDER)
        }

    def _is_about_everything(self, plan: Plan) -> bool:
        if plan.share:
            return False
        lead, _ = own_clause(self._around.before, "")
        out_of_total = form("total").search(f"{lead} {self._text}") and form("out_of").search(
            f"{lead} "
        )
        return bool(words("everything").search(self._text) or out_of_total)

    def _winner(
        self,
        plan: Plan,
        pointer: Pointer | None,
        sentence: Subject,
        source: Neighbour | None,
        layers: Sequence[tuple[Filter, ...]],
    ) -> Neighbour | None:
        """The placeholder whose answer this one is about."""
        if pointer:
            return self._pointed_at(pointer, [f for layer in layers for f in layer])
        row = labels.same_row(self._around, self._earlier) if self._around.column_label else []
        beside = next((n for n in row if named_by(n, self._reader)), None)
        before = source if source and plan.share and named_by(source, self._reader) else None
        winner = sentence.winner or beside or before
        named = named_by(winner, self._reader) if winner else None
        things = [*plan.groups, *(f.on for f in (*plan.filters, *self._label_filters))]
        if named is None or any(edits.same_thing(named, thing) for thing in things):
            return None
        return None if self._is_about_everything(plan) else winner

    def _pointed_at(self, pointer: Pointer, filters: Sequence[Filter]) -> Neighbour | None:
        """None when the reference is to something that the words around it name."""
        noun, around = pointer.noun, self._around
        same = [n for n in self._earlier if n.around.paragraph == around.paragraph]
        section = [n for n in self._earlier if n.around.headings == around.headings]
        named = [f for f in filters if noun is None or edits.same_thing(f.on, noun)]
        for neighbours in (same, section) if not named else (same,):
            if noun and (found := last_naming(noun, neighbours, self._reader)):
                return found
            winners = [n for n in neighbours if not noun and named_by(n, self._reader)]
            if winners and not self._renamed_since(winners[-1], named):
                return winners[-1]
        if named:
            return None
        if noun and (found := last_naming(noun, self._earlier, self._reader)):
            return found
        if not noun and same and same[-1].plan and not self.own.plan.measures:
            return None
        self.gathered.add(pointer.said)
        raise Unclear(
            f"Nothing before it says what “{pointer.said}” is. Name it in the placeholder."
        )

    def _renamed_since(self, winner: Neighbour, filters: Sequence[Filter]) -> bool:
        """Whether the text has gone on from `winner` to another thing of its kind, by name."""
        named = named_by(winner, self._reader)
        fixed = [f for f in filters if all(isinstance(value, str) for value in f.values)]
        return bool(named and len(edits.not_on(fixed, [named])) < len(fixed))

    def _with_relations(
        self, plan: Plan, source: Neighbour | None, prose: Prose, own_period: bool
    ) -> Plan:
        around = self._around
        is_plain = not (plan.comparison or own_period or plan.groups or plan.share)
        if is_plain and (shift := prose.earlier_period(around.before, around.after)):
            self.gathered.add("a year earlier" if shift == "year" else "in the period before")
            plan = plan.but(comparison=Comparison(shift=shift, show="previous"))
        if plan.comparison:
            neighbours = self._candidates(plan) if source else []
            change = Change(self._request, neighbours, self._reader, self.gathered)
            plan = change.complete(plan, plan.comparison, own_period=own_period)
        if plan.share and not plan.share.part and not plan.groups:
            part = next((layer for layer in reversed(self._layers) if layer), ())
            if not part:
                raise Unclear("Nothing says whose share it is. Name the part in the placeholder.")
            whole = tuple(f for f in plan.filters if f not in part)
            plan = plan.but(filters=whole, share=Share(part=part))
        return plan

    def _at_place(self, plan: Plan, place: int) -> Plan:
        """The second largest is the largest of those that earlier placeholders have not named."""
        if place == 1:
            return plan
        ahead = [n for n in self._earlier if n.plan and _ranking(n.plan) == _ranking(plan)][
            1 - place :
        ]
        if len(ahead) < place - 1:
            raise Unclear("No placeholder before it gives the places ahead of it.", final=False)
        taken = tuple(self.gathered.answer_of(neighbour) for neighbour in ahead)
        return plan.filtered(Filter(on=plan.groups[0], values=taken, negated=True))


def _ranking(plan: Plan) -> tuple[object, ...]:
    filters = set(edits.not_on(plan.filters, plan.groups))
    upwards = bool(plan.order) and not plan.order[0].descending
    return plan.groups, edits.ranked_by(plan)[:1], filters, plan.period, plan.limit, upwards


def _filled(plan: Plan, more: Plan) -> Plan:
    """`plan`, with what it leaves open taken from `more`."""
    changes = {
        name: getattr(more, name)
        for name in ("period", "time", "share", "via")
        if not getattr(plan, name)
    }
    if not plan.measures and (not plan.groups or plan.order):
        changes["measures"] = more.measures
    if not plan.measures and not plan.groups:
        changes |= {"groups": more.groups, "order": more.order, "limit": more.limit}
    own, other = plan.comparison, more.comparison
    if own and other:
        show = other.show if own.show in ("all", "previous") else own.show
        changes["comparison"] = own.but(shift=own.shift or other.shift, show=show)
    elif other:
        changes["comparison"] = other
    if plan.comparison or (other and plan.share):
        changes["share"] = plan.share
    return plan.but(**changes)


def _describe(part: object) -> str:
    """A part of a plan in few words, the same in every run."""
    if isinstance(part, Filter):
        name = part.on.defined or ".".join(filter(None, (part.on.table, part.on.column)))
        values = " or ".join(map(str, part.values))
        return (
            f"{name} is {'not ' * part.negated}{values}".removesuffix(" is ")
            if values or part.negated
            else name
        )
    if isinstance(part, Measure):
        return part.of.defined or f"{part.aggregate} of {part.of.column or part.of.table}"
    return " ".join(str(value) for value in part.model_dump(exclude_defaults=True).values())  # type: ignore[attr-defined]
