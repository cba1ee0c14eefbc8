"""The wiring, and the two objects that drive it."""
