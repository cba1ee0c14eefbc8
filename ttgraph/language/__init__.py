"""Words, dates, numbers and text ranking, in English and Chinese."""
