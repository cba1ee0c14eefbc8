"""A finished report as passages of text, and the same file with some of that text changed."""
