"""Checks the assumptions of queries against the rows that each of them reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.execution.conditions import where
from ttgraph.execution.dates import DateColumns
from ttgraph.execution.doubts import Doubt, Doubts, clashes, column_of
from ttgraph.execution.probing import Probe
from ttgraph.execution.sharing import run_together
from ttgraph.execution.statement import Statement
from ttgraph.execution.wording import counted, say, shortened
from ttgraph.semantics import Groups, Matched, Numbers, Unique, Unrepeated
from ttgraph.sources import Result

_ABOUT_ONE_VALUE = ("near_spelling", "gone")


@dataclass(frozen=True)
class Finding:
    """A broken assumption, or one that could not be checked."""

    phrase: str
    words: dict[str, str]
    count: int = 0
    spoils: bool = False

    def text(self, language: str) -> str:
        amounts = {noun: counted(language, noun, self.count) for noun in ("rows", "values")}
        return say(language, self.phrase, **self.words, **amounts)


class Checks:
    def __init__(self, probe: Probe, dates: DateColumns) -> None:
        self._probe = probe
        self._doubts = Doubts(probe, dates)
        self._widest: dict[tuple[str, str], Finding] = {}

    def findings(self, statements: Sequence[Statement]) -> dict[Statement, list[Finding]]:
        """For each that is bound. The others only share the first look."""
        self._doubts.screen(statements)
        found: dict[Statement, list[Finding]] = {s: [] for s in statements if s.is_bound}
        counts: dict[tuple[Statement, str, str], Doubt] = {}
        for statement in found:
            for assumption in statement.assumptions:
                try:
                    for doubt in self._doubts.about(assumption, statement):
                        if not doubt.test:
                            words = {"column": assumption.use.name} | doubt.words
                            found[statement].append(Finding(doubt.phrase, words))
                            continue
                        doubt = _with_blanks_as_missing(doubt, statement)
                        counts.setdefault(
                            (statement, doubt.phrase, self._count(doubt, statement)), doubt
                        )
                except QueryError as error:
                    found[statement].append(unchecked(assumption.use.table.name, error))
        results = run_together([sql for _, _, sql in counts], self._probe)
        for (statement, _, sql), doubt in counts.items():
            try:
                result = results[sql] = results.get(sql) or self._counted(sql, doubt, statement)
                found[statement] += _findings(doubt, result)
            except QueryError as error:
                found[statement].append(unchecked(doubt.assumption.use.table.name, error))
        return self._one_warning_each(found)

    def _counted(self, sql: str, doubt: Doubt, statement: Statement) -> Result:
        try:
            return self._probe.source.run(sql, self._probe.values)
        except QueryError:
            # A SELECT that leans on an outer one cannot run by itself, but its tables can.
            sql = self._count(doubt, statement, tested=False)
            return self._probe.source.run(sql, self._probe.values)

    def _count(self, doubt: Doubt, statement: Statement, *, tested: bool = True) -> str:
        """SQL that counts the query's rows which are at fault, and gives two examples."""
        assumption = doubt.assumption
        use, rows = assumption.use, assumption.use.rows
        parent = assumption.pairs[0][1].alias if isinstance(assumption, Matched) else ""
        select, lost = rows.select, {parent}
        parts = [statement.part(select.args["from_"])]
        for join in select.args.get("joins") or ():
            alias = join.this.alias_or_name.casefold()
            if alias == parent:
                join = join.copy()
                join.set("side", "LEFT")
                join.set("kind", None)
            elif any(each.alias in lost for each in rows.within(join)):
                lost.add(alias)
                continue
            parts.append(statement.part(join))
        # A row at fault fails the tests on that very column, or on the table that it misses.
        own = "" if isinstance(assumption, Unique | Unrepeated | Matched) else use.name
        tests = [
            statement.part(test)
            for test in rows.tests
            if tested and not any(e.name == own or e.alias in lost for e in rows.within(test))
        ]
        shown = self._probe.text(column_of(use, doubt.shown, self._probe))
        count = f"DISTINCT {shown}" if isinstance(assumption, Unique | Unrepeated) else "*"
        outputs = f"COUNT({count}) AS n, MIN({shown}) AS least_one, MAX({shown}) AS greatest_one"
        sql = f"SELECT {outputs} {' '.join(parts)}{where([*tests, doubt.test])}"
        return f"{_common_tables(select, statement)}{sql}"

    def _one_warning_each(
        self, found: dict[Statement, list[Finding]]
    ) -> dict[Statement, list[Finding]]:
        """Thirty figures that each miss a few undated rows get one note, with the largest count."""

        def topic(finding: Finding) -> tuple[str, str]:
            about = ("column", "table", *["value"] * (finding.phrase in _ABOUT_ONE_VALUE))
            return finding.phrase, repr([finding.words.get(word) for word in about])

        for finding in (each for findings in found.values() for each in findings):
            if (
                not finding.spoils
                and finding.count >= self._widest.get(topic(finding), finding).count
            ):
                self._widest[topic(finding)] = finding
        return {
            statement: [each if each.spoils else self._widest[topic(each)] for each in findings]
            for statement, findings in found.items()
        }


def split_in_result(statement: Statement, result: Result, known: list[Finding]) -> list[Finding]:
    """A budget may spell a region in its own way, which shows only where the two sides meet."""
    grouped = [each.use for each in statement.assumptions if isinstance(each, Groups)]
    if len({use.table.name for use in grouped}) < 2 or any(f.phrase == "split" for f in known):
        return []
    found = []
    for at, field in enumerate(statement.query.fields):
        values = [row[at] for row in result.rows] if field.role == "dimension" else []
        for texts in clashes(values)[:1]:
            words = {"column": field.label, "value": texts[-1], "example": texts[0]}
            found.append(Finding("split", words, sum(value in texts for value in values)))
    return found


def unchecked(table: str, error: QueryError) -> Finding:
    return Finding("unchecked", {"table": table, "cause": str(error)})


def _with_blanks_as_missing(doubt: Doubt, statement: Statement) -> Doubt:
    """An import leaves an empty text for a missing number. Files are read in the same way."""
    if doubt.phrase != "blank" or statement.is_the_authors:
        return doubt
    assert isinstance(doubt.assumption, Numbers)
    statement.read_as(doubt.assumption.use, lambda column: f"NULLIF({column}, '')")
    return replace(doubt, phrase="blank_missing", spoils=False)


def _common_tables(select: exp.Select, statement: Statement) -> str:
    """The query's WITH clause, if `select` reads from it."""
    clause = select.root().args.get("with_")
    names = {table.alias.casefold() for table in clause.expressions} if clause else set()
    if clause and any(table.name.casefold() in names for table in select.find_all(exp.Table)):
        return f"{statement.part(clause)} "
    return ""


def _findings(doubt: Doubt, result: Result) -> list[Finding]:
    [[count, least, greatest]] = result.rows
    if not count or (doubt.phrase == "split" and least == greatest):
        return []
    words = {"column": doubt.assumption.use.name, "key": doubt.shown, "value": shortened(greatest)}
    return [
        Finding(
            doubt.phrase, words | {"example": shortened(least)} | doubt.words, count, doubt.spoils
        )
    ]
