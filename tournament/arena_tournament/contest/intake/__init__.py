"""The steps from a file that was handed in to a bot that is accepted."""
