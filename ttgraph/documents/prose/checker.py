"""Check a reworded paragraph: each number, direction, rank and name must be backed by a fact."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from ttgraph.documents.prose.facts import TOP_THREE, WHOLE, Facts, Quantity, Subject
from ttgraph.documents.prose.paraphrases import plainly
from ttgraph.documents.prose.sentence import HEDGES, NOBODY, RANKS, SILENT, Sentence
from ttgraph.documents.prose.tokens import Reader, Token
from ttgraph.language import Formatter, load

_ROUNDING = 0.05
_LOOSELY = 0.1


def check(text: str, facts: Facts, formatter: Formatter, given: Iterable[str] = ()) -> list[str]:
    """What is not backed in `text`, a line each. `given` are phrases like the period's name."""
    read = groupby(Reader(facts, formatter, given).read(text), lambda token: token.kind == "stop")
    written = [list(plainly(list(tokens), facts)) for is_stop, tokens in read if not is_stop]
    tokens = [token for sentence, *_ in written for token in sentence]
    problems = [f'It gives a cause ("{t.text}").' for t in tokens if t.kind == "cause"]
    problems += [f'No fact is about "{t.text}".' for t in tokens if t.kind == "stranger"]
    if unknown := [token.text for token in tokens if token.kind == "unknown"]:
        problems.append(f"It adds words that no fact backs: {', '.join(dict.fromkeys(unknown))}.")
    if problems:
        return problems
    last = WHOLE
    for claims in written:
        readings = [_Claims(claim, facts, last) for claim in claims]
        problems += [problem for reading in readings for problem in reading.problems()]
        last = next(iter(readings[0].names), WHOLE)
    return list(dict.fromkeys(problems))


def numbers_in(text: str, facts: Facts, formatter: Formatter) -> int:
    """How many different numbers the text states."""
    return len({t.value for t in Reader(facts, formatter).read(text) if t.kind == "number"})


