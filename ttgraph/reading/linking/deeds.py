"""Which metrics a verb points at: "refund" at refunds paid, "owe" at debtors, 赔 at 赔付金额.

A verb alone settles nothing. The grammar takes one of its metrics only if the rest of the question,
such as "how much" or "how many members", leaves no other.
"""

from collections import defaultdict
from collections.abc import Iterator

from ttgraph.language import has_chinese
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.linking.tokens import Token
from ttgraph.semantics import Schema, pieces, singular, table_of, word_class

DEED = 0.75
"""More than a verb that adds nothing costs. A rule that finds a use for it takes most of it off."""
_AFTER_A_VERB = tuple("了得过多几")
_BEFORE_A_NOUN = ("a", "an", "the", "of", "many", "each", "per", "by", "and", "our")


class Deeds:
    def __init__(self, schema: Schema) -> None:
        self._metrics: dict[str, dict[str, None]] = defaultdict(dict)
        for metric in schema.definitions.metrics.values():
            for name in () if metric.target_of else (metric.name, *metric.aliases):
                for key in _keys(name):
                    self._metrics[key][metric.name] = None

    def at(self, tokens: list[Token], start: int) -> Iterator[tuple[int, Item]]:
        """A deed's `values` are the names of its metrics."""
        token = tokens[start]
        for size in (4, 5) if token.chinese else ():
            # The second half of a verb that a number has split, which only that rule can use.
            verb = "".join(each.word for each in tokens[max(start - size, 0) : start])
            if verb[1:-1] in ("了多少", "了几") and verb[0] + token.word in self._metrics:
                yield start + 1, Item("deed", cost=DEED)
        for size in (1, 2) if token.chinese and start + 1 < len(tokens) else (1,):
            word = "".join(each.word for each in tokens[start : start + size])
            verb = word if token.chinese else root(word)
            keys = (verb, *map(root, table_of("implies").get(verb, ())))
            names = dict.fromkeys(name for key in keys for name in self._metrics.get(key, ()))
            if names and _may_be_a_verb(tokens, start, start + size):
                yield start + size, Item("deed", values=tuple(names), cost=DEED)


def _may_be_a_verb(tokens: list[Token], start: int, end: int) -> bool:
    token = tokens[start]
    if token.chinese:
        return end < len(tokens) and tokens[end].word in _AFTER_A_VERB
    is_a_noun = start > 0 and tokens[start - 1].word in _BEFORE_A_NOUN
    return not is_a_noun and token.word == token.key and token.word not in word_class("glue")


def _keys(name: str) -> Iterator[str]:
    """The verbs in a name. A Chinese one is its first character, or any two."""
    for piece in pieces(name):
        if has_chinese(piece):
            yield piece[0]
            yield from (piece[at : at + 2] for at in range(len(piece) - 1))
        else:
            yield root(piece)
            yield root(singular(piece).removesuffix("r"))  # leavers, joiners
