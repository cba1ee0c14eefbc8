"""Fill report templates from a database, on LangGraph."""
