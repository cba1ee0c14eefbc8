"""dbt's semantic models: each is a table, with entities that join it and dimensions."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlglot import exp

from ttgraph.semantics.definitions import ColumnName, Dimension, Formula, Relationship
from ttgraph.semantics.definitions_sql import Mistake, find_table, parse_formula, qualify
from ttgraph.sources import GRAINS, Catalog

Data = dict[str, Any]
_ONE_ROW = ("primary", "unique")


def part(data: Data, *keys: str) -> Data:
    """A nested mapping, which the manifest may give as null."""
    for key in keys:
        data = data.get(key) or {}
    return data


class Model:
    def __init__(self, data: Data, catalog: Catalog, dialect: str) -> None:
        self.data, self.name = data, data["name"]
        self._catalog, self._dialect = catalog, dialect
        relation = data["node_relation"]
        in_schema = catalog.table(f"{relation['schema_name']}.{relation['alias']}")
        self.table = in_schema or find_table(relation["alias"], catalog)
        self.entities: dict[str, Data] = {each["name"]: each for each in data.get("entities") or ()}
        self.dimensions: dict[str, Data] = {d["name"]: d for d in data.get("dimensions") or ()}

    @property
    def keys(self) -> list[str]:
        """The entities by which other models find one of its rows."""
        dimensions = self.dimensions.values()
        has_versions = any(part(each, "type_params", "validity_params") for each in dimensions)
        found = [name for name, each in self.entities.items() if each["type"] in _ONE_ROW]
        return [] if has_versions else found

    @property
    def prefixes(self) -> list[str]:
        """The entities that its dimensions are named after."""
        return list(dict.fromkeys(filter(None, [*self.keys, self.data.get("primary_entity")])))

    def expression(self, element: Data) -> tuple[exp.Expr, tuple[ColumnName, ...]]:
        """The SQL of an entity, a dimension or a measure, and the columns that it reads."""
        text = str(element.get("expr") or element["name"])
        if column := self.table.column(text):
            tree: exp.Expr = exp.column(column.name, quoted=True)
        else:
            tree = parse_formula(text, self._catalog, self._dialect)
        for each in tree.find_all(exp.Column):
            if not self.table.column(each.name):
                raise Mistake(f"{self.table.name} has no column {each.name}")
            each.set("table", None)
        columns = qualify(tree, self._catalog, self.table.name)
        return tree, columns or ((self.table.name, self.table.columns[0].name),)

    def column(self, element: Data) -> ColumnName:
        """The column that an element is. A date may be cast or cut, which buckets do anyway."""
        tree, columns = self.expression(element)
        cuts = (exp.Cast, exp.DateTrunc, exp.TimestampTrunc, exp.Date, exp.TsOrDsToDate)
        while element["type"] == "time" and isinstance(tree, cuts):
            tree = tree.this
        if not isinstance(tree, exp.Column):
            raise Mistake(f"{element['name']} of {self.name} is worked out, and not a column")
        return columns[0]

    def time(self, name: str | None) -> Data:
        """A time dimension, or else the model's usual one."""
        name = name or part(self.data, "defaults").get("agg_time_dimension")
        if name not in self.dimensions:
            raise Mistake(f"{self.name} has no time dimension {name or 'of its own'}")
        return self.dimensions[name]

    def dimension(self, name: str, element: Data) -> Dimension:
        tree, columns = self.expression(element)
        if element["type"] == "time":
            with suppress(Mistake):
                tree, columns = self.expression({"name": self.column(element)[1]})
        return Dimension(
            name=name,
            sql=tree.sql(self._dialect or None, comments=False),
            columns=columns,
            description=element.get("description") or "",
            grain=grain_of(element),
        )


def grain_of(element: Data) -> str:
    grain = part(element, "type_params").get("time_granularity")
    return str(grain) if grain in GRAINS else ""


def joins(models: list[Model]) -> Iterator[tuple[str, Model, Model, Relationship]]:
    """Each entity that leads from a model's rows to one row of another."""
    owners = defaultdict(list)
    for model in models:
        for entity in model.keys:
            owners[entity].append(model)
    for model in models:
        for entity in model.entities:
            for owner in (each for each in owners[entity] if each.table != model.table):
                with suppress(Mistake):
                    left, right = (each.column(each.entities[entity]) for each in (model, owner))
                    also = tuple(_partitions(model, owner))
                    yield entity, model, owner, Relationship(left, right, to_one=True, also=also)


def _partitions(model: Model, owner: Model) -> Iterator[tuple[str, str]]:
    for name, ours in model.dimensions.items():
        theirs = owner.dimensions.get(name, {})
        if ours.get("is_partition") and theirs.get("is_partition"):
            yield model.column(ours)[1], owner.column(theirs)[1]


def dimensions_of(models: list[Model], unsupported: dict[str, str]) -> dict[str, Dimension]:
    """Under dbt's names: `listing`, `listing__country`, and `listing__user__state`."""
    holders: dict[str, list[Dimension]] = defaultdict(list)
    links = list(joins(models))
    routes: dict[Model, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for entity, middle, owner, last in links:
        for first in (key for key in middle.keys if key != entity):
            keys = [join.left for name, _, to, join in links if (name, to) == (first, middle)]
            via = tuple(".".join(key) for key in (*keys, last.left))
            routes[owner].append((f"{first}__{entity}", via))
    for model in models:
        ways = [*((prefix, ()) for prefix in model.prefixes), *routes[model]]
        for own, element in (model.entities | model.dimensions).items():
            names = [(f"{way}__{own}", via) for way, via in ways if own not in way.split("__")]
            names += [(own, ())] if own in model.entities else []
            try:
                found = model.dimension(own, element)
            except Mistake as mistake:
                unsupported |= {name: str(mistake) for name, _ in names}
                continue
            for name, via in names:
                holders[name].append(replace(found, name=name, via=via))
    return {name: _held_by_all(each) for name, each in holders.items()}


def _held_by_all(holders: list[Dimension]) -> Dimension:
    first, *others = {each.tables[0]: each for each in holders}.values()
    also = tuple(Formula(name=each.name, sql=each.sql, columns=each.columns) for each in others)
    via = tuple(dict.fromkeys(key for each in holders for key in each.via))
    return replace(first, also=also, via=via)
