"""An expression on one row, such as `price * quantity` or a `CASE`, as a plan's own column."""

from collections.abc import Callable

from sqlglot import exp

from ttgraph.plans.metrics_sql.names import refuse
from ttgraph.plans.terms import parsed
from ttgraph.semantics import Ref, Schema

_SAME_EVERYWHERE = (
    *(exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Placeholder, exp.Paren),
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg),
    *(exp.Abs, exp.Round, exp.Floor, exp.Ceil),
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.In, exp.Between, exp.Is, exp.Not),
    *(exp.And, exp.Or, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.DPipe),
    *(exp.Lower, exp.Upper, exp.Trim, exp.Substring, exp.Length),
)


def row_expression(schema: Schema, node: exp.Expr, meaning: Callable[[exp.Column], object]) -> Ref:
    reads: list[str] = []
    if node.find(exp.Extract, exp.Year, exp.Quarter, exp.Month, exp.TimeToStr):
        raise refuse(
            f"{node.sql('duckdb')} is not needed over metrics. Select or test year, quarter, "
            "month, weekday or month_of_year, or write bucket(table.column, 'month')."
        )
    for inner in node.walk():
        if not isinstance(inner, _SAME_EVERYWHERE):
            name = inner.name if isinstance(inner, exp.Anonymous) else inner.key
            raise refuse(
                f"{name.upper()} cannot be used over metrics, in {node.sql('duckdb')}. Define it "
                "as a dimension or a metric, in the database's own SQL."
            )

    def stored(inner: exp.Expr) -> exp.Expr:
        if not isinstance(inner, exp.Column):
            return inner
        ref = meaning(inner)
        if not isinstance(ref, Ref) or ref.grain or not (ref.column or ref.defined or ref.sql):
            raise refuse(
                f"{inner.sql('duckdb')} is no column of a row, so it cannot stand in "
                f"{node.sql('duckdb')}."
            )
        reads.extend(schema.tables_of(ref, "dimensions"))
        if ref.column:
            return exp.column(ref.column, table=schema.table(ref.table).bare_name, quoted=True)
        own = (
            parsed(ref.sql, "duckdb") if ref.sql else parsed(schema.holder(ref).sql, schema.dialect)
        )
        return own if isinstance(own, exp.Column) else exp.paren(own)

    sql = node.transform(stored).sql("duckdb", comments=False)
    if not reads:
        raise refuse(f"{node.sql('duckdb')} names no column, so its table is unknown.")
    return Ref(sql=sql, reads=tuple(dict.fromkeys(reads)))
