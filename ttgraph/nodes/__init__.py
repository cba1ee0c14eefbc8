"""The graph's state, and one module for each node."""
