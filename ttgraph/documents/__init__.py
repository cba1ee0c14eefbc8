"""Templates, prose and writers."""
