"""Follows a sentence clause by clause, and keeps track of what it is about."""

from dataclasses import dataclass, field
from functools import reduce
from itertools import takewhile

from ttgraph.plans import Condition, In, Not
from ttgraph.reading.building import all_conditions
from ttgraph.reading.conditions import Conditions, not_on, overlaid, rivals, subject, values_of
from ttgraph.reading.fragment import Fragment, merge
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.placeholders.clauses import (
    NAMES,
    Items,
    conditions_in,
    lifts,
    only,
    time_in,
)
from ttgraph.reading.placeholders.place import Neighbour, Place, described
from ttgraph.reading.reasons import Unclear

_POINTING = ("its", "pointer", "this", "within")
"""Kinds with which a clause says that it goes on about the last figure's rows."""


@dataclass
class Subject:
    """What a stretch of text narrows its figures to."""

    said: Fragment = field(default_factory=Fragment)
    winner: Neighbour | None = None
    """The placeholder whose answer the sentence goes on about."""
    lifted: bool = False
    """Whether it speaks of everything, so that no heading narrows it."""
    is_a_whole: bool = False
    """Whether it stands after "out of"."""
    unknown: str = ""
    """A name that it is about, and that the data do not have."""


class Walk:
    """Goes through a sentence, and keeps what its next figure would be about."""

    def __init__(self, place: Place, near: Fragment) -> None:
        self.place, self.near = place, near
        self.found = Subject()
        self.scene: Conditions = ()
        """Set for the whole sentence: "In Germany, …"."""
        self.topic: Conditions = ()
        """What the last figure was about, which the next may not be."""
        self.opening: Conditions = ()
        """What the sentence was about before its first figure."""
        self.spelt_out: Conditions = ()
        """What earlier placeholders said in their own words."""
        self.parts: Conditions = ()
        """What earlier placeholders gave the share of."""
        self.in_passing: Conditions = ()
        """What clauses such as "including …" were about."""
        self.is_in_passing = False
        self.is_named = False
        """Whether the last clause named what it is about."""
        self.named: list[Condition] = []
        self.when: Fragment | None = None
        self.own_time: Fragment | None = None

    def after_a_figure(self, neighbour: Neighbour | None, trail: Items, *, goes_on: bool) -> None:
        if neighbour:
            self.spelt_out += all_conditions(self.place.read(neighbour.request.text))
        if neighbour and neighbour.said and neighbour.said.figure.share:
            self.parts += neighbour.said.figure.part
        if neighbour and neighbour.names:
            self.found.winner, self.found.unknown = neighbour, ""
            self.topic = not_on(self.topic, [neighbour.names])
        # In "{{ }} orders were cancelled", the word says nothing about the next figure.
        about = list(takewhile(lambda item: item.kind != "is", trail))
        self.topic = overlaid(self.topic, conditions_in(about, self.place, self.near))
        self.in_passing += conditions_in(about, self.place, self.near) * self.is_in_passing
        self.named += overlaid(self.topic, conditions_in(trail, self.place, self.near))
        # A figure's own period reaches another measure in its clause, and no further.
        other = (
            neighbour
            and neighbour.said
            and not set(neighbour.said.measures) & set(self.near.measures)
        )
        own = time_in(trail, self.place) or self.own_time
        self.own_time = own if goes_on and other else None

    def through(self, clause: Items, *, leads: bool, first: bool) -> None:
        place, found = self.place, self.found
        named = conditions_in(clause, place, self.near, leads=leads)
        starts_anew = clause and clause[0].text in (";", "；")
        if not first and (starts_anew or _has_a_name_of_its_own(clause)):
            self._forget(clause)
        if [item.kind for item in clause[:2]] == ["comma", "and"]:
            # "…, including {{ }} leaks, and" goes back to what the sentence was about.
            self.scene = tuple(c for c in self.scene if c not in self.in_passing)
            self.topic = tuple(c for c in self.topic if c not in self.in_passing)
        self.is_in_passing = bool(of_kind(clause[:2], "aside"))
        self.in_passing += named * self.is_in_passing
        out_of = bool(of_kind(clause, "out_of")) and not self.near.figure.share and not first
        if of_kind(clause, "turn") or out_of:
            found.is_a_whole = out_of
            self.topic, found.winner, found.unknown = (), None, ""
            self.scene = (
                () if of_kind(clause, "out_of") or named or _starts_anew(clause) else self.scene
            )
        # In 占全公司的{{占比}} the firm is the whole that the share is of.
        is_the_whole = names_a_whole(clause) or (self.near.figure.share and leads and not first)
        if lifts(clause) and not named and not is_the_whole:
            self.scene, self.topic, found.winner, found.lifted = (), (), None, True
        if (
            of_kind(clause, "rest", "others")
            and not (named or self.near.picks_one)
            and not any(isinstance(c, Not) for c in (*self.scene, *self.topic))
        ):
            named = self._the_rest(of_kind(clause, "rest", "others")[0])
        if found.winner and leads and _has_its_own_subject(clause):
            raise Unclear("whose_figure", found.winner.request.text, final=True)
        self._about(named, clause, leads=leads)
        self.opening += named * first
        self.is_named = bool(named)
        found.unknown = unknown_name(clause, place) or ("" if named else found.unknown)
        if when := time_in(clause, place, leads=leads):
            self.when, self.own_time = (when, None) if first or not leads else (self.when, when)

    def _forget(self, clause: Items) -> None:
        """A clause with a subject of its own leaves behind those of the figures before it."""
        if of_kind(clause, *_POINTING):
            return
        self.scene = tuple(c for c in self.scene if c in self.opening)
        self.topic = tuple(c for c in self.topic if c in self.opening)
        self.found.winner = None
        if not _has_a_name_of_its_own(clause):
            return
        # In "the East took {{ sales }}, the web {{ web sales }}", the web may be the East's.
        others = not_on(self.topic, map(subject, all_conditions(self.near)))
        in_the_text = [c for c in others if c not in self.spelt_out]
        is_a_mere_comma = clause[0].text in (",", "，") and not of_kind(clause[:2], "and")
        if in_the_text and is_a_mere_comma:
            raise Unclear("whose_figure", described(in_the_text[0]), final=True)
        self.topic = ()

    def check_carried(self, lead: Items) -> None:
        """What a later clause was about reaches another measure only through words like "with"."""
        own = conditions_in(lead, self.place, self.near, leads=True)
        if (own or all_conditions(self.near)) and not of_kind(lead, *_POINTING):
            # After one part's share, a figure that picks rows of its own is another part.
            self.topic = tuple(c for c in self.topic if c not in self.parts or c in own)
        said = (*own, *all_conditions(self.near))
        later = [c for c in (*self.scene, *self.topic) if c not in self.opening]
        carried = [c for c in later if not any(rivals(c, each) for each in said)]
        carried = [] if of_kind(lead, "rest", "others") else carried
        figure = self.near.figure
        leans = not (self.near.measures or of_kind(lead, "measure")) or (
            (figure.show or figure.as_base or figure.share) and not figure.part
        )
        joins = only(lead, "with", "worth", "avg", "and", "sum") or of_kind(lead, *_POINTING)
        if carried and not (leans or joins or self.near.pointer):
            raise Unclear("whose_figure", described(carried[0]), final=True)

    def _about(self, named: Conditions, clause: Items, *, leads: bool) -> None:
        if not named:
            return
        self.named += named
        winner = self.found.winner
        if winner and not_on(named, [winner.names]) != named:
            self.found.winner = None
        part = of_kind(clause, "within") or of_kind(clause[:2], "have") or of_kind(clause, "aside")
        if part or not leads:
            self.scene, self.topic = overlaid(self.scene, self.topic), ()
        if not leads or _sets_the_scene(clause):
            self.scene = overlaid(self.scene, named)
            self.topic = not_on(self.topic, map(subject, named))
            return
        kept = not_on(self.topic, map(subject, named))
        if kept and len(kept) == len(self.topic):
            # "Tents took …, Peru took …" may be about tents in Peru, but "and Peru" is not.
            if not (of_kind(clause, "and") or clause[0].text in ";；"):
                raise Unclear("whose_figure", of_kind(clause, *NAMES)[0].text, final=True)
            kept = ()
        self.topic = (*kept, *named)

    def respectively(self, place: int) -> None:
        """Of "Peru and Chile took {{ }} and {{ }} respectively", each figure is one country's."""
        for at, each in enumerate(self.topic):
            if isinstance(each, In) and len(each.values) > 1 and not self.near.groups:
                if place >= len(each.values):
                    raise Unclear("whose_figure", described(each), final=True)
                one = each.but(values=each.values[place : place + 1])
                self.topic = (*self.topic[:at], one, *self.topic[at + 1 :])

    def _the_rest(self, word: Item) -> Conditions:
        alike = [c for c in self.named if isinstance(c, In) and rivals(c, self.named[-1])]
        if not alike or self.found.winner:
            raise Unclear("unknown_name", word.text, final=True)
        values = tuple(dict.fromkeys(value for each in alike for value in each.values))
        return (Not(In(alike[0].of, values)),)

    def ending_with(self, tail: Items) -> Subject:
        place, found = self.place, self.found
        # "{{ }} of Peru's sales" names the whole of a share, and "which Peru beat" another thing.
        tail = list(takewhile(lambda item: item.kind not in ("that", "which", "who"), tail))
        named = conditions_in(tail, place, self.near)
        for at, item in enumerate(tail):
            is_named = any(item.values == values_of(c)[: len(item.values)] for c in named)
            linked = only(
                tail[:at],
                *NAMES,
                "table",
                "column",
                "measure",
                "and",
                "period",
                "not",
                "all",
                "stage",
                "now",
                "echo",
            )
            if (
                item.kind == "value"
                and is_named
                and not (linked or of_kind(tail[:at][-2:], "prep", "is"))
            ):
                raise Unclear("whose_figure", item.text, final=True)
        if of_kind(tail, "rest") and not named and of_kind(tail, "prep"):
            named = self._the_rest(of_kind(tail, "rest")[0])
        # "Japan sold {{ units }} in all" only sums Japan up.
        sums_up = (self.is_named or (found.winner and not self.near.measures)) and not any(
            item.kind == "all" or item.arg() == "firm" for item in tail
        )
        if lifts(tail) and not (named or sums_up or self.near.figure.share):
            self.scene, self.topic, found.winner, found.lifted = (), (), None, True
        found.unknown = unknown_name(tail, place) or ("" if named else found.unknown)
        # Chinese says when before it says how much.
        when = None if self.near.figure.show or place.language == "zh" else time_in(tail, place)
        layers = [Fragment(conditions=each) for each in (self.scene, self.topic, named)]
        if self.near.figure.share and of_kind(tail[:2], "of") and (self.scene or self.topic):
            layers = [layers[2], *layers[:2]]
        found.said = reduce(merge, [*layers, when or self.own_time or self.when or Fragment()])
        return found


