"""When things such as customers were there, as their events show."""

from collections.abc import Sequence

from ttgraph.plans import (
    Aggregate,
    Before,
    Condition,
    Dated,
    During,
    Measure,
    Metric,
    Seen,
    Shift,
    Span,
    Where,
    home_of,
)
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import Item
from ttgraph.semantics import Ref, Refusal


class History:
    """Some things, such as customers, and the events that show when each was there."""

    def __init__(self, context: Context, noun: Item, others: Sequence[Item]) -> None:
        schema, things = context.schema, context.things(noun)
        if things is None:
            raise Refusal(
                f'It is not clear which "{noun.text}" are meant. Name the things to count.'
            )
        self.schema, self.things = schema, things
        table = self._table(context, noun, others)
        self.count: Measure = Aggregate("distinct", things, over="" if things.column else table)
        self.events: Measure = Aggregate("count", Ref(table=table))
        self.table = table
        metrics = [m for m in schema.definitions.metrics.values() if m.active and table in m.tables]
        # Rows that last, such as subscriptions, begin on their start date.
        self.balance = Metric(metrics[0].name) if metrics else None
        if metrics and (active := metrics[0].active):
            start = Ref(table=active[0][0], column=active[0][1])
            self.count, self.events = Dated(self.count, start), Dated(self.events, start)

    def _table(self, context: Context, noun: Item, others: Sequence[Item]) -> str:
        schema, things = self.schema, self.things
        if things.column:
            return things.table
        homes = [
            t
            for item in (noun, *others)
            if item.measure or item.kind == "table"
            for t in item.tables
        ]
        takings = context.metric_in("takings")
        homes += [home_of(schema, takings)] if takings else []
        below = [step.target for step in schema.joins.steps(things.table) if not step.up]
        events = [table for table in below if schema.times.has(table)]
        named = (e for home in homes for e in events if context.above(e, home))
        found = next(named, events[0] if len(events) == 1 else None)
        if found is None:
            raise Refusal(f'Nothing says when "{noun.text}" came and went. Name the event.')
        return found

    def present(self) -> Measure:
        """How many there are: at the period's end if they last, or else in it."""
        if not self.balance:
            return self.count
        return Where(During(self.count, Span(bound="ever")), (Seen(self.things, self.balance),))

    def earlier(self, measure: Measure) -> Measure:
        return Before(measure) if self.balance else Shift(measure)

    def still_there(self) -> Condition:
        return Seen(self.things, self.balance or self.events)

    def there_before(self) -> Measure:
        if not self.balance:
            return Shift(self.count)
        return Where(
            During(self.count, Span(bound="ever")), (Seen(self.things, Before(self.balance)),)
        )
