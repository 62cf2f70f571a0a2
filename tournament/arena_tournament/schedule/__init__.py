"""Which bots meet, and in what order."""
