"""`tournament compare`: two bots play until the sequential test tells whether one is stronger."""
