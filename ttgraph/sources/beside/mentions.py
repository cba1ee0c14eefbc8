"""Where a query names a table of a file, so that other rows can be put in its place."""

import re
from dataclasses import dataclass
from functools import lru_cache

import sqlglot
from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.sources import guard
from ttgraph.sources.base import one_line
from ttgraph.sources.guard import Statement

_WITH = re.compile(r"\s*WITH\s+(RECURSIVE\s+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Mentions:
    query: Statement
    """The query, reading `stand_in(i)` wherever it named `tables[i]`."""
    tables: tuple[str, ...]
    names: frozenset[tuple[str, bool]]
    """What may be names of their columns, each with whether it is quoted."""
    whole_rows: bool
    """Whether it may read columns that it does not name, as `*` does."""


def stand_in(number: int) -> str:
    return f"ttgraph_file_{number}"


@lru_cache(maxsize=512)
def mentions(query: Statement, dialect: str, tables: frozenset[str]) -> Mentions | None:
    """What `query` reads of `tables`, whose names are in lower case. None if it reads none."""
    text = query.joined([f":{name}" for name in query.names])
    if not any(token.text.casefold() in tables for token in guard.tokens(text, dialect)):
        return None
    try:
        tree = sqlglot.parse_one(text, dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        cause = one_line(str(error).partition("\n")[0])
        raise QueryError(
            f"A query on a file beside the database cannot be read: {cause}.", "Check its syntax."
        ) from None
    found = [
        table
        for table in tree.find_all(exp.Table)
        if table.name.casefold() in tables and not table.db and not _is_own(table)
    ]
    if not found:
        return None
    read = tuple(sorted({table.name.casefold() for table in found}))
    # Only the names are replaced, so that the engine gets the rest just as it was written.
    for table in sorted(found, key=lambda table: -table.this.meta["start"]):
        start, end = table.this.meta["start"], table.this.meta["end"] + 1
        alias = "" if table.alias else f" AS {text[start:end]}"
        text = f"{text[:start]}{stand_in(read.index(table.name.casefold()))}{alias}{text[end:]}"
    aliases = {table.alias_or_name.casefold() for table in found}
    names = [c.this for c in tree.find_all(exp.Column) if c.table.casefold() in ("", *aliases)]
    names += [name for join in tree.find_all(exp.Join) for name in join.args.get("using") or ()]
    return Mentions(
        guard.cut(text, dialect),
        read,
        frozenset((name.name, bool(name.args.get("quoted"))) for name in names),
        any(table.alias_column_names for table in found) or _reads_whole_rows(tree, aliases),
    )


def _is_own(table: exp.Table) -> bool:
    """Whether the name is that of one of the query's own WITH parts."""
    came_from: list[exp.Expr] = [table]
    while (node := came_from[-1].parent) is not None:
        own = node if isinstance(node, exp.With) else node.args.get("with_")
        if own is not None and own is not came_from[-1]:
            for part in own.expressions:
                if part is came_from[-1] and not own.args.get("recursive"):
                    break
                if part.alias.casefold() == table.name.casefold():
                    return True
        came_from.append(node)
    return False


def _reads_whole_rows(tree: exp.Expr, aliases: set[str]) -> bool:
    return (
        any(join.method for join in tree.find_all(exp.Join))
        or any(not isinstance(star.parent, exp.Count) for star in tree.find_all(exp.Star))
        # PostgreSQL takes a table's name for its whole row.
        or any(not c.table and c.name.casefold() in aliases for c in tree.find_all(exp.Column))
    )


def with_parts(query: Statement, parts: Statement) -> Statement:
    """`query` with the definitions `parts` at the front of its WITH."""
    first, *rest = query.pieces
    own = _WITH.match(first)
    pieces = list(parts.pieces)
    pieces[0] = (own[0] if own else "WITH ") + pieces[0]
    pieces[-1] += f", {first[own.end() :]}" if own else f" {first}"
    return Statement((*pieces, *rest), parts.names + query.names)
