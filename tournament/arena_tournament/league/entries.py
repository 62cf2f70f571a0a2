"""The `bots` of a league file, as entries with distinct names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arena_bots.builtin import builtin_location, load_builtin
from arena_tournament.league import patterns
from arena_tournament.league.bot_file import (
    BOT_FILES,
    missing_bot,
    plays,
    read_bot,
    warn_of_empty_games,
)
from arena_tournament.league.document import Document, Place
from arena_tournament.league.grants import read_grants
from arena_tournament.league.parameters import split_values, with_entry_values, with_values
from arena_tournament.league.paths import existing_path, missing_path, real_path
from arena_tournament.league.schema import EntrySection
from arena_tournament.league.spelling import quoted, repaired_name
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry, Grants

MOST_BOTS = 5000


def read_entries(
    sections: Sequence[EntrySection], games: Sequence[str], base: Path, document: Document
) -> tuple[Entry, ...]:
    """Reads the entries listed one by one, then those that patterns find.

    Problems go to the document.
    """
    reader = _Reader(games, base, document)
    reader.stop_beyond_limit(len(sections))
    places = [("bots", index) for index in range(len(sections))]
    listed, with_patterns = [], []
    for place, section in zip(places, sections, strict=True):
        if not _has_one_source(section, document, place):
            continue
        warn_of_empty_games(section, document, place)
        path = section.path or ""
        if patterns.is_pattern(path) and existing_path(base, path) is None:
            with_patterns.append((section, path, place))
        else:
            listed.append((section, place))
    matches = {
        pattern: patterns.find_bots(base, pattern, MOST_BOTS + 1) for _, pattern, _ in with_patterns
    }
    matched = {found.path for some in matches.values() for found in some}
    for section, place in listed:
        if section.withdrawn:
            reader.add_withdrawn(section, place, matched)
        else:
            reader.add_listed(section, place)
    # Those that withdraw come first, since the first pattern to match a bot decides.
    for section, pattern, place in sorted(with_patterns, key=lambda item: not item[0].withdrawn):
        reader.add_pattern(section, pattern, matches[pattern], place)
    return (*reader.listed, *patterns.with_distinct_names(reader.found, reader.lines))


def _has_one_source(section: EntrySection, document: Document, place: Place) -> bool:
    sources = [key for key in ("builtin", "path", "remote") if getattr(section, key)]
    if len(sources) != 1:
        has = f", not {' and '.join(sources)}" if sources else ""
        document.complain(place, f"an entry needs one of `builtin`, `path` and `remote: true`{has}")
    elif section.remote and section.name is None:
        document.complain((*place, "name"), "a remote bot needs a name")
    elif section.effort is not None and section.builtin is None:
        document.complain((*place, "effort"), "only a built-in bot has an effort")
    elif section.effort is not None and "effort" in section.params:
        document.complain((*place, "effort"), "`params` sets the effort too: keep one")
    else:
        return True
    return False


class _Reader:
    def __init__(self, games: Sequence[str], base: Path, document: Document) -> None:
        self._games = games
        self._base = base
        self._document = document
        #: A pattern passes over these, so that an entry of its own can rename a bot or add grants.
        self._paths: set[Path] = set()
        self.listed: list[Entry] = []
        self.found: list[Entry] = []
        #: Where each listed entry is, by its name.
        self.lines: dict[str, int] = {}

    def stop_beyond_limit(self, bots: int) -> None:
        if bots > MOST_BOTS:
            self._document.complain(("bots",), f"more than the limit of {MOST_BOTS:,} bots")
            self._document.raise_problems()

    def add_listed(self, section: EntrySection, place: Place) -> None:
        grants = read_grants(section, self._base, self._document, place)
        if section.path is None:
            name = section.name or section.builtin or ""
            entry = Entry(name, section.builtin, section.effort, remote=section.remote)
        else:
            try:
                entry = self._read_path(section.path)
            except InputError as error:
                self._document.complain((*place, "path"), str(error))
                return
        games = tuple(section.games) or entry.games
        entry = replace(entry, name=section.name or entry.name, games=games, grants=grants)
        if valued := with_entry_values(entry, section.params, self._document, place):
            self._check_effort(valued, place)
            self._list(valued, place)

    def add_withdrawn(self, section: EntrySection, place: Place, matched: set[Path]) -> None:
        """Keeps the name that the bot played under, even if its files can no longer be read."""
        entry = Entry(section.builtin or "", section.builtin)
        if section.path is not None:
            path = existing_path(self._base, section.path)
            if path is None and section.name is None:
                missing = missing_path(self._base, section.path)
                self._document.complain((*place, "path"), missing)
                return
            path = path or self._base / section.path
            path = path.parent if path.name.lower() in BOT_FILES else path
            # A pattern knows a link by its own place.
            places = {real_path(path), real_path(path.parent) / path.name}
            self._paths |= places
            own_name = repaired_name(patterns.name_of(path))
            entry = Entry(own_name)
            with suppress(InputError):
                entry = read_bot(path)
            if places & matched:
                entry = replace(entry, name=own_name, from_pattern=True)
        games = tuple(section.games) or entry.games
        entry = replace(entry, name=section.name or entry.name, games=games)
        self._list(replace(entry, defect=section.withdrawn, benched=True), place)

    def _list(self, entry: Entry, place: Place) -> None:
        if entry.name in self.lines:
            self._document.complain(
                (*place, "name"),
                f"duplicate name {quoted(entry.name)}: the bot on line {self.lines[entry.name]} "
                "has it too; give one of them another `name`",
            )
            return
        if idle := self._why_idle(entry):
            self._document.warn(place, f"{quoted(entry.name)}: {idle}")
        self.lines[entry.name] = self._document.line(place)
        self.listed.append(entry)

    def add_pattern(
        self, section: EntrySection, pattern: str, matches: list[patterns.Found], place: Place
    ) -> None:
        if section.name is not None:
            self._document.complain(
                (*place, "name"), "a pattern names each bot by its file or folder: remove `name`"
            )
        grants = read_grants(section, self._base, self._document, place)
        if not matches:
            self._document.complain((*place, "path"), self._why_empty(pattern))
        matches = [found for found in matches if found.path not in self._paths]
        self.stop_beyond_limit(len(self.listed) + len(self.found) + len(matches))
        for found in matches:
            self._paths.add(found.path)
            entry = patterns.read_found(found)
            if entry.defect is None:
                entry = replace(entry, games=tuple(section.games) or entry.games, grants=grants)
                try:
                    entry = with_values(entry, section.params)
                except InputError as error:
                    entry = patterns.withdrawn(entry.name, str(error))
            if idle := self._why_idle(entry):
                entry = patterns.withdrawn(entry.name, idle)
            if section.withdrawn:
                entry = replace(entry, defect=section.withdrawn, benched=True, grants=Grants())
            self.found.append(entry)

    def _read_path(self, written: str) -> Entry:
        written, values = split_values(written, self._base)
        path = existing_path(self._base, written)
        if path is None:
            raise InputError(missing_bot(self._base, written, "builtin: "))
        self._paths.add(real_path(path.parent if path.name.lower() in BOT_FILES else path))
        return with_values(read_bot(path), values)

    def _check_effort(self, entry: Entry, place: Place) -> None:
        if entry.builtin is None or entry.effort is None:
            return
        locations = [at for game in self._games if (at := builtin_location(entry.builtin, game))]
        if locations and not any(load_builtin(location).effort for location in locations):
            self._document.complain((*place, "effort"), f"{entry.builtin} has no effort to set")

    def _why_idle(self, entry: Entry) -> str | None:
        if not self._games or any(plays(entry, game) for game in self._games):
            return None
        return f"it plays none of this league's games ({', '.join(self._games)})"

    def _why_empty(self, pattern: str) -> str:
        folder = Path(pattern)
        while patterns.is_pattern(str(folder)):
            folder = folder.parent
        if existing_path(self._base, str(folder)) is None:
            cause = missing_path(self._base, str(folder))
        else:
            cause = "a bot is a folder with a bot.yaml, or a .py file"
        return f"the pattern {quoted(pattern)} matches no bot: {cause}"