def names_a_whole(clause: Items) -> bool:
    return any(item.kind == "out_of" and not item.text.isascii() for item in clause[:2])


def _has_its_own_subject(clause: Items) -> bool:
    """After a winner, "and revenue was" may be about it or about everything."""
    opens = of_kind(clause[:2], "and") or any(item.text == ";" for item in clause[:1])
    is_new = opens and of_kind(clause, "is") and of_kind(clause, "measure", "column", "table")
    return bool(is_new and not of_kind(clause, "its", "pointer", "this", "that", "within", *NAMES))


def _has_a_name_of_its_own(clause: Items) -> bool:
    """As "and Enterprise accounts make up" has."""
    words = [item for item in clause if item.kind not in ("comma", "the")]
    kinds = [item.kind for item in words[:2]]
    return kinds[:1] == ["echo"] or (kinds[:1] == ["and"] and kinds[-1] in (*NAMES, "echo"))


def _starts_anew(clause: Items) -> bool:
    return any(item.kind == "turn" and " " in item.text for item in clause)


def _sets_the_scene(clause: Items) -> bool:
    words = [item for item in clause if item.kind not in ("comma", "and")]
    return words[0].kind in ("prep", "not") and not of_kind(clause[:1], "comma", "and")


def unknown_name(items: Items, place: Place) -> str:
    """A name that the clause is about and the data lack: "in Atlantis", "Atlantis sold"."""
    known = " ".join(place.around.headings[:1])
    for at, item in enumerate(items):
        before, after = [i for i in items[:at] if i.kind != "the"], items[at + 1 : at + 2]
        if item.kind not in ("text", "unknown") or of_kind(before, "aside", "versus", "cmp"):
            continue
        is_a_name = item.text.istitle() and item.text.isascii() and item.text not in known
        placed = before[-1:] and before[-1].text.lower() in ("in", "from")
        acts = not before and of_kind(after, "takings", "trade")
        qualifies = item.text.endswith("ed") and not before and of_kind(after, "measure", "table")
        if qualifies or (is_a_name and (placed or acts)):
            return item.text
    return ""
