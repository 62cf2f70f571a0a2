"""Explains a bot's failure by files that were kept from it, which its own error cannot know of."""

import re
from pathlib import PurePosixPath

from arena_tournament.launch.lending import NOT_LENT
from arena_tournament.launch.snapshot import left_out_by_include
from arena_tournament.model.league import Program

WITHOUT_NEIGHBOURS = "a single .py file comes without its neighbours"
_MOST_NAMED = 5
_MODULE_SUFFIXES = (".py", ".so", ".js", ".mjs", ".cjs", ".json", ".rb", ".lua")
_OUR_ADVICE = "in bot.yaml"
_BUILTIN_FILE = re.compile(r"arena_bots/builtin/")
#: How runtimes, and we, say that a file or a module is not there.
_ABSENCE = re.compile(
    r"(?i)no module named|cannot import name|cannot find|can't (open|locate)|could not (find|open)"
    r"|no ?such ?file|not ?found|ENOENT|does not exist|not among its files|(cannot|unable to) open"
)


def withheld_note(program: Program | None, lend_builtins: bool, message: str, log: str) -> str:
    """Says what the league or `include` kept from the bot, if its fault shows that it missed it."""
    if program is None:
        return ""
    said = f"{message}\n{log}"
    absences = "\n".join(line for line in said.splitlines() if _ABSENCE.search(line))
    absences = absences.replace(_OUR_ADVICE, "")
    if not lend_builtins and (NOT_LENT in said or _BUILTIN_FILE.search(absences)):
        return NOT_LENT
    left_out = left_out_by_include(program) if absences else []
    if not (missed := [name for name in left_out if _is_named(name, absences)]):
        return ""
    if is_single_file(program):
        return f"{WITHOUT_NEIGHBOURS}, such as {names_text(missed)}"
    return f"`include` in its bot.yaml left out {names_text(missed)}"


def with_withheld_note(program: Program | None, lend_builtins: bool, message: str, log: str) -> str:
    """Returns a fault's message, followed by its `withheld_note` if it has one."""
    note = withheld_note(program, lend_builtins, message, log)
    return message if note in message else f"{message}: {note}"


def is_single_file(program: Program) -> bool:
    """Says whether the bot is a lone .py file, whose `include` nobody wrote."""
    return len(program.include) == 1 and not any(program.folder.glob("[Bb][Oo][Tt].[Yy]*[Ll]"))


def names_text(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _is_named(name: str, text: str) -> bool:
    """Says whether the text names a file or folder: in a path, or in quotes as a module."""
    path, is_folder = PurePosixPath(name), name.endswith("/")
    stem = re.escape(path.name.partition(".")[0])
    if (is_folder or path.suffix in _MODULE_SUFFIXES) and re.search(rf"""['"./]{stem}['"]""", text):
        return True
    if not is_folder:
        return bool(re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w-])", text))
    # From the start of a path, or `lib/` would be found in every mention of /usr/lib.
    start = r"""(^|[\s'"]|\./|/bot/|/[0-9a-f]{16}/)"""
    return bool(re.search(rf"{start}{re.escape(name)}", text, re.MULTILINE))
