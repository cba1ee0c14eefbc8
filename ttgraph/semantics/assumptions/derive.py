"""From a query's SQL to its assumptions.

They are read from the SQL, and not from the plan, so that they hold for whatever a lock file has:
a model's query, a person's, or one that an earlier release planned.
"""

import re
from collections.abc import Collection, Iterator

from sqlglot import exp

from ttgraph.semantics.assumptions.dates import COMPARISONS, dates_by_step, dates_in
from ttgraph.semantics.assumptions.joins import keys_in
from ttgraph.semantics.assumptions.kinds import Assumption, Flags, Groups, Numbers, Spellings
from ttgraph.semantics.assumptions.reads import Rows, Use
from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.names import name_words, word_class

_UNCHANGED = (exp.Paren, exp.Nullif, exp.Coalesce, exp.Neg, exp.Abs, exp.Round)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_DECLARED_AS_NUMBER = re.compile("INT|REAL|FLOA|DOUB|NUM|DEC|MONEY", re.IGNORECASE)
_DECLARED_AS_TEXT = re.compile("TEXT|CHAR|CLOB", re.IGNORECASE)


def assumptions_of(
    read: list[Rows], dialect: str, days: Collection[str], given: Definitions, *, planned: bool
) -> list[Assumption]:
    """`days` are the query's parameters that stand for a day."""
    found: list[Assumption] = []
    plain = {use: dates_in(use, dialect, days, given) for rows in read for use in rows.uses}
    forms = {use.name: dates.form for use, dates in plain.items() if dates and dates.form}
    for rows in read:
        found += keys_in(rows, dialect, given, planned=planned)
        for use in rows.uses:
            form = forms.get(use.name)
            if dates := plain[use] or (form and dates_by_step(use, form, given)):
                found.append(dates)
            else:
                found += [*_numbers(use, dialect), *_values(use, dialect), *_groups(use)]
    return found


def _numbers(use: Use, dialect: str) -> Iterator[Assumption]:
    """SQLite keeps text in a column of any type. Elsewhere only a column of text can."""
    column = use.column
    is_row_number = use.table.primary_key == (column.name,) and column.declared_type == "INTEGER"
    if is_row_number or (dialect != "sqlite" and column.kind != "text"):
        return
    is_numeric = column.kind in ("integer", "number") or bool(
        _DECLARED_AS_NUMBER.search(column.declared_type)
    )
    cleared = converted = False
    for around, part in use.ancestors():
        cleared |= isinstance(around, exp.Nullif) and around.expression.is_string
        is_cast = isinstance(around, exp.Cast) and around.to.is_type(*exp.DataType.NUMERIC_TYPES)
        if is_cast or isinstance(around, _ARITHMETIC):
            converted = True
        elif isinstance(around, exp.Sum):
            yield Numbers(use, minds_blanks=False, is_ordered=False)
            return
        elif isinstance(around, exp.Avg):
            yield Numbers(use, minds_blanks=not cleared, is_ordered=False)
            return
        elif isinstance(around, (exp.Min, exp.Max, exp.Ordered, exp.Median, *COMPARISONS)):
            if converted or is_numeric:
                as_text = _DECLARED_AS_TEXT.search(column.declared_type)
                yield Numbers(use, not cleared, is_ordered=not converted and not as_text)
            return
        elif not isinstance(around, _UNCHANGED) and not _is_outcome(around, part):
            break
    if converted:
        yield Numbers(use, minds_blanks=False, is_ordered=False)


def _is_outcome(around: exp.Expr, part: exp.Expr) -> bool:
    return isinstance(around, exp.If | exp.Case) and part.arg_key != "this"


def _values(use: Use, dialect: str) -> Iterator[Assumption]:
    test = use.node.parent
    if isinstance(test, exp.EQ | exp.NEQ):
        others = [test.expression if test.this is use.node else test.this]
    elif isinstance(test, exp.In) and test.this is use.node:
        others = test.expressions
    else:
        return
    if dialect in ("sqlite", "mysql") and any(isinstance(other, exp.Boolean) for other in others):
        yield Flags(use)
    texts = tuple(other.name for other in others if other.is_string and other.name.strip())
    parameters = tuple(other.name for other in others if isinstance(other, exp.Placeholder))
    if use.column.kind == "text" and (texts or parameters):
        yield Spellings(use, texts, parameters)


def _groups(use: Use) -> Iterator[Assumption]:
    if use.column.kind != "text" or _is_identifier(use):
        return
    grouped = [other for other in use.rows.uses if _is_grouped(other)]
    around = use.node.parent
    if use in grouped:
        # Two customers who share a name are told apart by their key.
        own = [other for other in grouped if other.alias == use.alias]
        if not any(map(_is_identifier, own)):
            yield Groups(use)
    elif isinstance(around, exp.Distinct) and isinstance(around.parent, exp.Count):
        yield Groups(use)


def _is_grouped(use: Use) -> bool:
    select, node = use.rows.select, use.node
    group = select.args.get("group")
    output = node.parent if isinstance(node.parent, exp.Alias) else node
    if output.parent is not select:
        return group is not None and node.parent is group
    # Each plain column that a grouped query shows is one of its groups, however it is named there.
    # One that a step hands on may be grouped later, as for a median.
    is_handed_on = isinstance(select.parent, exp.CTE) and select.find(exp.Window)
    return bool(group or select.args.get("distinct") or is_handed_on)


def _is_identifier(use: Use) -> bool:
    """Keys may well differ only in case."""
    last = name_words(use.column.name, frozenset())[-1:]
    return use.column.name in use.table.primary_key or not word_class("identifiers").isdisjoint(
        last
    )
