"""The results folder. No other package holds SQL."""
