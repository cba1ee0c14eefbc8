"""Refuses a query in which some column stands in for what the data do not record."""

import re
from collections.abc import Callable, Iterable, Iterator

from sqlglot import exp

from ttgraph.language import has_chinese, load, normalise
from ttgraph.queries.model.attempt import Unanswerable
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Tree, grouped_by
from ttgraph.queries.model.words import among, name_words, overlap
from ttgraph.semantics import Entry, Meaning, spoken
from ttgraph.sources import Column, Table


def check_subjects_exist(task: Task) -> None:
    """Before any model call: the schema must have some trace of each subject that is asked for."""
    tables = task.source.catalog.tables
    _require(task, (name for table in tables for name in _names(task, table, table.columns)))


def may_stand_for(meaning: Meaning, task: Task) -> bool:
    """Whether it bears a trace of the word's subject, if that is a known one such as a cost."""
    names = [meaning.name, *names_of(meaning, task)]
    return not _lacking(names, lambda listed: among(listed, name_words(meaning.word)))


def names_of(meaning: Meaning, task: Task) -> list[str]:
    """What it is called, with its aliases."""
    if meaning.kind == "value":
        return [meaning.value]
    entry = getattr(task.definitions, f"{meaning.kind}s").get(meaning.name)
    is_stored = meaning.kind in ("table", "column")
    name = spoken(meaning.name.rpartition(".")[2]) if is_stored else meaning.name
    return [name, *(entry.aliases if entry else ())]


def check_no_stand_in(tree: Tree, task: Task) -> None:
    read = tree.read()
    names = [literal.name for literal in tree.root.find_all(exp.Literal) if _is_tested(literal)]
    for table in tree.tables():
        columns = [column for column in table.columns if (table.name, column.name) in read]
        names += _names(task, table, columns)
    _require(task, names)
    for node, word in _named_after_unplaced(tree, task):
        stored = tree.stored(node)
        if stored and not is_asked_for(task, *stored):
            raise Unanswerable(
                f"Nothing in the data or the definitions is called {word!r}, and the model put "
                f"{stored[0].name}.{stored[1].name} in its place."
            )


def _require(task: Task, names: Iterable[str]) -> None:
    if word := _lacking(names, lambda listed: _unplaced_among(listed, task)):
        raise Unanswerable(f"The data hold nothing on {_phrase(task, word)!r}.")


def _lacking(names: Iterable[str], said: Callable[[str], list[str]]) -> str:
    """A word that was `said` for a known subject, of which `names` have no trace."""
    asked = [
        (words, f"{subject['asked']} {subject['held']}")
        for subject in load("sql_checks")["recorded"]
        if (words := said(subject["asked"]))
    ]
    held = {word for name in names for word in name_words(name)} if asked else set()
    for words, cues in asked:
        if not among(cues, held) and not any(overlap(c, w) for c in cues.split() for w in held):
            return words[0]
    return ""


def _unplaced_among(listed: str, task: Task) -> list[str]:
    # The planner may have taken part of a Chinese word for another, so the whole text is searched.
    left = set("".join(task.unplaced))
    chinese = among(listed, [normalise(task.text)]) if has_chinese(task.text) else []
    return among(listed, task.unplaced) or [word for word in chinese if left & set(word)]


def _phrase(task: Task, word: str) -> str:
    """`word` with the unplaced words beside it, as in "loyalty tier"."""
    one = "|".join(map(re.escape, task.unplaced))
    runs = re.findall(rf"(?:{one})(?: (?:{one}))*", normalise(task.text))
    return str(next((run for run in runs if word in run), word))


def _names(task: Task, table: Table, columns: Iterable[Column]) -> Iterator[str]:
    """All that is written about a table and some of its columns."""
    given = task.definitions
    yield from (table.name, table.comment)
    entries: list[Entry | None] = [given.tables.get(table.name), *task.formulas]
    for column in columns:
        yield from (column.name, column.comment)
        entries.append(given.columns.get(f"{table.name}.{column.name}"))
    for entry in filter(None, entries):
        yield from (entry.name, *entry.aliases)


def _is_tested(literal: exp.Literal) -> bool:
    return literal.is_string and literal.find_ancestor(exp.Predicate) is not None


def _named_after_unplaced(tree: Tree, task: Task) -> Iterator[tuple[exp.Expr, str]]:
    """The columns that the query offers as one of the words that nothing explains."""
    text = normalise(task.text)
    markers = "|".join(load("sql_checks")["grouping"].split())
    groupings = [
        word
        for word in task.unplaced
        if re.search(rf"(?<![a-z])(?:{markers}) ?{re.escape(word)}", text)
        or (has_chinese(word) and re.match(rf"(?:{markers}).", word))
    ]
    for select in tree.selects():
        keys = grouped_by(select)
        # What else stands beside a key that was asked for only describes it.
        if groupings and not any((s := tree.stored(k)) and is_asked_for(task, *s) for k in keys):
            yield from ((key, _phrase(task, groupings[0])) for key in keys)
        for item in select.expressions:
            said = among(" ".join(task.unplaced), name_words(item.alias))
            if said and len(said) == len(name_words(item.alias)) and item.this in keys:
                yield item.this, _phrase(task, said[0])


def is_asked_for(task: Task, table: Table, column: Column) -> bool:
    """Whether any word of the request speaks for this column."""
    if (table.name, column.name) in task.columns or column.kind in ("date", "timestamp"):
        return True
    words = name_words(column.name)
    if {"id", "name", "title"} & set(words) or task.keys.is_key((table.name, column.name)):
        # A row's key or name speaks for the table that it belongs to.
        owners = [owner for owner, _ in task.keys.family((table.name, column.name))]
        if set(owners) & set(task.links.tables):
            return True
        words += [word for owner in owners for word in name_words(owner)]
    if any(overlap(word, other) for word in words for other in name_words(task.text)):
        return True
    groups = load("sql_checks")["alike"]
    return any(among(group, task.unplaced) and among(group, words) for group in groups)
