"""Cut a paragraph into names, numbers and the words that make claims about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from ttgraph.documents.prose.facts import Facts
from ttgraph.language import Formatter, any_word, capital, load, simplified, stem

_MARKS = {
    **dict.fromkeys(".。!！", "stop"),
    **dict.fromkeys(",，;；:：—–", "break"),
    **dict.fromkeys("()（）'’\"“”-、", "mark"),
}
# "Lower" and "above" order two names; with one, they say which way it moved.
_SIGNS = {"up": 1, "down": -1, "flat": 0, "above": 1, "below": -1}


@dataclass(frozen=True)
class Token:
    kind: str
    """`name`, `stranger` (a name with no facts), `number`, `label`, `plain`, `unknown`, `mark`,
    `stop`, or a cue of claims.yaml."""
    text: str
    """Of a name, its full form."""
    value: float = 0.0
    step: float = 0.0
    """The place value of a number's last written digit; 0 for a fraction such as "half"."""
    unit: str = ""
    """`percent`, `points`, `money` or nothing."""

    @property
    def sign(self) -> int | None:
        return _SIGNS.get(self.kind)


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str], frozenset[str]]:
    words = load("claims")
    single = [word for word in words["plain"] if word.isascii() and " " not in word]
    kinds = {word: "plain" for word in words["plain"] if word not in single}
    kinds |= dict.fromkeys([*words["fractions"], *words["counts"]], "number")
    kinds |= {word: kind for kind, listed in words["cues"].items() for word in listed}
    pattern = re.compile(any_word(kinds).replace(r"\s+", r"[\s-]+"), re.IGNORECASE)
    return kinds, pattern, frozenset(map(stem, single))


def _exactly(texts: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    listed = [text for text in texts if text]
    # 1月 is not the start of 12月, nor 2024 that of 2024.5.
    return re.compile(any_word(listed) + r"(?!(?<=\d)[.,]?\d)" if listed else "(?!)", flags)


class Reader:
    """Reads text in the light of one set of facts. `given` are phrases that claim nothing."""

    def __init__(self, facts: Facts, formatter: Formatter, given: Iterable[str] = ()) -> None:
        from babel.numbers import get_decimal_symbol, get_group_symbol

        self._names = {simplified(name): Token("stranger", name) for name in facts.other_names}
        for name, subject in facts.subjects.items():
            for form in (name, capital(name), *subject.aliases):
                self._names[simplified(form)] = Token("name", name)
        self._earlier = simplified(facts.earlier)
        self._previous = simplified(formatter.phrases("prose")["previous"])
        labels = {simplified(label).lower() for label in [*facts.labels, *given]}
        labels |= {
            word for group in load("claims")["synonyms"] if labels & {*group} for word in group
        }
        # 销售额 is also said as 销售总额 and 销售金额.
        labels |= {label[:-1] for label in labels if len(label) > 2 and label[-1] in "额量数"}
        self._name, self._label = _exactly(self._names), _exactly(labels, re.IGNORECASE)
        self._stems = {stem(word) for label in labels for word in re.findall("[a-z]+", label)}
        self._group, self._point = (
            get_group_symbol(formatter.locale),
            get_decimal_symbol(formatter.locale),
        )
        words = load("formats")
        self._scales = words["scales"] | {"k": 3, "m": 6, "b": 9}
        signs = [formatter.value(1, "currency:0").replace("1", "").strip()]
        signs += [
            name for name, codes in words["currencies"].items() if formatter.currency in codes
        ]
        money = any_word(filter(None, signs)) if formatter.currency else "(?!)"
        group = r"\s" if self._group.isspace() else re.escape(self._group)
        self._number = re.compile(
            rf"(?P<minus>(?<![\w)])[-−])?(?:(?P<lead>{money})\s?)?(?P<late_minus>[-−])?"
            rf"(?P<digits>\d{{1,18}}(?:{group}\d{{2,3}}(?!\d)){{0,8}})"
            rf"(?:{re.escape(self._point)}(?P<decimals>\d{{1,12}}))?"
            rf"(?:\s?(?P<scale>{any_word(self._scales)}))?"
            rf"(?:\s?(?:(?P<points>{any_word(load('claims')['points'])})"
            rf"|(?P<percent>{any_word(words['percent_after'])})|(?P<trail>{money})))?",
            re.IGNORECASE,
        )

    def read(self, text: str) -> Iterator[Token]:
        text, at = simplified(text), 0
        if self._earlier and self._earlier not in self._names:
            text = text.replace(self._earlier, self._previous)
        while at < len(text):
            if text[at].isspace():
                at += 1
                continue
            # The longest reading wins, and of equals the first.
            at, token = max(self._readings(text, at), key=lambda reading: reading[0])
            yield token

    def _readings(self, text: str, at: int) -> Iterator[tuple[int, Token]]:
        kinds, cue, plain = _vocabulary()
        if found := self._name.match(text, at):
            yield found.end(), self._names.get(found[0], Token("stranger", found[0]))
        if found := self._label.match(text, at):
            yield found.end(), Token("label", found[0])
        if found := self._number.match(text, at):
            yield found.end(), self._amount(found)
        if found := cue.match(text, at):
            word, words = re.sub(r"[\s-]+", " ", found[0].lower()), load("claims")
            if word in words["fractions"]:
                yield found.end(), Token("number", word, words["fractions"][word], 0, "percent")
            else:
                kind = kinds.get(word, "unknown")
                yield found.end(), Token(kind, word, words["counts"].get(word, 0), 1)
        if found := re.compile("[A-Za-z]+").match(text, at):
            root = stem(found[0].lower())
            kind = "label" if root in self._stems else "plain" if root in plain else "unknown"
            yield found.end(), Token(kind, found[0].lower() if kind == "plain" else found[0])
        yield at + 1, Token(_MARKS.get(text[at], "unknown"), text[at])

    def _amount(self, found: re.Match[str]) -> Token:
        decimals, scale = (
            found["decimals"] or "",
            10.0 ** self._scales.get((found["scale"] or "").lower(), 0),
        )
        value = float(re.sub(r"\D", "", found["digits"]) + "." + decimals) * scale
        unit = next((name for name in ("points", "percent") if found[name]), "")
        unit = unit or ("money" if found["lead"] or found["trail"] else "")
        sign = -1 if found["minus"] or found["late_minus"] else 1
        return Token("number", found[0], value * sign, scale / 10 ** len(decimals), unit)
