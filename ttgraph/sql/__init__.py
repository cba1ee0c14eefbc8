"""Data sources, the planner, the guard and the ladder from words to SQL."""
