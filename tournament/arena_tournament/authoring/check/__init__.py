"""Takes one bot step by step through all that a league will ask of it."""
