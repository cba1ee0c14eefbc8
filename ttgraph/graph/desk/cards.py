"""A review as a person reads it: one card for each query, what needs a look first."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal

from ttgraph.documents import Placeholder, previews_of
from ttgraph.graph.results import Answer, PlaceholderResult
from ttgraph.graph.reviewing import Review
from ttgraph.language import Formatter
from ttgraph.nodes import Item
from ttgraph.semantics import Meaning


@dataclass(frozen=True)
class Standing:
    """Where a query came from, and who answers for it."""

    source: str
    by_model: bool = False
    approved_by: str | None = None

    @property
    def awaits_approval(self) -> bool:
        """SQL that a person wrote into a template or a message is their own already."""
        return not self.approved_by and self.source != "explicit"


@dataclass(frozen=True)
class Card:
    keys: tuple[str, ...]
    """The placeholders that share its query, in reading order."""
    title: str
    places: tuple[str, ...]
    words: str
    """What stands between the first one's braces."""
    shown: str = ""
    """Its result as the document has it, in Markdown."""
    repeats: bool = False
    """Whether it stands in an `each`, so that `shown` is of the first row."""
    error: str = ""
    reading: str = ""
    sql: str = ""
    query: str = ""
    """The same over `metrics`, if it can be said so."""
    values: str = ""
    """Those of its parameters."""
    standing: Standing | None = None
    takes_sql: bool = True
    """Whether a reviewer can give it SQL. That in a template is changed as its words."""
    own_sql: Literal["", "tried", "kept"] = ""
    """Whether a reviewer gave its SQL, which is kept once it is approved."""
    changed: str = ""
    """Why an earlier approval no longer holds."""
    approved_sql: str = ""
    borrowed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    meanings: tuple[Meaning, ...] = ()

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def edition(self) -> str:
        """It changes with what a person would be approving, or writing over."""
        return digest(self.key, self.text_edition, self.standing and self.standing.approved_by)

    @property
    def text_edition(self) -> str:
        return digest(self.words, self.sql)

    @property
    def awaits_approval(self) -> bool:
        if self.error or self.standing is None:
            return False
        return self.standing.awaits_approval or self.own_sql == "tried"

    @property
    def group(self) -> Literal["changed", "gap", "waiting", "settled"]:
        if self.changed or self.error:
            return "changed" if self.changed else "gap"
        return "waiting" if self.awaits_approval else "settled"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def standing_of(found: Answer | PlaceholderResult) -> Standing | None:
    by_model = found.unreviewed or found.source == "model"
    return Standing(found.source, by_model, found.approved_by) if found.source else None


def cards_of(review: Review, formatter: Formatter) -> list[Card]:
    """In reading order."""
    (job, items), template = review.run, review.template
    filled = {key: item.filled for key, item in items.items() if item.filled}
    shown, gaps = previews_of(template, filled, job.occasion, formatter)
    marks = {mark.key: mark for mark in template.marks}
    cards: dict[str, Card] = {}
    for found in review.placeholders:
        key, error = found.key, found.error or gaps.get(found.key, "")
        if first := cards.get(found.entry):
            keys, places = (*first.keys, key), (*first.places, marks[key].place)
            cards[found.entry] = replace(
                first, keys=keys, places=places, error=first.error or error
            )
        else:
            card = _card(found, items[key], marks[key])
            cards[found.entry] = replace(card, shown=shown.get(key, ""), error=error)
    return list(cards.values())


def _card(found: PlaceholderResult, item: Item, mark: Placeholder) -> Card:
    around = mark.surroundings
    labels = [label for label in (around.row_label, around.column_label) if "{{}}" not in label]
    question = f"{item.stage}: {mark.question}" if item.stage else mark.question
    # Without quotes, "Not filled: 37" reads as a count.
    question = f"“{mark.tag.held[0]}”" if mark.tag.held else question
    is_own = item.given or bool(item.query and item.query.kept_from == "person")
    warnings = item.filled.warnings if item.filled and not item.failed else found.warnings
    return Card(
        keys=(found.key,),
        title=" · ".join(filter(None, labels)) or question,
        places=(mark.place,),
        words=mark.written[2:-2].strip(),
        repeats=item.request.inside is not None,
        reading=found.reading,
        sql=found.sql or "",
        query=found.query or "",
        values=", ".join(f":{name} = {value}" for name, value in found.params.items()),
        standing=standing_of(found),
        takes_sql=not (mark.tag.is_sql or mark.tag.held or item.stage),
        own_sql="" if not is_own else "tried" if item.given and not found.approved_by else "kept",
        changed=found.changed,
        approved_sql=found.approved_sql or "",
        borrowed=found.borrowed,
        warnings=warnings,
        meanings=found.meanings,
    )
