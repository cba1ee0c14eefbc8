"""One kept query: its form in a lock file or among the approved queries, and its seals."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter, with_config

from ttgraph.plans import Binding, Kind, Query
from ttgraph.semantics import Meaning
from ttgraph.sources import Field

Author = Literal["planner", "model", "person"]


def digest(*parts: object) -> str:
    """A short name for plain data. Stored files depend on it, so it must never change."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def sql_digest(sql: str, bindings: Mapping[str, Binding]) -> str:
    """Tells whether a query was changed. An editor's trimming of line ends is no change."""
    lines = [line.rstrip() for line in sql.strip().splitlines()]
    # An answer is named by its place in the template, which is no part of the query.
    where = {
        name: [b.kind, "" if b.kind == "answer" else b.name, b.edge, b.shift, b.column]
        + ([b.moves, b.whole] if b.moves or b.whole else [])
        + ([] if b.splits is None else [b.splits, b.hidden])
        for name, b in bindings.items()
    }
    return digest(lines, where)


Cause = Literal["definitions", "fiscal_year", "surroundings", "edited"]


@dataclass(frozen=True)
class Lapse:
    """An approval that no longer holds."""

    by: str
    at: str
    cause: Cause
    sql: str | None = None
    """What was approved. After an edit of the lock file it is not known."""

    @classmethod
    def of(cls, entry: "Entry", cause: Cause) -> "Lapse":
        return cls(entry.approved_by or "", entry.approved_at or "", cause, entry.sql)


@with_config(ConfigDict(extra="forbid", coerce_numbers_to_str=True))
@dataclass(frozen=True, kw_only=True)
class Entry:
    """A query with all that is needed to use it again. It names other entries by their ids."""

    placeholder: str
    """The request's words."""
    context: tuple[str, ...] = ()
    """What its surroundings add to them."""
    made_for: tuple[str, ...] = ()
    """The source or definitions, and what its user had taught. Others may have their own entry."""
    source: Author = "person"
    """Who wrote the SQL."""
    unreviewed: bool = False
    """For readers of the file: a model wrote it, and nobody has approved it."""
    approved_by: str | None = None
    approved_at: str | None = None
    last_approval: Lapse | None = None
    """That of the entry which it replaced, for the next review."""
    meanings: tuple[Meaning, ...] = ()
    """What a model took some of its words to mean."""
    warnings: tuple[str, ...] = ()
    """What each run says of it, until it is approved."""
    reading: str = ""
    over_metrics: str = ""
    """For readers of the file. To change the query, write such text under `sql`."""
    sql: str
    parameters: dict[str, Binding] = field(default_factory=dict)
    leans_on: tuple[str, ...] = ()
    kind: Kind | None = None
    event_time: str | None = None
    columns: tuple[Field, ...] = ()
    plan: dict[str, Any] | None = None
    uses: tuple[str, ...] = ()
    """The tables and columns that the fingerprint covers."""
    definitions: tuple[str, ...] = ()
    """The definitions that it covers, besides any that the words name."""
    fiscal_year_start: int | None = None
    """The month that its quarters and years were made for, if it has any."""
    assumes: tuple[str, ...] = ()
    """For readers of the file: what each run checks in the data."""
    fingerprint: str = ""
    """Of what the SQL depends on. Empty, the entry is taken as it stands."""
    checksum: str = ""
    """Of the SQL and its parameters, so that an edit is noticed."""

    @property
    def edited(self) -> bool:
        return self.checksum != sql_digest(self.sql, self.parameters)

    @property
    def antecedents(self) -> tuple[str, ...]:
        """The ids of the entries that it takes its meaning or a value from."""
        answers = [b.name for b in self.parameters.values() if b.kind == "answer"]
        return tuple(dict.fromkeys([*self.leans_on, *answers]))

    def query(self, source: Literal["locked", "verified"], keys: Mapping[str, str]) -> Query:
        """The entry as a query of this run, in which `keys` gives each id's request."""
        query = Query(
            sql=self.sql,
            source=source,
            bindings=self.parameters,
            reading=self.reading,
            over_metrics=self.over_metrics,
            fields=self.columns,
            kind=self.kind,
            plan=self.plan,
            leans_on=self.leans_on,
            event_time=self.event_time,
            assumes=self.assumes,
            kept_from="person" if self.edited else self.source,
            unreviewed=self.source == "model" and not self.approved_by,
            approved_by=self.approved_by,
            approved_at=self.approved_at,
            warnings=self.warnings,
            meanings=self.meanings,
        )
        return renamed(query, keys)

    def dump(self) -> dict[str, Any]:
        data: dict[str, Any] = _ADAPTER.dump_python(self, mode="json", exclude_defaults=True)
        first: dict[str, Any] = {
            name: data[name] for name in ("placeholder", "context", "made_for") if name in data
        }
        return {**first, "source": self.source, **data}

    @staticmethod
    def load(data: object) -> "Entry":
        return _ADAPTER.validate_python(data)


_ADAPTER = TypeAdapter(Entry)


def antecedents(query: Query) -> tuple[str, ...]:
    """The requests that `query` takes its meaning or a value from."""
    answers = [b.name for b in query.bindings.values() if b.kind == "answer"]
    return tuple(dict.fromkeys([*query.leans_on, *answers]))


def renamed(query: Query, names: Mapping[str, str]) -> Query:
    """`query` with its references to other requests renamed. Unknown ones are left."""

    def in_plan(node: Any) -> Any:
        if isinstance(node, list | tuple):
            return [in_plan(item) for item in node]
        if not isinstance(node, dict):
            return node
        if node.get("kind") == "answer" and node.get("name") in names:
            return {**node, "name": names[node["name"]]}
        return {key: in_plan(value) for key, value in node.items()}

    bindings = {
        name: dataclasses.replace(b, name=names.get(b.name, b.name)) if b.kind == "answer" else b
        for name, b in query.bindings.items()
    }
    leans_on = tuple(names.get(key, key) for key in query.leans_on)
    return dataclasses.replace(
        query, bindings=bindings, leans_on=leans_on, plan=in_plan(query.plan)
    )
