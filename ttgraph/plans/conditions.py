"""SQL for one condition on rows whose tables are already joined."""

import operator
from typing import TYPE_CHECKING

from sqlglot import exp

from ttgraph.plans.dialects import is_null, not_null, ordered
from ttgraph.plans.measures import Leaf, expression
from ttgraph.plans.plan import Filter, Measure, Span
from ttgraph.plans.query import Binding
from ttgraph.plans.terms import holds_numbers
from ttgraph.semantics import Ambiguity, Ref, Refusal, Schema, suggestion

if TYPE_CHECKING:
    from ttgraph.plans.rows import Rows

_COMPARISONS = {"<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE, "=": exp.EQ}
_HOLDS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_PATTERNS = {"contains": "%{}%", "starts": "{}%", "ends": "%{}"}


def tables_tested(schema: Schema, each: Filter) -> tuple[str, ...]:
    if each.op == "any":
        return tuple(table for choice in each.where for table in tables_tested(schema, choice))
    own = schema.tables_of(each.on, "filters" if each.op == "defined" else "dimensions")
    others = (schema.tables_of(value) for value in each.values if isinstance(value, Ref))
    return (*own, *(table for tables in others for table in tables))


def condition(rows: "Rows", each: Filter) -> exp.Expr:
    terms = rows.terms
    test: exp.Expr
    if each.measure:
        return _by_measure(rows, each, each.measure)
    if each.op == "defined":
        test = exp.paren(terms.formula(each.on.defined, "filters"))
        return (
            exp.not_(exp.Coalesce(this=test, expressions=[exp.false()])) if each.negated else test
        )
    if each.op == "null":
        return _missing(rows, each)
    if each.op == "during":
        spans = [terms.during(each.on, span) for span in each.values if isinstance(span, Span)]
        test = spans[0] if len(spans) == 1 else exp.paren(exp.or_(*spans))
        return exp.not_(test) if each.negated else test
    _check_parameters(rows, each)
    numeric = each.op not in ("=", *_PATTERNS) and holds_numbers(terms.schema, each.on)
    node = terms.number(each.on) if numeric else terms.shown(each.on)
    test = compared(rows, node, each.but(negated=False))
    if not each.negated:
        return test
    # A row with no country is not in Canada either.
    return exp.paren(exp.or_(exp.not_(test), is_null(node))) if each.op == "=" else exp.not_(test)


def _check_parameters(rows: "Rows", each: Filter) -> None:
    """A parameter that is spelt unlike any stored value would give a silent zero."""
    schema, params = rows.terms.schema, rows.terms.occasion.params
    column = schema.plain(each.on)
    if column is None or each.on.grain or schema.column(*column).kind != "text":
        return
    for value in each.values:
        if isinstance(value, Binding) and value.kind == "param" and value.name in params:
            sample, given = schema.sample(*column), str(params[value.name])
            if sample.whole and given not in sample.values:
                hint = suggestion(given, [str(stored) for stored in sample.values[:1000]])
                raise Ambiguity(
                    f'No {column[1]} is "{given}".{hint} Give --param {value.name} a stored value.',
                    final=True,
                )


def _missing(rows: "Rows", each: Filter) -> exp.Expr:
    schema, node = rows.terms.schema, rows.terms.identity(each.on)[0]
    column = schema.plain(each.on)
    if column and "" in schema.sample(*column).values:
        node = exp.Nullif(this=node, expression=exp.Literal.string(""))
    return not_null(node) if each.negated else is_null(node)


def compared(rows: "Rows", node: exp.Expr, each: Filter) -> exp.Expr:
    """`node` against the filter's values."""
    if not each.values or (each.op == "between" and len(each.values) != 2):
        raise Refusal(f"The condition {each.op} lacks a value.")
    node = node.copy()
    values = [_value(rows, value) for value in each.values]
    test: exp.Expr
    if each.op in _PATTERNS:
        test = exp.paren(exp.or_(*(_like(node, each.op, str(text)) for text in each.values)))
    elif each.op == "between":
        test = exp.Between(this=node, low=values[0], high=values[1])
    elif each.op == "=" and len(values) > 1:
        test = exp.In(this=node, expressions=values)
    elif each.op in _COMPARISONS:
        test = _COMPARISONS[each.op](this=node, expression=values[0])
    else:
        raise Refusal(f"The condition {each.op} does not apply here.")
    return exp.not_(test) if each.negated else test


def _like(node: exp.Expr, op: str, text: str) -> exp.Expr:
    escaped = text.lower().replace("!", "!!").replace("%", "!%").replace("_", "!_")
    pattern = exp.Literal.string(_PATTERNS[op].format(escaped))
    test = exp.Like(this=exp.Lower(this=node.copy()), expression=pattern)
    return exp.Escape(this=test, expression=exp.Literal.string("!")) if "!" in escaped else test


def _value(rows: "Rows", value: object) -> exp.Expr:
    if isinstance(value, Ref):
        return rows.terms.shown(value)
    if isinstance(value, Measure):
        inner, node = _measured(rows, value, ())
        return inner.select([node]).subquery()
    if isinstance(value, Span):
        raise Refusal("A period is compared with `during`.")
    return rows.terms.value(value)


def _measured(rows: "Rows", measure: Measure, groups: tuple[Ref, ...]) -> tuple["Rows", exp.Expr]:
    """Rows of their own for a measure inside a condition, and its expression on them."""
    leaves: list[Leaf] = []

    def place(leaf: Leaf) -> exp.Expr:
        leaves.append(leaf)
        return leaf.node

    node = expression(rows.terms, measure, place)
    if len({(leaf.base, leaf.filters) for leaf in leaves}) > 1:
        raise Refusal(
            "A condition on a ratio of two tables is beyond the planner. Write it in SQL."
        )
    inner = rows.fresh(leaves[0].base)
    inner.add(leaves[0].filters, groups)
    for leaf in leaves:
        inner.reach(leaf.tables, required=False)
    return inner, node


def holds_for_none(each: Filter) -> bool:
    """Whether something with no rows at all meets a condition on their count or sum."""
    numbers = [value for value in each.values if isinstance(value, int | float)]
    if not each.measure or each.measure.aggregate in ("avg", "min", "max") or not numbers:
        return False
    if each.op == "between":
        return (min(numbers) <= 0 <= max(numbers)) != each.negated
    return each.op in _HOLDS and any(_HOLDS[each.op](0, n) for n in numbers) != each.negated


def _by_measure(rows: "Rows", each: Filter, measure: Measure) -> exp.Expr:
    inner, node = _measured(rows, measure, (each.on,))
    theirs = inner.group(each.on)[1:]
    query = inner.select(theirs).group_by(*(key.copy() for key in theirs))
    ours = rows.terms.identity(each.on)
    if each.op in ("top", "bottom"):
        order = [ordered(node, descending=each.op == "top")]
        order += [ordered(key, descending=False) for key in theirs]
        query = query.order_by(*order).limit(rows.terms.value(each.values[0]))
        # MySQL allows no LIMIT directly under IN.
        return within(ours, exp.select("*").from_(query.subquery("ranked")))
    reverse = holds_for_none(each)
    test = compared(rows, node, each.but(negated=each.negated != reverse))
    return within(ours, query.having(test), negated=reverse)


def within(keys: list[exp.Expr], query: exp.Select, *, negated: bool = False) -> exp.Expr:
    key = keys[0] if len(keys) == 1 else exp.Tuple(expressions=keys)
    test = exp.In(this=key.copy(), query=query.subquery(copy=False))
    if not negated:
        return test
    # One null on either side would make NOT IN unknown.
    query.where(*(not_null(column) for column in query.expressions), copy=False)
    missing = exp.Is(this=keys[0].copy(), expression=exp.Null())
    return exp.paren(exp.or_(exp.Not(this=test), missing))
