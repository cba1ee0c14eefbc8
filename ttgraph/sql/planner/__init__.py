"""Turns English and Chinese into a typed plan, and the plan into SQL, with no model."""
