"""Why a figure changed: the slices, terms and effects that add up to the change."""
