"""The planner's front: words to a query, through reading, linking, planning and compiling."""

import re
import threading
import time
from dataclasses import replace

from ttgraph.errors import InputError
from ttgraph.language import has_chinese, language_of
from ttgraph.plans import Binding, Declined, Occasion, Query, compile_plan, home_of
from ttgraph.plans.plan import Filter, Plan
from ttgraph.reading.choice import choose, unplaced
from ttgraph.reading.findings import Fragment, Links
from ttgraph.reading.linker import Linker, Linking
from ttgraph.reading.partial import fragment, links
from ttgraph.reading.request import Request
from ttgraph.reading.ties import unless_tied
from ttgraph.semantics import ColumnName, Definitions, Joins, Refusal, Schema
from ttgraph.sources import Source

LONGEST_REQUEST = 600
"""Characters. No question that the grammar can read is longer."""
FRESH_SECONDS = 60.0
"""After this long, a word that matches nothing makes the planner read the values again."""


class Planner:
    """Answers what it can surely read, and declines the rest. It reads no data until asked."""

    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.source = source
        self.definitions = definitions
        self._lock = threading.RLock()
        self._schema: Schema | None = None
        self._linkers: dict[bool, Linker] = {}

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
        if len(request.text) > LONGEST_REQUEST:
            return Declined(
                f"It is over {LONGEST_REQUEST} characters long. Ask one thing at a time."
            )
        text = self._worded(request.text)
        linkings = self._linkings(text, occasion)
        if linkings[0].unknown:
            return unplaced(self.schema, text, linkings[0].unknown)
        schema, language = self.schema, language_of(request.text)
        found = choose(schema, linkings, replace(request, text=text), occasion, language)
        # A template is filled with nobody there to ask, and next month's rows will differ.
        if isinstance(found, Query) and request.surroundings is None:
            return unless_tied(found, self.source, schema, occasion, language)
        return found

    def read(self, text: str, occasion: Occasion, near: Plan | None = None) -> Fragment:
        """As much of a plan as the words give. `near` is the plan that they would change."""
        if len(text) > LONGEST_REQUEST:
            return Fragment(problem=f"It is over {LONGEST_REQUEST} characters long.")
        text = self._worded(text)
        return fragment(self.schema, self._linkings(text, occasion, near), text, occasion)

    def link(self, text: str, occasion: Occasion) -> Links:
        """What the words name, whether or not they make a plan."""
        text = self._worded(text[:LONGEST_REQUEST])
        return links(self.schema, self._linkings(text, occasion)[0], text, occasion)

    def compile(self, plan: Plan, occasion: Occasion, language: str = "en") -> Query | Declined:
        try:
            return compile_plan(self.schema, plan, occasion, language)
        except Refusal as refusal:
            return Declined.because(refusal)
        except InputError as error:
            return Declined(str(error))

    def restrict(self, plan: Plan, param: str, occasion: Occasion) -> Plan | Declined:
        """The plan, limited to rows where the dimension or column named `param` has its value."""
        found = self.read(param.replace("_", " "), occasion, near=plan)
        if found.unplaced or found.problem or len(found.plan.groups) != 1:
            return Declined(f"No dimension or column is named {param}. Add it to the definitions.")
        test = Filter(on=found.plan.groups[0], values=(Binding("param", param),))
        if any(each.values == test.values for each in plan.filters):
            return plan
        if plan.share and not plan.share.part and not plan.groups:
            plan = plan.but(share=plan.share.but(part=plan.filters), filters=())
        limited = plan.filtered(test)
        query = self.compile(limited, occasion)
        return query if isinstance(query, Declined) else limited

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

    def _linkings(self, text: str, occasion: Occasion, near: Plan | None = None) -> list[Linking]:
        tables = self._tables(near) if near else ()
        linker = self._linker(has_chinese(text))
        found = linker.linkings(text, occasion, tables)
        if found[0].unmatched and time.monotonic() - linker.made_at > FRESH_SECONDS:
            with self._lock:
                self._schema, self._linkers = None, {}
            found = self._linker(has_chinese(text)).linkings(text, occasion, tables)
        return found

    def _tables(self, plan: Plan) -> tuple[str, ...]:
        try:
            homes = [home_of(self.schema, measure) for measure in plan.measures]
            return tuple(homes or (t for ref in plan.groups for t in self.schema.tables_of(ref)))
        except Refusal:
            return ()
