"""Reads the `semantic_manifest.json` that `dbt parse` writes."""
