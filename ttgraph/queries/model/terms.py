"""Checks that a query says all that the request says, and nothing that it does not."""

import math

from sqlglot import exp

from ttgraph.language import normalise
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Tree, grouped_by
from ttgraph.queries.model.values import compared_texts
from ttgraph.queries.model.words import name_words, overlap
from ttgraph.reading import LinkedValue
from ttgraph.semantics import Ref

_CODE_LENGTH = 3
_SCALES = (1, 100, 1000, 60, 3600, 60_000, 1024, 1024**2, 10**6, 24, 7, 12)
"""A number may be written in another unit than the request's."""


def check_terms(tree: Tree, task: Task) -> None:
    if not tree.tables():
        raise Fault("The query reads no table.")
    _check_values(tree, task)
    _check_parameters(tree, task)
    _check_numbers(tree, task)
    _check_columns(tree, task)
    _check_nothing_added(tree, task)


def _texts(tree: Tree) -> list[str]:
    return [normalise(n.name) for n in tree.root.find_all(exp.Literal) if n.is_string]


def _check_values(tree: Tree, task: Task) -> None:
    texts = [text.strip("% ") for text in _texts(tree)]
    said = {word for text in texts for word in name_words(text)}
    named = {word for pair in tree.read() for name in pair for word in name_words(name)}
    for value in task.links.values:
        forms = [normalise(str(form)) for form in (value.value, value.words)]
        present = any(form in texts or set(name_words(form)) <= said | named for form in forms)
        if isinstance(value.value, str) and not present and _is_meant(tree, task, value):
            raise Fault(
                f"The query leaves out {value.words!r}: "
                f"{value.table}.{value.column} = {exp.convert(value.value).sql()}."
            )


def _is_meant(tree: Tree, task: Task, value: LinkedValue) -> bool:
    """Whether words are surely that stored value, and the query has no other way to say it."""
    keys = [tree.stored(key) for select in tree.selects() for key in grouped_by(select)]
    rivals = [v for v in task.links.values if (v.table, v.column) == (value.table, value.column)]
    grouped = any(key and key[1].name == value.column for key in keys)
    if grouped and len(rivals) > 1 and value.words.islower():
        # "Male and female" may name the groups, and pick none.
        return False
    # A common word is stored somewhere in any large database.
    is_common = value.words.islower() and value.value not in task.tested
    if is_common and value.table not in [table.name for table in tree.tables()]:
        return False
    linked = {str(each.value) for each in task.links.values}
    # "New York" may be stored as NY, and "Chicago (ORD)" says so itself.
    return f"{value.words} (" not in task.request.text and not any(
        literal.name.isupper() and len(literal.name) <= _CODE_LENGTH and literal.name not in linked
        for literal, _, column in compared_texts(tree)
        if column.name != value.column
    )


def _check_parameters(tree: Tree, task: Task) -> None:
    used = {parameter.name for parameter in tree.root.find_all(exp.Placeholder)}
    read = {word for _, column in tree.read() for word in name_words(column)}
    # "By region" names the column, and "in the region" the parameter.
    named = [name for name in task.links.params if not set(name_words(name)) <= read]
    for name in (*task.parameters, *named):
        if name not in used:
            raise Fault(f"The query leaves out :{name}.")


def _check_numbers(tree: Tree, task: Task) -> None:
    written = [float(n.name) for n in tree.root.find_all(exp.Literal) if _is_number(n.name)]
    texts = " ".join(_texts(tree))
    for number in (*task.numbers, *filter(None, [task.request.limit])):
        scaled = [number * scale for scale in _SCALES] + [number / scale for scale in _SCALES]
        # "At least one" needs no number, and "the third" is an offset of 2.
        near = [*scaled, number - 1, number + 1, 1 - number / 100, 1 + number / 100]
        found = any(math.isclose(one, other) for one in near for other in written)
        if number > 2 and not found and f"{number:.12g}" not in texts:
            raise Fault(f"The query leaves out the number {number:.12g}.")


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def _check_columns(tree: Tree, task: Task) -> None:
    """Each column that the words test or total is read, or another of a like name."""
    if any(select.is_star for select in tree.selects()):
        return
    tables = tree.tables()
    names = [*(column for _, column in tree.read()), *(table.name for table in tree.catalog.tables)]
    others = [word for name in names for word in name_words(name)]
    used = [*(each for each in task.tested if isinstance(each, Ref)), *(f.of for f in task.folds)]
    for table, column in ((ref.table, ref.column) for ref in used if ref.column):
        words = name_words(column)
        is_plain = task.wording.mentions(" ".join(words)) and not task.keys.is_key((table, column))
        covered = any(overlap(word, other) for word in words for other in others)
        if is_plain and not covered and tree.catalog.table(table) in tables:
            raise Fault(f"The query does not use {table}.{column}.")


def _check_nothing_added(tree: Tree, task: Task) -> None:
    """With every word explained, a value that none of them names is the model's own idea."""
    if task.unplaced:
        return
    linked = {str(value.value) for value in task.links.values}
    defined = " ".join(formula.sql for formula in task.formulas)
    for literal, table, column in compared_texts(tree):
        text = literal.name
        known = text in linked or f"'{text}'" in defined or normalise(text) in normalise(task.text)
        if column.kind == "text" and not known and (table.name, column.name) not in task.columns:
            raise Fault(f"The request does not ask for {table.name}.{column.name} = {text!r}.")
