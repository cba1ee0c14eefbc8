"""SQL over `metrics`: an exact way to write a plan, with no joins and no date arithmetic."""
