"""The names of a plan's parts for a reader, and what each column of its result means."""

from functools import cache

from ttgraph.language import has_chinese, load
from ttgraph.plans.plan import Measure
from ttgraph.semantics import Entry, Ref, Schema, spoken, table_of
from ttgraph.sources import Field


@cache
def _chinese() -> dict[str, str]:
    """The first Chinese word that the glossary has for each English one."""
    return {words[0]: word for word, words in reversed(table_of("glossary").items())}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Labels:
    def __init__(self, schema: Schema, language: str) -> None:
        self.schema = schema
        self.chinese = language.startswith("zh")
        self._phrases = load("planner_readings")["zh" if self.chinese else "en"]

    def say(self, phrase: str, *parts: object) -> str:
        return str(self._phrases[phrase]).format(*parts)

    def name(self, ref: Ref, kind: str = "") -> str:
        if ref.since:
            plain = ref.but(since=None, unit="")
            return self.say(
                "elapsed", self._unit(ref.unit or "day"), self.name(ref.since), self.name(plain)
            )
        if ref.grain:
            return self.say(ref.grain)
        if ref.unit:
            return self.say("in_unit", self.name(ref.but(unit="")), self._unit(ref.unit))
        definitions = self.schema.definitions
        if ref.defined:
            formula = self.schema.formula(ref.defined, *([kind] if kind else []))
            return self._in_language(formula, formula.name, self.schema.split(formula.name))
        words = self.schema.words(ref.table, ref.column)
        if ref.column:
            entry = definitions.columns.get(f"{ref.table}.{ref.column}")
            name = self._in_language(entry, spoken(ref.column), words)
            if words in (("name",), ("title",), ("id",), ("total",)) and not (
                entry and name in entry.aliases
            ):
                return self.say("owned", self.name(Ref(table=ref.table)), name)
            return name
        bare = self.schema.table(ref.table).bare_name
        plain_name = bare if has_chinese(bare) else " ".join(words)
        return self._in_language(definitions.tables.get(ref.table), plain_name, words)

    def rows(self, table: str) -> str:
        """A table's rows, in the plural."""
        name = self.name(Ref(table=table))
        if self.chinese or not name.isascii() or name.endswith(("staff", "data")):
            return name
        if name.endswith("y") and name[-2:-1] not in "aeou":
            return name[:-1] + "ies"
        return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")

    def _unit(self, unit: str) -> str:
        return _chinese().get(unit, unit) if self.chinese else f"{unit}s"

    def _in_language(self, entry: Entry | None, name: str, words: tuple[str, ...]) -> str:
        aliases = entry.aliases if entry else ()
        fitting = [text for text in (name, *aliases) if has_chinese(text) == self.chinese]
        if fitting or not self.chinese:
            return fitting[0] if fitting else name
        parts = [_chinese().get("+".join(words))]
        parts = parts if all(parts) else [_chinese().get(word) for word in words]
        return "".join(map(str, parts)) if all(parts) else name

    def measure(self, measure: Measure) -> str:
        if measure.per:
            below = measure.per
            each = below.aggregate in ("count", "distinct")
            bottom = self.name(below.of) if each and not below.filters else self.measure(below)
            return self.say("per", self.measure(measure.but(per=None)), bottom)
        of = measure.of
        if measure.aggregate == "metric":
            name = self.name(of, "metrics")
        elif of.column or of.defined or of.grain:
            name = self.name(of)
            said = measure.aggregate == "sum" and self.schema.is_additive(of)
            name = name if said else self.say(measure.aggregate, name)
        else:
            name = self.say("count", self.rows(of.table))
        parts = [str(v) for each in measure.filters for v in each.values if isinstance(v, str)]
        parts += [self.name(each.on, "filters") for each in measure.filters if each.op == "defined"]
        return self.say("qualified", name, self.say("list").join(parts)) if parts else name

    def counts(self, measure: Measure) -> bool:
        if measure.per or measure.aggregate != "metric":
            return not measure.per and measure.aggregate in ("count", "distinct")
        return self._is_one(measure, "COUNT(")

    def is_sum(self, metric: Measure) -> bool:
        return self._is_one(metric, "SUM(")

    def _is_one(self, measure: Measure, function: str) -> bool:
        """Whether a metric is made of that aggregate alone, with nothing divided by one."""
        sql = self.schema.formula(measure.of.defined, "metrics").sql.upper()
        others = {"SUM(", "COUNT(", "AVG(", "MIN(", "MAX("} - {function}
        divided = "/" in sql and function in sql.split("/", 1)[1]
        return function in sql and not divided and not any(other in sql for other in others)

    def measure_field(self, measure: Measure) -> Field:
        top = measure.but(per=None)
        additive = top.aggregate in ("sum", "count")
        if top.aggregate == "metric":
            metric = self.schema.definitions.metrics[
                self.schema.formula(top.of.defined, "metrics").name
            ]
            form = metric.format or ("integer" if self.counts(top) else None)
            additive = self.is_sum(top) or self.counts(top)
            additive = additive and "DISTINCT" not in metric.sql.upper()
        elif self.counts(top):
            form = "integer"
        else:
            form = self._format(top.of)
        if form in ("integer", "year", "id") and (measure.per or top.aggregate == "avg"):
            form = "number"
        if measure.per and not self.counts(measure.per):
            form = None
        form = "percent" if measure.per and measure.percent else form
        label = capital(self.measure(measure))
        return Field(label, "measure", form, additive=additive and not measure.per)

    def _format(self, ref: Ref) -> str | None:
        column = self.schema.plain(ref)
        if column is None or ref.since or ref.unit:
            return None
        entry = self.schema.definitions.columns.get(".".join(column))
        if entry and entry.format:
            return entry.format
        if self.schema.times.form(*column) == "year":
            return "year"
        if not self.schema.is_quantity(ref):
            return "id" if self.schema.is_number(ref) else None
        return None

    def field(self, ref: Ref) -> Field:
        label = capital(self.name(ref))
        if ref.grain:
            return Field(label, "time", grain=ref.grain)
        column = self.schema.plain(ref)
        if column is None and not ref.defined:
            return Field(label, "dimension", None if self.schema.label(ref.table) else "id")
        form = self._format(ref)
        if form == "year":
            return Field(label, "time", form, "year")
        if column and not ref.since and self.schema.column(*column).kind == "date":
            return Field(label, "time", grain="day")
        return Field(label, "dimension", form)

    def listed(self, ref: Ref) -> Field:
        """In a listing, a quantity is a measure of its row."""
        field = self.field(ref)
        if not self.schema.is_quantity(ref):
            return field
        return Field(field.label, "measure", field.format, additive=self.schema.is_additive(ref))
