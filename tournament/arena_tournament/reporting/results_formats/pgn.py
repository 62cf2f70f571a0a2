"""The tags of each game in a PGN file. The moves are passed over."""

import re
from collections.abc import Iterator

from arena_tournament.reporting.results_formats.records import Record
from arena_tournament.reporting.results_formats.source import Source
from arena_tournament.text.terminal import notify

TAGS = ("White", "Black", "Result")

_TAG = re.compile(r'\[\s*(\w+)\s+"(.*?)"\s*\](?=\s*(?:$|[\[\d*{;]))')
_COMMENT = re.compile(r"\{[^}]*\}|;.*")
_ENDING = re.compile(r"(?<!\S)(1-0|0-1|1/2-1/2)\s*$")


def read_games(source: Source) -> Iterator[Record]:
    tags: dict[str, str] = {}
    start, moves = 1, ""
    # The line on which a comment that is still open began, or 0.
    comment = 0
    for number, line in enumerate(source.lines(mixed=True), 1):
        if comment and line.startswith('[Event "') and _ENDING.search(moves):
            notify(f"warning: {source.name}, line {comment}: a comment is never closed")
            comment = 0
        if comment:
            _, closed, rest = line.partition("}")
            if not closed:
                moves = line if line.strip() else moves
                continue
            line, comment = rest, 0
        line = line.strip()
        if not line or line[0] == "%":
            continue
        if line[0] == "[" and (found := _TAG.findall(line)):
            for name, value in found:
                if moves or name in tags:
                    yield from _game(start, tags, moves)
                    tags, moves = {}, ""
                if not tags:
                    start = number
                tags[name] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
            continue
        bare = _COMMENT.sub(" ", line) if ";" in line else line
        if bare.rfind("{") > bare.rfind("}"):
            comment = number
        if line[0] not in "{;" or (_COMMENT.sub("", line).partition("{")[0].strip()):
            moves = line
    if comment:
        notify(f"warning: {source.name}, line {comment}: a comment is never closed")
    yield from _game(start, tags, moves)


def _game(start: int, tags: dict[str, str], last_moves: str) -> Iterator[Record]:
    if tags:
        if "Result" not in tags and (ending := _ENDING.search(last_moves)):
            tags["Result"] = ending[1]
        yield start, tags
