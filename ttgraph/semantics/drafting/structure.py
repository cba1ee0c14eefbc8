"""Which tables a draft covers, their dates and keys, and the dimensions that they share."""

from collections import Counter
from collections.abc import Iterator

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.language import has_chinese, load
from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.drafting.draft import Draft, Drafted, plain_name, words_for
from ttgraph.semantics.drafting.metrics import MOST_COLUMNS, add_metrics
from ttgraph.semantics.keys import CONTAINED
from ttgraph.semantics.names import word_class
from ttgraph.semantics.refusal import Refusal
from ttgraph.semantics.samples import table_node
from ttgraph.semantics.schema import Schema
from ttgraph.sources import Source, Table

MOST_TABLES = 40
"""Those most like tables of events are drafted. The reader needs no entry for the others."""
MOST_VALUES = 30
"""A column with more makes too long a table for a first report."""
SHARED = 0.5
"""The share of a column's values that another must have, for both to be one dimension."""


def draft_definitions(source: Source) -> Draft:
    if not source.catalog.tables:
        raise InputError(f"{source.label} has no tables.", "Check the path or the URL.")
    schema = Schema(source, Definitions())
    # A view mostly repeats what the tables hold, already added up.
    tables = [table for table in source.catalog.tables if not table.is_view]
    ranked = _by_interest(tables or list(source.catalog.tables), schema)[:MOST_TABLES]
    names = [column.name for table in ranked for column in table.columns]
    language = "zh" if 2 * sum(map(has_chinese, names)) > len(names) else "en"
    draft = Draft(language, source.dialect, ranked)
    add_metrics(draft, schema)
    _add_shared_dimensions(draft, schema)
    covered = {table.name for table in ranked}
    for table in ranked:
        _add_table(draft, schema, table)
        above = [t for t in ranked if t is not table and schema.joins.is_above(t.name, table.name)]
        draft.categories[table.name] = [
            name
            for each in (table, *above)
            for name in _categories(schema, each, each is not table)
        ]
    draft.relationships = [
        f"{edge.child}.{edge.columns[0]} = {edge.parent}.{edge.references[0]}"
        for edge in schema.joins.edges
        if edge.origin == "inferred" and {edge.child, edge.parent} <= covered
    ]
    draft.relationships += _keys_of_lists(draft, schema)
    draft.doubts += _what_is_lacking(draft, schema)
    return draft


def _what_is_lacking(draft: Draft, schema: Schema) -> Iterator[str]:
    if not draft.metrics:
        yield draft.say("doubts", "no_metric")
    for table in draft.ranked:
        for column in _texts(schema, table):
            values = schema.sample(table.name, column).values
            if values and words_for("dates").intersection(schema.words(table.name, column)):
                name = f"{table.name}.{column}"
                yield draft.say("doubts", "unread_date", column=name, value=values[0])


def _keys_of_lists(draft: Draft, schema: Schema) -> Iterator[str]:
    """Joins to the main table for a list beside it, such as the orders that were returned."""
    main, measured = draft.ranked[0], {metric.table for metric in draft.metrics}
    for table in draft.ranked[1:]:
        if table.name in measured or schema.joins.steps(table.name):
            continue
        for column in (column.name for column in table.columns[:MOST_COLUMNS]):
            is_key = schema.is_identifier(table.name, column) or schema.is_unique(
                table.name, column
            )
            words = schema.words(table.name, column)
            same = [c.name for c in main.columns if schema.words(main.name, c.name) == words]
            if is_key and same and not set(words) <= word_class("anyones"):
                ours, theirs = draft.column_sql(table, column), draft.column_sql(main, same[0])
                one, other = (table_node(each).sql(draft.dialect) for each in (table, main))
                held = f"CASE WHEN {ours} IN (SELECT {theirs} FROM {other}) THEN 1.0 ELSE 0 END"
                if any(
                    (share or 0) >= CONTAINED
                    for [share] in schema.samples.rows(f"SELECT AVG({held}) FROM {one}")
                ):
                    yield f"{table.name}.{column} = {main.name}.{same[0]}"
                    break


def _by_interest(tables: list[Table], schema: Schema) -> list[Table]:
    """Tables of events first: they have amounts and dates, and point to other tables."""
    parents = Counter(edge.child for edge in schema.joins.edges)

    def interest(table: Table) -> tuple[object, ...]:
        words = set(schema.words(table.name))
        return (
            not words & word_class("targets"),
            bool(schema.columns_in(table.name, "additive")),
            schema.times.has(table.name),
            bool(words & word_class("trade")),
            parents[table.name],
        )

    return sorted(tables, key=interest, reverse=True)


