"""The reader's front: words to a query, through linking, the grammar, the audit and compiling."""

import re
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ttgraph.errors import InputError
from ttgraph.language import has_chinese, language_of
from ttgraph.plans import Declined, Occasion, Plan, Query, compile_plan, home_of, upgrade
from ttgraph.reading.audit import check_dates, check_rows_exist, tick_off
from ttgraph.reading.building import plan_of, with_time_axis
from ttgraph.reading.choice import Chooser
from ttgraph.reading.conditions import values_of
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.linking.lattice import Said
from ttgraph.reading.linking.linker import Linker, Linking
from ttgraph.reading.linking.links import Links, links
from ttgraph.reading.linking.tokens import Voice, tags_in
from ttgraph.reading.parameters import parameter_test
from ttgraph.reading.presentation import read_presentation
from ttgraph.reading.reasons import say
from ttgraph.reading.request import Request
from ttgraph.reading.taking_apart import fragment_of
from ttgraph.reading.ties import unless_tied
from ttgraph.reading.ways import compile_by_plain_way
from ttgraph.semantics import ColumnName, Definitions, Joins, Meaning, Ref, Refusal, Schema
from ttgraph.sources import Source

if TYPE_CHECKING:
    from ttgraph.reading.placeholders import Earlier

LONGEST_REQUEST = 600
"""Characters. No question that the grammar can read is longer."""
FRESH_SECONDS = 60.0
"""After this long, a word that matches nothing makes the planner read the values again."""
MOST_REMEMBERED = 2_000
"""Readings, of which each placeholder has two."""

_T = TypeVar("_T")


