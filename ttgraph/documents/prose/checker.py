"""Check a reworded paragraph: each number, direction, rank and name must be backed by a fact."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ttgraph.documents.prose.facts import TOP_THREE, WHOLE, Facts, Quantity, Subject
from ttgraph.documents.prose.tokens import Reader, Token
from ttgraph.language.formats import Formatter
from ttgraph.language.wordlists import load

_ROUNDING = 0.05
_LOOSELY = 0.1
_NOBODY = "\0nobody"
_HEDGES = ("about", "over", "under")
_RANKS = {"top": 1, "second": 2, "third": 3}
_SILENT = ("plain", "mark", "label", "sweeping", *_HEDGES)


def check(text: str, facts: Facts, formatter: Formatter, given: Iterable[str] = ()) -> list[str]:
    """What is not backed in `text`, a line each. `given` are phrases like the period's name."""
    tokens = list(Reader(facts, formatter, given).read(text))
    problems = [f'It gives a cause ("{t.text}").' for t in tokens if t.kind == "cause"]
    problems += [f'No fact is about "{t.text}".' for t in tokens if t.kind == "stranger"]
    if unknown := [token.text for token in tokens if token.kind == "unknown"]:
        problems.append(f"It adds words that no fact backs: {', '.join(dict.fromkeys(unknown))}.")
    if problems:
        return problems
    sentence: list[Token] = []
    last = WHOLE
    for token in [*tokens, Token("stop", "")]:
        if token.kind != "stop":
            sentence.append(token)
        elif sentence:
            reading = _Sentence(sentence, facts, last)
            problems += reading.problems()
            sentence, last = [], reading.names[0] if reading.names else WHOLE
    return list(dict.fromkeys(problems))


def numbers_in(text: str, facts: Facts, formatter: Formatter) -> int:
    """How many different numbers the text states."""
    return len({t.value for t in Reader(facts, formatter).read(text) if t.kind == "number"})


