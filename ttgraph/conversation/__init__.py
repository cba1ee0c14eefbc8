"""Conversation state, intent and follow-ups."""
