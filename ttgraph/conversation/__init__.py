"""What a message means in its conversation: its state, its intent, and what it follows up."""

from ttgraph.conversation.intents import Intent, IntentTracker
from ttgraph.conversation.state import Detection, StateDetector

__all__ = ["Detection", "Intent", "IntentTracker", "StateDetector"]
