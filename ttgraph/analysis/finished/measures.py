"""Which measures the words around a spot propose, each with its cost."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Generic, TypeVar

from ttgraph.analysis.finished import weights as w
from ttgraph.analysis.finished.cubes import Cubes
from ttgraph.analysis.finished.sentences import NOUNS, Word, is_a, only, superlatives, tagged
from ttgraph.analysis.finished.spots import Amount, Name
from ttgraph.analysis.finished.stock import Stock
from ttgraph.analysis.finished.vicinity import UNKNOWN, Vicinity, Zone
from ttgraph.analysis.finished.words import shares_a_stem
from ttgraph.language import has_chinese
from ttgraph.plans import Aggregate, Function, Measure, Metric, Rollup, Where
from ttgraph.reading import Item, Planner, counted_by
from ttgraph.semantics import Ref

_T = TypeVar("_T")
_ZONES = {
    Zone.LABEL: w.SAID,
    Zone.CLAUSE: w.NEAR,
    Zone.BEFORE: w.NEAR,
    Zone.LEAD: w.NEAR,
    Zone.HEADING: w.LIKELY,
    Zone.EARLIER: w.LIKELY,
    Zone.AFTER: w.LIKELY,
    Zone.TITLE: w.POSSIBLE,
}
_FUNCTIONS: dict[str, Function] = {"avg": "avg", "median": "median", "max": "max", "min": "min"}
# The words of which the reader may make a measure that no single noun names.
_PHRASE = (*NOUNS, *_FUNCTIONS, "sum", "count", "per", "of", "stage", "cond", "distinct", "worth")
_PHRASE += ("unit", "rate", "churn", "retention", "opposite", "not", "no", "missing", "loss", "cmp")
_PHRASE += (
    "have",
    "prep",
    "soft",
    "the",
    "percentile",
    "trade",
    "spend",
    "grain",
    "every",
    "ratio",
)
_LOOSE_ENDS = ("of", "prep", "the", "have", "soft", "per")
_STEP = 0.25
"""Of two ways to read one word, the second is dearer by this."""


@dataclass
class Offers(Generic[_T]):
    """Things that are proposed, each at the lowest cost that it was given."""

    costs: dict[_T, float] = field(default_factory=dict)

    def add(self, thing: _T, cost: float) -> None:
        self.costs[thing] = min(cost, self.costs.get(thing, cost))

    def within(self, most: float = w.DEAREST) -> list[tuple[float, _T]]:
        """The cheapest first."""
        pairs = ((cost, thing) for thing, cost in self.costs.items() if cost <= most)
        return sorted(pairs, key=lambda pair: pair[0])


class Measures:
    def __init__(self, planner: Planner, cubes: Cubes, stock: Stock) -> None:
        self._planner, self._cubes, self._stock, self._schema = planner, cubes, stock, cubes.schema
        self.proven: dict[Measure, None] = {}
        """Those of the figures that are sure. Later sentences take the first for granted."""
        self._read = cache(self._read_phrase)
        self.named = cache(self._named)

    def around(self, vicinity: Vicinity) -> Offers[Measure]:
        offers = Offers[Measure]()
        spot = vicinity.spot
        is_relative = not isinstance(spot, Amount) or spot.turn or spot.unit == "percent"
        for cost, measure in self.named(vicinity):
            # In "4% above the budget", what is measured is what the budget is for.
            actual = self.actual(measure) if is_relative else measure
            offers.add(actual, cost)
            offers.add(measure, cost + w.LIKELY)
        # What a figure's own words name, nothing further off can overrule.
        far = w.AGAINST * any(cost < w.NEAR for cost in offers.costs.values())
        if carried := vicinity.carried:
            offers.add(self.actual(carried.measure), w.SAID + far)
            offers.add(carried.measure, w.LIKELY + far)
            if vicinity.whole:
                offers.add(carried.measure, w.NEAR)
        for other, claim in vicinity.mates:
            is_its_own = other.start > spot.start and not is_relative
            offers.add(claim.measure, w.NEAR + far + w.LIKELY * is_its_own)
        for measure in self._alike(vicinity):
            offers.add(measure, w.NEAR + far)
        for at, claim in enumerate(vicinity.beside):
            offers.add(self.actual(claim.measure), w.NEAR + _STEP * bool(at) + far)
        for at, claim in enumerate(vicinity.recalled):
            offers.add(claim.measure, w.NEAR + _STEP * bool(at) + far)
        for zone, word in vicinity:
            for cost, measure in self.of_word(word, vicinity) if zone is not Zone.OWN else ():
                if self._suits(measure, vicinity):
                    # Under the heading "Shops", a figure is seldom the number of shops.
                    is_topic = zone is not Zone.LABEL and self._stock.counts_things(measure)
                    cost += w.MARGIN * (is_topic and zone in (Zone.HEADING, Zone.LEAD))
                    cost += w.NEAR * (bool(carried) + (zone is Zone.AFTER and not is_relative))
                    offers.add(measure, _ZONES[zone] + cost + far)
        if main := self.main(vicinity):
            offers.add(main, w.LIKELY + w.POSSIBLE * bool(offers.within(w.LIKELY)) + far / 2)
        elif getattr(spot, "unit", "") == "money":
            # Definitions begin with what matters most.
            for measure in [m for m in self._stock.metrics if self._suits(m, vicinity)][:1]:
                offers.add(measure, w.POSSIBLE + far)
        if vicinity.has("trade") or is_a(vicinity.attached, "table"):
            for measure in self._stock.units:
                offers.add(measure, w.MARGIN)
        if vicinity.has("target"):
            for target, actual in self._stock.targets.items():
                offers.add(target, offers.costs.get(actual, w.POSSIBLE))
        for measure in self._stock.metrics:
            offers.add(measure, w.AGAINST + far / 2)
        for measure in self._stock.aggregates:
            offers.add(measure, w.AGAINST + w.POSSIBLE + far / 2)
        return offers

    def _alike(self, vicinity: Vicinity) -> Iterator[Measure]:
        """Those whose names share a stem with words that name nothing."""
        loose = vicinity.unknown + [item.text for item in tagged(vicinity.own, "trade", "bare")]
        for measure in (*self._stock.metrics, *self._stock.aggregates) if loose else ():
            is_sum = isinstance(measure, Aggregate) and measure.function == "sum"
            name = measure.of.column if isinstance(measure, Aggregate) and is_sum else ""
            name = measure.name if isinstance(measure, Metric) else name
            if shares_a_stem(name, loose) and self._suits(measure, vicinity):
                yield measure

    def main(self, vicinity: Vicinity | None = None) -> Measure | None:
        return next((m for m in self.proven if not vicinity or self._suits(m, vicinity)), None)

    def actual(self, measure: Measure) -> Measure:
        return next((of for t, of in self._stock.targets.items() if t == measure), measure)

    def _named(self, vicinity: Vicinity) -> list[tuple[float, Measure]]:
        """Those of the spot's own words and labels."""
        spot, found = vicinity.spot, list[tuple[float, Measure]]()
        usable = {
            word: own
            for word in vicinity.own
            if (own := [p for p in self.of_word(word, vicinity) if self._suits(p[1], vicinity)])
        }
        plain = [word for word, own in usable.items() if own[0][0] < w.LIKELY]
        before = [word for word in plain if word in vicinity[Zone.OWN] and word.start < spot.start]
        attached = vicinity.attached if vicinity.attached in plain else None
        nearest = attached or (before[-1] if before else None)
        for word, own in usable.items():
            is_first = word is nearest or nearest is None or word in vicinity[Zone.LABEL]
            place = w.SAID if is_first else w.MARGIN + _STEP if attached else w.LIKELY
            found += [(place + cost, measure) for cost, measure in own]
        made = (*self._phrases(vicinity), *self._over(vicinity, found))
        made = tuple(measure for measure in made if self._suits(measure, vicinity))
        said = {measure for cost, measure in found if cost < w.NEAR}
        if new := [measure for measure in made if measure not in said]:
            found = [(w.SAID, m) for m in new] + [(cost + w.LIKELY, m) for cost, m in found]
        return found

    def _suits(self, measure: Measure, vicinity: Vicinity) -> bool:
        spot = vicinity.spot
        if not self._cubes.home(measure):
            return False
        traits = self._cubes.traits(measure)
        if not isinstance(spot, Amount):
            return True
        if spot.unit == "money":
            return not traits.counts and traits.format != "percent"
        return bool(spot.unit) or not (traits.counts and spot.decimals > 0 and not spot.power)

    def of_word(self, word: Word, vicinity: Vicinity) -> list[tuple[float, Measure]]:
        if not isinstance(word, Item):
            return []
        alike = [
            (cost + _STEP, other)
            for cost, other in vicinity.sentences[word].others
            if other.start < word.end and word.start < other.end
        ]
        found = [
            (cost + more, measure)
            for cost, item in [(w.SAID, word), *alike]
            for more, measure in self._of_item(item, word, vicinity)
        ]
        return sorted(found, key=lambda pair: pair[0])

    def _of_item(
        self, item: Item, word: Item, vicinity: Vicinity
    ) -> Iterator[tuple[float, Measure]]:
        schema, ref = self._schema, item.ref
        if item.kind == "measure" and item.measure:
            yield w.SAID, item.measure
        elif item.kind == "column" and schema.is_quantity(ref):
            yield w.NEAR * (not schema.is_additive(ref)), self._stock.sum_of(ref)
            yield w.LIKELY if schema.is_additive(ref) else _STEP, Aggregate("avg", ref)
        elif item.kind == "column" and ref.column and schema.times.form(ref.table, ref.column):
            yield from ((w.LIKELY, measure) for measure in self._stock.of_date(ref))
        elif item.kind in ("table", "column"):
            before = vicinity.neighbour(word, -1, ("the", "all"))
            is_many = "plural" in item.flags or word is vicinity.attached or has_chinese(item.text)
            is_group = is_a(before, "by", "per", "each") or bool(superlatives([before or word]))
            is_label = item.kind == "column" and word is not vicinity.attached
            cost = w.SAID if is_a(before, "count") else w.POSSIBLE * (not is_many or is_group)
            cost += w.POSSIBLE * (is_label and not is_a(before, "count"))
            ways = list(self._stock.counting(ref))
            if item.kind == "table" and not schema.times.is_event(ref.table):
                # So many tracks or products may be so many that were sold.
                ways.insert(
                    0 if vicinity.has("trade") else len(ways), *self._stock.units[:1] or ways[:1]
                )
            is_event = item.kind == "table" and schema.times.is_event(ref.table)
            defined = schema.definitions.metrics.get(getattr(ways[0], "name", ""))
            step = w.MARGIN if is_event and defined and not defined.where else _STEP
            yield from ((cost + step * at, measure) for at, measure in enumerate(ways))

    def _phrases(self, vicinity: Vicinity) -> Iterator[Measure]:
        """What the reader makes of each run of words about a measure, as "new customers"."""

        def part_of(word: Word) -> object:
            is_limit = isinstance(word, Amount) and (word.may_be_fixed or word.status == "fixed")
            side = word.start < vicinity.spot.start
            return (is_a(word, *_PHRASE) or is_limit) and (vicinity.sentences[word], side)

        for key, group in groupby(vicinity.own, part_of):
            run = list(group) if key else []
            while run and is_a(run[0], *_LOOSE_ENDS):
                run.pop(0)
            while run and is_a(run[-1], *_LOOSE_ENDS):
                run.pop()
            if len(run) > 1 or tagged(run, "churn", "retention", "stage"):
                end = run[-1].whole[1] if isinstance(run[-1], Amount) else run[-1].end
                yield from self._read(vicinity.sentences[run[0]].passage.text[run[0].start : end])

    def _read_phrase(self, text: str) -> list[Measure]:
        found = []
        for said in self._planner.readings(text, self._cubes.occasion):
            if not said.declined and not said.groups:
                tests = tuple(said.conditions)
                found += [Where(each, tests) if tests else each for each in said.measures]
        return found

    def _over(self, vicinity: Vicinity, named: list[tuple[float, Measure]]) -> Iterator[Measure]:
        """An average, a median or an extreme over things: "the largest order was $950"."""
        own, words = vicinity.own, vicinity.sentence.words
        is_named = bool(only(Name, words) or tagged(words, "text")) or (
            has_chinese(vicinity.text) and len(tagged(own, *UNKNOWN)) > 2
        )
        sums = [m for cost, m in named if cost < w.POSSIBLE] + self._stock.metrics
        sums = [m for m in sums if self._cubes.traits(m).additive and self._suits(m, vicinity)]
        for cue in tagged(own, *_FUNCTIONS):
            function = _FUNCTIONS[cue.kind]
            noun = vicinity.neighbour(cue, 1, ("soft", "of", "filler"))
            for cost, measure in named if function in ("avg", "median") else ():
                if cost < w.NEAR and (column := self._stock.summed(measure)):
                    yield Aggregate(function, column)
            # A winner that is named may not have been recognised, and its name must follow too.
            if not isinstance(noun, Item) or (function in ("max", "min") and is_named):
                continue
            if noun.kind == "column" and self._schema.is_quantity(noun.ref):
                yield Aggregate(function, noun.ref)
            elif noun.kind == "every":
                each = Ref.model_validate({"grain": noun.arg()})
                yield from (Rollup(function, measure, (each,)) for measure in sums[:2])
            elif things := counted_by(self._schema, noun.measure) or (noun.tables and noun.ref):
                others = [m for m in sums if counted_by(self._schema, m) != things]
                for measure in others[:2] if things != Ref() else ():
                    yield Rollup(function, measure, (things,))
