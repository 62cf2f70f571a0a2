"""Built-in bots for The Three Little Pigs."""
