"""The bots that meet."""

#: The names of the bots that meet, sorted.
Table = tuple[str, ...]
