"""The FROM and WHERE of one table's rows, joined so that no row is ever repeated.

A table that gives each row one partner is joined. Any other is reached through a subquery:
`IN (...)` for a condition, and a `SELECT DISTINCT` for a grouping.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from ttgraph.plans.conditions import condition, tables_tested, within
from ttgraph.plans.dialects import not_null
from ttgraph.plans.plan import Filter
from ttgraph.plans.terms import Terms
from ttgraph.semantics import Path, Ref, Refusal, Step, table_node


@dataclass
class _Branch:
    """What lies beyond one step to many rows."""

    filters: list[Filter] = field(default_factory=list)
    groups: list[Ref] = field(default_factory=list)


class Rows:
    def __init__(self, terms: Terms, base: str, via: tuple[str, ...], came: Path = ()) -> None:
        self.terms = terms
        self.base = base
        self.via = via
        self.branches: list[Step] = []
        """The steps to many rows that a plain condition or a grouping took."""
        self._came = came
        self._joined: dict[Step, bool] = {}
        self._derived: list[exp.Join] = []
        self._where: list[exp.Expr] = []
        self._groups: dict[Ref, list[exp.Expr]] = {}

    def fresh(self, base: str) -> "Rows":
        """The rows of another table, for a subquery."""
        return Rows(self.terms, base, self.via)

    def path(self, table: str) -> Path:
        joins = self.terms.schema.joins
        if self._came:
            # Go on along the way that was chosen from the outermost table.
            whole = joins.path(self._came[0].source, table, self.via)
            if whole[: len(self._came)] == self._came:
                return whole[len(self._came) :]
        return joins.path(self.base, table, self.via)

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
        self, filters: Sequence[Filter], groups: Sequence[Ref] = (), *, whole: bool = False
    ) -> None:
        """Apply conditions and reach groupings. With `whole`, rows that have no group stay."""
        branches: dict[Path, _Branch] = {}
        apart: list[tuple[Path, Filter]] = []
        for group in groups:
            tables = self.terms.schema.tables_of(group)
            if fork := self._fork(tables):
                branches.setdefault(fork, _Branch()).groups.append(group)
            else:
                self.reach(tables, required=not whole)
                self._groups[group] = [self.terms.shown(group), *self.terms.identity(group)]
        for each in filters:
            fork = self._filter_fork(each)
            if not fork:
                self._where.append(self.test(each, required=True))
            elif self._stands_apart(each, filters, branches.get(fork)):
                apart.append((fork, each))
            else:
                branches.setdefault(fork, _Branch()).filters.append(each)
        for fork, each in apart:
            shared = branches[fork].filters if fork in branches else []
            self._where.append(self._related(fork, each, shared))
        for fork, branch in branches.items():
            if not any(fork == taken for taken, _ in apart):
                self.branches.append(fork[-1])
            elif not branch.groups:
                continue
            self._branch(fork, branch)

    def _filter_fork(self, each: Filter) -> Path:
        if each.op == "any":
            return ()
        if each.op != "exists":
            return self._fork(tables_tested(self.terms.schema, each))
        subject = each.subject or self.base
        if fork := self._fork([subject]):
            return fork
        onward = self.terms.schema.joins.path(subject, each.on.table, self.via)
        onward = self.path(each.on.table) if subject == self.base else onward
        if all(step.up for step in onward) and not each.negated:
            return ()
        down = next((at for at, step in enumerate(onward) if not step.up), 0)
        return (*self.path(subject), *onward[: 1 if each.negated else down + 1])

    def _stands_apart(
        self, each: Filter, filters: Sequence[Filter], branch: _Branch | None
    ) -> bool:
        """Whether it needs a related row of its own, as "both A and B" and "none" do."""
        if each.op == "exists":
            return not self._fork([each.subject or self.base])
        if branch and branch.groups:
            return False
        twins = sum(other.on == each.on and other.op == each.op == "=" for other in filters)
        return twins > 1 or (each.negated and each.op != "null")

    def test(self, each: Filter, *, required: bool = False) -> exp.Expr:
        """One condition as an expression on these rows."""
        if fork := self._filter_fork(each):
            return self._related(fork, each, [])
        if each.op == "any":
            either = exp.or_(*(self.test(choice) for choice in each.where), copy=False)
            return exp.not_(either) if each.negated else exp.paren(either)
        if each.op == "exists":
            if each.negated:
                raise Refusal(f"It asks for rows of {self.base} that are not there.")
            self.reach([each.on.table], required=required)
            path = self.path(each.on.table)
            keys = [self.terms.column(s.target, s.target_columns[0]) for s in path[-1:]]
            tests = [*map(not_null, keys), *(self.test(inner) for inner in each.where)]
            return exp.and_(*tests) if tests else exp.true()
        needed = required and not each.negated and each.op != "null"
        self.reach(tables_tested(self.terms.schema, each), required=needed)
        return condition(self, each)

    def _inner(self, fork: Path) -> tuple["Rows", list[exp.Expr], list[exp.Expr]]:
        """The rows beyond a fork, their key to these rows, and these rows' key to them."""
        step = fork[-1]
        if step in self._came:
            raise Refusal(f"Its joins go round in a circle through {step.target}. Write it in SQL.")
        self._join(fork[:-1], required=False)
        inner = Rows(self.terms, step.target, self.via, (*self._came, *fork))
        theirs = [self.terms.column(step.target, name) for name in step.target_columns]
        return inner, theirs, [self.terms.column(step.source, name) for name in step.source_columns]

    def _related(self, fork: Path, each: Filter, shared: list[Filter]) -> exp.Expr:
        inner, theirs, ours = self._inner(fork)
        own = each.op == "exists" and not self._fork([each.subject or self.base])
        negated = each.negated and (own or each.op != "null")
        positive = each.but(negated=False) if negated else each
        if own:
            further = [] if each.on.table == inner.base else [Filter(on=each.on, op="exists")]
            inner.add([*further, *each.where, *shared])
        else:
            inner.add([positive, *shared])
        return within(ours, inner.select(theirs), negated=negated)

    def _branch(self, fork: Path, branch: _Branch) -> None:
        inner, theirs, ours = self._inner(fork)
        inner.add(branch.filters, branch.groups)
        if not branch.groups:
            self._where.append(within(ours, inner.select(theirs)))
            return
        name = f"{self.terms.schema.table(inner.base).bare_name}_groups"
        columns = list(theirs)
        for group in branch.groups:
            nodes = inner.group(group)
            places = range(len(columns), len(columns) + len(nodes))
            self._groups[group] = [exp.column(f"c{at}", table=name, quoted=True) for at in places]
            columns += nodes
        named = [exp.alias_(node, f"c{at}", quoted=True) for at, node in enumerate(columns)]
        keys = [
            key.eq(exp.column(f"c{at}", table=name, quoted=True)) for at, key in enumerate(ours)
        ]
        derived = inner.select(named).distinct().subquery(exp.to_identifier(name, quoted=True))
        self._derived.append(exp.Join(this=derived, on=exp.and_(*keys)))

    def group(self, ref: Ref) -> list[exp.Expr]:
        """What is shown of a grouping that was added, and then what tells its groups apart."""
        return [node.copy() for node in self._groups[ref]]

    def require(self, test: exp.Expr) -> None:
        self._where.append(test)

    def select(self, columns: Sequence[exp.Expr]) -> exp.Select:
        schema, column = self.terms.schema, self.terms.column
        query = exp.Select(expressions=list(columns))
        query.from_(table_node(schema.table(self.base)), copy=False)
        for step, required in self._joined.items():
            pairs = zip(step.target_columns, step.source_columns, strict=True)
            on = exp.and_(*(column(step.target, a).eq(column(step.source, b)) for a, b in pairs))
            table = table_node(schema.table(step.target))
            query.append("joins", exp.Join(this=table, on=on, side=None if required else "LEFT"))
        for join in self._derived:
            query.append("joins", join.copy())
        tests = [test for test in dict.fromkeys(self._where) if test != exp.true()]
        flat = [
            part
            for t in tests
            for part in (t.flatten(unnest=False) if isinstance(t, exp.And) else [t])
        ]
        return query.where(*(part.copy() for part in flat), copy=False)