class _Sentence:
    def __init__(self, tokens: list[Token], facts: Facts, last: str) -> None:
        self.tokens, self.facts = tokens, facts
        self.carried = last if tokens[0].text in ("it", "its", "其", "该") else WHOLE
        self.clause, count = [], 0
        for at, token in enumerate(tokens):
            # "Rock and Jazz" is one subject, and "Rock, with 5," has not left Rock.
            joins = self.kind(at - 1) == self.kind(at + 1) == "name"
            count += token.kind == "break" and not joins and token.text != "with"
            self.clause.append(count)
        self.named = self.where("name")
        self.names = [tokens[at].text for at in self.named]

    def kind(self, at: int) -> str:
        return self.tokens[at].kind if 0 <= at < len(self.tokens) else ""

    def where(self, *kinds: str, near: int | None = None) -> list[int]:
        """The places of these kinds of token; with `near`, only in that token's clause."""
        return [
            at
            for at, token in enumerate(self.tokens)
            if token.kind in kinds and (near is None or self.clause[at] == self.clause[near])
        ]

    def beside(self, at: int, step: int, skip: tuple[str, ...] = _SILENT) -> int:
        """The nearest token on one side that says something."""
        at += step
        while self.kind(at) in skip:
            at += step
        return at

    def about(self, name: str) -> Subject:
        return self.facts.subjects.get(name) or Subject()

    def problems(self) -> Iterator[str]:
        for at, token in enumerate(self.tokens):
            owner = "" if token.kind in _SILENT else self.owner(at)
            of = f' of "{owner}"' if owner in self.names else ""
            if token.kind == "number" and not self.number_holds(at, owner):
                yield f"No fact gives {token.text} as it is said here{of}."
            elif token.sign is not None and not self.direction_holds(at, owner):
                yield f'"{token.text}" is not the direction{of}.'
            elif not self.rank_holds(at, owner):
                yield f'"{token.text}" is not the rank{of}.'
        for at in self.named:
            if not self.name_is_used(at):
                yield f'No fact says this of "{self.tokens[at].text}".'

    def name_is_used(self, at: int) -> bool:
        """A name with nothing checked about it, as in "rose 5% in March", is a claim of its own."""
        name, claims = self.tokens[at].text, (*_RANKS, "bottom", "number", "up", "down", "driver")
        ordered = self.where("follow", "followed", "above", "below", "tie", "together", "trend")
        spans = self.about(name).is_time and self.spans()
        if self.where("together"):
            return (self.about(name).rank or 4) <= 3
        return bool(ordered or spans) or any(
            name in (self.owner(place), *self.group(place)) for place in self.where(*claims)
        )

    def spans(self) -> bool:
        """Whether it names the first and the last point in time, in that order."""
        return any(self.about(late).since == early for early, late in pairwise(self.names))

    def group(self, at: int) -> list[str]:
        """The names listed together nearest before a token, as in "Rock and Jazz led"."""
        before = [place for place in self.where("name", near=at - 1 if at else 0) if place < at]
        while len(before) > 1 and before[1] - before[0] > 2:
            before.pop(0)
        return [self.tokens[place].text for place in before]

    def owner(self, at: int) -> str:
        """The name that the token at `at` says something about."""
        tokens, number = self.tokens, self.kind(at) == "number"
        if number and (listed := self.listed_owner(at)) is not None:
            return listed
        if number and (attached := self.attached_name(at)) is not None:
            return attached
        threes = [place for place in self.where("three") if place < at + 3]
        if threes and not any(threes[-1] < place < at for place in self.named):
            return TOP_THREE
        if self.where("together") and self.names:
            return TOP_THREE if len(set(self.names)) == 3 else _NOBODY
        names = self.where("name", near=at)
        earlier = [place for place in names if place < at]
        if earlier or names:
            return tokens[earlier[-1] if earlier else names[0]].text
        if earlier := [place for place in self.named if place < at]:
            name = tokens[earlier[-1]].text
            return WHOLE if self.turns_to_whole(at) and not self.about(name).is_time else name
        # "At 500, Rock led" and "The lowest, 5, was Jazz" speak of the name that is still to come.
        ranked = any(place < self.named[0] for place in self.where(*_RANKS, "bottom") if self.named)
        opening = tokens[0].text in load("claims")["leading_in"] and not self.where(
            "total", near=at
        )
        return self.names[0] if self.named and (ranked or opening) else self.carried

    def turns_to_whole(self, at: int) -> bool:
        """Whether the clause has the measure as its subject, as in "and revenue rose"."""
        opening = self.clause.index(self.clause[at])
        labels = [place for place in (opening, opening + 1) if self.kind(place) == "label"]
        # A Chinese clause keeps the topic of the one before it.
        english = bool(labels) and self.tokens[labels[0]].text.isascii()
        return english or self.kind(opening + 1) == "total"

    def listed_owner(self, at: int) -> str | None:
        """In "Rock and Jazz had 5 and 3", the second number is the second name's."""
        run = [at]
        for step in (-1, 1):
            place = at
            while self.kind(place + step) in ("break", "plain", "mark"):
                if self.kind(place := place + 2 * step) != "number":
                    break
                run.append(place)
        run.sort()
        names = [self.tokens[place].text for place in self.named if place < run[0]]
        if len(run) < 2 or len(names) < len(run):
            return None
        listed = self.where("respectively") or len(
            self.group(self.named[len(names) - 1] + 1)
        ) == len(run)
        return names[-len(run) :][run.index(at)] if listed else None

    def attached_name(self, at: int) -> str | None:
        """The name in "500 in March", or in 3月的500."""
        if self.kind(at - 2) == "name" and self.tokens[at - 1].text == "的":
            return self.tokens[at - 2].text
        place, links = at + 1, load("claims")["attaching"]
        while self.kind(place) == "label" or (
            self.kind(place) and self.tokens[place].text in links
        ):
            place += 1
        if self.kind(place) != "name" or self.tokens[place - 1].text not in links:
            return None
        # In "up 5% from January" the name is where the change starts.
        starts = (
            self.tokens[place - 1].text in ("from", "to")
            and self.about(self.tokens[place].text).is_time
        )
        return None if starts else self.tokens[place].text

    def parts(self, at: int) -> set[str]:
        """What the words around a number say that it is."""
        token, left = self.tokens[at], self.beside(at, -1)
        before, after = self.kind(left), self.kind(self.beside(at, 1))
        if self.kind(at + 1) == "times":
            return {"times"}
        if "median" in (before, after):
            return {"median"}
        if before == "name":
            before = (
                self.kind(self.beside(left, -1)) if self.tokens[at - 1].text == "的" else before
            )
        moved = self.kind(at + 1) in ("up", "down", "above", "below") and token.text[-1].isascii()
        if before in ("up", "down", "by") or (moved and before not in ("from", "earlier")):
            return {"change"}
        if before == "earlier" or (after == "earlier" and self.kind(at + 1) != "break"):
            return {"previous"}
        if before == "from" and self.tokens[left].text != "on":
            return {"previous", "bound", "start"}
        if before == "share" or (token.unit == "percent" and after in ("share", "total")):
            return {"share"} if token.unit == "percent" else {"level"}
        plain = {"level", "bound", "count", "share"}
        moving = self.where("up", "down", "driver", near=at) or self.where("driver")
        if not self.where("name", "label", near=at):
            # "The largest fall was in Jazz, at 5".
            tops = [p for p in self.where("top") if self.clause[p] == self.clause[at] - 1]
            moving = moving or [p for top in tops for p in self.where("up", "down", near=top)]
        if before != "to" and moving and token.unit != "percent" and self.where("top", "driver"):
            return {"change"}
        return plain | {"change"} if before != "to" and (moving or token.value < 0) else plain

    def number_holds(self, at: int, owner: str) -> bool:
        token, parts, subject = self.tokens[at], self.parts(at), self.about(owner)
        known = list(subject.quantities)
        if self.kind(at - 2) == "number" and self.tokens[at - 2].value == token.value:
            return False
        if "start" in parts and (
            self.names[0] == owner if subject.is_time else self.attached_name(at) is not None
        ):
            parts = parts | {"level"}
        elif subject.is_time and "start" in parts and len(self.names) == 1:
            return False
        whole = self.about(WHOLE).quantities
        noun = self.beside(at, 1, ("plain",))
        counted = self.kind(noun) == "label" and not token.unit
        counted = counted and self.tokens[noun].text.lower() != self.facts.labels[0].lower()
        if counted and any(q.part == "count" and q.value == token.value for q in whole):
            # "The five stores in Leeds" puts all the groups inside one of them.
            inside = self.attached_name(at)
            return inside is None or self.about(inside).is_time
        if not counted:
            parts = parts - {"count"}
        if self.kind(at + 1) == "total" or self.kind(self.beside(at, -1)) == "total":
            # "40% of the total of 500" is the whole's; "Rock totalled 500" is Rock's.
            of_whole = any(t.text in ("of", "占") for t in self.tokens[max(0, at - 4) : at])
            known = whole if of_whole and token.unit != "percent" else known
        if subject.is_time and "change" in parts:
            known = self.change_over_time(at, owner)
        elif subject.is_time and self.spans() and self.where("total", near=at):
            known += whole
        hedge = next((self.kind(p) for p in (at - 1, at + 1) if self.kind(p) in _HEDGES), "")
        return any(
            q.part in parts and _equal(token, q, hedge) and self.sign_holds(at, q) for q in known
        )

    def change_over_time(self, at: int, owner: str) -> list[Quantity]:
        """The one change that is known is from the first point to the last, and must say so."""
        last = next((s for s in self.facts.subjects.values() if s.since), Subject())
        return (
            last.quantities
            if last.since in self.names
            and self.about(owner).is_time
            and (self.spans() or any(self.about(name) is last for name in self.names))
            else []
        )

    def sign_holds(self, at: int, quantity: Quantity) -> bool:
        if quantity.part != "change":
            return True
        words = self.where("up", "down", "above", "below", near=at) or self.where("up", "down")
        if self.tokens[at].value < 0:
            return quantity.value < 0 and not words
        sign = self.tokens[min(words, key=lambda place: abs(place - at))].sign if words else 1
        return quantity.value * (sign or 0) > 0

    def direction_holds(self, at: int, owner: str) -> bool:
        token, subject = self.tokens[at], self.about(owner)
        earlier = [self.tokens[place].text for place in self.named if place < at]
        if (
            token.kind in ("above", "below")
            and self.kind(self.beside(at, 1, (*_SILENT, "from"))) == "name"
        ):
            other = self.tokens[self.beside(at, 1, (*_SILENT, "from"))].text
            # "Behind Rock came Jazz" names its subject last.
            own = self.about((earlier or self.names[1:2] or [_NOBODY])[-1]).rank
            rank = self.about(other).rank
            return bool(own and rank and (rank - own) * (token.sign or 0) > 0)
        if self.where("sweeping", "tie", near=at):
            return self.facts.steady and token.sign == self.facts.trend and not self.names
        if self.where("trend", near=at):
            return token.sign == self.facts.trend != 0
        times = [self.about(name) for name in self.names if self.about(name).is_time]
        if len(times) > 1 and times[0].rank and times[1].rank:
            first, second = times[:2]
            late, early = (first, second) if first.order > second.order else (second, first)
            return ((early.rank or 0) - (late.rank or 0)) * (token.sign or 0) > 0
        if times:
            return times[0].order > 0 and (
                times[0].rank == 1 if token.sign == 1 else times[0].lowest
            )
        # "The largest increase came from Rock" is about Rock; "Rock led the increase", about both.
        if owner == WHOLE and not subject.directions:
            return token.sign == self.facts.trend != 0
        return token.sign in subject.directions

    def rank_holds(self, at: int, owner: str) -> bool:
        kind, subject = self.kind(at), self.about(owner)
        if kind in ("follow", "followed"):
            return self.order_holds(at)
        if kind == "tie":
            return owner == WHOLE or all(
                self.about(name).tied for name in self.group(at) or [owner]
            )
        if kind == "three":
            return TOP_THREE in self.facts.subjects and all(
                (self.about(name).rank or 4) <= 3 for name in self.names
            )
        if kind not in (*_RANKS, "bottom", "driver"):
            return True
        moves = [self.tokens[place].sign for place in self.where("up", "down", near=at)]
        if subject.is_time:
            moves = []
        if kind == "driver" or moves:
            led = (
                self.tokens[self.beside(at, 1, (*_SILENT, "by"))].text
                if self.kind(at + 1) == "by"
                else owner
            )
            mover = self.about(led).mover
            return (
                kind in ("top", "driver")
                and mover != 0
                and all(sign == mover for sign in moves[:1])
            )
        names = self.group(at) or [owner]
        # "The peak was in March and the low in May" names each after its rank.
        ahead = self.beside(at, 1, (*_SILENT, "number", "by", "from", "top", "bottom"))
        if self.kind(ahead) == "name" and not self.group(at):
            names = [self.tokens[ahead].text]
        if self.where("respectively") and len(names) > 1:
            names = [names[min(self.where(*_RANKS, "bottom").index(at), len(names) - 1)]]
        subjects = [self.about(name) for name in names]
        if (
            len(subjects) == 1
            and subjects[0].tied
            and not subjects[0].is_time
            and not self.where("tie")
        ):
            return False
        return all(s.lowest if kind == "bottom" else s.rank == _RANKS[kind] for s in subjects)

    def order_holds(self, at: int) -> bool:
        """Names after "followed by", or before "followed", must be the next in the ranking."""
        after = [self.about(self.tokens[place].text) for place in self.named if place > at]
        before = [self.about(self.tokens[place].text) for place in self.named if place < at]
        if any(subject.is_time for subject in before + after):
            return all(one.order < other.order for one, other in pairwise(before + after))
        listed = before[-1:] + after if self.kind(at) == "follow" else before
        if listed[2:] and listed[-1].lowest and self.where("bottom"):
            listed.pop()
        ranks = [subject.rank or 0 for subject in listed]
        if not ranks or (not (self.kind(at) == "follow" and before) and ranks[0] > 2):
            return False
        if len(ranks) == 1:
            return ranks[0] == 2
        return all(b == a + 1 or (a == b > 1) for a, b in pairwise(ranks))


def _equal(token: Token, quantity: Quantity, hedge: str) -> bool:
    """Whether a number as written is the quantity, rounded honestly."""
    unit = "points" if quantity.points else "percent" if quantity.percent else ""
    if token.unit != unit and not (token.unit == "money" and quantity.money):
        return False
    said, true = token.value, quantity.value
    if quantity.part == "change":
        said, true = abs(said), abs(true)
    error, step = abs(said - true), token.step
    if hedge in ("over", "under"):
        right_side = true > said if hedge == "over" else true < said
        return right_side and error <= abs(true) * _LOOSELY
    if not step:
        return error <= (abs(true) * _ROUNDING if hedge else 0.5)
    if hedge and (zeros := re.search("0*$", f"{said / step:.0f}")):
        step *= 10 ** len(zeros[0])
    return error <= step / 2 * (1 + 1e-9) and error <= abs(true) * _ROUNDING
