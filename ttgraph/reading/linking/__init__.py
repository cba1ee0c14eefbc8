"""Gives each word its possible meanings: a word of the grammar, or a name or value in the data."""
