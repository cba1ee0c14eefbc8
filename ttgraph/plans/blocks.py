"""Gathers a plan's aggregates into one SELECT for each set of rows, and joins those by group."""

from dataclasses import dataclass

from sqlglot import exp

from ttgraph.plans.dialects import not_null, or_zero
from ttgraph.plans.measures import Leaf
from ttgraph.plans.plan import Filter
from ttgraph.plans.rows import Rows
from ttgraph.plans.terms import Terms
from ttgraph.semantics import Ambiguity, Ref


@dataclass(frozen=True)
class Block:
    """One set of rows."""

    base: str
    filters: tuple[Filter, ...]
    groups: tuple[Ref, ...]


class Blocks:
    def __init__(self, terms: Terms, via: tuple[str, ...], *, ranked: bool) -> None:
        self._terms = terms
        self._via = via
        self._ranked = ranked
        self._leaves: dict[Block, list[Leaf]] = {}
        self.groups: list[list[exp.Expr]] = []
        """After `select`: for each grouping, what is shown and then what tells groups apart."""

    def place(self, block: Block, leaf: Leaf) -> exp.Expr:
        """A mark for the leaf, which `resolved` replaces."""
        leaves = self._leaves.setdefault(block, [])
        if leaf not in leaves:
            leaves.append(leaf)
        return exp.Placeholder(this=f"{list(self._leaves).index(block)}_{leaves.index(leaf)}")

    @property
    def single(self) -> bool:
        return len(self._leaves) == 1

    def resolved(self, node: exp.Expr) -> exp.Expr:
        def replace(mark: exp.Expr) -> exp.Expr:
            if not isinstance(mark, exp.Placeholder):
                return mark
            number, position = map(int, mark.name.split("_"))
            block = list(self._leaves)[number]
            leaf = self._leaves[block][position]
            if self.single:
                return leaf.node.copy()
            value: exp.Expr = exp.column(f"m{mark.name}")
            if any(each.groups for each in self._leaves):
                value = exp.Max(this=value)
            return or_zero(value) if leaf.counts and block.groups else value

        return node.transform(replace)

    def select(self) -> exp.Select:
        """The query with no columns yet."""
        parts = [self._rows(block) for block in self._leaves]
        if self.single:
            block, rows = next(iter(self._leaves)), parts[0]
            self.groups = [rows.group(group) for group in block.groups]
            return _grouped(rows.select([]), self.groups)
        query = exp.Select()
        grouped, alone = [], []
        for number, (block, rows) in enumerate(zip(self._leaves, parts, strict=True)):
            if block.groups:
                grouped.append(self._padded(number, block, rows))
            else:
                columns = self._columns(number, block)
                alone.append(rows.select(columns).subquery(f"part{number}"))
        if grouped:
            union = exp.union(*grouped, distinct=False) if len(grouped) > 1 else grouped[0]
            alone.insert(0, union.subquery("parts"))
        query.from_(alone[0], copy=False)
        query.set("joins", [exp.Join(this=part, kind="CROSS") for part in alone[1:]])
        return _grouped(query, self.groups)

    def _columns(self, number: int, block: Block) -> list[exp.Expr]:
        leaves = enumerate(self._leaves[block])
        return [exp.alias_(leaf.node, f"m{number}_{position}") for position, leaf in leaves]

    def _padded(self, number: int, block: Block, rows: Rows) -> exp.Select:
        """One branch of the union: its groups, its aggregates, and null for those of the others."""
        groups = [rows.group(group) for group in block.groups]
        columns: list[exp.Expr] = []
        self.groups = []
        for at, (group, nodes) in enumerate(zip(block.groups, groups, strict=True)):
            distinct = nodes[:1] if group.column or group.defined else nodes
            names = [f"g{at}_{position}" for position in range(len(distinct))]
            columns += [exp.alias_(node, name) for node, name in zip(distinct, names, strict=True)]
            self.groups.append([exp.column(name) for name in names])
        branches = [each for each in self._leaves if each.groups]
        # PostgreSQL takes two bare nulls in a row for text.
        null = exp.Var(this="NULLIF(0, 0)") if len(branches) > 2 else exp.Null()
        for other, each in enumerate(self._leaves):
            own = self._columns(other, each) if each.groups else []
            columns += own if other == number else [exp.alias_(null, c.alias) for c in own]
        return _grouped(rows.select(columns), groups)

    def _rows(self, block: Block) -> Rows:
        rows = Rows(self._terms, block.base, self._via)
        rows.add(block.filters, block.groups, whole=not self._ranked)
        for leaf in self._leaves[block]:
            rows.reach(leaf.tables, required=False)
            if leaf.node.find(exp.Sum):
                self._check_grain(rows)
        for group in block.groups:
            if group.grain or self._ranked:
                rows.require(not_null(rows.group(group)[-1]))
        return rows

    def _check_grain(self, rows: Rows) -> None:
        """Refuse to credit a whole order's total to what only one of its lines is about."""
        schema = self._terms.schema
        for step in rows.branches:
            if (
                step.source != rows.base
                and schema.times.has(step.target)
                and step.source not in self._via
            ):
                raise Ambiguity(
                    f"{rows.base} and {step.target} only share {step.source}, so the sum cannot be "
                    "divided between them. Ask for each apart."
                )
            is_line = schema.times.is_event(step.source) and not schema.times.is_event(step.target)
            if step.source == rows.base and is_line and schema.columns_in(step.target, "additive"):
                raise Ambiguity(
                    f"The sum is over whole rows of {rows.base}, but the question is about their "
                    f"lines in {step.target}. Define a metric on {step.target}, or ask for "
                    f'"{rows.base} that contain ...".'
                )


def _grouped(query: exp.Select, groups: list[list[exp.Expr]]) -> exp.Select:
    keys = dict.fromkeys(node for nodes in groups for node in nodes)
    return query.group_by(*(key.copy() for key in keys), copy=False) if keys else query
