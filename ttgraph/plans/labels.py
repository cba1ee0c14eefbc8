"""The names of a plan's parts for a reader."""

from functools import cache

from ttgraph.language import Period, has_chinese, load
from ttgraph.plans import algebra as a
from ttgraph.plans.days import TimeStep
from ttgraph.plans.query import Binding
from ttgraph.plans.traits import traits_of
from ttgraph.semantics import Entry, Ref, Schema, spoken, table_of


@cache
def _chinese() -> dict[str, str]:
    """The first Chinese word that the glossary has for each English one."""
    return {words[0]: word for word, words in reversed(table_of("glossary").items())}


class Labels:
    def __init__(self, schema: Schema, language: str) -> None:
        self.schema = schema
        self.language = language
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
        if ref.sql:
            return ref.sql.replace('"', "")
        if ref == Ref():
            return self.say("day")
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

    def group(self, group: a.Group) -> str:
        if isinstance(group, a.Cycle):
            return self.say(group.unit)
        if isinstance(group, a.Cohort | a.Age):
            phrase = "cohort" if isinstance(group, a.Cohort) else "age"
            return self.say(phrase, self.say(f"unit_{group.grain}"))
        ref = group.each if isinstance(group, a.Top) else group
        assert isinstance(ref, Ref)
        return self.name(ref)

    def measure(self, measure: a.Measure) -> str:
        say, name = self.say, self.measure
        match measure:
            case a.Metric(metric):
                return self.name(Ref(defined=metric), "metrics")
            case a.Aggregate(function, of) if of.column or of.defined or of.grain or of.sql:
                said = function == "sum" and self.schema.is_additive(of)
                return self.name(of) if said else self.aggregate(measure, self.name(of))
            case a.Aggregate(_, of):
                return say("count", self.rows(of.table))
            case a.Rollup(_, of, per):
                each = say("list").join(map(self.group, per))
                return self.aggregate(measure, say("per", name(of), each))
            case a.Number(value):
                return value.name if isinstance(value, Binding) else str(value)
            case a.Arithmetic(left, "/", a.Aggregate("count" | "distinct", of)):
                return say("per", name(left), self.name(of))
            case a.Arithmetic(left, "/", right) if not isinstance(right, a.Number):
                return say("per", name(left), name(right))
            case a.Arithmetic(left, op, right):
                return say(f"sign {op}", name(left), name(right))
            case a.Share(part, whole) if self._is_target(whole) and not self._is_target(part):
                return say("attainment", name(whole))
            case a.Share(part, whole):
                return (
                    say("share")
                    if is_part_of(part, whole)
                    else say("percent_of", name(part), name(whole))
                )
            case a.Change(_, base, shown):
                against = "variance" if self._is_target(base) else "change"
                return say({"amount": against, "percent": f"{against}_percent"}.get(shown, shown))
            case a.Where(of, conditions):
                parts = [part for each in conditions for part in self.marks(each)]
                return say("qualified", name(of), say("list").join(parts)) if parts else name(of)
            case a.Window():
                return self.window(measure, name(measure.of) if measure.of else "")
            case a.Total(of) | a.Overall(of):
                return say("all", name(of))
            case a.During(of, span):
                period = span.phrase or (
                    span.start
                    and span.end
                    and Period(span.start, span.end, span.grain).label(self.language)
                )
                return say("qualified", name(of), period) if period else name(of)
            case a.Dated(of, date):
                return say("qualified", name(of), self.name(date))
            case a.Call(_, (first, *_)):
                return name(first)
        if isinstance(measure, TimeStep):
            return self.moved(measure, name(measure.of))
        return say("result")

    def _is_target(self, measure: a.Measure) -> bool:
        return bool(traits_of(self.schema, measure).target_of)

    def aggregate(self, measure: a.Aggregate | a.Rollup, of: str) -> str:
        return self.say(measure.function, of, f"{100 * (measure.fraction or 0):g}")

    def window(self, window: a.Window, of: str) -> str:
        if window.ranks:
            return self.say("rank")
        if window.function in ("lag", "lead"):
            return self.say(window.function, of, window.cells or 1)
        if window.function == "sum" and window.order and not window.cells:
            return self.say("cumulative", of)
        of = self.say(window.function, of, "")
        return self.say(
            "moving" if window.cells else "running" if window.order else "all", of, window.cells
        )

    def moved(self, step: TimeStep, of: str) -> str:
        say = self.say
        match step:
            case a.Shift(_, "previous" | "year" as by, 1):
                return say("previous" if by == "previous" else "last_year", of)
            case a.Shift(_, by, count):
                return say("earlier" if count > 0 else "later", of, abs(count), say(f"unit_{by}"))
            case a.ToDate(_, since):
                return (
                    say("cumulative", of)
                    if since == "ever"
                    else say("to_date", of, say(f"unit_{since}"))
                )
            case a.Trailing(_, count, unit):
                return say("trailing", of, count, say(f"unit_{unit}"))
            case a.FirstDay(_, unit):
                return say("first_day", of, say(f"unit_{'previous' if unit == 'day' else unit}"))
        return say("opening" if traits_of(self.schema, step.of).balance else "until_then", of)

    def marks(self, test: a.Condition) -> list[str]:
        """The few words that set a filtered measure's heading apart."""
        match test:
            case a.In(_, values):
                return [value for value in values if isinstance(value, str)]
            case a.Compare(_, "=", str() as value) | a.Matches(_, _, value):
                return [value]
            case a.Named(name):
                return [self.name(Ref(defined=name), "filters")]
            case a.AmongTop(_, count, _, descending):
                return [self.say("top_few" if descending else "bottom_few", count)]
            case a.Seen(_, a.Before()):
                return [self.say("returning")]
            case a.Not(a.Seen(_, by)):
                return [self.say("new" if isinstance(by, a.Before) else "lost")]
            case a.Not(inner):
                return [self.say("other_than", mark) for mark in self.marks(inner)]
        return []


def is_part_of(part: a.Measure, whole: a.Measure) -> bool:
    """Whether one is the same measure as the other, over fewer rows."""
    inner = part.of if isinstance(part, a.Where) else None
    return whole == inner or (isinstance(whole, a.Total | a.Overall) and whole.of in (part, inner))
