"""The type variables that `Game`, `Codec` and `Drawing` share."""

from typing import TypeVar

State = TypeVar("State")
View = TypeVar("View")
Action = TypeVar("Action")
