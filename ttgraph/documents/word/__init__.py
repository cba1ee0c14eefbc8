"""Word templates, and Word as an output."""
