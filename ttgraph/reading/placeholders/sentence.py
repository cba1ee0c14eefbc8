"""What a placeholder's sentence says that it is about."""

from ttgraph.language import has_chinese
from ttgraph.reading.fragment import Fragment
from ttgraph.reading.grammar.clauses import of_kind
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.linking.tokens import key_of, tags_in
from ttgraph.reading.placeholders.clauses import (
    NAMES,
    Items,
    clauses,
    only,
    time_in,
    trailing,
)
from ttgraph.reading.placeholders.headings import of_headings
from ttgraph.reading.placeholders.place import PLACEHOLDER, Place
from ttgraph.reading.placeholders.walk import Subject, Walk, names_a_whole


class Sentence:
    """The clauses around one placeholder. `near` is what the placeholder and its labels say."""

    def __init__(self, place: Place, near: Fragment) -> None:
        self._place, self._near = place, near
        around = place.around
        self._before = [place.prose(piece, near) for piece in around.before.split(PLACEHOLDER)]
        self._after = around.after.split(PLACEHOLDER)
        self._neighbours = place.in_sentence()
        *earlier, last = clauses(self._before[-1])
        self._before[-1] = [*(i for clause in earlier for i in clause), *self._echoed(last)]
        following = clauses(self._echoed(place.prose(self._after[0], near)))
        self.rest = following[0]
        """Its clause after it, up to the next placeholder."""
        self.tail = self._tail_of(following, len(self._after) == 1)
        """As much of that as is about it."""
        self.lead = self._clauses(len(self._before) - 1)[1][-1]
        """Its clause before it, less what is about the placeholder before."""

    def _echoed(self, items: Items) -> list[Item]:
        """A name that the placeholder has too means what it does there, and adds nothing."""
        text = self._place.request.text
        own = set(map(root, key_of(text)))

        def echoes(item: Item) -> bool:
            truth = item.kind == "column" and self._place.context().truth(item.ref)
            is_own = (
                item.text in text
                if has_chinese(item.text)
                else own >= set(map(root, key_of(item.text)))
            )
            return bool(is_own and (truth or item.kind in ("value", "cond")))

        return [item.but(kind="echo") if echoes(item) else item for item in items]

    def _tail_of(self, found: list[list[Item]], ends: bool) -> list[Item]:
        tail = trailing(found[0])
        if not ends and len(found) == 1 and tail == found[0]:
            # In "{{ }} in Peru and Chile {{ }}" and "{{ }} units Chile took {{ }}", Chile is next.
            cut = next((at for at, item in enumerate(tail) if item.kind == "and"), len(tail))
            return tail[:cut]
        return tail

    def _clauses(self, position: int) -> tuple[list[Item], list[list[Item]]]:
        """The words that trail the placeholder before a piece, and the piece's other clauses."""
        found = clauses(self._before[position])
        trail = self._tail_of(found, ends=False) if position else []
        if len(found) == 1 and trail == found[0] and not self._has_a_trail(trail):
            trail = []
        found[0] = found[0][len(trail) :]
        # "Led by Peru, with" and "Units:" go on to the figure.
        if len(found) > 1 and found[-2] and only(found[-1]) and not of_kind(found[-1], "filler"):
            found[-2:] = [[*found[-2], *found[-1]]]
        return trail, found

    def _has_a_trail(self, items: list[Item]) -> bool:
        """Between two figures with no comma, a value after "in" is the first one's."""
        marked = [at for at, item in enumerate(items) if item.kind in (*NAMES, "period", "earlier")]
        return not marked or (
            self._place.language == "en" and items[-1].kind != "poss" and marked[0] < len(items) - 1
        )

    def earlier_clauses(self) -> list[Item]:
        return [item for piece in self._before for item in piece]

    def reaching_back(self) -> list[Item]:
        """The lead, with that of a direction just before it: 比上月{{方向}}{{变化}}."""
        position = len(self._before) - 1
        while position and only(self._before[position], "change", "by"):
            position -= 1
        return self._clauses(position)[1][-1]

    def reaching_on(self) -> list[tuple[list[Item], str]]:
        """Each stretch of the clause after it, with the text of the placeholder that ends it."""
        found = []
        for piece, text in zip(self._after, (*self._place.around.following, ""), strict=False):
            items = [i for i in self._place.prose(piece, self._near) if i.text not in "()（）"]
            ends = (
                at for at, item in enumerate(items) if item.kind in ("and", "turn", "comma", "stop")
            )
            end = next(ends, len(items))
            found.append((items[:end], text if end == len(items) else ""))
            if end < len(items):
                break
        return found

    def subject(self) -> Subject:
        walk, named_at = Walk(self._place, self._near), 0
        walk.named += of_headings(self._place, self._near).said.conditions
        for position in range(len(self._before)):
            trail, found = self._clauses(position)
            walk.after_a_figure(self._neighbours.get(position - 1), trail, goes_on=len(found) == 1)
            is_past = position < len(self._before) - 1
            # The 占全公司的 of an earlier share says nothing of the figures after it.
            for clause in (c for c in found if not (is_past and names_a_whole(c))):
                named = walk.topic
                walk.through(clause, leads=clause is found[-1], first=not position)
                named_at = named_at if walk.topic == named else position
        walk.check_carried(self.lead)
        if "apart" in tags_in(self._place.around.before + self._place.around.after):
            walk.respectively(len(self._before) - 1 - named_at)
        if when := self._its_when():
            walk.own_time = when
        return walk.ending_with(self.tail)

    def _its_when(self) -> Fragment | None:
        """The July of "more than in July, when the rate stood at"."""
        words = [item for item in self._before[-1] if item.kind != "comma"]
        at = next((at for at, item in enumerate(words) if item.text.lower() == "when"), None)
        return (
            time_in([i.but(flags=frozenset()) for i in words[at - 1 : at]], self._place)
            if at
            else None
        )
