"""The name by which a results folder is recognised."""

RESULTS_FILE = "results.sqlite"
