"""A whole manifest as definitions. What cannot be worked out as dbt does is set aside by name."""

from contextlib import suppress
from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.semantics.dbt.metrics import Metrics
from ttgraph.semantics.dbt.models import Data, Model, dimensions_of, joins
from ttgraph.semantics.definitions import Definitions, Metric, TableEntry
from ttgraph.semantics.definitions_sql import Mistake
from ttgraph.semantics.metric_links import MetricLinks
from ttgraph.sources import Catalog


def read_manifest(path: Path, data: Data, catalog: Catalog, dialect: str) -> Definitions:
    try:
        return _read(path, data, catalog, dialect)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"{path} is not a semantic manifest that can be read, at {error}.",
            "Run `dbt parse`, and give target/semantic_manifest.json.",
        ) from None


def _read(path: Path, data: Data, catalog: Catalog, dialect: str) -> Definitions:
    models = []
    missing: dict[str, str] = {}
    for each in data["semantic_models"]:
        try:
            models.append(Model(each, catalog, dialect))
        except Mistake:
            reason = f"the data have no table {each['node_relation']['alias']}"
            missing |= {owned["name"]: reason for owned in (each, *(each.get("measures") or ()))}
    if not models:
        raise InputError(
            f"None of the tables in {path} is in the data.",
            "Give the database that dbt builds its models in.",
        )
    unsupported: dict[str, str] = {}
    dimensions = dimensions_of(models, unsupported)
    reader = Metrics(models, missing, dialect)
    metrics: dict[str, Metric] = {}
    for each in data["metrics"]:
        try:
            metrics |= {metric.name: metric for metric in reader.read(each)}
        except Mistake as mistake:
            unsupported[each["name"]] = str(mistake).rstrip(".")
    tables = {}
    for model in models:
        with suppress(Mistake):
            time = model.column(model.time(None))
            tables[model.table.name] = TableEntry(name=model.table.name, time=time)
    return Definitions(
        metrics=_linked(metrics, list(dimensions), catalog, unsupported),
        dimensions=dimensions,
        tables=tables,
        relationships=tuple(dict.fromkeys(join for *_, join in joins(models))),
        only_these_keys=True,
        unsupported={name: why for name, why in unsupported.items() if name not in dimensions},
    )


def _linked(
    metrics: dict[str, Metric], dimensions: list[str], catalog: Catalog, unsupported: dict[str, str]
) -> dict[str, Metric]:
    grains = ("", "__day", "__week", "__month", "__quarter", "__year")
    others = [name + grain for name in ("metric_time", *dimensions) for grain in grains]
    links, done = MetricLinks(metrics, [*metrics, *unsupported], others, catalog), {}
    for name in metrics:
        try:
            done[name] = links.linked(name)
        except Mistake as mistake:
            unsupported[name] = str(mistake).replace("has a mistake.", "cannot").rstrip(".")
    return done
