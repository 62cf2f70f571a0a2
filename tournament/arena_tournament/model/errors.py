"""Errors that are shown to the user as a sentence, without a traceback."""

import re
from collections.abc import Callable


class ArenaError(Exception):
    """The work could not be done."""

    exit_status = 1


class InputError(ArenaError):
    """A file or an argument is wrong."""

    exit_status = 2


class SettingError(InputError):
    """A function was given a wrong value. The sentence has the settings' names in {braces}."""

    def __init__(self, sentence: str) -> None:
        self._sentence = sentence
        super().__init__(self.naming(str))

    def naming(self, name_of: Callable[[str], str]) -> str:
        """Returns the sentence with each setting under the name that the user knows it by."""
        return re.sub(r"\{(\w+)\}", lambda found: name_of(found[1]), self._sentence)
