"""What was said before: storing, scoring and selecting it."""
