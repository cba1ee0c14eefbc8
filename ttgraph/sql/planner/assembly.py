"""Puts the pieces that the rules made together into one plan, and leaves none of them out."""

from collections.abc import Sequence

from ttgraph.sql.planner import rules_conditions, rules_measures, rules_nouns, rules_order, rules_relations
from ttgraph.sql.planner.clauses import of_kind, share_part, timing
from ttgraph.sql.planner.conditions import holds_for_none
from ttgraph.sql.planner.context import NOUNS, Context
from ttgraph.sql.planner.items import Item, rewrite
from ttgraph.sql.planner.names import word_class
from ttgraph.sql.planner.plan import Filter, Measure, Order, Plan, Ref, Share
from ttgraph.sql.planner.refusal import Ambiguity, Refusal
from ttgraph.sql.planner.terms import unit_of, unit_size
from ttgraph.sql.query import Kind

RULES = (
    *rules_nouns.RULES,
    *rules_conditions.VALUES,
    *rules_measures.RULES,
    *rules_conditions.NUMBERS,
    *rules_order.RULES,
    *rules_relations.RULES,
)
GLUE = frozenset(
    "ask list which who when that its is of poss prep have with and comma stop either some verb "
    "rel kind apart spread distinct both named piece takings contains".split()
)
"""Kinds that may be left over, since they only tie the others together."""
USED = frozenset(
    "table column measure cond having rank order limit basis group period time ever now change "
    "versus shift earlier share makes_up in_unit everything trend".split()
)
_OPENERS = ("start", "ask", "list", "which", "and", "comma", "with", "its", "stop", "poss", "distinct",
            "rank", "limit", "kind", "group", "spread", "when", "share", "change", "shift", "ever")  # fmt: skip


def parsed(context: Context, items: Sequence[Item]) -> list[Item]:
    return rewrite(context, RULES, rules_nouns.without_fillers(items))


