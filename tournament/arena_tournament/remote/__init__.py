"""Bots that dial in: the port, its TLS and their tokens."""
