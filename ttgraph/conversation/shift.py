"""The fitted last layer: logistic regression, with its weights in a file beside this one."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from ttgraph.conversation.features import Message, grams, measures

WEIGHTS = Path(__file__).with_name("shift_weights.json")
GRAM_VALUE = 0.22
"""A phrase counts for less than a measure, so that fitting does not learn one corpus's wording."""


def evidence(
    message: Message, history: Sequence[Message], closeness: Sequence[float] | None, cue: bool
) -> dict[str, float]:
    """The model's inputs, by name."""
    found = {
        name: float(value) for name, value in measures(message, history, closeness, cue).items()
    }
    if closeness is None:
        # With no embedder to lean on, the same evidence may deserve another weight.
        found.update({f"blind:{name}": value / 2 for name, value in found.items()})
    found.update({f"gram:{gram}": GRAM_VALUE for gram in sorted(grams(message, history))})
    return found


def probability(inputs: Mapping[str, float]) -> float:
    """The probability that the subject changes."""
    weights = _weights()
    total = weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in inputs.items())
    return (1 + math.tanh(total / 2)) / 2


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())["weights"]
    return weights
