"""The `games` of a league file, as boards that can be played."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena_games.game import OptionError
from arena_games.registry import game_class
from arena_tournament.league.bot_file import plays
from arena_tournament.league.document import Document, Place
from arena_tournament.league.schema import MOST_TABLES, BoardSection, LeagueSection
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.league.stages import check_field, check_stages, seeds_of, stages_of
from arena_tournament.model.league import Board, Entry
from arena_tournament.schedule.stages.outline import outlines
from arena_tournament.schedule.tables import count_tables

MOST_BOARDS = 100
#: A stored match has one byte for each seat's rank.
MOST_SEATS = 255
MOST_MATCHES = 25_000_000


def check_games(sections: Sequence[BoardSection], document: Document) -> None:
    """Notes the problems of boards that do not depend on who plays."""
    if not 0 < len(sections) <= MOST_BOARDS:
        document.complain(("games",), f"list from 1 to {MOST_BOARDS} boards, not {len(sections)}")
        return
    lines: dict[str, int] = {}
    for index, section in enumerate(sections):
        place, name = ("games", index), section.name or section.game
        if name in lines:
            document.complain(
                (*place, "name"),
                f"duplicate name {quoted(name)}: the board on line {lines[name]} has it too; "
                "give one of them another `name`",
            )
        lines.setdefault(name, document.line(place))
        _check_rules(section, document, place)
        check_stages(section, _players(section), document, place)


def _players(section: BoardSection) -> int:
    counts = game_class(section.game).player_counts
    return section.players or (2 if 2 in counts else min(counts))


def _check_rules(section: BoardSection, document: Document, place: Place) -> None:
    game = game_class(section.game)
    options = {key: value for key, value in section.options.items() if key in game.option_names}
    for key in section.options.keys() - options.keys():
        hint = suggestion(key, game.option_names)
        document.complain((*place, "options", key), f"{section.game} has no such option{hint}")
    while True:
        try:
            game(_players(section), options)
            break
        except OptionError as error:
            keys = ("players",) if error.key == "players" else ("options", error.key)
            document.complain((*place, *keys), str(error))
            if error.key not in options:
                return
            del options[error.key]
    if _players(section) > MOST_SEATS:
        document.complain(
            (*place, "players"), f"a table has at most {MOST_SEATS} seats, not {_players(section)}"
        )


def read_boards(
    league: LeagueSection, entries: Sequence[Entry], document: Document, open_field: bool = False
) -> tuple[Board, ...]:
    """Reads the boards. With `open_field`, more bots are still to come than `entries` has."""
    by_name = {entry.name: entry for entry in entries}
    if open_field:
        return tuple(_open_board(section, league.anchor, by_name) for section in league.games)
    for name in league.anchor or ():
        _is_entered(name, by_name, document, ("anchor",))
    boards = tuple(
        _board(section, league.anchor, by_name, document, ("games", index))
        for index, section in enumerate(league.games)
    )
    document.raise_problems()
    _check_size(boards, by_name, document)
    return boards


def board_of(section: BoardSection) -> Board:
    """The board without its bots."""
    return Board(
        name=section.name or section.game,
        game=section.game,
        bots=(),
        players=_players(section),
        deals=section.deals,
        options=section.options,
        tables=section.tables,
        stages=stages_of(section),
        seeds=seeds_of(section)[0],
    )


def _open_board(
    section: BoardSection, league_anchor: Mapping[str, float] | None, entries: Mapping[str, Entry]
) -> Board:
    listed = entries if section.bots is None else section.bots
    bots = tuple(name for name in listed if name in entries and plays(entries[name], section.game))
    anchor = next(iter((section.anchor or league_anchor or {}).items()), None)
    return replace(board_of(section), bots=bots, gauntlet=tuple(section.gauntlet), anchor=anchor)


def _is_entered(name: str, entries: Mapping[str, Entry], document: Document, place: Place) -> bool:
    if name not in entries:
        document.complain(place, f"no bot is called {quoted(name)}{suggestion(name, entries)}")
    return name in entries


def _board(
    section: BoardSection,
    league_anchor: Mapping[str, float] | None,
    entries: Mapping[str, Entry],
    document: Document,
    place: Place,
) -> Board:
    bots = _bots(section, entries, document, place)
    named: list[tuple[str, Place]] = [
        (name, (*place, "gauntlet", index)) for index, name in enumerate(section.gauntlet)
    ]
    named += [(name, (*place, "anchor")) for name in section.anchor or ()]
    seeds, seeds_at = seeds_of(section, place)
    named += [(name, (*seeds_at, index)) for index, name in enumerate(seeds)]
    for name, at in named:
        if _is_entered(name, entries, document, at) and name not in bots:
            document.complain(at, f"{quoted(name)} does not play on this board")
    anchors = (section.anchor or league_anchor or {}).items()
    board = replace(
        board_of(section),
        bots=bots,
        gauntlet=tuple(section.gauntlet),
        anchor=next((anchor for anchor in anchors if anchor[0] in bots), None),
    )
    check_field(board, entries, document, place)
    return board


def _bots(
    section: BoardSection, entries: Mapping[str, Entry], document: Document, place: Place
) -> tuple[str, ...]:
    game, players = section.game, _players(section)
    listed = section.bots
    if listed is None:
        listed = [name for name, entry in entries.items() if plays(entry, game)]
    if len(listed) < players:
        names = f" ({', '.join(listed)})" if listed else ""
        document.complain(
            (*place, "players" if section.bots is None else "bots"),
            f"too few bots: a table of {game} seats {players}, and this board has "
            f"{len(listed)}{names}; add bots, or enter one again under another `name`",
        )
    bots = []
    for index, name in enumerate(listed):
        at = (*place, "bots", index)
        if not _is_entered(name, entries, document, at):
            continue
        if plays(entries[name], game):
            bots.append(name)
        elif entries[name].from_pattern:
            document.warn(at, f"{quoted(name)} does not play {game}")
        else:
            document.complain(at, f"{quoted(name)} does not play {game}")
    return tuple(bots)


def _check_size(boards: Sequence[Board], entries: Mapping[str, Entry], document: Document) -> None:
    sizes = []
    for index, board in enumerate(boards):
        sound = tuple(name for name in board.bots if entries[name].defect is None)
        sizes.append((*_size(replace(board, bots=sound)), len(sound), index))
    total = sum(size[0] for size in sizes)
    for size in sizes:
        matches, tables, bots, index = size
        if tables > MOST_TABLES:
            limit = f"the limit is {MOST_TABLES:,} tables a board"
        elif total > MOST_MATCHES and size == max(sizes):
            in_all = f"the league has {total:,}, and " if total > matches else ""
            limit = f"{in_all}the limit is {MOST_MATCHES:,} matches a league"
        else:
            continue
        board = boards[index]
        advice = "lower `tables`" if board.tables else "set `tables: N` to play N of the tables"
        if board.stages:
            advice = "play more `groups` or a swiss stage"
        document.complain(
            ("games", index, "stages" if board.stages else "tables"),
            f"too large to finish: {bots:,} bots at tables of {board.players} make {tables:,} "
            f"tables and {matches:,} matches ({limit}); {advice}, or lower `deals`",
        )


def _size(board: Board) -> tuple[int, int]:
    """Counts a board's matches and tables."""
    if len(board.bots) < board.players:
        return 0, 0
    if stages := list(outlines(board.stages, len(board.bots), board.players)):
        return sum(one.matches for one in stages), sum(sum(one.tables) for one in stages)
    tables = count_tables(board)
    return tables * board.deals * board.players, tables
