"""The forms in which other tools and people publish results."""