class Assembly:
    def __init__(self, context: Context, items: list[Item], kind: Kind | None) -> None:
        self.context = context
        self.schema = context.schema
        self.items = items
        said = of_kind(items, "kind")
        self.kind: Kind | None = ("chart" if said[0].arg() == "chart" else "table") if said else None
        self.wanted = kind or self.kind
        self.timing = timing(context, items)
        self.measures = [item.measure for item in of_kind(items, "measure") if item.measure]
        self.groups = of_kind(items, "group")
        self.nouns = [item for item in of_kind(items, *NOUNS) if not item.flags & {"verb", "owner"}]
        self.listed: list[Item] = []
        self.filters: list[Filter] = list(self.timing.filters)
        self.order: list[Order] = []
        self.limit: int | None = None
        self.ranked: Item | None = None

    def stray(self) -> list[Item]:
        """The words that no rule had a use for."""
        allowed = GLUE | USED
        if self.timing.comparison:
            allowed |= {"much", "many", "rate", "by", "cmp", "between"}
        if self.timing.several or self.timing.filters:
            allowed |= {"or"}
        if of_kind(self.items, "share", "makes_up"):
            allowed |= {"sum", "many"}
        if self.measures or of_kind(self.items, "having", "rank"):
            allowed |= {"sum"}
        if any("several" in item.flags for item in self.items) or self.groups or (self.nouns and self.measures):
            allowed |= {"each"}
        pairs = zip(self.items, [*self.items[1:], None], strict=False)
        return [
            item
            for item, following in pairs
            if item.kind not in allowed
            and not (item.kind in ("by", "each") and following and following.kind == "cond")
            and not (item.kind == "rate" and self._before(item).kind == "cond")
        ]

    def _before(self, item: Item) -> Item:
        at = next(at for at, each in enumerate(self.items) if each is item)
        return self.items[at - 1] if at else Item("start")

    def _after(self, item: Item) -> Item:
        at = next(at for at, each in enumerate(self.items) if each is item)
        return self.items[at + 1] if at + 1 < len(self.items) else Item("end")

    def plan(self) -> Plan:
        self._check_nouns()
        if any(item.ref.grain for item in of_kind(self.items, "order")) and not self.measures:
            raise Refusal("It does not say which date to sort by.")
        self._choose_outputs()
        self._rank()
        self._sort()
        self._having()
        groups = self._groups()
        share = self._conditions(groups)
        self._mentions(groups)
        plan = Plan(
            measures=tuple(dict.fromkeys(self.measures)),
            groups=tuple(dict.fromkeys(groups)),
            filters=tuple(dict.fromkeys(self.filters)),
            period=self.timing.period,
            time=self.timing.time,
            order=tuple(self.order),
            limit=self.limit,
            distinct=not self.measures and self._is_distinct(),
            comparison=self.timing.comparison,
            share=share,
            via=self._via(),
        )
        return self._in_unit(plan)

    def _check_nouns(self) -> None:
        """A column that is neither asked for nor tested would be a condition that was dropped."""
        for item in of_kind(self.items, "column"):
            before = self._before(item)
            if rules_nouns.is_generic(item) and not item.owner:
                self._check_whose(item)
            if "verb" in item.flags and not self.context.is_quantity(item.ref):
                raise Refusal(f'It is not clear what "{item.text}" asks for.')
            if before.kind in _OPENERS or "counted" in item.flags or self.context.partial:
                continue
            earlier = of_kind(self.items[: self.items.index(item)], *NOUNS, "measure", "having")
            asked = before.kind in ("is", "of", "prep", "cond", "period", "table", "time", "now") and not earlier
            shown = before.kind == "have" and of_kind(self.items, "rank", "group") and before.text == "with"
            around = self.context.chinese and before.kind in ("cond", "period", "prep", "is", "have", "verb", "rank")
            if not (asked or shown or around):
                raise Refusal(f'It is not clear what to do with "{item.text}".')
        for first, second in zip(self.items, self.items[1:], strict=False):
            if first.kind == "column" and second.kind in (*NOUNS, "measure") and "verb" not in second.flags and not self.context.chinese and not of_kind(self.items, "rank"):
                raise Refusal(f'Nothing in the data matches "{first.text} {second.text}".')
            if first.kind == second.kind == "measure" or (first.kind in ("measure", "group") and second.kind == "column" and not self.context.is_quantity(second.ref) and not of_kind(self.items, "rank")):
                raise Refusal(f'Nothing in the data matches "{first.text} {second.text}".')
            if first.kind == second.kind == "table" and not (first.flags | second.flags) & {"verb", "owner"}:
                self.context.cost += 1

    def _check_whose(self, column: Item) -> None:
        """A bare "name" is that of a table that the request is about, most likely the first."""
        others = [item for item in self.items if item is not column and not rules_nouns.is_generic(item)]
        named = [item.ref.table if item.kind == "table" else item.owner for item in others if item.kind in NOUNS]
        named += [item.ref.table for item in self.groups]
        named = [table for table in named if table]
        following = [item for item in self.items if item.start > column.start and item.kind not in ("column", "and", "comma")]
        if not named or (following and following[0].kind == "of"):
            return
        if column.tables[0] not in named:
            raise Refusal(f'It is not clear whose "{column.text}" is meant.')
        self.context.cost += 0.4 * (column.tables[0] != named[0])

    def _choose_outputs(self) -> None:
        context, schema = self.context, self.schema
        columns = of_kind(self.nouns, "column")
        tables = of_kind(self.nouns, "table")
        summed = [item for item in columns if self._is_summed(item, tables)]
        self.measures += [Measure(aggregate="sum", of=item.ref) for item in summed]
        self.listed = [item for item in columns if item not in summed]
        first = next(iter(of_kind(self.items, "measure", "having")), None)
        for table in tables:
            before = self._before(table)
            while before.kind in ("cond", "period", "distinct", "time"):
                before = self._before(before)
            leads = before.kind in (*_OPENERS, "is") and not any(i.start < table.start for i in (*columns, *summed)) and table is tables[0]
            if context.chinese:
                leads = table is tables[-1] and not columns and not self.measures or before.kind == "which"
            elif first and first.kind == "measure" and first.start < table.start:
                leads = False
            counted = any(measure == Measure(aggregate="count", of=table.ref) for measure in self.measures)
            if leads and not counted or (before.kind in ("and", "with") and self.listed and not self.measures and not of_kind(self.items, "cond", "having")):
                self.listed.append(table)
        self.listed.sort(key=lambda item: item.start)
        heads = of_kind(self.listed, "table")
        if self.measures and heads and not of_kind(self.items, "rank", "having", "which", "list", "and", "with", "have", "basis"):
            named = [item for item in heads if item.ref.table not in {t for i in self.items if i is not item for t in i.tables} and not self.schema.times.is_event(item.ref.table)]
            if named and self.wanted is None and not self.groups and not context.partial and self._after(named[0]).kind == "measure":
                raise Ambiguity(f'It is not clear whether to give a total, or one for each {named[0].text}. Say "by" or "total".')
            kept = named if self.wanted not in (None, "value") and not self.groups else []
            self.listed = [item for item in self.listed if item not in heads or item in kept]
        elif not self.measures and len(self.listed) == 1 and heads and self._is_counted(heads[0]):
            table = heads[0].ref.table
            amount = schema.amount(table) if schema.words(table)[-1] in word_class("sums") else None
            self.measures = [Measure(aggregate="sum", of=amount) if amount else Measure(aggregate="count", of=heads[0].ref)]
            self.listed = []
        elif not self.measures and not self.listed and tables and of_kind(self.items, "share", "rate"):
            self.measures = [Measure(aggregate="count", of=tables[0].ref)]
        elif not self.measures and of_kind(self.items, "rate") and (conds := of_kind(self.items, "cond")):
            self.measures = [Measure(aggregate="count", of=Ref(table=conds[0].tables[0]))]

    def _is_summed(self, column: Item, tables: list[Item]) -> bool:
        """Whether a bare quantity means its total, as "sales by region" does."""
        schema, items = self.schema, self.items
        if not self.context.is_quantity(column.ref) or any(not r.measure and r.ref == column.ref for r in of_kind(items, "rank")):
            return False
        table = column.tables[0]
        own_rows = any(item.ref == Ref(table=table) for item in (*tables, *self.groups))
        if "counted" in column.flags or column.text.lower().startswith("number of") and len(of_kind(self.nouns, "column")) == 1 and not of_kind(items, "rank", "order"):
            single = any("named" in item.flags and table in item.tables for item in items)
            return not single and not (own_rows and of_kind(items, "rank", "group"))
        if not schema.is_additive(column.ref) or of_kind(items, "list", "distinct"):
            return False
        if self.groups or self.timing.comparison or of_kind(items, "share", "makes_up", "trend"):
            return not any(item.ref == Ref(table=table) for item in self.groups)
        if self.measures or "total" in column.text.lower() and not column.owner and len(self.nouns) == 1:
            return True
        others = [item for item in self.nouns if item is not column and not schema.is_additive(item.ref)]
        facts = bool(schema.times.has(table)) or len(schema.catalog.tables) == 1
        if of_kind(items, "rank"):
            return facts and not own_rows
        return facts and not of_kind(others, "column") and not (own_rows and of_kind(items, "ask"))

    def _is_counted(self, table: Item) -> bool:
        """Whether a bare table means the number of its rows, as "orders by month" does."""
        items = self.items
        if of_kind(items, "rank", "having", "list", "which", "everything", "basis") or self.context.partial:
            return False
        if self.groups or self.timing.comparison or of_kind(items, "share", "rate", "makes_up", "trend"):
            return True
        if self.wanted in ("value", "text"):
            return True
        event = self.schema.times.is_event(table.ref.table) or self.timing.time
        return bool(event) and self.wanted is None and not of_kind(items, "ask", "order")

    def _subject(self, item: Item, measure: Measure | None) -> Item | None:
        """The noun that a ranking or a condition on a measure is about."""
        counts = [i.but(kind="table", ref=i.measure.of) for i in of_kind(self.items, "measure") if i.measure and i.measure.aggregate in ("count", "distinct") and i.measure != measure]
        owners = [
            noun.but(kind="table", ref=Ref(table=noun.owner), start=noun.start + 1)
            for noun in self.nouns
            if noun.owner and noun.ref.column in (*self.schema.label(noun.owner), *self.schema.key(noun.owner))
        ]
        nouns = sorted((*self.nouns, *self.groups, *counts, *owners), key=lambda noun: noun.start)
        nouns = [n for n in nouns if not self.schema.is_quantity(n.ref) or n in self.listed]
        if measure and measure.aggregate != "distinct":
            nouns = [noun for noun in nouns if noun.ref != Ref(table=self.schema.home(measure))]
        before = [noun for noun in nouns if noun.start < item.start]
        after = [noun for noun in nouns if noun.start >= item.start]
        following = self.items[self.items.index(item) + 1 :]
        adjacent = next((i for i in following if i.kind not in ("cond", "poss", "limit", "period")), None)
        if after and (adjacent is after[0] or not before or (self.context.chinese and not of_kind(self.items, "which"))):
            return after[0]
        return before[-1] if before else None

    def _rank(self) -> None:
        ranks, bases = of_kind(self.items, "rank"), of_kind(self.items, "basis")
        if len(ranks) == 2 and not ranks[0].measure and ranks[0].ref == Ref():
            ranks = [ranks[1].but(limit=ranks[1].limit or ranks[0].limit, start=ranks[0].start)]
            self.items = [ranks[0] if i.start == ranks[0].start and i.kind == "rank" else i for i in self.items]
        if len(ranks) > 1 or len(bases) > 1:
            raise Refusal("It ranks by two things at once. Ask for each apart.")
        if not ranks:
            if bases and not of_kind(self.items, "order"):
                self._by(bases[0], descending=True, subject=self._subject(bases[0], bases[0].measure))
            return
        rank = ranks[0]
        sorts = [item for item in of_kind(self.items, "order") if item.measure or item.ref.column]
        if not bases and not rank.measure and rank.ref == Ref() and sorts:
            bases = sorts[:1]
            self.items = [item for item in self.items if item is not sorts[0]]
        by = bases[0] if bases else rank
        subject = self._subject(rank, None if "common" in rank.flags else by.measure)
        if "common" in rank.flags and not rank.measure and subject:
            by = rank.but(measure=Measure(aggregate="count", of=Ref(table=self._only_child(subject.ref.table))))
        if subject is not None and any(group is not subject or group.arg() == "each" and not bases for group in self.groups) and not self.context.partial:
            raise Refusal("A ranking within each group is beyond the planner. Ask for one group.")
        limits = [item.limit for item in of_kind(self.items, "limit")]
        self.limit = rank.limit or next(iter(limits), None)
        if self.limit is None and not (subject and "plural" in subject.flags and by is not rank):
            self.limit = 1
        if subject is None and not self.context.partial and not self.listed:
            if not by.ref.column:
                raise Refusal("It does not say what to rank.")
            subject = by.but(kind="column")
            self.listed.append(subject)
        self.ranked = subject
        self._by(by, descending=rank.descending, subject=subject)

    def _only_child(self, table: str) -> str:
        children = {step.target for step in self.schema.joins.steps(table) if not step.up}
        if len(children) != 1:
            raise Refusal(f"It does not say what to count for each of {table}.")
        return children.pop()

    def _by(self, by: Item, *, descending: bool, subject: Item | None) -> None:
        """Order by a measure or a column, which is summed if the subject has many of its rows."""
        schema = self.schema
        measure = by.measure
        if not measure and by.ref.column + by.ref.defined and subject:
            table = by.tables[0]
            own_rows = subject.ref == Ref(table=table) or subject.ref == by.ref
            lasting = not schema.times.has(table) and len(schema.catalog.tables) > 1
            if not own_rows and schema.is_additive(by.ref) and not (lasting and table in subject.tables):
                measure = Measure(aggregate="sum", of=by.ref)
        if not measure and by.ref == Ref():
            if not self.measures and not self.context.partial:
                raise Ambiguity('It does not say what to rank by. Add "by" and a measure.')
            self.order.append(Order(descending=descending))
        elif self.limit and subject and self._is_narrowing(subject, measure):
            basis = measure or Measure(aggregate="max" if descending else "min", of=by.ref)
            self.filters.append(Filter(on=subject.ref, op="top" if descending else "bottom", values=(self.limit,), measure=basis))
            self.limit = self.ranked = None
            self.listed = [item for item in self.listed if item is not subject]
            return
        else:
            if measure:
                self.measures = [measure, *self.measures] if measure not in self.measures else self.measures
            compared = self.timing.comparison and self.timing.comparison.show != "all"
            self.order.append(Order(by=None if compared else measure or by.ref, descending=descending))
        if subject and self.measures and subject not in (*self.listed, *self.groups):
            self.listed.append(subject)
        elif subject and not self.listed and not self.groups:
            self.listed.append(subject)

    def _is_narrowing(self, subject: Item, measure: Measure | None) -> bool:
        """Whether a ranking only picks rows for something else: the staff of the top store."""
        if self.context.partial:
            return False
        if measure is None:
            below = any(not self.context.above(t, subject.tables[0]) for i in self.listed for t in i.tables) if subject.tables else False
            return bool(self.measures) or (below and subject.kind == "table")
        said = [i for i in of_kind(self.items, "measure") if i.start < subject.start and ("said" in i.flags and i.measure != measure or self.limit == 1 and self._after(i).kind == "of")]
        below = subject.kind == "table" and any(not self.context.above(t, subject.ref.table) for i in self.listed for t in i.tables)
        return (bool(said) and not self.context.chinese and subject not in self.listed) or below

    def _sort(self) -> None:
        for item in of_kind(self.items, "order"):
            by = next(iter(of_kind(self.items, "basis")), item) if not item.measure and item.ref == Ref() else item
            if by.measure or by.ref != Ref():
                summed = Measure(aggregate="sum", of=by.ref)
                if by.measure or summed in self.measures:
                    measure = by.measure or summed
                    self.measures += [measure]
                    self.order.append(Order(by=measure, descending=item.descending))
                else:
                    alike = [each for each in self.measures if each.of == by.ref]
                    self.order.append(Order(by=alike[0] if alike else by.ref, descending=item.descending))
            elif self.measures and not item.arg() or self.context.partial:
                self.order.append(Order(descending=item.descending))
            else:
                choices = [i for i in (*self.listed, *self.groups) if not item.arg() or not self.schema.is_number(i.ref)]
                if len(choices) != 1:
                    raise Refusal("It does not say what to sort by.")
                self.order.append(Order(by=choices[0].ref, descending=item.descending))

    def _having(self) -> None:
        for item in of_kind(self.items, "having"):
            subject = self._subject(item, item.measure)
            if item.filter is None or item.measure is None or (subject is None and not self.context.partial):
                raise Refusal(f'It does not say what "{item.text}" is about.')
            test = item.filter.but(on=subject.ref if subject else Ref())
            self.filters.append(test)
            plain = subject is not None and not self.measures and not holds_for_none(test)
            if plain and subject and (subject.kind != "table" or subject in self.listed) and len(self.listed) == 1 and not self.order:
                self.measures.append(item.measure)
            elif subject and subject.kind == "column" and not self.measures:
                self.measures.append(item.measure)

    def _groups(self) -> list[Ref]:
        schema = self.schema
        items = sorted((*self.listed, *self.groups), key=lambda item: item.start)
        if of_kind(self.items, "trend") and not any(item.ref.grain for item in items):
            items.insert(0, Item("group", ref=Ref(grain="month")))
        if self.context.partial:
            return [item.ref for item in items]
        if not self.measures:
            if of_kind(self.items, "spread") and len(items) == 1 and items[0].tables:
                self.measures = [Measure(aggregate="count", of=Ref(table=items[0].tables[0]))]
                return [items[0].ref]
            return self._columns(items)
        refs = [item.ref for item in items]
        homes = {schema.home(measure) for measure in self.measures}
        for item in items:
            if item.kind == "column" and schema.is_quantity(item.ref) and item.tables[0] in homes and not of_kind(self.items, "rank", "having") and item.start > of_kind(self.items, "measure", "column")[0].start:
                raise Refusal(f'It does not say whether to add up or to average "{item.text}".')
        # A customer's name stands for the customer, of whom two may share it.
        for table in dict.fromkeys(t for item in items for t in item.tables[:1] if t not in homes):
            label = [Ref(table=table, column=name) for name in schema.label(table)]
            named = any(item.ref == Ref(table=table) for item in (*self.nouns, *self.groups))
            if len(label) == 1 and label[0] in refs and (named or Ref(table=table) in refs):
                refs = [Ref(table=table) if ref == label[0] else ref for ref in refs]
        return refs

    def _columns(self, items: list[Item]) -> list[Ref]:
        """The columns of a listing."""
        schema = self.schema
        if not items and of_kind(self.items, "everything", "who") and (tables := of_kind(self.nouns, "table")):
            items = tables[:1]
        if any(item.ref.grain for item in self.groups) or any(schema.is_quantity(i.ref) for i in self.listed) and any(g.kind == "group" and g.ref.column and g.arg() != "each" and not schema.is_unique(g.ref.table, g.ref.column) for g in self.groups):
            raise Refusal("It does not say whether to add up or to average. Name the measure.")
        refs: list[Ref] = []
        for item in items:
            if item.ref.column or item.ref.defined or item.ref.grain:
                refs.append(item.ref)
                continue
            table = item.ref.table
            names = schema.label(table)
            if item.kind != "column" and not of_kind(self.items, "everything") and any(i.ref.column and i.ref.table == table for i in items) and not names:
                continue
            if item.kind != "column" and (not names or of_kind(self.items, "everything")):
                names = tuple(column.name for column in schema.table(table).columns)
            refs += [Ref(table=table, column=name) for name in names]
        if of_kind(self.items, "everything") and not of_kind(items, "table"):
            raise Refusal("It does not say whose details to show.")
        shown = [order.by for order in self.order if self.limit and isinstance(order.by, Ref)]
        return refs if self._is_distinct() else refs + shown

    def _is_distinct(self) -> bool:
        if of_kind(self.items, "distinct"):
            return True
        # "Which cities" and "list all categories" ask for each one once.
        only = self.listed[0] if len(self.listed) == 1 and not self.groups else None
        if only is None or only.kind != "column" or self.order or only.owner or of_kind(self.nouns, "table") and self._before(only).kind != "which":
            return False
        column = self.schema.plain(only.ref)
        return not self.schema.is_quantity(only.ref) and not (column and column[1] in self.schema.label(column[0]))

    def _conditions(self, groups: list[Ref]) -> Share | None:
        conds = of_kind(self.items, "cond")
        self._side_by_side(conds, groups)
        is_share = bool(of_kind(self.items, "share", "makes_up", "rate")) and not self.timing.comparison
        part = share_part(self.items, conds, grouped=bool(groups)) if is_share else []
        tests = [test for item in conds if item not in part for test in self._each_of(item, groups)]
        if of_kind(self.items, "both") and len({test.on for test in tests}) == len(tests):
            raise Refusal('It is not clear what "both" applies to.')
        if of_kind(self.items, "both") and any(test.op != "=" for test in tests):
            raise Refusal("It asks for two different rows at once. Write it in SQL.")
        for test in tests:
            twins = [other for other in tests if other != test and other.on == test.on and other.op == test.op == "=" and not other.negated and not test.negated]
            if twins and all(self.context.above(t, self._base(groups)) for t in self.schema.tables_of(test.on)):
                raise Refusal("No row can have both values. Ask for each apart.")
        self.filters += tests
        shared = self.measures[0].filters if self.measures else ()
        if not is_share and all(m.filters == shared and not m.per for m in self.measures) and not of_kind(self.items, "having"):
            self.filters += shared
            self.order = [o.but(by=o.by.but(filters=())) if isinstance(o.by, Measure) else o for o in self.order]
            self.measures = [measure.but(filters=()) for measure in self.measures]
        if not is_share:
            return None
        own = tuple(self._scoped(item) for item in part)
        if not own and not groups and shared:
            own, self.measures = shared, [self.measures[0].but(filters=()), *self.measures[1:]]
        if not own and not groups and not self.context.partial:
            raise Refusal("It does not say which part the share is of.")
        return Share(part=own)

    def _each_of(self, item: Item, groups: list[Ref]) -> list[Filter]:
        test = self._scoped(item)
        if "and" not in item.flags or test.negated:
            return [test]
        if of_kind(self.items, "both"):
            return [test.but(values=(value,)) for value in test.values]
        base = self._base(groups)
        if not all(self.context.above(table, base) for table in item.tables) and test.on not in groups:
            raise Ambiguity(f'It is not clear whether "{item.text}" means both or either. Say which.')
        return [test]

    def _side_by_side(self, conds: list[Item], groups: list[Ref]) -> None:
        """Several values or periods that are to be shown one row each."""
        apart = of_kind(self.items, "each", "apart")
        for item in conds:
            if "several" in item.flags and item.filter and (apart or self.wanted in ("table", "chart") or ("and" in item.flags and self.measures and self.measures[0].aggregate == "avg")) and self.measures and not groups:
                groups.append(item.filter.on)
        if spans := self.timing.several:
            grains = {span.grain for span in spans}
            date = self.timing.time or self._event_date(groups)
            if len(grains) > 1 or not grains <= {"day", "month", "quarter", "year"} or any(s.bound != "in" for s in spans) or not self.measures or of_kind(self.items, "both") or not self.schema.times.has(self._base(groups)):
                raise Refusal("It names several periods. Ask for each apart.")
            self.filters.append(Filter(on=date, op="during", values=spans))
            if not any(group.grain for group in groups) and not of_kind(self.items, "or") and not any("said" in i.flags for i in self.items if i.measure and i.measure.aggregate != "count"):
                groups.insert(0, Ref.model_validate({"grain": grains.pop()}))

    def _event_date(self, groups: list[Ref]) -> Ref:
        date = self.schema.times.of(self._base(groups))
        if date is None:
            raise Refusal("It names several periods. Ask for each apart.")
        return Ref(table=date[0], column=date[1])

    def _base(self, groups: list[Ref]) -> str:
        if self.measures:
            return self.schema.home(self.measures[0])
        tables = [table for ref in groups for table in self.schema.tables_of(ref)]
        return self.schema.lowest(tables or [t for item in self.items for t in item.tables][:1], self._via())

    def _scoped(self, item: Item) -> Filter:
        """The condition. "Invoices that contain Rock" is about whole invoices, and says so."""
        test = item.filter or Filter()
        if test.op in ("exists", "any") or not self.measures or test.negated:
            return test
        home = self.schema.home(self.measures[0])
        side = self.items[self.items.index(item) :] if self.context.chinese else self.items[: self.items.index(item)][::-1]
        side = [i.but(kind="table", ref=Ref(table=i.owner)) if i.measure and i.owner else i for i in side]
        owner = next((i for i in side if i.kind == "table" and not i.flags & {"verb", "owner"} and not any(self.context.above(t, i.ref.table) for t in item.tables)), None)
        if not of_kind(self.items, "contains", "have", "that", "who") or owner is None or not self.context.above(owner.ref.table, home):
            return test
        if owner.ref.table != home and all(self.context.above(table, home) for table in item.tables):
            if not self.schema.times.is_event(owner.ref.table):
                raise Ambiguity(f'It is not clear whether "{item.text}" limits the measure, or only picks the {owner.text}.')
        elif owner.ref.table != home:
            return test
        return Filter(on=Ref(table=item.tables[0]), op="exists", where=(test,), subject=owner.ref.table)

    def _mentions(self, groups: list[Ref]) -> None:
        """A table that is only named must have a related row: customers who placed an order."""
        if self.context.partial and not self.measures:
            return
        base, schema = self._base(groups), self.schema
        used = {t for item in self.items if item.kind != "table" for t in item.tables}
        used |= {t for ref in groups for t in schema.tables_of(ref)}
        used |= {each.on.table for each in self.filters}
        for item in of_kind(self.items, "table"):
            table = item.ref.table
            if table == base and item.via:
                self.filters.append(Filter(on=Ref(table=item.tables[-1]), op="exists"))
            if table == base or item in self.listed or item is self.ranked:
                continue
            if schema.joins.is_above(table, base, self._via()):
                if table not in used and not item.flags & {"verb", "owner"} and self._before(item).kind in ("have", "some"):
                    self.filters.append(Filter(on=item.ref, op="exists"))
                elif table not in used and not schema.times.is_event(table) and not any(self.context.above(t, table) for t in used):
                    self.context.cost += 1
            elif table not in used or (self.timing.period and schema.times.is_event(table)):
                on_way = any(table in (step.target for step in schema.joins.path(base, other, self._via())) for other in used - {""})
                if not on_way or schema.times.has(table) and not schema.times.has(base) and (self.timing.period or self.context.occasion.period):
                    self.filters.append(Filter(on=item.ref, op="exists"))

    def _via(self) -> tuple[str, ...]:
        """What the words say about the way between tables, kept only where there is a choice."""
        names = [name for item in self.items for name in item.via]
        tables = [t for item in self.items for t in (*item.tables, item.owner) if t]
        tree = len(self.schema.joins.edges) < len(self.schema.catalog.tables) - 1
        mentioned = any(item.kind == "table" and item not in self.listed for item in self.items) or any(item.owner for item in self.items)
        return tuple(sorted({*names, *(tables if mentioned and not tree else ())}))

    def _in_unit(self, plan: Plan) -> Plan:
        for item in of_kind(self.items, "in_unit"):
            size = unit_size(item.arg())

            def converted(ref: Ref, unit: str = item.arg(), size: object = size and size[0]) -> Ref:
                stored = unit_size(unit_of(self.schema, ref))
                return ref.but(unit=unit) if stored and stored[0] == size else ref

            measures = {measure: measure.but(of=converted(measure.of)) for measure in plan.measures}
            order = tuple(o.but(by=measures.get(o.by, o.by)) if isinstance(o.by, Measure) else o for o in plan.order)
            plan = plan.but(measures=tuple(measures.values()), groups=tuple(map(converted, plan.groups)), order=order)
        return plan
