"""Settings: storing, scoring and selecting memories."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from ttgraph.settings.section import Section

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"

Weight = Annotated[float, Field(ge=0, le=100)]
Hours = Annotated[float, Field(gt=0)]
Part = Literal["relevance", "recency", "importance", "layer", "diversity"]
Layer = Literal["active", "situational", "event", "archive"]

_RECENCY = {1.0: 1.0, 6.0: 0.9, 24.0: 0.7, 120.0: 0.5, 360.0: 0.3}
_KIND_BOOSTS = {"emotion": 1.3, "relationship": 1.2, "conversation": 1.1}
_LAYERS: dict[Layer, float] = {"active": 1.0, "situational": 0.8, "event": 0.5, "archive": 0.3}
_OLD_FIRST = {"active": 0.3, "situational": 0.5, "event": 0.8, "archive": 1.0}
# In order of precedence: "When did the outage start?" looks back, and is no emergency.
_SCENES: dict[str, dict[str, Any]] = {
    "history": {"weights": {"recency": 0.05, "layer": 0.25}, "layers": _OLD_FIRST},
    "emergency": {"weights": {"recency": 0.5}, "gate": 0.5},
    "emotional": {"kind_boosts": {"emotion": 1.5}},
    "work": {"kind_boosts": {"action": 1.5}},
    "introduction": {"weights": {"recency": 0.05, "layer": 0.3}, "layers": _OLD_FIRST},
}


class ScoreWeights(Section):
    """The weights of a score's parts."""

    relevance: Weight = 0.4
    """How well the memory matches the query."""
    recency: Weight = 0.2
    """How new it is."""
    importance: Weight = 0.2
    """How important it was marked."""
    layer: Weight = 0.1
    """The layer that it has aged into."""
    diversity: Weight = 0.1
    """How few of its kind are already picked."""


class EvidenceWeights(Section):
    """What relevance is made of. Each weight is in log odds."""

    keywords: Weight = 0.5
    """The query's words in the memory (BM25)."""
    nearby_keywords: Weight = 0.9
    """The query's words in it or the lines around it."""
    answer_keywords: Weight = 0.3
    """The query's words in the question that it follows."""
    episode_keywords: Weight = 0.45
    """The query's words anywhere in its episode."""
    meaning: Weight = 4.5
    """Its cosine with the query."""
    nearby_meaning: Weight = 1.2
    """The cosines of the lines around it."""
    answer_meaning: Weight = 2.0
    """The cosine of the question that it follows."""
    episode_meaning: Weight = 4.0
    """The best cosine in its episode."""
    speaker: Weight = 2.4
    """The query names who said it."""
    participants: Weight = 1.0
    """It involves the speaker or listener that recall was given."""
    date: Weight = 5.5
    """It is from, or names, the date in the query."""
    tells_when: Weight = 2.5
    """The query asks when, and it holds a time."""
    entities: Weight = 0.3
    """It names a person, place or thing that the query names."""
    topics: Weight = 0.5
    """It shares a topic with the query."""
    emotion: Weight = 1.0
    """It holds the query's emotion, by its strength."""
    substance: Weight = 0.6
    """A line of dialogue is long, opens its episode, or is not a question."""
    unrelated: Weight = 1.5
    """Taken off when nothing ties it to the query."""


class Scene(Section):
    """How a kind of situation changes the score."""

    cues: tuple[str, ...] = ()
    """Words that signal it, besides the built-in ones."""
    weights: dict[Part, Weight] = Field(default_factory=dict)
    """The score's weights that differ in it."""
    layers: dict[Layer, Weight] = Field(default_factory=dict)
    """The layers' values that differ in it."""
    kind_boosts: dict[str, Weight] = Field(default_factory=dict)
    """Further boosts, by kind of memory."""
    gate: Weight | None = None
    """Its own `gate`."""


