"""Kuhn poker for Tabletop Arena."""

from kuhn_poker.model import Card, Deal, Play, State, View
from kuhn_poker.rules import KuhnPoker

__all__ = ["Card", "Deal", "KuhnPoker", "Play", "State", "View"]
