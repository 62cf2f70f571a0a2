"""One bot's share of a league, as a results folder that can be handed to its author."""

import itertools
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from arena_tournament.model.errors import InputError
from arena_tournament.model.ladder import Entrance, LadderPlan
from arena_tournament.model.match import PlayedMatch, StoredMatch
from arena_tournament.model.plan import BoardPlan, Plan, PlanKind, Withdrawal
from arena_tournament.model.table import TableInRound
from arena_tournament.model.version import BotVersion
from arena_tournament.reporting.bot_names import entered_name
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.logs import log_path, read_log
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.paths import without_paths

_DEALS_A_BLOCK = 100
WITHHELD = "(shown only to that bot's author)"
#: A bot's page shows this grant's value to everyone.
_PUBLIC_GRANT = "move_time"


def extract_bot(results: Results, bot: str, folder: Path) -> int:
    """Writes the bot's matches that count and its log, and returns the number of matches.

    The new store is built from what the author may have, so nothing else can linger in it.
    """
    bot = entered_name(results, bot)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in the way: give --out a new or empty folder")
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(".partial", dir=folder.parent))
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        draft = scratch / "results"
        write = _write_ladder if results.plan.kind is PlanKind.LADDER else _write_store
        count = write(results, bot, draft)
        if log := without_paths(read_log(results.folder, bot)):
            log_path(draft, bot).parent.mkdir()
            log_path(draft, bot).write_text(log, encoding="utf-8")
        if folder.exists():
            # It may be the working directory, which must not be swapped for another.
            for part in draft.iterdir():
                shutil.move(part, folder)
        else:
            draft.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return count


def _write_store(results: Results, bot: str, folder: Path) -> int:
    tables = {
        board.name: [
            key for key in results.current_tables_in_rounds(board.name) if bot in key.table
        ]
        for board in results.plan.boards
    }
    boards = (_own_board(board, bot, tables[board.name]) for board in results.plan.boards)
    plan = Plan(f"{results.plan.name}: the matches of {bot}", tuple(filter(None, boards)))
    written: Counter[int] = Counter()
    with StoreWriter(folder, plan.name, shared=False) as writer:
        table_ids = writer.set_plan(plan, tables)

        def block_key(match: StoredMatch) -> tuple[int, bool, str | None, int]:
            table = TableInRound(tuple(sorted(bot.name for bot in match.bots)), match.round)
            size = _DEALS_A_BLOCK * match.conditions.players
            return table_ids[match.conditions.board][table], match.sandboxed, match.ended, size

        for (table, sandboxed, ended, size), matches in itertools.groupby(
            results.matches(bot=bot), block_key
        ):
            while block := [_own_part(match, bot) for match in itertools.islice(matches, size)]:
                writer.add_blocks([(table, written[table], sandboxed, pack(block))], ended)
                written[table] += len(block)
    return written.total()


def _write_ladder(results: Results, bot: str, folder: Path) -> int:
    """Writes the matches of all the bot's versions, as a ladder of the bots that they met."""
    name, written = f"{results.plan.name}: the matches of {bot}", Counter[int]()
    tables: dict[str, list[TableInRound]] = {board.name: [] for board in results.plan.boards}
    with LadderWriter(folder, name, shared=False) as writer:
        for (conditions, round, sandboxed, ended), group in itertools.groupby(
            results.matches(bot=bot), lambda m: (m.conditions, m.round, m.sandboxed, m.ended)
        ):
            matches = list(group)
            seated = sorted(matches[0].bots, key=lambda version: version.identity)
            key = TableInRound(tuple(version.name for version in seated), round)
            tables[conditions.board].append(key)
            versions = writer.version_ids(_shown_version(version, bot) for version in seated)
            block = pack([_own_part(match, bot) for match in matches])
            table = writer.table_id(conditions, versions, round)
            writer.add_blocks([(table, written[table], sandboxed, block)], ended)
            written[table] += len(matches)
        boards = [
            replace(own, tables=0, ladder=_own_ladder(results, board, bot, met, writer))
            for board in results.plan.boards
            if (own := _own_board(board, bot, tables[board.name]))
            for met in [{bot, *(name for table, _ in tables[board.name] for name in table)}]
        ]
        writer.set_ladder(Plan(name, tuple(boards), PlanKind.LADDER))
    return written.total()


def _own_ladder(
    results: Results, board: BoardPlan, bot: str, met: set[str], writer: LadderWriter
) -> LadderPlan:
    assert board.ladder is not None
    versions = results.ladder_versions(board)
    kept = [(versions[key], since) for key, since in board.ladder.entrances]
    kept = [(version, since) for version, since in kept if version.name in met]
    keys = writer.version_ids(_shown_version(version, bot) for version, _ in kept)
    return LadderPlan(board.ladder.state, tuple(map(Entrance, keys, (since for _, since in kept))))


def _own_board(board: BoardPlan, bot: str, tables: list[TableInRound]) -> BoardPlan | None:
    """Copies fields one by one, so that a field which is added to the plan stays private."""
    met = {bot, *(name for table, _ in tables for name in table)}
    entrants = tuple(_shown_version(one, bot) for one in board.entrants if one.name in met)
    withdrawn = tuple(
        Withdrawal(bot, without_paths(withdrawal.reason), without_paths(withdrawal.log))
        for withdrawal in board.withdrawn
        if withdrawal.bot == bot
    )
    untried = (bot,) if bot in board.untried else ()
    if not (entrants or withdrawn or untried):
        return None
    return BoardPlan(
        board.conditions,
        entrants,
        board.deals,
        len(tables),
        withdrawn,
        anchor=board.anchor if board.anchor and board.anchor[0] in met else None,
        tables_asked=board.tables_asked,
        gauntlet=board.gauntlet,
        failed_builds=tuple(name for name in board.failed_builds if name in met),
        untried=untried,
        about={name: about for name, about in board.about.items() if name in met},
        partial=True,
        stages=board.stages,
        stage_matches=sum(board.wanted(round) for _, round in tables) if board.stages else 0,
    )


def _shown_version(version: BotVersion, bot: str) -> BotVersion:
    """Keeps the grants' names, and the bot's own clocks and caps, which `replay --into` needs."""
    grants = {
        name: value
        if isinstance(value, int | float) and (version.name == bot or name == _PUBLIC_GRANT)
        else True
        for name, value in version.grants.items()
    }
    return BotVersion(version.name, version.version, grants, version.identity)


def _own_part(match: StoredMatch, bot: str) -> PlayedMatch:
    own = [version.name for version in match.bots].index(bot)
    faults = tuple(
        fault._replace(message=without_paths(fault.message), log=without_paths(fault.log))
        if fault.seat == own
        else fault._replace(message=WITHHELD, log="")
        for fault in match.record.faults
    )
    return PlayedMatch(
        match.id,
        match.deal,
        match.seats,
        match.record._replace(faults=faults),
        {seat: diagnosis for seat, diagnosis in match.diagnoses.items() if seat == own},
        {move: note for move, note in match.notes.items() if match.record.moves[move][0] == own},
    )
