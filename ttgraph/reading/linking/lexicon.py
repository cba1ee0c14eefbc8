"""Finds the tables, columns and definitions that some words may name."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from ttgraph.language import has_chinese, load, stem
from ttgraph.plans import Metric, Named, home_of, unit_of, unit_size
from ttgraph.reading.linking.fitting import HELPING, LINKS, Name, fitted
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import Phrases, Token, key_of
from ttgraph.reading.measures import rows_counted, sole_sum_of, targets
from ttgraph.semantics import (
    Entry,
    Ref,
    Refusal,
    Schema,
    Words,
    entries,
    expanded,
    groups_of,
    pieces,
    singular,
    table_of,
    word_class,
)
from ttgraph.semantics import Metric as Definition

DEFINED = -0.6
"""A business's own word for a thing beats a column that happens to have that name."""
STEM, SYNONYM = 0.35, 0.5
SHADOWED = 1.0
"""What it costs to take a word for a table, where it also names a metric or a target."""
_LONGEST_NAME = 7
_DEEDS = ("ment", "al", "ery", "ion", "ure")
_FORMS = ("ed", "ing", *_DEEDS)


def root(word: str) -> str:
    """One form for a verb and the nouns made of it: rented and rental, shipped and shipment."""
    word = singular(word)
    base = stem(table_of("deeds").get(word, (word,))[0])
    for ending in ("ment", "al", "i"):
        if base.endswith(ending) and len(base) >= len(ending) + 3 and word.endswith(_DEEDS):
            base = stem(base.removesuffix(ending))
            break
    return base[:-1] if base[-2:] == "ll" else base


