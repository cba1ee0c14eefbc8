"""Restate a sentence's roundabout claims in the plain forms that the checker reads.

"No month had more orders than May" becomes "month had top orders May". A word that no rewrite
takes up is left as unknown, so it refuses the sentence.
"""

from collections.abc import Iterator
from dataclasses import replace

from ttgraph.documents.prose.facts import Facts
from ttgraph.documents.prose.tokens import Token
from ttgraph.language import load

_QUIET = ("plain", "mark", "label", "about")
_LEFT_OVER = dict.fromkeys(
    (
        "none",
        "others",
        "still",
        "more",
        "less",
        "behind_it",
        "former",
        "latter",
        "opening",
        "closing",
    ),
    "unknown",
) | {"after": "cause", "despite": "break"}
_EXTREME = {"above": "top", "below": "bottom"}


def plainly(tokens: list[Token], facts: Facts) -> Iterator[list[Token]]:
    """The sentence restated, and then any claims that were taken out of it."""
    sentence = _Restated(list(tokens), facts)
    sentence.comparatives()
    sentence.superlatives()
    sentence.concessions()
    sentence.references()
    sentence.sums()
    sentence.sequence()
    aside = list(sentence.ranked_numbers())
    yield [replace(t, kind=_LEFT_OVER.get(t.kind, t.kind)) for t in sentence.tokens]
    yield from aside


class _Restated:
    def __init__(self, tokens: list[Token], facts: Facts) -> None:
        self.tokens, self.facts = tokens, facts

    def kind(self, at: int) -> str:
        return self.tokens[at].kind if 0 <= at < len(self.tokens) else ""

    def where(self, *kinds: str, near: int | None = None) -> list[int]:
        """The places of these kinds of token; with `near`, only up to the breaks around it."""
        start, end = 0, len(self.tokens)
        if near is not None:
            breaks = self.where("break")
            start = max((at for at in breaks if at < near), default=0)
            end = min((at for at in breaks if at > near), default=end)
        return [at for at in range(start, end) if self.tokens[at].kind in kinds]

    def beside(self, at: int, step: int) -> int:
        at += step
        while self.kind(at) in _QUIET:
            at += step
        return at

    def recast(self, at: int, kind: str) -> None:
        self.tokens[at] = replace(self.tokens[at], kind=kind)

    def is_time(self, at: int) -> bool:
        return self.kind(at) == "name" and self.facts.subjects[self.tokens[at].text].is_time

    def comparatives(self) -> None:
        """ "More than" hedges a number and compares anything else; 多 may do either."""
        for at in self.where("over", "under"):
            compares = self.tokens[at].text in load("claims")["comparing"]
            amount = self.kind(at + 1) == "number" and self.kind(at - 1) != "number"
            if compares and not amount:
                self.recast(at, "above" if self.kind(at) == "over" else "below")
        for at in self.where("more", "less"):
            more = self.kind(at) == "more"
            than = [place for place in self.where("from", near=at) if place < at]
            if more and self.kind(at - 1) == "number":
                self.recast(at, "over")
            elif than and self.kind(self.beside(at, 1)) == "number":
                self.recast(at, "up" if more else "down")
            elif than:
                self.recast(than[-1], "above" if more else "below")
                self.recast(at, "plain")

    def superlatives(self) -> None:
        """ "More than any other" and "none had more than" both say "the most"."""
        for at in self.where("none", "others"):
            compared = self.where("above", "below", near=at)
            if len(compared) != 1 or (compared[0] > at) != (self.kind(at) == "none"):
                continue
            names = self.where("name", near=at)
            if len(names) == 1 and (names[0] > compared[0]) == (self.kind(at) == "none"):
                self.recast(compared[0], _EXTREME[self.kind(compared[0])])
                for place in (at, *self.where("from", near=at)):
                    self.recast(place, "plain")

    def concessions(self) -> None:
        """Without "despite", the word "still" says that it was so before, which no fact does."""
        if any(token.text in load("claims")["conceding"] for token in self.tokens):
            for at in self.where("still"):
                self.recast(at, "plain")

    def references(self) -> None:
        """Put names for "the former" and "the first month"."""
        names = [self.tokens[at] for at in self.where("name")]
        if len(names) == 2:
            for at in self.where("former", "latter"):
                self.tokens[at] = names[self.kind(at) == "latter"]
        for last, subject in self.facts.subjects.items():
            if subject.since:
                for at in self.where("opening", "closing"):
                    end = Token("name", subject.since if self.kind(at) == "opening" else last)
                    named = [self.tokens[place] for place in self.where("name", near=at)]
                    self.tokens[at] = Token("plain", "") if end in named else end

    def sums(self) -> None:
        """A total said straight after a list of names is theirs."""
        for at in self.where("total")[:1]:
            last = self.beside(at, -1)
            if self.kind(last) == self.kind(last - 2) == "name" and not self.is_time(last):
                self.recast(at, "together")

    def sequence(self) -> None:
        """ "After" is a place in the ranking or in time, if names say so, and else a cause."""
        for at in self.where("behind_it"):
            if self.kind(at - 1) == "name":
                name, adjacent = self.tokens[at - 1], self.kind(at - 2) == "next_to"
                self.tokens[at - 1 : at + 1] = [
                    Token("below", self.tokens[at].text, adjacent),
                    name,
                ]
                if adjacent:
                    self.recast(at - 2, "plain")
        for at in self.where("next_to"):
            self.tokens[at] = Token("below", self.tokens[at].text, 1)
        for at in self.where("after"):
            times, breaks = list(filter(self.is_time, self.where("name"))), self.where("break")
            if self.kind(at + 1) == "name" and not self.is_time(at + 1):
                if at == 0 and self.kind(2) == "break":
                    self.tokens[:2] = [self.tokens[1], Token("follow", "after")]
                    for place in self.where("followed"):
                        self.recast(place, "plain")
                else:
                    self.recast(at, "below")
            elif at == 0 and breaks and times[1:] and times[0] < breaks[0] < times[1]:
                self.recast(at, "plain")
                self.tokens.insert(breaks[0], Token("follow", "after"))

    def ranked_numbers(self) -> Iterator[list[Token]]:
        """In "to a low of 352 in May" the rank is a claim of its own. With no name at all, as in
        "the low was 352", it stands for whoever holds it."""
        nameless = not self.where("name", "three", "two", "up", "down")
        for at in reversed(self.where("top", "bottom")):
            rank, number = self.tokens[at], self.beside(at, 1)
            if self.kind(number) != "number":
                continue
            if nameless and self.tokens[0].text not in load("claims")["pointing_back"]:
                holders = [
                    name
                    for name, subject in self.facts.subjects.items()
                    if (subject.rank == 1 if rank.kind == "top" else subject.lowest)
                ]
                self.tokens[at:at] = [Token("name", name) for name in holders[:1]]
            elif (holder := self._holder(at, number)) is not None:
                yield [self.tokens[holder], rank]
                del self.tokens[at:number]

    def _holder(self, at: int, number: int) -> int | None:
        """The point in time whose value follows "from a high of" or "to a low of"."""
        left = self.beside(at, -1)
        if self.is_time(left) and self.kind(self.beside(left, -1)) in ("from", "to"):
            return left
        if self.kind(left) not in ("from", "to"):
            return None
        if self.is_time(right := self.beside(number, 1)):
            return right
        names = self.where("name")
        return names[0] if len(names) == 1 and self.is_time(names[0]) else None
