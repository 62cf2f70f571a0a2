"""A board's stages for readers: how sure each tie is, and the words, grids and JSON."""
