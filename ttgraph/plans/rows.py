"""The FROM and WHERE of one table's rows, joined so that no row is ever repeated.

A table that gives each row one partner is joined. Any other is reached through a subquery:
`IN (...)` for a condition, and a `SELECT DISTINCT` for a grouping.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.conditions import negation, within
from ttgraph.plans.dialects import is_null, not_null
from ttgraph.plans.statement import Statement, column, join, named
from ttgraph.plans.terms import parsed
from ttgraph.semantics import Path, Refusal, Step, table_node


@dataclass(frozen=True)
class Lookup:
    """An earlier step that has at most one row for each of these rows."""

    step: str
    on: tuple[exp.Expr, ...]


@dataclass(frozen=True)
class Grouping:
    nodes: tuple[exp.Expr, ...]
    """What is shown, and then what tells groups apart."""
    tables: tuple[str, ...]
    lookups: tuple[Lookup, ...] = ()


class Test(a.Condition):
    """A condition that is SQL already, once its tables are joined."""

    node: exp.Expr
    tables: tuple[str, ...]
    lookups: tuple[Lookup, ...] = ()
    equals: exp.Expr | None = None
    """What it compares with a list of values, if that is what it does."""
    of_null: bool = False
    """Whether it may hold where the tables have no row."""


@dataclass
class _Branch:
    """What lies beyond one step to many rows."""

    tests: list[a.Condition] = field(default_factory=list)
    groups: list[Grouping] = field(default_factory=list)


def _positive(each: a.Condition) -> a.Condition:
    return each.of if isinstance(each, a.Not) else each


class Rows:
    """It takes `Test` and `Exists`, under `Not`, `And` and `Or`."""

    def __init__(self, statement: Statement, base: str, came: Path = ()) -> None:
        self.base = base
        self.branches: list[Step] = []
        """The steps to many rows that a plain condition or a grouping took."""
        self._statement = statement
        self._schema = statement.schema
        self._column = statement.terms.column
        self._came = came
        self._joined: dict[Step, bool] = {}
        self._lookups: dict[Lookup, None] = {}
        self._derived: list[exp.Join] = []
        self._where: list[exp.Expr] = []
        self._groups: dict[Grouping, list[exp.Expr]] = {}
        self._apply_standing_filters()

    def _apply_standing_filters(self) -> None:
        """Those of this table, and of each table that its rows belong to."""
        for name, entry in self._schema.definitions.tables.items():
            if entry.where and self._schema.joins.is_above(name, self.base, self._statement.via):
                path = self.path(name)
                if not all(step.up for step in path):
                    continue
                self._statement.standing[name] = None
                node = exp.paren(parsed(entry.where.sql, self._schema.dialect))
                test = self.test(Test(node, entry.where.tables))
                if path:
                    self._join(path, required=False)
                    lacks = is_null(self._column(name, path[-1].target_columns[0]))
                    test = exp.paren(exp.or_(test, lacks))
                self._where.append(test)

    def path(self, table: str) -> Path:
        joins, via = self._schema.joins, self._statement.via
        if self._came:
            # Go on along the way that was chosen from the outermost table.
            whole = joins.path(self._came[0].source, table, via)
            if whole[: len(self._came)] == self._came:
                return whole[len(self._came) :]
        return joins.path(self.base, table, via)

    def _fork(self, tables: Sequence[str]) -> Path:
        """The way up to and including the first step to many rows, if there is one."""
        forks = set()
        for table in tables:
            path = self.path(table)
            down = next((at for at, step in enumerate(path) if not step.up), -1)
            forks.add(path[: down + 1])
        if len(forks - {()}) > 1:
            raise Refusal(f"{' and '.join(tables)} have no row in common. Ask for each apart.")
        return max(forks, key=len, default=())

    def reach(self, tables: Sequence[str], *, required: bool) -> None:
        """Join tables that give each row one partner. Unless required, a row may lack it."""
        for table in tables:
            path = self.path(table)
            if not all(step.up for step in path):
                raise Refusal(f"One row of {self.base} has many of {table}. Ask for each apart.")
            self._join(path, required=required)

    def _join(self, path: Path, *, required: bool) -> None:
        for step in path:
            if any(known.target == step.target and known != step for known in self._joined):
                raise Refusal(f"It would join {step.target} in two ways. Write it in SQL.")
            self._joined[step] = required or self._joined.get(step, False)

    def add(
        self, tests: Sequence[a.Condition], groups: Sequence[Grouping] = (), *, whole: bool = False
    ) -> None:
        """Apply conditions and reach groupings. With `whole`, rows that have no group stay."""
        branches: dict[Path, _Branch] = {}
        apart: list[tuple[Path, a.Condition]] = []
        for group in groups:
            if fork := self._fork(group.tables):
                branches.setdefault(fork, _Branch()).groups.append(group)
            else:
                self.reach(group.tables, required=not whole)
                self._lookups |= dict.fromkeys(group.lookups)
                self._groups[group] = list(group.nodes)
        for each in tests:
            fork = self._test_fork(each)
            if not fork:
                self._where.append(self.test(each, required=True))
            elif self._stands_apart(each, tests, branches.get(fork)):
                apart.append((fork, each))
            else:
                branches.setdefault(fork, _Branch()).tests.append(each)
        for fork, each in apart:
            shared = branches[fork].tests if fork in branches else []
            self._where.append(self._related(fork, each, shared))
        for fork, branch in branches.items():
            if not any(fork == taken for taken, _ in apart):
                self.branches.append(fork[-1])
            elif not branch.groups:
                continue
            self._branch(fork, branch)

    def _test_fork(self, each: a.Condition) -> Path:
        core, negated = _positive(each), isinstance(each, a.Not)
        if not isinstance(core, a.Exists):
            return self._fork(core.tables) if isinstance(core, Test) else ()
        subject = core.subject or self.base
        if fork := self._fork([subject]):
            return fork
        onward = self._schema.joins.path(subject, core.table, self._statement.via)
        onward = self.path(core.table) if subject == self.base else onward
        if all(step.up for step in onward) and not negated:
            return ()
        down = next((at for at, step in enumerate(onward) if not step.up), 0)
        return (*self.path(subject), *onward[: 1 if negated else down + 1])

    def _is_own_exists(self, core: a.Condition) -> bool:
        return isinstance(core, a.Exists) and not self._fork([core.subject or self.base])

    def _stands_apart(
        self, each: a.Condition, tests: Sequence[a.Condition], branch: _Branch | None
    ) -> bool:
        """Whether it needs a related row of its own, as "both A and B" and "none" do."""
        core = _positive(each)
        if not isinstance(core, Test):
            return self._is_own_exists(core)
        if branch and branch.groups:
            return False
        compared = [getattr(_positive(other), "equals", None) for other in tests]
        twins = core.equals is not None and compared.count(core.equals) > 1
        return twins or (each is not core and not core.of_null)

    def test(self, each: a.Condition, *, required: bool = False) -> exp.Expr:
        """One condition as an expression on these rows."""
        if fork := self._test_fork(each):
            return self._related(fork, each, [])
        if isinstance(each, a.Not):
            if isinstance(each.of, a.Exists):
                raise Refusal(f"It asks for rows of {self.base} that are not there.")
            return negation(self.test(each.of), each, getattr(each.of, "equals", None))
        if isinstance(each, a.And | a.Or):
            joined = exp.and_ if isinstance(each, a.And) else exp.or_
            return exp.paren(joined(*map(self.test, each.parts), copy=False), copy=False)
        if isinstance(each, a.Exists):
            self.reach([each.table], required=required)
            keys = [self._column(s.target, s.target_columns[0]) for s in self.path(each.table)[-1:]]
            tests = [*map(not_null, keys), *map(self.test, each.where)]
            return exp.and_(*tests) if tests else exp.true()
        assert isinstance(each, Test)
        self.reach(each.tables, required=required and not each.of_null)
        self._lookups |= dict.fromkeys(each.lookups)
        return each.node.copy()

    def _inner(self, fork: Path) -> tuple["Rows", list[exp.Expr], list[exp.Expr]]:
        """The rows beyond a fork, their key to these rows, and these rows' key to them."""
        step = fork[-1]
        if step in self._came:
            raise Refusal(f"Its joins go round in a circle through {step.target}. Write it in SQL.")
        self._join(fork[:-1], required=False)
        inner = Rows(self._statement, step.target, (*self._came, *fork))
        theirs = [self._column(step.target, name) for name in step.target_columns]
        return inner, theirs, [self._column(step.source, name) for name in step.source_columns]

    def _related(self, fork: Path, each: a.Condition, shared: list[a.Condition]) -> exp.Expr:
        inner, theirs, ours = self._inner(fork)
        core = _positive(each)
        negated = each is not core and not getattr(core, "of_null", False)
        if isinstance(core, a.Exists) and self._is_own_exists(core):
            further = [] if core.table == inner.base else [a.Exists(core.table)]
            inner.add([*further, *core.where, *shared])
        else:
            inner.add([core if negated else each, *shared])
        return within(ours, inner.select(theirs), negated=negated)

    def _branch(self, fork: Path, branch: _Branch) -> None:
        inner, theirs, ours = self._inner(fork)
        inner.add(branch.tests, branch.groups)
        if not branch.groups:
            self._where.append(within(ours, inner.select(theirs)))
            return
        name = f"{self._schema.table(inner.base).bare_name}_groups"
        columns = list(theirs)
        for group in branch.groups:
            nodes = inner.group(group)
            places = range(len(columns), len(columns) + len(nodes))
            self._groups[group] = [column(f"c{at}", name) for at in places]
            columns += nodes
        shown = [named(node, f"c{at}") for at, node in enumerate(columns)]
        keys = [key.eq(column(f"c{at}", name)) for at, key in enumerate(ours)]
        derived = inner.select(shown).distinct().subquery(exp.to_identifier(name, quoted=True))
        self._derived.append(exp.Join(this=derived, on=exp.and_(*keys)))

    def group(self, grouping: Grouping) -> list[exp.Expr]:
        """The nodes of a grouping that was added, as these rows have them."""
        return [node.copy() for node in self._groups[grouping]]

    def require(self, test: exp.Expr) -> None:
        self._where.append(test)

    def select(self, columns: Sequence[exp.Expr]) -> exp.Select:
        query = exp.Select(expressions=list(columns))
        query.from_(table_node(self._schema.table(self.base)), copy=False)
        for step, required in self._joined.items():
            pairs = zip(step.target_columns, step.source_columns, strict=True)
            on = [self._column(step.target, x).eq(self._column(step.source, y)) for x, y in pairs]
            table = table_node(self._schema.table(step.target))
            side = None if required else "LEFT"
            query.append("joins", exp.Join(this=table, on=exp.and_(*on), side=side))
        for derived in self._derived:
            query.append("joins", derived.copy())
        for lookup in self._lookups:
            join(query, lookup.step, list(lookup.on), "LEFT")
        tests = [test for test in dict.fromkeys(self._where) if test != exp.true()]
        flat = [
            part
            for t in tests
            for part in (t.flatten(unnest=False) if isinstance(t, exp.And) else [t])
        ]
        return query.where(*(part.copy() for part in flat), copy=False)
