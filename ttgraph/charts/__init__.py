"""Chart specs and their renderers."""
