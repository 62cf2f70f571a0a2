"""Bots that dial in: the port, its TLS, their tokens and their tables in a league."""