class Lexicon:
    def __init__(self, schema: Schema, *, chinese: bool) -> None:
        self._schema = schema
        self._chinese = chinese
        self._exact: Phrases[Item] = Phrases()
        self._translations: Phrases[tuple[Words, float]] = Phrases()
        self._short: dict[str, Item] = {}
        self._names: list[Name] = []
        self._having: dict[str, set[int]] = defaultdict(set)
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._tables = {schema.words(table.name)[-1:] for table in schema.catalog.tables}
        self._targets = {
            t for m in targets(schema) for t in schema.formula(m.name, "metrics").tables
        }
        self._targets = {t for t in self._targets if word_class("targets") & set(schema.words(t))}
        for table in schema.catalog.tables:
            self._add_table(table.name)
        self._add_definitions()
        for noun in word_class("short_nouns") if chinese else ():
            self._add_short_noun(noun)
        for word in self._having:
            self._stems[root(word)].add(word)
            if has_chinese(word):
                self._translations.add(tuple(word), ((word,), 0.0))
        for word, meanings in table_of("glossary").items() if chinese else ():
            for rank, meaning in enumerate(meanings):
                self._translations.add(tuple(word), (tuple(meaning.split("+")), 0.1 + 0.2 * rank))

    def _add(self, item: Item, written: str, words: Words, context: Words = ()) -> None:
        if self._chinese or not has_chinese(written):
            self._exact.add(key_of(written), item)
        for word in (*words, *context):
            self._having[word].add(len(self._names))
        self._names.append(Name(item, words, context, frozenset(LINKS & set(pieces(written)))))

    def _add_table(self, table: str) -> None:
        schema = self._schema
        own, dates = schema.words(table), schema.times.dates(table)
        rows = Item("table", ref=Ref(table=table), tables=(table,))
        if table in self._targets:
            rows = rows.but(cost=SHADOWED)
        if (counted := rows_counted(schema, table).of).column:
            # Where an order has several rows, "orders" are their numbers, and not the rows.
            things = Item("column", ref=counted, tables=(table,)).flagged("things")
            self._add(things, schema.table(table).bare_name, own)
            rows = rows.but(cost=0.3)
        self._add(rows, schema.table(table).bare_name, own)
        for column in schema.table(table).columns:
            ref, words = Ref(table=table, column=column.name), schema.words(table, column.name)
            item = Item("column", ref=ref, tables=(table,), cost=0.1)
            if table in self._targets and word_class("amount") >= set(words):
                item = item.but(cost=SHADOWED)
            if edge := schema.joins.key(table, column.name):
                role = tuple(word for word in words if word not in word_class("identifiers"))
                item = item.but(via=(edge.name,), cost=0.15)
                if role and role != schema.words(edge.parent) and edge.parent != table:
                    parent = Item("table", ref=Ref(table=edge.parent), tables=(edge.parent, table))
                    parent = parent.but(via=(edge.name,), cost=0.2)
                    # `branch_id` that points at `bank.branch_id` is a name for banks, not a role.
                    referred = schema.words(edge.parent, edge.references[0])
                    named = schema.label(edge.parent)
                    if set(role) <= {*schema.words(edge.parent), *(referred if named else ())}:
                        parent = parent.but(via=(), tables=(edge.parent,))
                    self._add(parent, " ".join(role), role, schema.words(edge.parent))
            self._add(item, column.name, words, own)
            if words[-1:] == ("email",):
                self._add(item.but(cost=0.2), f"{column.name} address", (*words, "address"), own)
            if tuple(pieces(column.name))[-1:] in (("at",), ("on",)) and column.name in dates:
                self._add(item.but(cost=0.2), " ".join((*words, "date")), (*words, "date"), own)
            if schema.label(table) == (column.name,):
                self._add(item.but(cost=0.25), "name", ("name",), own)
            if schema.key(table) == (column.name,) and column.name.lower().endswith("id"):
                self._add(item.but(cost=0.2), "id", ("id",), own)
            size = unit_size(unit_of(schema, ref)) if column.kind in ("integer", "number") else None
            if size and size[0] == "time" and len(schema.own_words(table, column.name)) == 1:
                for name in entries(load("planner_names")["durations"]):
                    self._add(item.but(cost=0.4), name, ())
        self._add_things(table)
        if len(schema.catalog.tables) == 1 and dates:
            # The rows of a sheet with an order date are orders, if no order has several rows.
            events = word_class("events") & set(schema.words(table, dates[0]))
            ids = [
                c.name
                for c in schema.table(table).columns
                if events & set(schema.words(table, c.name)) and schema.is_identifier(table, c.name)
            ]
            if events and all(schema.is_unique(table, name) for name in ids):
                self._add(rows.but(cost=0.3), min(events), (min(events),))
            elif events:
                self._add(
                    Item("column", ref=Ref(table=table, column=ids[0]), tables=(table,), cost=0.3),
                    min(events),
                    (min(events),),
                )
        if len(schema.label(table)) == 2:
            whole = Item("column", ref=Ref(table=table), tables=(table,), cost=0.1)
            self._add(whole, "full name", ("name",), own)
            self._exact.add(key_of("first and last name"), whole)

    def _add_short_noun(self, noun: str) -> None:
        tables = [table for table in self._schema.catalog.tables if len(table.bare_name) > 1]
        found = [t for t in tables if t.bare_name.endswith(noun)]
        found = found or [t for t in tables if t.bare_name[0] == noun and len(t.bare_name) == 2]
        if len(found) == 1:
            name = found[0].name
            self._short[noun] = Item("table", ref=Ref(table=name), tables=(name,), cost=0.3)

    def _add_things(self, table: str) -> None:
        """A sheet has no table of customers, but `Customer ID` and `Customer Name` name them."""
        schema, found = self._schema, dict[Words, str]()
        for column in schema.table(table).columns:
            *thing, last = schema.words(table, column.name) or ("",)
            is_own = not thing or tuple(thing[-1:]) in self._tables
            is_own = is_own or set(thing) <= set(schema.words(table))
            is_first = last == "id" and tuple(thing) not in found
            if (
                not is_own
                and (last == "name" or is_first)
                and not schema.joins.key(table, column.name)
            ):
                found[tuple(thing)] = column.name
        for words, name in found.items():
            item = Item("column", ref=Ref(table=table, column=name), tables=(table,), cost=0.2)
            self._add(item.flagged("things"), " ".join(words), words)

    def _add_definitions(self) -> None:
        schema, definitions = self._schema, self._schema.definitions
        for metric in definitions.metrics.values():
            measure = Metric(metric.name)
            # A metric that cannot be worked out is still a word, and the compiler says why not.
            tables: tuple[str, ...] = ()
            with suppress(Refusal):
                tables = (home_of(schema, measure),)
            item = Item("measure", measure=measure, tables=tables)
            self._define(metric, item)
            if short := self._short_name(metric):
                self._exact.add(short, item)
        heads = [m for m in definitions.metrics.values() if _counts_people(m)]
        for measure in [Metric(m.name) for m in heads] * (len(heads) == 1):
            tables = (home_of(schema, measure),)
            self._exact.add(
                key_of("people"), Item("measure", measure=measure, tables=tables, cost=0.8)
            )
        for dimension in definitions.dimensions.values():
            ref = Ref(defined=dimension.name)
            self._define(dimension, Item("column", ref=ref, tables=dimension.tables))
        for formula in definitions.filters.values():
            test = Named(formula.name)
            self._define(formula, Item("cond", filter=test, tables=formula.tables))
        for entry in definitions.tables.values():
            item = Item("table", ref=Ref(table=entry.name), tables=(entry.name,))
            self._define(entry, item, own_name=False)
        for column in definitions.columns.values():
            ref = Ref(table=column.table, column=column.column)
            self._define(column, Item("column", ref=ref, tables=(column.table,)), own_name=False)

    def _short_name(self, metric: Definition) -> Words:
        """ "Nights" for the one metric that sums a column of nights, so that its rules apply."""
        schema, last = self._schema, self._schema.split(metric.name)[-1:]
        for table, column in metric.columns[:1]:
            is_plain = last not in self._tables and word_class("generic").isdisjoint(last)
            is_sole = sole_sum_of(schema, Ref(table=table, column=column)) == Metric(metric.name)
            if is_plain and is_sole and schema.words(table, column)[-1:] == last:
                return last
        return ()

    def _define(self, entry: Entry, item: Item, *, own_name: bool = True) -> None:
        item = item.but(cost=DEFINED if item.kind != "table" else -0.1).flagged("defined")
        for name in (entry.name, *entry.aliases) if own_name else entry.aliases:
            words = self._schema.split(name)
            if name.startswith("A "):
                self._exact.add(key_of(name), item)  # Any grade is not one of the "A grades".
                continue
            if self._chinese or not has_chinese(name):
                self._add(item, name, words)
            if item.measure and words[1:] and words[0] in word_class("accounting"):
                # The margin is the gross margin, unless something else has that name.
                self._exact.add(words[1:], item.but(cost=0.4))
            if item.measure and self._chinese and (short := _without_its_head(name)):
                self._exact.add(key_of(short), item.but(cost=0.45))
                self._exact.add(key_of(f"{short}总{name[len(short) :]}"), item)
            for other in _as_an_outlay(name) if item.measure else ():
                self._exact.add(key_of(other), item.but(cost=0.2))
            # With "tickets sold" defined and no table of tickets, tickets are those sold.
            if item.measure and words[1:] == ("sold",) and words[:1] not in self._tables:
                self._exact.add(words[:1], item.but(cost=0.3))

    def at(self, tokens: list[Token], start: int) -> Iterator[tuple[int, Item]]:
        """Each thing that the words from one token on may name, with the token after them."""
        yield from self._exact.at(tokens, start)
        short = self._short.get(tokens[start].word)
        if short and start and tokens[start - 1].word in word_class("determiners"):
            yield start + 1, short
        yield from self._grown(tokens, start, start, (), None, 0.0)

    def _readings(self, tokens: list[Token], at: int) -> Iterator[tuple[int, Words, float]]:
        """The words of names that a token, or a Chinese word from it on, may stand for."""
        token = tokens[at]
        if token.chinese:
            for end, (words, cost) in self._translations.at(tokens, at):
                yield end, words, cost
                for other in (
                    self._stems.get(root(words[0]), set()) - set(words) if len(words) == 1 else ()
                ):
                    yield end, (other,), cost + 0.1
            return
        words = expanded(token.word) if token.word != "no" else (token.word,)
        yield at + 1, words, 0.0
        if at and tokens[at - 1].word == "who":
            # Who manages it is its manager.
            verb = root(token.word)
            doers = (w for w in self._having if w.endswith(("er", "or")) and stem(w[:-2]) == verb)
            yield from ((at + 1, (doer,), 0.0) for doer in doers)
        if len(words) == 1 and not any(item.measure for item in self._exact.get((token.key,))):
            for other in self._stems.get(root(token.word), set()) - {words[0]}:
                if any(w.endswith(_FORMS) or w in table_of("deeds") for w in (token.key, other)):
                    yield at + 1, (other,), STEM
            for other in groups_of("synonyms").get(words[0], ()):
                yield at + 1, (other,), SYNONYM
        if at + 1 < len(tokens):
            joined = (
                token.word + tokens[at + 1].key,
                token.word.removesuffix("ed") + tokens[at + 1].key,
            )
            for word in dict.fromkeys(joined):
                yield at + 2, expanded(word), 0.1

    def _grown(
        self,
        tokens: list[Token],
        start: int,
        at: int,
        said: Words,
        names: set[int] | None,
        cost: float,
    ) -> Iterator[tuple[int, Item]]:
        if at >= len(tokens) or len(said) > _LONGEST_NAME:
            return
        if said and tokens[at].word in LINKS | HELPING:
            yield from self._grown(tokens, start, at + 1, said, names, cost)
            return
        for end, words, extra in self._readings(tokens, at):
            left = names
            for word in words:
                having = self._having.get(word, set())
                left = having if left is None else left & having
            if not left or set(words) & set(said):
                continue
            for number in left:
                item = fitted(
                    self._schema,
                    self._tables,
                    self._names[number],
                    (*said, *words),
                    tokens[start:end],
                )
                # A table's name is understood beside its column's only if it is said exactly.
                if item and not (item.owner and tokens[start].chinese and cost > 0.25):
                    yield end, item.but(cost=item.cost + cost + extra)
            yield from self._grown(tokens, start, end, (*said, *words), left, cost + extra)


def _counts_people(metric: Definition) -> bool:
    """Whether it adds up those who came, which "how many people" asks for."""
    names = {singular(name) for name in (metric.name, *metric.aliases)}
    return bool(names & word_class("comers")) and metric.sql.startswith("SUM(")


def _as_an_outlay(name: str) -> Iterator[str]:
    """The maintenance cost is the maintenance spend too, and what was spent on maintenance."""
    chinese = has_chinese(name)
    words = [word for word in word_class("outlays") if has_chinese(word) == chinese]
    said = name if chinese else " ".join(map(singular, pieces(name)))
    joint = "" if chinese else " "
    for on in (said.removesuffix(joint + w) for w in words if said.endswith(joint + w)):
        if len(on) > 1 and on not in word_class("accounting") | {"average", "unit"}:
            yield from (on + joint + word for word in words)
            yield from (
                () if chinese else (f"{verb} on {on}" for verb in ("spend", "spent", "spending"))
            )


def _without_its_head(name: str) -> str:
    """简历 of 简历数, and 在职快递员 of 在职快递员数."""
    heads = (head for head in word_class("heads") if name.endswith(head))
    short = name.removesuffix(max(heads, key=len, default=""))
    return short if short != name and len(short) > 1 else ""
