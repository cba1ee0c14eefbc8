"""Markdown templates, and Markdown as an output."""
