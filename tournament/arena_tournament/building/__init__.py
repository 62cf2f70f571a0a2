"""Bots' build commands, and the sandbox that strangers' builds run in."""
