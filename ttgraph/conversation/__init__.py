"""What a message means in its conversation: its state, its intent, and what it follows up."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["Detection", "Intent", "IntentTracker", "StateDetector"]
