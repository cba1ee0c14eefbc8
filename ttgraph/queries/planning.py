"""The two ways to a query that need neither a store nor a model: a person's SQL, and the reader."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from ttgraph.errors import InputError, QueryError
from ttgraph.language import language_of
from ttgraph.plans import Binding, Declined, Occasion, Query, bindings_for, is_metrics_sql
from ttgraph.queries.scoping import restricted
from ttgraph.reading import Request
from ttgraph.semantics import Definitions, Refusal
from ttgraph.sources import guard

if TYPE_CHECKING:
    from ttgraph.queries.sections import Sections
    from ttgraph.reading import Planner, Resolved
    from ttgraph.sources import Source

Earlier = Sequence[tuple[Request, Query | Declined | None]]
"""The requests before one, each with its outcome: None while it is left to the model."""
_Read = TypeVar("_Read")


class Planning:
    def __init__(self, source: "Source", definitions: Definitions) -> None:
        self.source = source
        self.definitions = definitions
        self._planner: Planner | None = None
        self._building = threading.Lock()

    @property
    def planner(self) -> "Planner":
        """Built at its first use, which a fully locked run never makes."""
        with self._building:
            if self._planner is None:
                from ttgraph.reading import Planner

                self._planner = Planner(self.source, self.definitions)
            return self._planner

    def is_sql(self, request: Request) -> bool:
        return guard.is_sql(request.text, self.source.catalog)

    def given(self, sql: str, occasion: Occasion, shown: Query | None = None) -> Query:
        """A person's own SQL as a query. It may use the parameters of the one that was `shown`."""
        known = shown.bindings if shown else {}
        if is_metrics_sql(sql, self.source.catalog):
            return self._over_metrics(sql, occasion, known)
        guard.check(sql, self.source.dialect)
        named = bindings_for(sql, self.source.dialect)
        return Query(sql, "explicit", {name: known.get(name, b) for name, b in named.items()})

    def typed(
        self, request: Request, earlier: Callable[[], Earlier], occasion: Occasion
    ) -> Query | Declined:
        """The query of a request that is SQL. A plan takes the report's scope, row and totals."""
        if not is_metrics_sql(request.text, self.source.catalog):
            return self.given(request.text, occasion)
        query = self._over_metrics(request.text, occasion, {}, totals=bool(request.totals))
        if request.inside or request.encloses or request.rows:
            from ttgraph.queries.sections import with_rows

            return self.in_sections(
                request, earlier(), occasion, lambda one, _: with_rows(query, one)
            )
        limited = restricted(query, request, occasion, self.planner)
        return replace(limited, source="explicit") if isinstance(limited, Query) else limited

    def _over_metrics(
        self, sql: str, occasion: Occasion, known: Mapping[str, Binding], *, totals: bool = False
    ) -> Query:
        from ttgraph.plans import compile_plan, read_metrics_sql, rewrite

        guard.check(sql, "duckdb")
        answers = {Binding("param", name): b for name, b in known.items() if b.kind == "answer"}
        schema = self.planner.schema
        try:
            plan = read_metrics_sql(sql, schema, occasion)
            if answers:
                plan = rewrite(plan, lambda part: answers.get(part, part))
            if totals and not plan.totals:
                plan = plan.totalled()
            query = compile_plan(schema, plan, occasion, language_of(sql))
        except (Refusal, InputError) as refusal:
            raise QueryError(str(refusal)) from None
        return replace(query, source="explicit")

    def plan(self, request: Request, earlier: Earlier, occasion: Occasion) -> Query | Declined:
        if request.inside or request.encloses:
            return self.in_sections(
                request, earlier, occasion, lambda one, on: self.read(one, earlier, on)
            )
        return self.read(request, earlier, occasion)

    def read(self, request: Request, earlier: Earlier, occasion: Occasion) -> Query | Declined:
        """The reader's query. In a section it is for one row, and `in_sections` does the rest."""
        from ttgraph.reading import WHY, plan_in_context, why_in_context

        in_context = why_in_context if request.hint == WHY else plan_in_context
        if request.surroundings is None and request.hint == WHY:
            planned = self.planner.why(request.text, occasion)
        elif request.surroundings is None:
            planned = self.planner.plan(request, occasion)
        else:
            planned = in_context(request, earlier, self.planner, occasion)
        if isinstance(planned, Query) and not (request.inside or request.encloses):
            planned = restricted(planned, request, occasion, self.planner)
        return planned

    def sections(self, request: Request, earlier: Earlier) -> "Sections":
        """The sections around a request."""
        from ttgraph.queries.sections import Sections

        return Sections(request, earlier, self.planner)

    def in_sections(
        self,
        request: Request,
        earlier: Earlier,
        occasion: Occasion,
        read: Callable[[Request, Occasion], _Read],
    ) -> _Read | Query | Declined:
        """The query for all the rows around `request`, of what `read` makes of it for one."""
        try:
            sections = self.sections(request, earlier)
            found = read(*sections.to_read(occasion))
            return sections.served(found, occasion) if isinstance(found, Query) else found
        except Refusal as refusal:
            return Declined.because(refusal)

    def context(self, request: Request, earlier: Earlier, occasion: Occasion) -> "Resolved":
        from ttgraph.reading import Resolved, resolve_context

        if request.surroundings is None or self.is_sql(request):
            return Resolved(request.text)
        if request.inside:
            with suppress(Refusal):
                request, occasion = self.sections(request, earlier).to_read(occasion)
        return resolve_context(request, earlier, self.planner, occasion)

    def as_worded(
        self, request: Request, query: Query, earlier: Earlier, occasion: Occasion
    ) -> Query:
        """`query` with the plan of its words, if it is SQL that has none, for others to lean on."""
        if query.plan or self.is_sql(request):
            return query
        planned = self.plan(request, earlier, occasion)
        return query if isinstance(planned, Declined) else replace(query, plan=planned.plan)
