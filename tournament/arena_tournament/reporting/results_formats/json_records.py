"""The games of a JSON or JSON Lines file, with a record for each player where they list theirs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from arena_tournament.reporting.results_formats.records import Record
from arena_tournament.reporting.results_formats.source import JSON_REMARK, Source

_LISTS_OF_GAMES = ("episodes", "matches", "games", "battles", "votes", "results", "rounds", "data")
_LISTS_OF_PLAYERS = ("agents", "seats", "players")
#: The brackets and commas of an outer list, which is read an item at a time.
_BETWEEN = re.compile(rf"(?:[\s,\[\]]|{JSON_REMARK})*+")


def read_json_records(source: Source) -> Iterator[Record]:
    games = ((line, game) for line, value in _values(source) for game in _games_in(value))
    for number, (line, game) in enumerate(games, 1):
        if not isinstance(game, dict):
            raise source.error(line, f"a game must be a JSON object, not {str(game)[:80]!r}")
        shared = _cells(game)
        if players := _players_of(game):
            for player in players:
                yield line, {"match": str(number), **shared, **_cells(player)}
        else:
            yield line, shared


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    # Numbers stay as they were written, since all cells are text.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    text, line, waiting, size = "", 1, [], 0
    parts = source.parts()
    while True:
        part = next(parts, None)
        waiting.append(part or "")
        size += len(part or "")
        # A value longer than a part is tried again only when the text has doubled.
        if part is not None and size < len(text):
            continue
        text, waiting, size, done = "".join([text, *waiting]), [], 0, 0
        while (start := _BETWEEN.match(text, done).end()) < len(text):  # type: ignore[union-attr]
            first_line = line + text.count("\n", done, start)
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                if part is not None and not text[error.pos :].strip():
                    break
                where = line + text.count("\n", done, error.pos)
                raise source.error(where, f"this is not JSON: {error.msg}") from None
            except RecursionError:
                raise source.error(first_line, "the JSON is nested too deeply") from None
            yield first_line, value
            line, done = line + text.count("\n", done, end), end
        if part is None:
            return
        text = text[done:]


def _games_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) and not _players_of(value):
        # Kaggle's older answers are wrapped in "result".
        holder = value["result"] if isinstance(value.get("result"), dict) else value
        if items := _objects_under(holder, _LISTS_OF_GAMES):
            for item in items:
                yield from _games_in(item)
            return
    yield value


def _players_of(game: dict[str, Any]) -> list[dict[str, Any]]:
    names = game["info"].get("TeamNames") if isinstance(game.get("info"), dict) else None
    if isinstance(names, list) and isinstance(rewards := game.get("rewards"), list):
        # A Kaggle replay.
        return [{"player": n, "reward": r} for n, r in zip(names, rewards, strict=False)]
    return [] if _objects_under(game, _LISTS_OF_GAMES) else _objects_under(game, _LISTS_OF_PLAYERS)


def _objects_under(value: dict[str, Any], keys: tuple[str, ...]) -> list[dict[str, Any]]:
    for key in keys:
        items = value.get(key)
        if isinstance(items, list) and items and all(isinstance(item, dict) for item in items):
            return items
    return []


def _cells(value: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, item in value.items():
        if isinstance(item, dict):
            cells |= _cells(item, f"{prefix}{key}.")
            if key == "fault":
                cells[prefix + key] = str(item.get("kind", key))
        elif not isinstance(item, list):
            cells[prefix + key] = "" if item is None else str(item)
        elif len(item) == 2 and all(isinstance(one, str) and one.isdigit() for one in item):
            cells[prefix + key] = "-".join(item)
    return cells
