"""Reads one bot: a folder with a bot.yaml, a single .py file, or `builtin:NAME`."""

import glob
import os
from pathlib import Path

from arena_bots.builtin import builtin_location, builtin_names
from arena_tournament.league.document import Document, Place
from arena_tournament.league.parameters import read_declarations, split_values, with_values
from arena_tournament.league.paths import existing_path, missing_path, real_path
from arena_tournament.league.schema import BUILTIN_PREFIX, BotSection, EntrySection, validated
from arena_tournament.league.spelling import known_builtin, repaired_name
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import About, Entry, Program

BOT_FILES = ("bot.yaml", "bot.yml")
MOST_BYTES = 64 * 2**10


def resolve_bot(argument: str) -> Entry:
    """The bot that a command's argument names: a path or `builtin:NAME`, and any `:NAME=VALUE`."""
    bot, values = split_values(argument)
    return with_values(_find_bot(bot), values)


def _find_bot(argument: str) -> Entry:
    if argument.startswith(BUILTIN_PREFIX):
        try:
            name = known_builtin(argument.removeprefix(BUILTIN_PREFIX))
        except ValueError as error:
            raise InputError(str(error)) from None
        return Entry(name, builtin=name)
    path = existing_path(Path(), argument) if argument else None
    if path is None:
        raise InputError(missing_bot(Path(), argument, BUILTIN_PREFIX))
    return read_bot(path)


def missing_bot(base: Path, written: str, builtin_prefix: str) -> str:
    if written in builtin_names():
        return f"{written!r} does not exist; for the built-in bot, write {builtin_prefix}{written}"
    return missing_path(base, written)


def read_bot(path: Path, shown: Path | None = None) -> Entry:
    """The bot at a folder, its bot.yaml or a .py file. Messages call the path `shown`."""
    shown = shown or path
    if not os.path.exists(path):
        raise InputError(missing_path(Path(), str(path)))
    if os.path.isdir(path):
        return _read_folder(path, shown)
    if path.name.lower() in BOT_FILES:
        return _read_folder(path.parent, shown.parent)
    if path.suffix.lower() != ".py" or not os.path.isfile(path):
        raise InputError(f"{shown} is not a bot: a bot is a folder with a bot.yaml, or a .py file")
    script = real_path(path)
    argument = f"./{script.name}" if script.name.startswith("-") else script.name
    program = Program(script.parent, ("python", argument), include=(glob.escape(script.name),))
    return Entry(repaired_name(path.stem), program=program)


def plays(entry: Entry, game: str) -> bool:
    if entry.builtin is not None and builtin_location(entry.builtin, game) is None:
        return False
    return not entry.games or game in entry.games


def warn_of_empty_games(
    section: BotSection | EntrySection, document: Document, place: Place
) -> None:
    if "games" in section.model_fields_set and not section.games:
        document.warn(
            (*place, "games"),
            "an empty list does not keep the bot out of any game; to do that, set `withdrawn` on "
            "its entry in the league file",
        )


def _read_folder(path: Path, shown: Path) -> Entry:
    folder = real_path(path)
    file = folder / _bot_file_name(folder, shown)
    # Messages quote the file, so a link would let its author read the organiser's files.
    if not real_path(file).is_relative_to(folder):
        raise InputError(f"{shown / file.name} is a link out of the bot's folder")
    document = Document(file, str(shown / file.name), MOST_BYTES)
    bot = validated(document, BotSection)
    warn_of_empty_games(bot, document, ())
    program = Program(folder, bot.command, bot.build, tuple(bot.include), bot.protocol)
    name = bot.name or repaired_name(os.path.basename(os.path.abspath(path)))
    about = About(tuple(filter(None, bot.authors)), bot.description, bot.url)
    games, params = tuple(dict.fromkeys(bot.games)), read_declarations(bot.params, document)
    document.raise_problems()
    return Entry(name, program=program, games=games, about=about, params=params)


def _bot_file_name(folder: Path, shown: Path) -> str:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot read {shown}: {error.strerror}") from None
    found = [name for name in names if name.lower() in BOT_FILES]
    if len(found) > 1:
        raise InputError(f"{shown} has both {found[0]} and {found[1]}: keep one")
    if found:
        return found[0]
    if misnamed := [name for name in names if name.lower().startswith(BOT_FILES)]:
        advice = f"rename {misnamed[0]}"
    elif deeper := [name for name in names[:100] if os.path.isfile(folder / name / BOT_FILES[0])]:
        advice = f"there is one a level down, in {shown / deeper[0]}"
    else:
        advice = "add one that says how to start the bot, such as `command: python bot.py`"
    raise InputError(f"{shown} has no bot.yaml; {advice}")