class Planner:
    """Answers what it can surely read, and declines the rest. It reads no data until asked."""

    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.source = source
        self.definitions = definitions
        self._lock = threading.RLock()
        self._schema: Schema | None = None
        self._linkers: dict[bool, Linker] = {}
        self._recent: dict[str, tuple[float, Schema | None, object]] = {}

    @property
    def schema(self) -> Schema:
        with self._lock:
            self._schema = self._schema or Schema(self.source, self.definitions)
            return self._schema

    @property
    def joins(self) -> Joins:
        return self.schema.joins

    def event_time(self, table: str) -> ColumnName | None:
        """The date that periods apply to for a table's rows, if there is just one."""
        try:
            return self.schema.times.of(self.schema.table(table).name)
        except Refusal:
            return None

    def plan(self, request: Request, occasion: Occasion) -> Query | Declined:
        """The query for one request that stands alone."""
        language = language_of(request.text)
        found = self.whole(request, occasion)
        if isinstance(found, Declined):
            return found
        said, query = found
        if said.pointer:
            words = (said.pointer.said.lower(),)
            return Declined(say(language, "nothing_pointed_at", said.pointer.said), words)
        # A template is filled with nobody there to ask, and next month's rows will differ.
        if request.surroundings is None:
            return unless_tied(query, self.source, self.schema, occasion, language)
        return query

    def whole(
        self, request: Request, occasion: Occasion, near: Fragment | None = None
    ) -> tuple[Fragment, Query] | Declined:
        """The reading of words that make a query by themselves, and that query."""
        language = language_of(request.text)
        if len(request.text) > LONGEST_REQUEST:
            return Declined(say(language, "too_long", LONGEST_REQUEST))
        said = self._said(request.text, "request", near, request.meanings)
        kind = request.kind or ("chart" if read_presentation(request.text).drawn else None)

        def read() -> tuple[Fragment, Query] | Declined:
            chooser = self._chooser(said, occasion)
            return chooser.whole(kind, lambda each: self.finish(each, request, occasion, language))

        return self._once(read, said, occasion, replace(request, key="", surroundings=None))

    def readings(
        self,
        text: str,
        occasion: Occasion,
        near: Fragment | None = None,
        voice: Voice = "template",
        meanings: tuple[Meaning, ...] = (),
    ) -> list[Fragment]:
        """As much of a plan as the words give, in each close reading. They add to `near`."""
        if len(text) > LONGEST_REQUEST:
            return [
                Fragment(declined=Declined(say(language_of(text), "too_long", LONGEST_REQUEST)))
            ]
        said = self._said(text, voice, near, meanings)
        return list(self._once(lambda: self._chooser(said, occasion).parts(), said, occasion))

    def read(self, text: str, occasion: Occasion, near: Fragment | None = None) -> Fragment:
        """The likeliest of those readings."""
        return self.readings(text, occasion, near)[0]

    def linked(
        self,
        text: str,
        occasion: Occasion,
        near: Fragment | None = None,
        voice: Voice = "request",
        meanings: tuple[Meaning, ...] = (),
    ) -> list[Linking]:
        """The likeliest meanings of the words, before any grammar."""
        return self._linkings(self._said(text[-LONGEST_REQUEST:], voice, near, meanings), occasion)

    def linked_prose(self, text: str, occasion: Occasion, *, searches: bool) -> list[Linking]:
        """The same for a sentence of a report, whose offsets are those of `text` itself."""
        return self._linkings(Said(text, "prose", searches=searches), occasion)

    def link(self, text: str, occasion: Occasion) -> Links:
        """What the words name, whether or not they make a plan."""
        text = text[:LONGEST_REQUEST]
        said = self._said(text, "why" if "why" in tags_in(text) else "request", None, ())
        return links(self.schema, self._linkings(said, occasion)[0].items, said.text, occasion)

    def fragment(self, stored: dict[str, Any], occasion: Occasion) -> Fragment | None:
        """An earlier answer's plan, to build on. None if it no longer fits the data."""
        try:
            return fragment_of(Plan.from_json(upgrade(stored)), self.schema, occasion)
        except Refusal:
            return None

    def finish(self, said: Fragment, request: Request, occasion: Occasion, language: str) -> Query:
        """The query for a complete fragment. Every reading passes here, and so by the audit."""
        kind = request.kind or ("chart" if read_presentation(request.text).drawn else said.kind)
        said = said.but(limit=request.limit or said.limit, totals=request.totals or said.totals)
        said = with_time_axis(said, occasion) if kind == "chart" else said
        try:
            plan = plan_of(said, self.schema, occasion)
            tick_off(said.words, plan, self.schema, occasion)
            query = compile_by_plain_way(self.schema, plan, request.meanings, occasion, language)
        except InputError as error:
            raise Refusal(str(error)) from error
        check_dates(plan, query, self.schema, occasion)
        check_rows_exist(said, self.schema)
        return replace(query, kind=kind)

    def audit(
        self,
        request: Request,
        plan: Plan,
        occasion: Occasion,
        earlier: "Earlier" = (),
        excused: Collection[str] = (),
    ) -> Declined | None:
        """What was said and is not in `plan`, whoever made it. `excused` words need not be."""
        from ttgraph.reading.placeholders import audit_in_context

        return audit_in_context(request, plan, earlier, self, occasion, excused)

    def meanings(
        self, request: Request, occasion: Occasion, earlier: "Earlier" = ()
    ) -> dict[str, tuple[Meaning, ...]]:
        """For each word of a declined request, what it may mean, best first."""
        from ttgraph.reading.meanings import likely_meanings

        return likely_meanings(request, earlier, self, occasion)

    def why(
        self, text: str, occasion: Occasion, last: dict[str, Any] | None = None
    ) -> Query | Declined:
        """What "why did revenue fall in May?" asks about. `last` is the last answer's plan."""
        from ttgraph.reading.causes import read_why

        return read_why(text, last, self, occasion)

    def reasons(self, text: str, occasion: Occasion, last: dict[str, Any]) -> Query | None:
        """The last answer by the reasons that its rows give, if a "why" asks for those."""
        from ttgraph.reading.causes import recorded_reasons

        return recorded_reasons(text, last, self, occasion)

    def restrict(self, plan: Plan, param: str, occasion: Occasion) -> Plan | Declined:
        """The plan, limited to rows where the dimension or column named `param` has its value."""
        try:
            named = replace(occasion, params={param: None, **occasion.params})
            test = parameter_test(self.schema, param, named)
        except Refusal as refusal:
            return Declined.because(refusal)
        if test is None:
            return Declined(say("en", "no_such_parameter", param))
        if any(values_of(each) == values_of(test) for each in plan.where):
            return plan
        query = self.compile(plan.filtered(test), occasion)
        return query if isinstance(query, Declined) else plan.filtered(test)

    def compile(self, plan: Plan, occasion: Occasion, language: str = "en") -> Query | Declined:
        try:
            return compile_plan(self.schema, plan, occasion, language)
        except Refusal as refusal:
            return Declined.because(refusal)
        except InputError as error:
            return Declined(str(error))

    def _chooser(self, said: Said, occasion: Occasion) -> Chooser:
        linkings = self._linkings(said, occasion)
        return Chooser(self.schema, linkings, said, occasion)

    def _once(self, read: Callable[[], _T], *given: object) -> _T:
        """A first run reads each placeholder for its id, for its query and for the lock file."""
        key, now = repr(given), time.monotonic()
        with self._lock:
            known = self._recent.get(key)
        if known is None or now - known[0] > FRESH_SECONDS or known[1] is not self._schema:
            found = read()
            known = now, self._schema, found
            with self._lock:
                self._recent[key] = known
                if len(self._recent) > MOST_REMEMBERED:
                    del self._recent[next(iter(self._recent))]
        return cast("_T", known[2])

    def _worded(self, text: str) -> str:
        """With each name that a user taught replaced by what it stands for."""
        taught = {
            name.casefold(): words for name, words in self.definitions.remembered.items() if name
        }
        if not taught:
            return text
        names = "|".join(map(re.escape, sorted(taught, key=len, reverse=True)))
        pattern = rf"(?<![a-z0-9])({names})s?(?![a-z0-9])"
        return re.sub(
            pattern, lambda m: taught.get(m[1].casefold(), m[0]), text, flags=re.IGNORECASE
        )

    def _linker(self, chinese: bool) -> Linker:
        with self._lock:
            if chinese not in self._linkers:
                self._linkers[chinese] = Linker(self.schema, chinese=chinese)
            return self._linkers[chinese]

    def _said(
        self, text: str, voice: Voice, near: Fragment | None, meanings: tuple[Meaning, ...]
    ) -> Said:
        tables: list[str] = []
        with suppress(Refusal):
            tables = [home_of(self.schema, measure) for measure in near.measures] if near else []
            refs = [group for group in near.groups if isinstance(group, Ref)] if near else []
            tables = tables or [table for ref in refs for table in self.schema.tables_of(ref)]
        return Said(self._worded(text), voice, tuple(tables), meanings)

    def _linkings(self, said: Said, occasion: Occasion) -> list[Linking]:
        linker = self._linker(has_chinese(said.text))
        found = linker.linkings(said, occasion)
        stale = time.monotonic() - linker.made_at > FRESH_SECONDS and said.voice != "prose"
        if found[0].unmatched and stale:
            with self._lock:
                self._schema, self._linkers = None, {}
            found = self._linker(has_chinese(said.text)).linkings(said, occasion)
        return found
