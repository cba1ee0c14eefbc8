"""Finding the plan behind each figure of a finished report, to learn a template or to check it."""
