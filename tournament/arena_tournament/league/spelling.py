"""Words as people type them, and the nearest valid word to a wrong one."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from arena_bots.builtin import builtin_names
from arena_games.registry import game_names

MOST_NAME_LENGTH = 64
_MOST_LISTED = 16
# Control characters, line breaks, undecodable bytes, and marks that hide or reverse text. The
# joiners that Persian and emoji need are not among them.
_HIDDEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def quoted(value: object) -> str:
    """A value for a message: on one line, and not too long to read."""
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a sentence about a wrong word: the nearest valid one, or else all of them."""
    choices = list(valid)
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(word.casefold()[:200], by_folded, n=1):
        return f"; did you mean {quoted(by_folded[close[0]])}?"
    if 0 < len(choices) <= _MOST_LISTED:
        return f" (choose from: {', '.join(choices)})"
    return ""


def _skeleton(word: str) -> str:
    folded = unicodedata.normalize("NFKC", word).strip().casefold()
    return re.sub(r"[\W_]+", "", re.sub(r"^the[\W_]", "", folded))


def known_word(word: str, valid: Iterable[str], kind: str) -> str:
    """The valid word that differs from this one only in case and separators, or ValueError."""
    choices = list(valid)
    if word in choices:
        return word
    for choice in choices:
        if _skeleton(choice) == _skeleton(word):
            return choice
    raise ValueError(f"unknown {kind} {quoted(word)}{suggestion(word, choices)}")


def known_game(word: str) -> str:
    return known_word(word, game_names(), "game")


def known_builtin(word: str) -> str:
    return known_word(word, builtin_names(), "built-in bot")


def _normal(name: str) -> str:
    # macOS stores an accent apart from its letter in file names, and keyboards type them as one.
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").strip()


def checked_name(text: str) -> str:
    """The name of a bot, a board or a league, in its one spelling. Raises ValueError."""
    name = _normal(text)
    if not name:
        raise ValueError("a name cannot be empty")
    if hidden := _HIDDEN.search(name):
        raise ValueError(
            f"the name {quoted(name)} holds a control or invisible character, {hidden[0]!a}"
        )
    if len(name) > MOST_NAME_LENGTH:
        raise ValueError(f"a name has at most {MOST_NAME_LENGTH} characters, not {len(name)}")
    return name


def repaired_name(text: str) -> str:
    """A name that `checked_name` accepts, as near to the text as can be."""
    name = _HIDDEN.sub("?", _normal(text))
    return name[:MOST_NAME_LENGTH].strip() or "unnamed"
