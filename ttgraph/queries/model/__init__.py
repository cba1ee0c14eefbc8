"""The model rung: a model writes SQL, code mends it, and checks decide whether to believe it."""
