"""How well some words fit one name, when they are reordered or leave a part of it out."""

from dataclasses import dataclass

from ttgraph.language import stem
from ttgraph.plans import unit_size
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import Token
from ttgraph.reading.measures import counted_by
from ttgraph.semantics import (
    Schema,
    Words,
    expanded,
    groups_of,
    word_class,
)

_OWNING = {"of", "the", "'s", "'", "的"}
LINKS = {"in", "per", "for", "to", "by", "at", "on", *_OWNING}
HELPING = {"did", "do", "we", "is", "are", "was", "were", "have", "has", "been", "that", "which"}


@dataclass(frozen=True)
class Name:
    """One name of a thing, whose words may be said in any order, and some not at all."""

    item: Item
    words: Words
    context: Words = ()
    """Words that may be added: those of a column's table."""
    links: frozenset[str] = frozenset()
    """The small words in it, such as "per"."""


def fitted(
    schema: Schema, tables: set[Words], name: Name, said: Words, tokens: list[Token]
) -> Item | None:
    """The name's item with the cost of what was left unsaid, or None if too much was.

    `tables` holds the last word of each table's name.
    """
    item, words = name.item, name.words
    links = {token.word for token in tokens if token.word in LINKS - _OWNING}
    if not set(said) & set(words) or not links <= name.links:
        return None
    if any(token.word in HELPING for token in tokens) and not _is_a_deed(name, tokens):
        return None
    if item.measure and words[-1].endswith("er") and _is_verb(name, tokens):
        return None
    is_derived = len(tokens) == 1 and not tokens[0].chinese and tokens[0].key not in words
    if is_derived and words[-1] in word_class("money") and counted_by(schema, item.measure):
        return None  # What was paid is an amount, whatever counts the payments.
    if _is_counting(name, said) or _ends_early(name, said, tokens):
        return None
    missing = [word for word in words if word not in said and word not in name.context]
    added = [word for word in said if word not in words]
    if added and said[0] not in added and not _after_of(tokens):
        return None
    if item.kind == "table":
        if len(missing) > 2 or (words[-1] in missing and not item.via):
            return None
        if said[-1:] in tables and _has_another_head(name, said, tokens):
            return None
        item = item.but(cost=item.cost + 0.4 * len(missing) + 0.2 * bool(missing))
        return item.flagged("verb") if _is_verb(name, tokens) else item
    if "defined" in item.flags:
        item = item.flagged("doing") if item.measure and _is_verb(name, tokens) else item
        # Tickets that were opened need not be open, so a date of that verb comes first.
        is_a_state = item.filter and _is_verb(name, tokens)
        return None if missing else item.but(cost=item.cost + (0.6 if is_a_state else 0.1))
    return _fitted_column(schema, name, said, tokens) if item.kind == "column" else None


def _fitted_column(schema: Schema, name: Name, said: Words, tokens: list[Token]) -> Item | None:
    item, words = name.item, name.words
    missing = [word for word in words if word not in said and word not in name.context]
    said_after_of = {w for t in _after_of(tokens) for w in expanded(t.word)} - LINKS
    if said_after_of and (missing or said_after_of <= set(name.context)):
        # The grammar reads "the name of the customer", and keeps the customer in sight.
        return None
    if word_class("time") & set(missing) and tokens[-1].word != tokens[-1].key:
        return None
    if item.via and words[-1] in missing and words[-1] in word_class("identifiers"):
        return None
    is_a_target = word_class("targets") & set(words) - set(said)
    if is_a_target and schema.is_quantity(item.ref):
        return None  # The revenue is not the revenue target, whatever its table is called.
    cost = _unsaid(schema, item, words, missing, said, name.context)
    if cost is None:
        return None
    owned = not set(said) <= set(words) or (bool(name.context) and set(name.context) < set(said))
    cost += 0.25 * (not set(said) <= set(words) and name.context[-1] not in said)
    item = item.but(cost=item.cost + cost, owner=item.tables[0] if owned else "")
    dated = bool(word_class("time") & set(missing)) and tokens[0].chinese
    if word_class("time") & set(said):
        return item
    return (
        item.flagged("verb")
        if _is_verb(name, tokens)
        or dated
        or tokens[0].word.endswith(("ed", "born"))
        or (tokens[0].word in word_class("participles") and word_class("time") & set(missing))
        else item
    )


def _unsaid(
    schema: Schema, item: Item, words: Words, missing: list[str], said: Words, context: Words
) -> float | None:
    own = [word for word in words if word not in context]
    if own and not set(own) & set(said):
        # "order" names the table. It names `order_date` only as a verb: "ordered in May".
        return None
    cost = 0.05 * sum(word not in said for word in words if word in context)
    core = [w for w in own if w not in word_class("generic") and not unit_size(w)] or own[:1]
    for word in missing:
        if word not in core or word == own[0] in word_class("generic"):
            cost += 0.15
        elif word in word_class("time") and schema.times.form(item.ref.table, item.ref.column):
            cost += 0.3
        elif word == core[-1] and not (word.endswith("ed") or word in word_class("participles")):
            return None
        else:
            cost += 0.3
    if own and missing and not set(said) & set(core):
        cost += 0.3
    return cost if cost <= 0.95 else None


def _after_of(tokens: list[Token]) -> list[Token]:
    places = [at for at, token in enumerate(tokens) if token.word in ("of", "for", "in")]
    return tokens[places[-1] :] if places else []


def _is_verb(name: Name, tokens: list[Token]) -> bool:
    named = (*name.words, *(name.context if len(tokens) > 1 else ()))
    return tokens[0].word.endswith(("ed", "ing", "born")) and tokens[0].key not in named


def _is_a_deed(name: Name, tokens: list[Token]) -> bool:
    """Whether it is like "cash collected", which "how much cash did we collect" names too."""
    last = name.words[-1]
    if name.item.measure and name.links and tokens[-1].key == last:
        return True  # Policies in force.
    is_participle = last.endswith("ed") or last in word_class("participles")
    verb = tokens[-1].word
    is_same = stem(verb) == stem(last) or last in groups_of("synonyms").get(verb, ())
    return "defined" in name.item.flags and is_participle and is_same


def _has_another_head(name: Name, said: Words, tokens: list[Token]) -> bool:
    """ "Paying customers" are customers, and not customer payments."""
    is_plain = not any(token.chinese or token.word in LINKS for token in tokens)
    return is_plain and said[-1] != name.words[-1] and tokens[0].key.endswith(("ing", "ed"))


def _is_counting(name: Name, said: Words) -> bool:
    """The number of orders is not the order number."""
    if said[0] not in ("number", "count") or len(said) == 1 or name.words[0] == said[0]:
        return False
    own_rows = "defined" not in name.item.flags and said[-1] in name.context
    return name.words[-1] != "count" or own_rows


def _ends_early(name: Name, said: Words, tokens: list[Token]) -> bool:
    """In "rooms cost" and "students enrolled", the plural ends its phrase."""
    if len(tokens) == 1 or tokens[0].word == tokens[0].key or tokens[1].word in _OWNING:
        return False
    return said[0] in (name.words[:-1] if name.item.kind == "table" else name.context)
