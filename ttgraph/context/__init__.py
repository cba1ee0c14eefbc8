"""Frames, components and budgets: what goes into a prompt."""
