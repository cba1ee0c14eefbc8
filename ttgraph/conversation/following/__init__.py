"""A follow-up as an edit of an earlier plan."""