class MemorySettings(Section):
    """Storing, scoring and selecting memories."""

    embedder: str = DEFAULT_EMBEDDER
    """An ONNX model on the Hugging Face hub, a folder that holds one, `ollama:NAME` or `none`."""
    server: str | None = Field(default=None, pattern=r"^https?://[^/@\s]+/?$")
    """A Chroma server, such as `http://localhost:8000`. Unset, Chroma runs in the process."""
    neighbours: int = Field(default=100, ge=1, le=10_000)
    """How many nearest vectors a recall takes from Chroma."""
    related_similarity: float = Field(default=0.25, ge=-1, le=1)
    """The cosine from which a memory that shares no word with the query counts as related."""

    weights: ScoreWeights = Field(default_factory=ScoreWeights)
    evidence: EvidenceWeights = Field(default_factory=EvidenceWeights)
    gate: Weight = 2.0
    """The score is multiplied by relevance to this power. At 0 the formula stands alone."""
    recency: dict[Hours, Weight] = Field(default_factory=lambda: dict(_RECENCY))
    """The recency of a memory under each age, in hours."""
    recency_floor: Weight = 0.1
    """The recency of anything older."""
    layers: dict[Layer, Weight] = Field(default_factory=lambda: dict(_LAYERS))
    """The value of each layer."""
    layer_days: tuple[float, float, float] = (1, 30, 180)
    """The ages at which a memory leaves the active, the situational and the event layer."""
    diversity_step: Weight = 0.1
    """Diversity is 1 / (1 + this × the memories of the same kind already picked)."""
    kind_boosts: dict[str, Weight] = Field(default_factory=lambda: dict(_KIND_BOOSTS))
    """The boost of each kind. Others have 1."""
    pinned_boost: Weight = 1.5
    """The boost of a pinned memory."""
    edited_boost: Weight = 1.2
    """The boost of a memory that the user edited."""
    superseded_boost: Weight = 0.3
    """What is left of a corrected memory's score, unless the query looks back."""
    scenes: dict[str, Scene] = Field(default_factory=dict)
    """Changes to the built-in scenes, and scenes of your own, by name."""
    episode_minutes: float = Field(default=30, ge=0)
    """The pause that ends an episode of dialogue."""
    half_life_days: float = Field(default=365, gt=0)
    """The age at which confidence in a memory has halved."""
    feedback_step: Weight = 0.02
    """The most that one mark, useful or not, moves a weight."""
    feedback_bound: float = Field(default=0.5, ge=0, lt=1)
    """The most that all marks together move a weight, as a share of it."""

    prompt_turns: int = Field(default=3, ge=0)
    """How many of the last turns a prompt gets."""
    prompt_memories: int = Field(default=8, ge=0)
    """How many recalled memories a prompt gets."""
    prompt_knowledge: int = Field(default=5, ge=0)
    """How many knowledge entries a prompt gets."""
    summary_characters: int = Field(default=800, ge=100, le=50_000)
    """The longest summary of a turn or an event."""
    cluster_similarity: float = Field(default=0.3, gt=0, le=1)
    """The keyword cosine from which old memories belong to one event."""
    cluster_size: int = Field(default=3, ge=2)
    """The fewest memories that make an event."""
    consolidate_every: int = Field(default=200, ge=0)
    """Old memories are clustered after this many turns. At 0, only when you ask."""

    @model_validator(mode="before")
    @classmethod
    def _over_the_defaults(cls, values: Any) -> Any:
        """Setting one entry of a table keeps the others."""
        if not isinstance(values, dict):
            return values
        defaults = {"layers": _LAYERS, "kind_boosts": _KIND_BOOSTS, "scenes": _SCENES}
        return _merged(defaults, values)

    @model_validator(mode="after")
    def _layers_in_order(self) -> "MemorySettings":
        if list(self.layer_days) != sorted(self.layer_days):
            raise ValueError("layer_days must not decrease")
        return self


def _merged(defaults: Any, given: Any) -> Any:
    if not isinstance(defaults, dict) or not isinstance(given, dict):
        return given
    return defaults | {name: _merged(defaults.get(name), value) for name, value in given.items()}