def _add_table(draft: Draft, schema: Schema, table: Table) -> None:
    dates = schema.times.dates(table.name)
    try:
        own = schema.times.own(table.name)
    except Refusal:
        own = (table.name, dates[0]) if dates else None
    bodies = [metric.body for metric in draft.metrics if metric.table == table.name]
    if own is None and dates and any(body.keys() & {"snapshot", "target_of"} for body in bodies):
        own = table.name, dates[0]
    if own is None:
        return
    entry = Drafted(table.name, {"time": own[1]}, table.name)
    if others := [name for name in dates if name != own[1]]:
        entry.doubts.append(draft.say("doubts", "other_dates", dates=", ".join(others)))
        entry.rivals += [{"time": name} for name in others]
    for column in _texts(schema, table):
        values = schema.sample(table.name, column).values
        void = [
            value for value in values if str(value).casefold() in load("drafting")["void_values"]
        ]
        if void and words_for("states").intersection(schema.words(table.name, column)):
            listed = ", ".join(exp.convert(value).sql(draft.dialect) for value in void)
            condition = f"{draft.column_sql(table, column)} NOT IN ({listed})"
            quoted = '"' + condition.replace("\\", "\\\\").replace('"', '\\"') + '"'
            entry.doubts.append(draft.say("doubts", "void", condition=quoted))
            entry.rivals.append({"where": condition})
    draft.tables.append(entry)


def _add_shared_dimensions(draft: Draft, schema: Schema) -> None:
    """Columns that the main table and another with metrics both have, with no key between them."""
    measured = [t for t in draft.ranked if any(m.table == t.name for m in draft.metrics)]
    if len(measured) < 2:
        return
    main, joins = measured[0], schema.joins
    near = [schema.table(name) for name in joins.near(main.name) if joins.is_above(name, main.name)]
    holders: dict[tuple[str, str], Drafted] = {}
    for table in (table for table in measured[1:] if table not in near):
        for column in _texts(schema, table):
            edge = joins.key(table.name, column)
            if edge and schema.table(edge.parent) in near:
                continue
            values = set(schema.sample(table.name, column).values)
            for other, name in _namesakes(schema, table, column, near):
                missing = values - set(schema.sample(other.name, name).values)
                if not values or len(missing) > (1 - SHARED) * len(values):
                    continue
                new = Drafted(plain_name(column), {"sql": [draft.column_sql(other, name)]})
                entry = holders.setdefault((other.name, name), new)
                entry.body["sql"].append(draft.column_sql(table, column))
                if missing:
                    counted = {"count": len(missing), "table": table.name, "other": other.name}
                    entry.doubts.append(draft.say("doubts", "shared", **counted))
                break
    for entry in holders.values():
        if draft.is_free(entry.name):
            draft.dimensions.append(entry)


def _namesakes(
    schema: Schema, table: Table, column: str, others: list[Table]
) -> list[tuple[Table, str]]:
    """Columns of the same name. `categories.name` is one of `category`."""
    words = schema.words(table.name, column)
    # The status of an order and that of a refund share their values, and are two things.
    if set(words) <= word_class("anyones") | words_for("states") - {"state"}:
        return []
    return [
        (other, each.name)
        for other in others
        for each in other.columns
        if each.kind == "text"
        and (
            schema.words(other.name, each.name) == words
            or (schema.words(other.name) == words and schema.label(other.name) == (each.name,))
        )
    ]


def _texts(schema: Schema, table: Table) -> list[str]:
    return [
        column.name
        for column in table.columns[:MOST_COLUMNS]
        if column.kind == "text"
        and plain_name(column.name)
        and not schema.times.form(table.name, column.name)
    ]


def _categories(schema: Schema, table: Table, is_parent: bool) -> list[str]:
    """Names for a table's columns of a few values, with places and categories first."""
    found = []
    for column in _texts(schema, table):
        sample, words = schema.sample(table.name, column), schema.words(table.name, column)
        is_label = is_parent and schema.label(table.name) == (column,)
        repeats = is_label or not sample.unique
        if (
            1 < len(sample.values) <= MOST_VALUES
            and repeats
            and not schema.is_identifier(table.name, column)
        ):
            own = table.bare_name if is_label else column
            said = schema.words(table.name) if is_label else words
            usual = bool(set(said) & (word_class("places") | {"category"}))
            name = plain_name(own) if has_chinese(own) else " ".join(said)
            found.append((not usual, len(sample.values) * usual, name))
    return [name for *_, name in sorted(found, key=lambda each: each[:2])]
