"""Find the facts in a result: level, change, who drove it, peak, trend, concentration, outliers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from ttgraph.charts import Columns, inline, read_columns, says, total
from ttgraph.documents.prose.facts import TOP_THREE, WHOLE, Facts
from ttgraph.documents.prose.narrator import Narrator, introduce, sign_of, tell_outlier
from ttgraph.documents.prose.targets import tell_against_target
from ttgraph.documents.prose.timeline import tell_over_time
from ttgraph.language import Formatter, Period
from ttgraph.reading import read_presentation
from ttgraph.sources import Field, Result

_NAMED = 3
_MOST_LISTED = 8


@dataclass(frozen=True)
class _Earlier:
    """The same measure in the period that the result is compared with."""

    when: str
    whole: float | None
    by_name: dict[str, float]


def find_facts(
    wording: str,
    result: Result,
    fields: Sequence[Field],
    formatter: Formatter,
    baseline: Result | None = None,
    sql: str = "",
    period: Period | None = None,
    last_day: date | None = None,
) -> Facts:
    """`baseline` is the result in the period before `period`. The data end on `last_day`."""
    facts, words = Facts(), formatter.phrases("prose")
    if all(value is None for row in result.rows for value in row):
        return Facts([words["no_data"]], fixed=True)
    columns = read_columns(result, fields, wording)
    if not columns.numbers:
        empty = any(field.role not in ("dimension", "time") for field in columns.fields)
        return (
            Facts([words["no_data"]], fixed=True) if empty else _listing(result, columns, formatter)
        )
    partial = any(read_presentation(text).ranking for text in (wording, sql))
    if 0 < len(columns.other) < len(columns.rows):
        # "Other" is no group that could lead or trail.
        rows = [row for at, row in enumerate(columns.rows) if at not in columns.other]
        columns, partial = replace(columns, rows=rows), True
    measure = columns.numbers[0]
    narrator = Narrator(facts, columns.fields[measure], formatter, columns.values(measure))
    narrator.period, narrator.last_day = period, last_day
    # A query that does not depend on the period gives the same rows twice, and shows no change.
    if baseline and (baseline.truncated or (len(result.rows) > 1 and baseline.rows == result.rows)):
        baseline = None
    # The request has named what to compare with.
    baseline = None if columns.role("target") else baseline
    if result.truncated:
        _truncated(narrator, result, columns)
    elif len(columns.rows) == 1:
        _single(narrator, columns, baseline)
    else:
        _several(narrator, columns, baseline, partial)
    return facts


def _listing(result: Result, columns: Columns, formatter: Formatter) -> Facts:
    facts = Facts(fixed=True)
    narrator = Narrator(facts, columns.fields[0], formatter, ())
    names = columns.names(columns.keys, formatter)
    if len(names) <= _MOST_LISTED and not result.truncated:
        narrator.say("listed_all", names=narrator.join(names))
    elif result.truncated and not result.row_count:
        narrator.caveat("cut", shown=formatter.value(len(names)))
    else:
        count = formatter.value(result.row_count or len(names))
        narrator.say("listed", count=count, names=narrator.join(names[:_NAMED]))
    return facts


def _truncated(narrator: Narrator, result: Result, columns: Columns) -> None:
    measure, shown = columns.numbers[0], narrator.formatter.value(len(result.rows))
    whole = result.totals[measure] if measure < len(result.totals) else None
    narrator.facts.fixed = True
    if result.row_count:
        count = narrator.count(WHOLE, result.row_count)
        if narrator.field.additive and whole is not None:
            narrator.say("cut_total", value=narrator.amount(WHOLE, whole), count=count)
        else:
            narrator.say("cut_count", count=count)
    values = [value for value in columns.values(measure) if value is not None]
    low, high = (narrator.amount(WHOLE, value, "bound") for value in (min(values), max(values)))
    narrator.caveat("cut", shown=shown)
    narrator.caveat("cut_range", measure=inline(narrator.field.label), low=low, high=high)


def _single(narrator: Narrator, columns: Columns, baseline: Result | None) -> None:
    facts, formatter = narrator.facts, narrator.formatter
    name = columns.names(columns.keys, formatter)[0] if columns.keys else WHOLE
    earlier = _earlier(columns, baseline, columns.keys, narrator)
    previous = earlier.by_name.get(name) if earlier else None
    rest = [
        i for i in columns.numbers[1:] if columns.fields[i].role == "measure" or previous is None
    ]
    told: set[int] = set()
    for column in (i for i in [columns.numbers[0], *rest] if i not in told):
        field, value = columns.fields[column], columns.values(column)[0] or 0.0
        first = column == columns.numbers[0]
        own = narrator if first else Narrator(facts, field, formatter, [value])
        if field.role == "change" and value:
            size = formatter.value(abs(value), field.format)
            own.say("moved", direction=own.direction(sign_of(value, 0)), size=size)
        else:
            change = own.change(name, value, previous, earlier.when) if first and earlier else ""
            key = "level_of" if name and first else "level"
            own.say(key, name=name, value=own.amount(name, value), change=change)
        if first and tell_against_target(narrator, columns):
            told = {i for i in rest if columns.fields[i].role in ("target", "change")}
    # The checker ties a number to a name, not to one of several measures.
    facts.fixed |= bool(rest) or narrator.field.role == "change"


def _several(narrator: Narrator, columns: Columns, baseline: Result | None, partial: bool) -> None:
    formatter, additive = narrator.formatter, narrator.field.additive
    values = columns.values(columns.numbers[0])
    if None in values:
        narrator.caveat("empty_values", count=formatter.value(values.count(None)))
    keys, crossed = columns.keys, columns.crossed(formatter)
    # Rows of month by region are told as months, then as regions, if they can be added up.
    told = (keys[1:] if columns.timed else keys[:1]) if crossed and additive else keys
    days = columns.days() if columns.timed else [None]
    in_time = None not in days and (additive or len(set(days)) == len(days))
    in_time = in_time and not (partial and days != sorted(days, key=str))
    names = columns.names(told, formatter) or [""] * len(values)
    named = _summed(names, values)
    distinct = bool(told) and ((crossed and additive) or len(set(names)) == len(names))
    earlier = None if partial else _earlier(columns, baseline, told, narrator)
    if in_time:
        by_day = dict(sorted(_summed(days, values).items()))
        grain = columns.fields[keys[0]].grain or "day"
        things = narrator.things(narrator.words["times"][grain])
        _opening(narrator, list(by_day.values()), things, earlier, partial, spread=False)
        tell_against_target(narrator, columns)
        tell_over_time(narrator, by_day, columns.fields[keys[0]], things)
        if not crossed:
            return
    else:
        label = columns.fields[told[0]].label if distinct and len(told) == 1 else None
        numbered = bool(label and says(label, "id"))
        plain = narrator.words["entries" if distinct and not numbered else "rows"]
        things = narrator.things(label) if label and not numbered else plain
        known = list(named.values()) if distinct else [v for v in values if v is not None]
        whole = columns.whole[columns.numbers[0]] if columns.whole else None
        if whole is not None and not additive:
            narrator.say("overall", value=narrator.amount(WHOLE, float(whole)))
        _opening(narrator, known, things, earlier, partial, spread=True)
        tell_against_target(narrator, columns)
        if not distinct and additive and len(known) > 1:
            low, high = (narrator.amount(WHOLE, v, "bound") for v in (min(known), max(known)))
            narrator.say("rows_range", low=low, high=high)
    if distinct:
        _ranking(narrator, named, things, partial, brief=in_time or bool(columns.role("target")))
        if earlier and additive:
            _drivers(narrator, named, earlier)
        narrator.facts.other_names += [
            name for name in named if name not in narrator.facts.subjects
        ]
    narrator.facts.fixed |= partial or not (distinct or in_time) or narrator.field.role == "change"


def _summed(names: Iterable[Any], values: Iterable[float | None]) -> dict[Any, float]:
    groups: dict[Any, list[float]] = {}
    for name, value in zip(names, values, strict=True):
        if value is not None:
            groups.setdefault(name, []).append(value)
    return {name: total(group) or 0.0 for name, group in groups.items()}


def _earlier(
    columns: Columns, baseline: Result | None, keys: list[int], narrator: Narrator
) -> _Earlier | None:
    column, formatter, period = columns.role("previous"), narrator.formatter, narrator.period
    when = (column and columns.fields[column].when) or narrator.words["earlier"]
    if column is None or column == columns.numbers[0]:
        if not baseline or not baseline.rows or len(baseline.columns) != len(columns.fields):
            return None
        column, when = columns.numbers[0], narrator.words["previous"]
        if period and period.grain != "range":
            when = formatter.period(period.shifted("previous"))
        rows = read_columns(baseline, columns.fields, "").rows
        columns = Columns(columns.fields, rows, columns.keys, columns.numbers)
    elif columns.fields[column].format != columns.fields[columns.numbers[0]].format:
        formats = {columns.fields[i].format for i in (column, columns.numbers[0])}
        if "percent" in formats or sum(f.role == "measure" for f in columns.fields) > 1:
            return None
    values = columns.values(column)
    names = columns.names(keys, formatter) or [WHOLE] * len(values)
    return _Earlier(when, total(values), _summed(names, values))


def _opening(
    narrator: Narrator,
    values: list[float],
    things: str,
    earlier: _Earlier | None,
    partial: bool,
    spread: bool,
) -> None:
    said = {"count": narrator.count(WHOLE, len(values)), "things": things}
    if narrator.field.additive:
        whole = total(values) or 0.0
        change = narrator.change(WHOLE, whole, earlier.whole, earlier.when) if earlier else ""
        named_total = narrator.field.label.lower().startswith("total")
        key = "total_listed" if partial else "total_named" if named_total else "total"
        narrator.say(key, value=narrator.amount(WHOLE, whole), change=change, **said)
        if len(values) > 1 and min(values) == max(values):
            narrator.say("each_same", value=narrator.amount(WHOLE, values[0], "bound"))
    elif min(values) == max(values):
        narrator.say("same", value=narrator.amount(WHOLE, values[0]), **said)
    elif spread:
        low, high = (narrator.amount(WHOLE, value, "bound") for value in (min(values), max(values)))
        narrator.say("spread", low=low, high=high, **said)


def _ranking(
    narrator: Narrator, named: dict[str, float], things: str, partial: bool, brief: bool
) -> None:
    ranked, values = sorted(named, key=lambda name: -named[name]), list(named.values())
    if min(values) == max(values):
        return
    whole = total(values) or 0.0
    has_shares = narrator.field.additive and not partial and min(values) >= 0
    among = narrator.words["among"] if partial else ""

    def level_with(name: str) -> list[str]:
        return [other for other in ranked if not sign_of(named[other], named[name])]

    def shown(name: str) -> str:
        if has_shares:
            narrator.percent(name, named[name] / whole * 100, "share")
        return introduce(narrator, name, named[name], values)

    top, told = level_with(ranked[0]), []
    if len(top) > _NAMED:
        value = narrator.amount(WHOLE, named[top[0]], "bound")
        count = narrator.count(WHOLE, len(top))
        narrator.say("many_tied", count=count, things=things, among=among, value=value)
    elif len(top) > 1:
        value = [shown(name) for name in top][-1]
        narrator.say("first_tied", names=narrator.join(top), among=among, value=value)
    else:
        # Naming one of several that are level would rank it above the others.
        told = [name for name in ranked[1:_NAMED] if level_with(name)[-1] in ranked[:_NAMED]]
        listed = [narrator.phrase("follower", name=name, value=shown(name)) for name in told]
        followers = narrator.phrase("followers", names=narrator.join(listed)) if told else ""
        part = (
            narrator.formatter.value(named[top[0]] / whole * 100, "percent") if has_shares else ""
        )
        share = narrator.phrase("share", share=part) if part else ""
        value = shown(top[0])
        narrator.say(
            "first", name=top[0], among=among, value=value, share=share, followers=followers
        )
    if brief:
        return
    if has_shares and len(ranked) > _NAMED + 1 and len(top) <= _NAMED:
        three = total([named[name] for name in ranked[:_NAMED]]) or 0.0
        narrator.amount(TOP_THREE, three)
        narrator.say(
            "concentration", share=narrator.percent(TOP_THREE, three / whole * 100, "share")
        )
    if ranked[-1] not in told and len(level_with(ranked[-1])) == 1:
        narrator.say("last", name=ranked[-1], among=among, value=shown(ranked[-1]))
    # Sums by group are skewed by nature, and a leader's share has already said so.
    if not has_shares and not partial:
        tell_outlier(narrator, named)


def _drivers(narrator: Narrator, named: dict[str, float], earlier: _Earlier) -> None:
    before = earlier.by_name
    moves = {name: named.get(name, 0) - before.get(name, 0) for name in {**named, **before}}
    sign = sign_of(total(list(named.values())) or 0.0, earlier.whole or 0.0)
    if not sign or len(moves) < 2 or earlier.whole is None:
        return
    order = sorted(moves, key=lambda name: -moves[name] * sign)
    if not sign_of(moves[order[0]], moves[order[1]]):
        return

    def size(name: str, mover: int) -> str:
        narrator.facts.about(name).mover = mover
        narrator.movement(name, named.get(name, 0), before.get(name, 0))
        return narrator.amount(name, moves[name], "change")

    counter, last = "", order[-1]
    if sign_of(moves[last], 0) == -sign:
        direction = narrator.direction(-sign)
        counter = narrator.phrase("counter", name=last, direction=direction, size=size(last, -sign))
    key = "driver_up" if sign > 0 else "driver_down"
    narrator.say(key, name=order[0], size=size(order[0], sign), counter=counter)
