"""The score: relevance, recency, importance, layer and diversity, with boosts and a gate."""

import math
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import get_args

import numpy as np

from ttgraph.memory.features import HISTORY
from ttgraph.memory.recalled import Recalled
from ttgraph.memory.relevance import Evidence
from ttgraph.memory.selection import Candidate, Pick, select, usual_tokens
from ttgraph.memory.shelf import Flags, Floats, Places, Shelf
from ttgraph.settings import Layer, MemorySettings, Scene

_LAYERS: tuple[Layer, ...] = get_args(Layer)
_ACTIVE, _SITUATIONAL, _EVENT, _ARCHIVE = range(4)
_WEIGHED = ("relevance", "recency", "importance", "layer")
_SOFTNESS = 4
"""The log odds over which relevance falls by a factor of e."""
_HOUR, _DAY = 3_600, 86_400


class Ranking:
    """Every allowed memory's score for one query."""

    def __init__(
        self,
        shelf: Shelf,
        evidence: Evidence,
        allowed: Flags,
        scene: str,
        now: datetime,
        shifts: Mapping[str, float],
        settings: MemorySettings,
    ) -> None:
        self._shelf, self._evidence, self._scene, self._settings = shelf, evidence, scene, settings
        self._effects = settings.scenes.get(scene) or Scene()
        self._age = np.maximum(now.timestamp() - shelf.layout.columns["at"], 0)
        self._layer = self._layers()
        self._allowed, self._related = allowed.copy(), evidence.related.copy()
        self._parts = self._parts_of(self._handed_on(evidence.total.copy()))
        weights: dict[str, float] = dict([*settings.weights, *self._effects.weights.items()])
        weights = {name: max(value + shifts.get(name, 0), 0) for name, value in weights.items()}
        boost = self._parts["kind_boost"] * self._parts["flag_boost"] * self._parts["gate"]
        self._base = boost * sum(weights[name] * self._parts[name] for name in _WEIGHED)
        self._bonus = boost * weights["diversity"]

    def best(self, limit: float, max_tokens: int | None) -> list[Recalled]:
        """The best memories that fit, best first."""
        kind = self._shelf.layout.columns["kind"]
        # Backwards, so that of equal scores the newest comes first.
        places = np.flatnonzero(self._allowed)[::-1]
        order = places[np.argsort(-(self._base + self._bonus)[places], kind="stable")]
        kinds = kind[order]
        queues = [self._candidates(order[kinds == code]) for code in self._shelf.kinds.values()]
        budget = math.inf if max_tokens is None else max_tokens
        picks = select(queues, limit, self._settings.diversity_step, budget, self._cost)
        return [self._recalled(pick) for pick in picks]

    def _handed_on(self, total: Floats) -> Floats:
        """What matches an old version of a fact or an event also finds the current one."""
        layout = self._shelf.layout
        for old, new in (layout.superseded, layout.retold):
            np.maximum.at(total, new, total[old])
            self._related[new[self._related[old]]] = True
        old, new = layout.retold
        self._allowed[old[self._allowed[new]]] = False
        return total

    def _layers(self) -> Places:
        layout = self._shelf.layout
        by_age = np.searchsorted(self._settings.layer_days, self._age / _DAY, side="right")
        layer = np.where(layout.columns["summary"], np.maximum(by_age, _EVENT), by_age)
        layer[layout.summarised] = _ARCHIVE
        lasting: Places = np.minimum(by_age, _SITUATIONAL)
        return np.where(layout.columns["lasting"], lasting, layer)

    def _parts_of(self, total: Floats) -> dict[str, Floats]:
        settings, effects, layout = self._settings, self._effects, self._shelf.layout
        columns = layout.columns
        relevance = np.exp(np.minimum(total - total[self._allowed].max(), 0) / _SOFTNESS)
        hours = sorted(settings.recency)
        recency = np.array([*(settings.recency[age] for age in hours), settings.recency_floor])
        layers = {**settings.layers, **effects.layers}
        kinds = [
            settings.kind_boosts.get(kind, 1) * effects.kind_boosts.get(kind, 1)
            for kind in map(str, self._shelf.kinds)
        ]
        flags = np.where(columns["pinned"], settings.pinned_boost, 1.0)
        flags[columns["edited"]] *= settings.edited_boost
        if self._scene != HISTORY:
            flags[layout.superseded[0]] *= settings.superseded_boost
        return {
            "relevance": relevance,
            "recency": recency[np.searchsorted(hours, self._age / _HOUR, side="right")],
            "importance": columns["importance"],
            "layer": np.array([layers[name] for name in _LAYERS])[self._layer],
            "kind_boost": np.array(kinds)[columns["kind"]],
            "flag_boost": flags,
            "gate": relevance ** (settings.gate if effects.gate is None else effects.gate),
        }

    def _candidates(self, order: Places) -> Iterator[Candidate]:
        content = self._shelf.layout.columns["copy"]
        for place in map(int, order):
            base, bonus = self._base.item(place), self._bonus.item(place)
            yield Candidate(place, base, bonus, content.item(place))

    def _cost(self, place: int) -> int:
        return usual_tokens(self._shelf.record(place).line)

    def _recalled(self, pick: Pick) -> Recalled:
        place, shelf = pick.place, self._shelf
        record = shelf.record(place)
        half_lives = 0 if record.lasting else self._age.item(place) / _DAY
        parts = {name: float(values.item(place)) for name, values in self._parts.items()}
        parts["diversity"] = pick.diversity
        parts["similarity"] = self._evidence.similarity.item(place)
        parts["confidence"] = 0.5 ** (half_lives / self._settings.half_life_days)
        for name, values in self._evidence.signals.items():
            parts[name] = values.item(place) * getattr(self._settings.evidence, name)
        old, new = shelf.layout.superseded
        successor = next((shelf.record(other).id for other in new[old == place]), None)
        layer = _LAYERS[self._layer[place]]
        related = bool(self._related[place])
        return Recalled(record, pick.score, parts, self._scene, layer, related, successor)
