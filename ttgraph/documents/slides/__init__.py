"""PowerPoint: decks as templates, and as an output."""
