"""First definitions for any database, guessed from its names and values, with doubts marked."""
