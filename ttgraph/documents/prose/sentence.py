"""The structure of one sentence: its clauses, and the name that each word is about."""

from itertools import pairwise

from ttgraph.documents.prose.facts import TOP_THREE, WHOLE, Facts, Subject
from ttgraph.documents.prose.tokens import Token
from ttgraph.language import load

NOBODY = "\0nobody"
HEDGES = ("about", "over", "under")
RANKS = {"top": 1, "second": 2, "third": 3}
SILENT = ("plain", "mark", "label", "sweeping", "range", *HEDGES)


class Sentence:
    def __init__(self, tokens: list[Token], facts: Facts, last: str) -> None:
        self.tokens, self.facts = tokens, facts
        self.carried = last if tokens[0].text in ("it", "its", "其", "该") else WHOLE
        self.clause, count = [], 0
        for at, token in enumerate(tokens):
            # "Rock and Jazz" is one subject, and "Rock, with 5," has not left Rock.
            joins = self.kind(at - 1) == self.kind(at + 1) == "name"
            # "In the earlier period, profit was 5" is one clause too.
            joins = joins or {t.kind for t in tokens[:at]} - {"plain"} == {"earlier"}
            count += token.kind == "break" and not joins and token.text != "with"
            self.clause.append(count)
        self.nouns = " ".join(facts.labels).lower().split()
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

    def beside(self, at: int, step: int, skip: tuple[str, ...] = SILENT) -> int:
        """The nearest token on one side that says something."""
        at += step
        while self.kind(at) in skip:
            at += step
        return at

    def about(self, name: str) -> Subject:
        return self.facts.subjects.get(name) or Subject()

    def leaders(self) -> int:
        """The size of the group that "the top two" or "the top three" speaks of, or 0."""
        return 3 if self.where("three") else 2 if self.where("two") else 0

    def spans(self, step: int = 1) -> bool:
        """Whether it names the first and the last point in time, in that order or the reverse."""
        return any(self.about(late).since == early for early, late in pairwise(self.names[::step]))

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
        threes = threes or ([] if self.named else self.where("three", near=at))
        if threes and not any(threes[-1] < place < at for place in self.named):
            return TOP_THREE
        if self.where("together") and self.names:
            return TOP_THREE if len(set(self.names)) == 3 else NOBODY
        names = self.where("name", near=at)
        earlier = [place for place in names if place < at]
        if earlier or names:
            return tokens[earlier[-1] if earlier else names[0]].text
        if earlier := [place for place in self.named if place < at]:
            name = tokens[earlier[-1]].text
            return WHOLE if self.turns_to_whole(at) and not self.about(name).is_time else name
        # "At 500, Rock led" and "The lowest, 5, was Jazz" speak of the name that is still to come.
        ranked = any(place < self.named[0] for place in self.where(*RANKS, "bottom") if self.named)
        opening = tokens[0].text in load("claims")["leading_in"] and not self.where(
            "total", near=at
        )
        return self.names[0] if self.named and (ranked or opening) else self.carried

    def turns_to_whole(self, at: int) -> bool:
        """Whether the clause has the measure as its subject, as in "and revenue rose"."""
        opening = self.clause.index(self.clause[at])
        labels = [place for place in (opening, opening + 1) if self.kind(place) == "label"]
        # A Chinese clause keeps the topic of the one before it.
        word = self.tokens[labels[0]].text if labels else "ing"
        english = word.isascii() and not (word.endswith("ing") and word not in self.nouns)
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
        if len(names) == len(run) + 1 and self.where("below", "followed"):
            # "Rock and Jazz followed Pop, with 5 and 3".
            names = names[:-1] if self.named[1] - self.named[0] <= 2 else names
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
