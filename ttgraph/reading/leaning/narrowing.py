"""Which rows a placeholder is about: conditions and a period from all that stands around it."""

from collections.abc import Sequence

from ttgraph.plans import Binding
from ttgraph.plans.plan import Filter, Plan, Share, Span
from ttgraph.reading.leaning import edits
from ttgraph.reading.leaning.findings import Neighbour, Unclear, described
from ttgraph.reading.leaning.labels import lifted_by
from ttgraph.reading.leaning.place import Place
from ttgraph.reading.leaning.pointers import Pointer, last_naming, named_by
from ttgraph.reading.leaning.prose import Prose, Subject, own_clause
from ttgraph.reading.leaning.reader import form, tidy, words

Layer = tuple[Filter, ...]


class Narrowing:
    """Lays conditions over each other from the widest source to the nearest: headings, the figure
    before, the sentence, an earlier answer, labels and the placeholder's own words."""

    def __init__(self, plan: Plan, place: Place) -> None:
        self._plan, self._place = plan, place
        self._layers: list[Layer] = []
        self._periods: list[Span | None] = []

    def applied(self, labels: Layer, source: Neighbour | None, pointer: Pointer | None) -> Plan:
        """The plan with its conditions and period, and with the part of its share."""
        plan, place = self._plan, self._place
        if place.request.company_wide:
            labels = tuple(f for f in labels if not any(isinstance(v, Binding) for v in f.values))
        sentence = self._add_prose(source)
        winner = self._pointed_at(pointer, labels) if pointer else None
        if not pointer and not self._is_about_everything():
            winner = self._implied_winner(sentence, source, labels)
        if winner and (named := named_by(winner, place.reader)):
            answer = place.gathered.answer_of(winner)
            chosen = Filter(on=edits.dated(named, winner.outcome), values=(answer,))
            self._layers += [winner.plan.filters if winner.plan else (), (chosen,)]
            self._periods.append(winner.plan.period if winner.plan else None)
        layers = [*self._layers, labels, plan.filters]
        filters = Layer()
        for layer in layers:
            filters = edits.overlaid(filters, layer)
        period = next(filter(None, (plan.period, *reversed(self._periods))), None)
        time = plan.time or (source.plan.time if source and source.plan else None)
        return _with_part(plan.but(filters=filters, period=period, time=time), layers)

    def _add_prose(self, source: Neighbour | None) -> Subject:
        plan, place, around = self._plan, self._place, self._place.around
        prose = Prose(place.reader, plan if plan.measures else None)
        headings = prose.of_headings(around.headings)
        sentence = prose.of_sentence(around.before, around.after, place.in_sentence())
        if self._is_about_everything():
            sentence = Subject(period=sentence.period, lifted=True)
        wide = () if sentence.lifted else headings.filters
        for label in (around.row_label, around.column_label):
            wide = lifted_by(label, wide, place.reader)
        self._layers = [edits.not_on(layer, plan.groups) for layer in (wide, sentence.filters)]
        # Beside a comparison, the sentence's own period is more likely its base.
        self._periods = [headings.period, None if plan.comparison else sentence.period]
        for part in (*self._layers[0], *self._layers[1], *self._periods):
            place.gathered.add(described(part) if part else "")
        if not sentence.lifted and not plan.filters:
            self._refuse_an_unknown_name(prose, sentence)
        if source and source.plan and not sentence.lifted:
            place.gathered.lean_on(source)
            inherited = edits.not_on(edits.conditions(source.plan), plan.groups)
            self._layers.insert(1, tuple(f for f in inherited if f not in wide))
            self._periods.insert(1, source.plan.period)
        return sentence

    def _refuse_an_unknown_name(self, prose: Prose, sentence: Subject) -> None:
        """The figure for everything must not stand under the name of a place with no data."""
        place, around = self._place, self._place.around
        name = sentence.unknown
        # "Cancelled orders" is about some orders, even if the data cannot say which.
        some = form("qualified").match(tidy(around.headings[-1])) if around.headings else None
        if some and prose.is_unknown(some["word"]) and prose.measure_in(some["noun"], nouns=True):
            name = some[0]
        if around.headings and prose.is_unknown(around.headings[-1]):
            # Under the heading next to it, the same sentence was about a stored value.
            for twin in (n for n in place.earlier if n.request.text == place.request.text):
                *outer, inner = twin.around.headings or ("",)
                is_twin = (twin.around.before, *outer) == (around.before, *around.headings[:-1])
                if is_twin and prose.of_headings(("", inner)).filters:
                    name = around.headings[-1]
        if name:
            place.gathered.add(name)
            raise Unclear(
                f"The text is about “{name}”, which the data do not define. Add it to the "
                "definitions, or say in the placeholder what it covers."
            )

    def _is_about_everything(self) -> bool:
        place = self._place
        if place.request.company_wide:
            return True
        lead, _ = own_clause(place.around.before, "")
        out_of_total = form("total").search(f"{lead} {place.text}") and form("out_of").search(
            f"{lead} "
        )
        return not self._plan.share and bool(words("everything").search(place.text) or out_of_total)

    def _implied_winner(
        self, sentence: Subject, source: Neighbour | None, labels: Layer
    ) -> Neighbour | None:
        """The ranked thing that the sentence or the table row goes on about."""
        plan, place = self._plan, self._place
        if edits.is_winner(plan) and not words("within").search(
            own_clause(place.around.before, "")[0]
        ):
            return None  # "The best product was … and the best customer …" are two rankings.
        row = place.in_row() if place.around.column_label else []
        before = [source] if source and plan.share else []
        things = [*plan.groups, *(f.on for f in (*plan.filters, *labels))]
        for neighbour in filter(None, (self._the_former(), sentence.winner, *row, *before)):
            if named := named_by(neighbour, place.reader):
                return neighbour if edits.other_than([named], things) else None
        return None

    def _the_former(self) -> Neighbour | None:
        place = self._place
        if not words("former").search(own_clause(place.around.before, "")[0]):
            return None
        return next(iter([n for n in place.in_paragraph() if named_by(n, place.reader)][-2:]), None)

    def _pointed_at(self, pointer: Pointer, labels: Layer) -> Neighbour | None:
        """None when the reference is to something that the words around it name."""
        place, noun = self._place, pointer.noun
        filters = [f for layer in (*self._layers, labels) for f in layer]
        named = [f for f in filters if noun is None or edits.same_thing(f.on, noun)]
        if not noun and (former := self._the_former()):
            return former
        near = place.in_paragraph()
        farthest = place.earlier if noun else place.in_section()
        for neighbours in (near,) if named else (near, place.in_section(), farthest):
            found = last_naming(noun, neighbours, place.reader)
            if found and not self._was_left(found, named):
                return found
        if named or (not noun and near and near[-1].plan and self._plan.comparison):
            return None
        place.gathered.add(pointer.said)
        raise Unclear(
            f"Nothing before it says what “{pointer.said}” is. Name it in the placeholder."
        )

    def _was_left(self, winner: Neighbour, filters: Sequence[Filter]) -> bool:
        """Whether the text has gone on from `winner` to another thing of its kind, by name."""
        thing = named_by(winner, self._place.reader)
        by_name = tuple(f for f in filters if all(isinstance(value, str) for value in f.values))
        return thing is not None and edits.not_on(by_name, [thing]) != by_name


def _with_part(plan: Plan, layers: Sequence[Layer]) -> Plan:
    """The nearest conditions set a share's part off; the wider ones limit the whole too."""
    if not plan.share or plan.groups:
        return plan
    part = plan.share.part or next(filter(None, reversed(layers)), ())
    if not part:
        raise Unclear("Nothing says whose share it is. Name the part in the placeholder.")
    whole = tuple(f for f in plan.filters if not any(edits.rivals(f, own) for own in part))
    return plan.but(filters=whole, share=Share(part=part))