class _Claims(Sentence):
    def problems(self) -> Iterator[str]:
        for at, token in enumerate(self.tokens):
            owner = "" if token.kind in SILENT else self.owner(at)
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
        name, claims = self.tokens[at].text, (*RANKS, "bottom", "number", "up", "down", "driver")
        ordered = self.where("follow", "followed", "above", "below", "tie", "together", "trend")
        ends = self.spans() or (self.spans(-1) and self.where("from"))
        spans = self.about(name).is_time and ends
        if self.where("together") or len(set(self.names)) == self.leaders():
            return (self.about(name).rank or 4) <= 3
        return bool(ordered or spans) or any(
            name in (self.owner(place), *self.group(place)) for place in self.where(*claims)
        )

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
        if before in ("up", "down") and self.ends_a_move(at, left):
            before = "to"
        if before in ("up", "down", "by") or (moved and before not in ("from", "earlier")):
            return {"change"}
        moving = self.where("up", "down", "driver", near=at) or self.where("driver")
        if before == "earlier" and moving and token.unit == "percent":
            return {"change", "previous"}
        then = [place for place in self.where("earlier", near=at) if place < at]
        then = then if not moving and not self.where("from", "number", near=at)[1:] else []
        if then or before == "earlier" or (after == "earlier" and self.kind(at + 1) != "break"):
            return {"previous"}
        ends = [self.beside(at, step, ("to", "break", "plain", "about")) for step in (-1, 1)]
        ranging = self.where("range") and "number" in map(self.kind, ends)
        if ranging and not self.names:
            return {"bound"}
        bound = {"bound"} if ranging or self.where("tie") else set()
        if before == "from" and self.tokens[left].text != "on":
            beside = self.tokens[left].text in load("claims")["setting_beside"]
            named = beside and self.attached_name(at) is not None
            return {"previous", "level" if named else "start", *bound}
        if before == "share" or (token.unit == "percent" and after in ("share", "total")):
            return {"share"} if token.unit == "percent" else {"level"}
        plain = {"level", "count", "share", *bound}
        if not self.where("name", "label", near=at):
            # "The largest fall was in Jazz, at 5".
            tops = [p for p in self.where("top") if self.clause[p] == self.clause[at] - 1]
            moving = moving or [p for top in tops for p in self.where("up", "down", near=top)]
        if before != "to" and moving and token.unit != "percent" and self.where("top", "driver"):
            return {"change"}
        return plain | {"change"} if before != "to" and (moving or token.value < 0) else plain

    def ends_a_move(self, at: int, move: int) -> bool:
        """As in "a 5% fall left profit at 20", and 降为20."""
        link, word = self.tokens[at - 1].text, self.tokens[move].text
        sized = self.kind(move - 1) == "number"
        return (link == "at" and sized) or (
            link == "为" and move == at - 2 and word[-1] not in "幅量"
        )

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
        tokens, left = self.tokens, self.beside(at, -1)
        noun = self.beside(at, 1, ("plain", "mark"))
        counted = self.kind(noun) == "label" and not token.unit
        counted = counted and self.tokens[noun].text.lower() != self.facts.labels[0].lower()
        if counted and any(q.part == "count" and q.value == token.value for q in whole):
            # "The five stores in Leeds" puts all the groups inside one of them.
            inside = self.attached_name(at)
            copula = self.tokens[noun + 1 :][:1] and self.tokens[noun + 1].text in ("was", "were")
            return inside is None or bool(copula) or self.about(inside).is_time
        if not counted:
            parts = parts - {"count"}
        if "total" in (self.kind(at + 1), self.kind(left)) or (
            left >= 0 and tokens[left].unit == "percent"
        ):
            # "40% of the total of 500" is the whole's; "Rock totalled 500" is Rock's.
            of_whole = any(t.text in ("of", "占") for t in self.tokens[max(0, at - 4) : at])
            known = whole if of_whole and token.unit != "percent" else known
        if (subject.is_time or self.spans()) and "change" in parts:
            known = self.change_over_time()
        elif subject.is_time and self.spans() and self.where("total", near=at):
            known += whole
        hedge = next((self.kind(p) for p in (at - 1, at + 1) if self.kind(p) in HEDGES), "")
        return any(
            q.part in parts and _equal(token, q, hedge) and self.sign_holds(at, q) for q in known
        )

    def change_over_time(self) -> list[Quantity]:
        """The one change that is known is from the first point to the last, and must say so."""
        last = next((s for s in self.facts.subjects.values() if s.since), Subject())
        both = last.since in self.names and any(self.about(name) is last for name in self.names)
        return last.quantities if both else []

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
            and self.kind(self.beside(at, 1, (*SILENT, "from"))) == "name"
        ):
            other = self.tokens[self.beside(at, 1, (*SILENT, "from"))].text
            # "Behind Rock came Jazz" names its subject last.
            own = self.group(at) or earlier[-1:] or self.names[1:2] or [NOBODY]
            ranks, rank = [self.about(name).rank or 0 for name in own], self.about(other).rank
            # A value marks "second only to".
            if not rank or (token.value and min(ranks) != rank + 1):
                return False
            return all(each and (rank - each) * (token.sign or 0) > 0 for each in ranks)
        if self.where("sweeping", "tie", near=at):
            return self.facts.steady and token.sign == self.facts.trend and not self.names
        overall = self.where("total", near=at) and not self.where("name", "number", near=at)
        if self.where("trend", near=at) or (overall and not self.about(WHOLE).directions):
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
            return bool(self.where("trend", near=at) and not self.names) or self.order_holds(at)
        if kind == "tie":
            return owner == WHOLE or all(
                self.about(name).tied for name in self.group(at) or [owner]
            )
        ranks = [self.about(name).rank or 4 for name in self.names]
        if kind in ("two", "three"):
            known = kind == "three" and TOP_THREE in self.facts.subjects
            known = known or len(set(self.names)) == self.leaders()
            return known and all(rank <= self.leaders() for rank in ranks)
        if kind == "in_order":
            return len(ranks) > 1 and ranks == sorted(ranks)
        if kind not in (*RANKS, "bottom", "driver"):
            return True
        moves = [self.tokens[place].sign for place in self.where("up", "down", near=at)]
        if subject.is_time:
            moves = []
        if kind == "driver" or moves:
            led = (
                self.tokens[self.beside(at, 1, (*SILENT, "by"))].text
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
        ahead = self.beside(at, 1, (*SILENT, "number", "by", "from", "top", "bottom"))
        if self.kind(ahead) == "name" and not self.group(at):
            names = [self.tokens[ahead].text]
        places = self.where(*RANKS, "bottom")
        if len(places) == len(self.names) > 1 and places[0] > self.named[-1]:
            # "Rock and Jazz came second and third".
            names = [self.names[places.index(at)]]
        elif self.where("respectively") and len(names) > 1:
            names = [names[min(places.index(at), len(names) - 1)]]
        subjects = [self.about(name) for name in names]
        if (
            len(subjects) == 1
            and subjects[0].tied
            and not subjects[0].is_time
            and not self.where("tie")
        ):
            return False
        return all(s.lowest if kind == "bottom" else s.rank == RANKS[kind] for s in subjects)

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
        if self.kind(at) == "followed" and self.kind(at + 1) == "name":
            ranks.insert(0, after[0].rank or 0)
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
