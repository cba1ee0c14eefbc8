"""Settings: detecting the conversation's state and intent."""

from pydantic import Field

from ttgraph.settings.section import Section


class ConversationSettings(Section):
    """Detecting the conversation's state and intent."""

    new_conversation_budget: int = Field(default=500, ge=0)
    """Tokens of history and memories in a prompt, at the start of a conversation."""
    continuation_budget: int = Field(default=1000, ge=0)
    """The same when the subject goes on."""
    topic_change_budget: int = Field(default=500, ge=0)
    """The same after a change of subject."""

    strong_cues: tuple[str, ...] = ()
    """Further phrases that announce another subject, as "by the way" does."""
    soft_cues: tuple[str, ...] = ()
    """Further phrases that only hint at another subject, as "but" does."""
    go_on_cues: tuple[str, ...] = ()
    """Further phrases that ask for more of the same, as "go on" does."""
    restart_cues: tuple[str, ...] = ()
    """Further phrases that start a new conversation, as "start over" does."""
    ignored_cues: tuple[str, ...] = ()
    """Built-in cues of any of these kinds that should not count."""
    strong_cue_confidence: float = Field(default=0.95, ge=0, le=1)
    """The confidence of a state that a strong cue decided."""
    soft_cue_confidence: float = Field(default=0.85, ge=0, le=1)
    """The highest confidence of a change that a soft cue pointed to."""
    shift_threshold: float = Field(default=0.5, gt=0, lt=1)
    """The probability from which a message counts as a change of subject."""
    ask_below: float = Field(default=0.7, ge=0, le=1)
    """Below this confidence a detection is a close call: if its readings would give different
    answers, the user is asked."""
    ask_model: bool = False
    """Whether the chat model decides close calls."""

    intents: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """A host's own intents, each with a few examples. A built-in name adds to its examples."""
    intent_threshold: float = Field(default=0.5, ge=0, le=1)
    """How well a message must fit an intent. What fits none so well is out of scope."""
