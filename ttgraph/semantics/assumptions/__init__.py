"""The facts about the data that a query rests on, read from its SQL and the catalog."""
