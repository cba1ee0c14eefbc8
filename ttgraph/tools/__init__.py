"""The tool loop, and the places that tools come from."""
