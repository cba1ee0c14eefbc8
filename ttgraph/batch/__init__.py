"""One template, many reports: on one machine or on many."""
