"""Reads linked words into a fragment: rules combine them, and the assembly leaves none out."""
