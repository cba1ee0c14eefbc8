"""Finds the numbers of a passage, each with its sign, scale, unit and precision."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from ttgraph.analysis.finished.spots import Amount, Unit
from ttgraph.analysis.finished.words import ends_with, starts_with
from ttgraph.documents import Passage
from ttgraph.language import any_word, find_numbers, folded, listed, load, read_typed

MOST_DIGITS = 18
_SIGNS = {"+": 1, "-": -1}
# Digits that are joined to more by these are a time, a phone number, a version or a code.
_JOINED = re.compile(
    r"\d+(?:[:_-]\d+)+|\d+(?:/\d+){2,}|24/7|20\d\d/\d\d\b|(?<=/)(?:5|10|100)\b|\d+(?:\.\d+){2,}"
    r"|\+\d{1,3}[\d ()-]{7,}\d|\b0\d+(?: \d+)*"
)
_NUMBERING = re.compile(r"\s*(?:\d{1,2}[.)、](?!\d)|[(（]\d{1,2}[)）])(?=\s*\S)")
_HEADING_NUMBER = re.compile(r"\s*(?:\d|1[0-2])(?:\.\d{1,2})*\.?(?=\s+[A-Z\u3400-\u9fff])")
_ATTRIBUTE = re.compile(r"-[a-z]")


@cache
def _pattern(group: str, point: str) -> re.Pattern[str]:
    words = load("formats")
    money = any_word(words["currencies"])
    scales = any_word(words["scales"])
    letters = any_word(map(str.lower, words["scale_letters"] | words["money_letters"]))
    percent = any_word([*words["percent_after"], *words["bare_points"]])
    apart = r"[ \u00a0\u202f]" if group.isspace() else re.escape(group)
    return re.compile(
        rf"(?P<open>\A\s*\()?(?:(?<![a-z\d%)])(?P<sign>[-+]))?"
        rf"(?P<lead>(?:[a-z]{{1,2}}(?=\$))?{money}\s?)?(?P<inner>(?<=[$€£¥])-)?"
        rf"(?(lead)|(?<![a-z_]))(?<!\d)(?<!\d{re.escape(point)})"
        rf"(?P<digits>(?:\d{{1,3}}(?:{apart}\d{{3}})+(?!\d)|\d+)(?:{re.escape(point)}\d+)?)"
        rf"(?!{re.escape(point)}?\d)(?:\s?{percent}|(?:\s?{scales}|{letters})?(?:\s?{money})?)"
        rf"(?:(?![a-z_])|(?=x\b))(?P<close>(?(open)\)\s*\Z))"
    )


def find_amounts(passage: Passage, symbols: tuple[str, str]) -> list[Amount]:
    """`symbols` stand between thousands and before decimals. Labels come with the status fixed."""
    text = folded(passage.text)
    numbering = _NUMBERING.match(text) or (
        passage.is_heading and _HEADING_NUMBER.match(passage.text)
    )
    codes = [found.span() for found in _JOINED.finditer(text) if not _is_amount(found[0], symbols)]
    codes += [numbering.span()] if numbering else []
    amounts = [
        _amount(passage, found, symbols)
        for found in _pattern(*symbols).finditer(text)
        if sum(map(str.isdigit, found["digits"])) <= MOST_DIGITS
    ]
    for amount in amounts:
        is_code = any(start <= amount.start < end for start, end in codes)
        if _is_label(amount) or (is_code and not amount.unit):
            amount.status = "fixed"
            before = text[: amount.start].rstrip()
            amount.is_labelled = not is_code and ends_with(before, "labels") and before[-1] != "第"
    return sorted([*amounts, *_spelt(passage)], key=lambda amount: amount.start)


def _is_amount(text: str, symbols: tuple[str, str]) -> bool:
    return bool(re.fullmatch(rf"\d{{1,3}}(?:{re.escape(symbols[0])}\d{{3}})+", text))


def _amount(passage: Passage, found: re.Match[str], symbols: tuple[str, str]) -> Amount:
    start, end = found.span("digits")
    digits, text = found["digits"], passage.text
    whole = re.split(re.escape(symbols[1]), digits)[0]
    plain = re.sub(r"[^\d.]", "", digits.replace(symbols[0], "").replace(symbols[1], "."))
    typed = read_typed(text[:start], text[end:])
    unit: Unit = "percent" if typed.percent else "money" if typed.currency else ""
    # With no currency, 1.2m is still no length: lengths have a space, or no decimals.
    power = typed.power or read_typed("", text[end : found.end()], money=True).power
    before, after = text[: found.start()], text[found.end() :]
    amount = Amount(
        passage,
        start,
        end,
        number=Decimal(plain),
        whole=found.span(),
        sign=-1 if found["open"] or found["inner"] else _SIGNS.get(found["sign"], 0),
        power=power,
        unit="points" if typed.points else unit,
        grouped=not whole.isdigit() if len(whole) > 3 else None,
        is_rounded=ends_with(before, "hedges"),
        is_loose=ends_with(before, "bounds") or starts_with(after, "bounds_after"),
    )
    amount.may_be_fixed = amount.is_round and not amount.sign and _is_a_limit(before, after)
    return amount


def _is_label(amount: Amount) -> bool:
    text = amount.passage.text
    before, after = text[: amount.whole[0]], text[amount.whole[1] :]
    if amount.unit or amount.sign or amount.grouped or amount.power:
        return False
    is_small = amount.number <= 100 and not amount.decimals
    is_small = is_small and not ends_with(before, "not_rankings")
    return (
        (ends_with(before, "labels") and (len(amount.text) > 4 or before.rstrip()[-1] not in ":："))
        or starts_with(after, "labels_after")
        or (is_small and (ends_with(before, "rankings") or starts_with(after, "rankings_after")))
        or bool(is_small and _ATTRIBUTE.match(after))
    )


def _is_a_limit(before: str, after: str) -> bool:
    after = re.sub(rf"\A\s*{any_word(listed('durations', 'learning'))}", "", after[:40])
    return ends_with(before, "limits") or starts_with(after, "limits_after")


def _spelt(passage: Passage) -> Iterator[Amount]:
    """Counts in words. They are data only where the words after them name what is counted."""
    for found in find_numbers(passage.text):
        written = passage.text[found.start : found.end]
        if any(map(str.isdigit, written)) or found.ordinal or found.percent or found.value < 2:
            continue
        amount = Amount(
            passage,
            found.start,
            found.end,
            number=Decimal(str(found.value)),
            whole=(found.start, found.end),
            is_spelt=True,
        )
        if not _is_label(amount):
            yield amount


def unit_in(label: str) -> tuple[int, Unit]:
    """The scale and the unit that a label gives its figures, as "Sales ($m)" and "Share %" do."""
    inside = re.findall(r"[(（\[]([^()（）\[\]]{1,24})[)）\]]", label)
    notes = re.findall(rf"{any_word(listed('unit_notes', 'learning'))}[:：\s]+(.{{1,24}})", label)
    last = [
        word
        for word in label.split()[-1:]
        if not (len(word) == 1 and word.isascii() and word.isalpha())
    ]
    for text in (*inside, *notes, *last):
        typed = read_typed("", "", f"({text.strip(' .。()（）')})", money=True)
        rest = text.replace(typed.currency, "").strip().lower().replace("’", "'")
        power = typed.power or 3 * (rest in listed("thousands", "learning"))
        if power or typed.percent or typed.points or typed.currency:
            return power, "points" if typed.points else "percent" if typed.percent else (
                "money" if typed.currency else ""
            )
    return 0, "percent" if "%" in folded(label) else ""
