"""Leagues: scheduling, launching bots, storing results and rating them."""
