"""Parses SQL over `metrics`: DuckDB's dialect, with FILTER after any measure."""

from typing import Any, ClassVar

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.parsers.duckdb import DuckDBParser

from ttgraph.semantics.definitions_sql import Mistake

_OURS = ("HOUR", "WEEKDAY", "FIRST_DAY")
"""Functions that sqlglot may know, and that mean something of our own here."""


class _Parser(DuckDBParser):
    FUNCTIONS: ClassVar[dict[str, Any]] = {
        name: build for name, build in DuckDBParser.FUNCTIONS.items() if name not in _OURS
    }

    def _parse_unary(self) -> exp.Expr | None:
        this = super()._parse_unary()
        while this and self._match_pair(TokenType.FILTER, TokenType.L_PAREN):
            self._match(TokenType.WHERE)
            this = exp.Filter(this=this, expression=exp.Where(this=self._parse_disjunction()))
            self._match_r_paren()
        return this


def _parse(text: str) -> list[exp.Expr]:
    dialect = DuckDB()
    trees = _Parser(dialect=dialect).parse(dialect.tokenize(text), text)
    return [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]


def parse_over_metrics(text: str) -> exp.Expr:
    """One expression."""
    try:
        trees = _parse(text)
    except (sqlglot.errors.SqlglotError, RecursionError):
        trees = []
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition | exp.Filter | exp.Window):
        raise Mistake(
            f"{text!r} is not a formula. Write one such as revenue - cost_of_goods, with an "
            "underscore for each space in a name."
        )
    return trees[0]


def parse_query_over_metrics(text: str) -> exp.Expr:
    try:
        trees = _parse(text)
    except sqlglot.errors.SqlglotError as error:
        near = next((each["highlight"] for each in getattr(error, "errors", ())), "")
        place = f", near {near!r}" if near else ""
        raise Mistake(
            f"The query over metrics is not valid SQL{place}. Write an underscore for each space "
            "in a name."
        ) from None
    if len(trees) != 1:
        raise Mistake("Write one query over metrics.")
    return trees[0]
