"""Filling a template: its blocks are expanded, and each placeholder becomes a piece."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeGuard

from ttgraph.charts import cells
from ttgraph.documents.answers import Filled, fields_of, is_empty, kind_of, within_limit
from ttgraph.documents.empties import no_value
from ttgraph.documents.marks import MARK, mark, printable
from ttgraph.documents.parameters import held_text, parameter_value
from ttgraph.documents.patterns import format_for, in_pattern, restyled
from ttgraph.documents.pieces import (
    Piece,
    Words,
    cell_text,
    figure_of,
    is_coded,
    named_totals,
    table_of,
)
from ttgraph.documents.rewording import reworded
from ttgraph.documents.tables import shortened
from ttgraph.documents.tags import Section
from ttgraph.documents.template import Placeholder, Template
from ttgraph.documents.values import Gap, as_list, sole_column
from ttgraph.documents.words import folded, say, separator
from ttgraph.errors import RunError
from ttgraph.language import Formatter, is_number, parse_format
from ttgraph.plans import Occasion
from ttgraph.settings import DocumentSettings
from ttgraph.sources import Field, Result

MAX_CHARACTERS = 100_000_000

_CLOSERS = (")", "）", "]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class _Rows:
    """The result that an `each` block walks through."""

    def __init__(self, filled: Filled, result: Result, fields: tuple[Field, ...]) -> None:
        self.key, self.filled, self.result, self.fields = filled.key, filled, result, fields
        self.at = 0
        self.texts: dict[str, list[str]] = {}

    def column(self, name: str, *, by_position: bool) -> int | None:
        labels = [field.label for field in self.fields]
        positions = map(str, range(1, len(labels) + 1)) if by_position else ()
        for names in (self.result.columns, labels, positions):
            found = [n for n, each in enumerate(names) if folded(each) == folded(name)]
            if len(found) == 1:
                return found[0]
        return None


class Filling:
    """One template, filled for one occasion."""

    def __init__(
        self,
        template: Template,
        filled: Mapping[str, Filled],
        occasion: Occasion,
        formatter: Formatter,
        settings: DocumentSettings,
    ) -> None:
        self.template, self.filled, self.occasion = template, filled, occasion
        self.formatter, self.settings, self.language = formatter, settings, template.language
        self.pieces: list[Piece] = []
        self.gaps: dict[str, str] = {}
        """By key: why an answer, or a column of a row, could not be shown."""
        self.warnings: list[str] = []
        self.used: dict[str, Placeholder] = {}
        """By key: the requests that the document shows, or that decided what it shows."""
        self._rows: list[_Rows] = []
        """Of the sections that are being repeated, outermost first."""
        self._size = self._at = 0
        self._following: str | None = None
        self.stories = {name: self._story(text) for name, text in template.stories.items()}
        """The template's stories, in which a mark is now the number of a piece."""

    def _story(self, text: str) -> str:
        parts = MARK.split(text)
        self._parts, self._out = parts, list[str]()
        self._expand(0, len(parts))
        return "".join(self._out)

    def _expand(self, start: int, stop: int) -> None:
        """Write the parts from `start` to `stop`: text at even places, marks at odd ones."""
        at = start
        while at < stop:
            if at % 2 == 0:
                self._write(self._parts[at] if self._following is None else self._following)
                self._following = None
            elif section := self.template.tags.sections.get(int(self._parts[at])):
                at = self._section(section, at)
            else:
                self._at = at
                self._place(self._piece(self.template.marks[int(self._parts[at])]))
            at += 1

    def _write(self, text: str) -> None:
        self._size += len(text) + 1
        if self._size > MAX_CHARACTERS:
            raise RunError(
                f"The repeats in {self.template.path.name} make too large a document.",
                "Give each a limit, as in {{ each: … | limit=50 }}.",
            )
        self._out.append(text)

    def _place(self, piece: Piece, frame: tuple[str, str] = ("", "")) -> None:
        self._write(frame[0] + mark(len(self.pieces)) + frame[1])
        self.pieces.append(piece)

    def _section(self, section: Section, at: int) -> int:
        end = self._find(section.end, at)
        middle = end if section.otherwise is None else self._find(section.otherwise, at)
        placeholder = self.template.marks[section.opening]
        try:
            if placeholder.tag.role == "each":
                done = self._repeat(placeholder, section, at + 1, middle)
            elif done := self._holds(placeholder):
                self._expand(at + 1, middle)
        except Gap as gap:
            self._place(self._failure(placeholder, gap), section.frame)
            return end
        if not done and section.otherwise is None and placeholder.tag.role == "each":
            self._place(Words(self.formatter.no_data, "empty", placeholder.key), section.frame)
        elif not done:
            self._expand(middle + 1, end)
        return end

    def _find(self, number: int, start: int) -> int:
        marks = range(start, len(self._parts), 2)
        return next(at for at in marks if int(self._parts[at]) == number)

    def _repeat(self, placeholder: Placeholder, section: Section, start: int, stop: int) -> bool:
        filled, result = self._answer(placeholder)
        if is_empty(result):
            return False
        result = named_totals(result, fields_of(filled, result), self.formatter)
        shown = replace(result, rows=result.rows[: self.settings.max_table_rows])
        self._rows.append(rows := _Rows(filled, shown, fields_of(filled, result)))
        for rows.at in range(len(shown.rows)):
            if section.inline:
                self._write(separator(self.language, rows.at, len(shown.rows)))
            elif rows.at:
                self._write(section.between)
            self._expand(start, stop)
        self._rows.pop()
        if remark := shortened(result, len(shown.rows), self.formatter, self.language):
            remark = f" ({remark})" if section.inline else remark
            self._place(Words(remark, "remark", placeholder.key), section.frame)
        return True

    def _holds(self, placeholder: Placeholder) -> bool:
        tag = placeholder.tag
        value = parameter_value(tag, self.occasion, self.language)
        if tag.column is not None:
            value = self._cell(tag.column)[1]
        elif value is None and not tag.parameter:
            result = self._answer(placeholder)[1]
            if is_empty(result):
                return False
            if len(result.rows) > 1 or len(result.columns) > 1:
                if tag.test:
                    raise Gap("It gave several values, and a test needs one. Ask for one.")
                return True
            value = result.rows[0][0]
        return _passes(value, tag.test)

    def _answer(self, placeholder: Placeholder) -> tuple[Filled, Result]:
        self.used[placeholder.key] = placeholder
        filled, request = self._here(placeholder.key), placeholder.request
        if filled is None or request is None:
            raise Gap("Nothing was found for it. Give the period and the parameters.")
        if filled.status == "failed" or filled.result is None:
            # That one row alone has no answer is not known until now.
            raise (
                Gap
                if self.filled[filled.key].status == "failed" or not filled.error
                else Gap(filled.error)
            )
        return filled, within_limit(request, filled.result)

    def _here(self, key: str) -> Filled | None:
        """The answer to a request, for the current row."""
        filled = self.filled.get(key)
        return filled and filled.of_row("".join(f"/{rows.at}" for rows in self._rows))

    def _failure(self, placeholder: Placeholder, gap: Gap) -> Words:
        key = self._rows[-1].key if self._rows and placeholder.tag.column else placeholder.key
        if gap.args:
            self.gaps[key] = str(gap)
        return Words(say(self.language, "failed", question=placeholder.question), "failed", key)

    def _piece(self, placeholder: Placeholder) -> Piece:
        try:
            if placeholder.tag.held:
                return self._held(placeholder, placeholder.tag.held[1])
            if placeholder.tag.column is not None:
                return self._row_value(placeholder, placeholder.tag.column)
            given = parameter_value(placeholder.tag, self.occasion, self.language)
            return self._asked(placeholder) if given is None else self._given(placeholder, given)
        except Gap as gap:
            return self._failure(placeholder, gap)

    def _held(self, placeholder: Placeholder, period: str) -> Words:
        if (text := held_text(placeholder.tag, self.occasion)) is not None:
            return Words(text)
        self.gaps[placeholder.key] = say(self.language, "only_for", period=period)
        # The old figure is left out even of the gap, from which it could be copied.
        gap = say(self.language, "failed", question=say(self.language, "unplaced"))
        return Words(gap, "failed", placeholder.key)

    def _given(self, placeholder: Placeholder, value: Any) -> Words:
        format, around = placeholder.format, placeholder.surroundings
        if isinstance(value, list | tuple):
            value = "".join(
                separator(self.language, n, len(value)) + str(v) for n, v in enumerate(value)
            )
        elif format and isinstance(value, str) and (number := _number_in(value)) is not None:
            value = number
        elif not format and isinstance(value, int):
            # A parameter is as likely a year or an id as an amount.
            value = str(value)
        text = self.formatter.value(value, format, before=around.before, after=around.after)
        return Words(printable(restyled(value, text, placeholder.tag, self.formatter)))

    def _asked(self, placeholder: Placeholder) -> Piece:
        filled, result = self._answer(placeholder)
        key, request = placeholder.key, placeholder.request
        assert request
        kind = kind_of(request, filled.query, filled.result)
        if filled.text and (kind not in ("table", "chart") or not request.kind):
            has_no_data = bool(result.columns) and is_empty(result)
            return Words(printable(filled.text), "empty" if has_no_data else "prose", key)
        if is_empty(result):
            return self._nothing(placeholder, key)
        if kind == "chart" and filled.chart:
            return figure_of(filled, filled.chart, placeholder.tag)
        if kind in ("chart", "text"):
            raise Gap(f"No {kind} was made of its result. Write “table:” to see the rows.")
        fields, format = fields_of(filled, result), placeholder.format
        if kind == "table":
            limit = self.settings.max_table_rows
            return table_of(filled, result, placeholder.tag, limit, self.formatter, self.warnings)
        if (column := sole_column(result, fields, format)) is not None:
            return self._fitted(placeholder, result.rows[0][column], fields[column], filled)
        strict = request.kind == "value"
        return Words(as_list(result, fields, format, self.formatter, strict=strict), key=key)

    def _nothing(self, placeholder: Placeholder, key: str) -> Words:
        around, last = placeholder.surroundings, self.pieces[-1] if self.pieces else None
        follows_empty = isinstance(last, Words) and last.state == "empty"
        markup = (self._out[-1], self._parts[self._at + 1])
        text, self._out[-1], self._following = no_value(
            (around.before, around.after), markup, follows_empty, self.formatter
        )
        return Words(text, "empty", key)

    def _cell(self, name: str) -> tuple[_Rows, Any, Field, Iterator[Any]]:
        """The nearest rows that have a column, the current one's value, its meaning, and all."""
        if not self._rows:
            raise Gap("There is no row here. Put it between {{ each: … }} and {{ end }}.")
        own = self._rows[-1]
        if name == "#":
            return own, own.at + 1, Field(name, "dimension", "id"), iter(())
        for rows in reversed(self._rows):
            if (column := rows.column(name, by_position=rows is own)) is not None:
                values = map(operator.itemgetter(column), rows.result.rows)
                return rows, rows.result.rows[rows.at][column], rows.fields[column], values
        choices = ", ".join(f".{field.label}" for field in own.fields)
        raise Gap(f"The rows have no single column named {name}. Use {choices}, or .1, .2, ….")

    def _row_value(self, placeholder: Placeholder, name: str) -> Words:
        rows, value, field, values = self._cell(name)
        around = placeholder.surroundings
        in_words = around.before or around.after or around.column_label.endswith(_CLOSERS)
        if name == "#" or in_words or placeholder.tag.pattern or placeholder.tag.renames:
            return self._fitted(placeholder, value, field, rows.filled)
        # Alone in a cell, a number has as many decimals as the others in its column.
        field = replace(field, format=placeholder.format or field.format)
        if placeholder.key not in rows.texts:
            rows.texts[placeholder.key] = cells(list(values), field, self.formatter)
        text = printable(rows.texts[placeholder.key][rows.at])
        return Words(text, "value", rows.key, value if is_number(value) else None, field.format)

    def _fitted(self, placeholder: Placeholder, value: Any, field: Field, filled: Filled) -> Words:
        """One value, with no unit or sign that the words around it already give."""
        tag, around = placeholder.tag, placeholder.surroundings
        format = format_for(tag, field.format)
        if value is None:
            return self._nothing(placeholder, filled.key)
        if is_coded(field):
            text = cell_text(value, field, format, self.formatter)
            if field.role == "direction":
                text = self.formatter.direction(value, placeholder.question)
            return Words(restyled(value, text, tag, self.formatter), key=filled.key)
        before, after = self._before(around.before), self._after(around.after)
        options: dict[str, Any] = {
            "before": before,
            "after": after,
            "heading": around.column_label
            if around.column_label.endswith(_CLOSERS)
            else around.row_label,
            # Of other SQL than the planner's, we cannot know if a fall is given as 5 or as -5.
            "change": field.role == "change" and bool(filled.query and filled.query.fields),
            "label": field.label,
            "sql": filled.query.sql if filled.query else "",
        }
        placed = self.formatter.place(value, format, **options)
        previous = reworded(self._out[-1], before, placed.before, leads=True)
        following = reworded(self._parts[self._at + 1], after, placed.after, leads=False)
        if previous is None or following is None:
            text = self.formatter.value(value, format, **options)
        else:
            text, self._out[-1], self._following = placed.text, previous, following
        self.warnings += [f"{placeholder.place}: {warning}" for warning in placed.warnings]
        in_a_cell = (around.row_label or around.column_label) and not (before or after)
        if in_a_cell and parse_format(format)[0] == "points" and not tag.pattern:
            text = self.formatter.column([value], format)[0]
        if not is_number(value):
            text = restyled(value, text, tag, self.formatter)
            return Words(printable(text), "value", filled.key, None, format)
        text = in_pattern(text, tag.pattern, self.formatter)
        return Words(printable(text), "value", filled.key, value, format)

    def _before(self, text: str) -> str:
        """`text` with its last placeholder filled in, as that may be a direction or a unit."""
        head, other, tail = text.rpartition("{{}}")
        piece = self.pieces[-1] if other and self.pieces else None
        return head + piece.text + tail if _is_wording(piece) else text

    def _after(self, text: str) -> str:
        """`text` with its first placeholder filled in, if that is a direction."""
        if "{{}}" not in text or self._at + 2 >= len(self._parts):
            return text
        filled = self._here(self.template.marks[int(self._parts[self._at + 2])].key)
        if filled and filled.result and filled.result.rows in ([["up"]], [["down"]]):
            return text.replace("{{}}", self.formatter.direction(filled.result.rows[0][0]), 1)
        return text


def _is_wording(piece: Piece | None) -> TypeGuard[Words]:
    return isinstance(piece, Words) and piece.state == "value" and piece.number is None


def _number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _passes(value: Any, test: tuple[str, float | str] | None) -> bool:
    if value is None:
        return False
    if test is None:
        return bool(value) and str(value).strip().casefold() not in ("", "0", "false", "no")
    sign, other = test
    number = _number_in(str(int(value) if isinstance(value, bool) else value))
    if isinstance(other, str) or (number is None and sign not in _COMPARISONS):
        return (str(value).casefold() == str(other).casefold()) == (sign == "=")
    if number is None:
        raise Gap(f"“{value}” is not a number, so it cannot be tested with {sign}. Test with =.")
    number = round(number, 9)
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](number, other))
    return (number == other) == (sign == "=")
