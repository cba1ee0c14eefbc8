"""Which rows a report's parameter stands for."""

from ttgraph.language import folded
from ttgraph.plans import Binding, Condition, In, Occasion, home_of
from ttgraph.reading.measures import targets
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Schema, Words, word_class


def parameter_test(schema: Schema, name: str, occasion: Occasion) -> Condition | None:
    """That the dimension or column of a parameter's name has its value, if there is one so named.

    Only the name decides, so that the plan does not depend on the value in its first run.
    """
    given = next((known for known in occasion.params if folded(known) == folded(name)), None)
    words = schema.split(folded(name))
    words = words[:-1] if len(words) > 1 and words[-1] == "name" else words
    titles = {
        Ref(defined=each.name): (each.name, *each.aliases)
        for each in schema.definitions.dimensions.values()
    }
    found = [ref for ref, names in titles.items() if words in map(schema.split, names)]
    found = found or _columns_named(schema, words)
    if not found and words == ("region",):
        # The built-in parameter for a place, whatever the data call theirs.
        places = word_class("places")
        found = [r for r, names in titles.items() if places & set(schema.split(" ".join(names)))]
        found = found or [
            ref for place in sorted(places) for ref in _columns_named(schema, (place,))
        ]
    if given is None or not found:
        return None
    if len(found) > 1:
        raise Unclear("which_column", name, final=True)
    return In(found[0], (Binding("param", given),))


def _columns_named(schema: Schema, words: Words) -> list[Ref]:
    tables = [table.name for table in schema.catalog.tables]
    aliased = [
        Ref(table=each.table, column=each.column)
        for each in schema.definitions.columns.values()
        if words in map(schema.split, each.aliases)
    ]
    entries = schema.definitions.tables
    rows = [
        Ref(table=table, column=label[0] if len(label) == 1 else "")
        for table in tables
        if (label := schema.label(table))
        and words
        in (
            schema.words(table),
            *map(schema.split, entries[table].aliases if table in entries else ()),
        )
    ]
    columns = [
        Ref(table=table, column=column.name)
        for table in tables
        for column in schema.table(table).columns
        if schema.words(table, column.name) in (words, (*words, "name"))
        and not schema.joins.key(table, column.name)
    ]
    budgets = {home_of(schema, target) for target in targets(schema)}
    return aliased or rows or [ref for ref in columns if ref.table not in budgets] or columns
