"""Elo ratings with intervals, and the sequential test."""
