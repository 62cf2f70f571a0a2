"""Which stored matches a run will stop counting, and why."""

import json
import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from arena_tournament.hosting.deals import SECRET_KEY_ID
from arena_tournament.hosting.given import Given, unnumbered
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.table import NO_ROUND, TableInRound
from arena_tournament.model.version import BotVersion, without_params
from arena_tournament.run.lineup import Lineup
from arena_tournament.store.reader import Results
from arena_tournament.text.amounts import counted, size_text

_MOST_REASONS = 20


def outdated_lines(lineups: Sequence[Lineup], results: Results, given: Given) -> Iterator[str]:
    """Says for each board of the stored plan how many of its matches will not count, and why."""
    by_name = {lineup.board.name: lineup for lineup in lineups}
    earlier_names = {board.name for board in results.plan.boards}
    added = [lineup for lineup in lineups if lineup.board.name not in earlier_names]
    for earlier in results.plan.boards:
        stored = results.progress[earlier.name].played
        # A ladder's matches go on counting for it, whatever is run after.
        if not stored or earlier.ladder:
            continue
        rounds: list[str] = []
        if (lineup := by_name.get(earlier.name)) is None:
            lost, reasons = stored, [_why_board_is_gone(earlier, added)]
        elif earlier.stages or lineup.board.stages:
            # Imported here, so that a league without stages starts sooner.
            from arena_tournament.run.stage_changes import loss_in_stages

            changed = dict(_changed_bots(earlier, lineup, given))
            lost, reasons, rounds = loss_in_stages(earlier, lineup, results, changed)
            reasons[:0] = _changed_terms(earlier.conditions, lineup.conditions)
        elif lineup.conditions.identity != earlier.conditions.identity:
            lost, reasons = stored, list(_changed_terms(earlier.conditions, lineup.conditions))
        else:
            lost, reasons = _lost_on_board(earlier, lineup, results, given)
        if not lost:
            continue
        matches = counted(stored, "match", "matches")
        yield f"{earlier.name}: {lost:,} of its {matches} will stop counting, but stay stored:"
        yield from (f"  {reason}" for reason in reasons[:_MOST_REASONS])
        if len(reasons) > _MOST_REASONS:
            yield f"  and {len(reasons) - _MOST_REASONS:,} more"
        yield from (f"  {line}" for line in rounds)


def _why_board_is_gone(earlier: BoardPlan, added: Sequence[Lineup]) -> str:
    for lineup in added:
        if replace(lineup.conditions, board=earlier.name) == earlier.conditions:
            return (
                f"the board seems to be renamed to {lineup.board.name}, and results go by name; "
                "give it its old name to keep them"
            )
    return "the league has no board of this name"


def _changed_terms(old: Conditions, new: Conditions) -> Iterator[str]:
    if old.key_id != new.key_id:
        how = {old.key_id: "was set", new.key_id: "was removed"}.get(SECRET_KEY_ID, "changed")
        yield f"the seed {how}"
    before, after = _terms(old), _terms(new)
    if old.game != new.game:
        before, after = {"the game": old.game}, {"the game": new.game}
    for name in before | after:
        if before.get(name) != after.get(name):
            was, now = (terms.get(name, "its default") for terms in (before, after))
            yield f"{name} changed from {was} to {now}"


def _terms(conditions: Conditions) -> dict[str, str]:
    return {
        f"the rules_version of {conditions.game}": str(conditions.rules_version),
        "players": str(conditions.players),
        "move_time": f"{conditions.move_time:.12g} s",
        "time_bank": f"{conditions.time_bank:.12g} s",
        "memory": _exact_size(conditions.memory),
        "paired": str(conditions.paired).lower(),
        "sandbox": "required" if conditions.sandbox_required else "not required",
        **{f"the option {name}": json.dumps(value) for name, value in conditions.options.items()},
    }


def _exact_size(size: int) -> str:
    return f"{size:,} bytes" if size % 2**20 else size_text(size)


def _lost_on_board(
    earlier: BoardPlan, lineup: Lineup, results: Results, given: Given
) -> tuple[int, list[str]]:
    """Counts what is lost on a board whose conditions are the same."""
    board = lineup.board
    gone = dict(_changed_bots(earlier, lineup, given))
    choice = earlier.tables_asked, earlier.gauntlet
    same_choice = choice == (board.tables, board.gauntlet)
    same_bots = [version.name for version in earlier.entrants] == list(lineup.bots)
    may_drop_tables = (board.tables or board.gauntlet) and not (same_choice and same_bots)
    if not gone and not may_drop_tables and board.deals >= earlier.deals:
        return 0, []
    chosen = set(lineup.league_tables(results)) if may_drop_tables else None
    played = results.played_in_rounds(earlier)
    lost, by_reason = 0, Counter[str]()
    for key in results.current_tables_in_rounds(earlier.name):
        count = _counted(played, key, earlier.deals * board.players)
        reasons = [gone[name] for name in key.table if name in gone]
        if not reasons and chosen is not None and key.round == NO_ROUND and key.table not in chosen:
            reasons = ["`tables` and `gauntlet` leave out some of the tables that were played"]
        if not reasons:
            count -= _counted(played, key, min(board.deals, earlier.deals) * board.players)
            reasons = [f"deals was lowered from {earlier.deals:,} to {board.deals:,}"]
        lost += count
        by_reason.update(dict.fromkeys(reasons, count))
    return lost, [f"{reason} ({count:,})" for reason, count in sorted(by_reason.items()) if count]


def _counted(played: Mapping[TableInRound, list[range]], key: TableInRound, wanted: int) -> int:
    return sum(len(range(some.start, min(some.stop, wanted))) for some in played.get(key, ()))


def _changed_bots(earlier: BoardPlan, lineup: Lineup, given: Given) -> Iterator[tuple[str, str]]:
    """Yields the earlier name of each version that will not play, and the reason."""
    current = {bot.version.identity: bot.version for bot in lineup.bots.values()}
    known = {version.identity for version in earlier.entrants}
    added = [version for identity, version in current.items() if identity not in known]
    withdrawn = {withdrawal.bot for withdrawal in lineup.withdrawn}
    for old in earlier.entrants:
        if new := current.get(old.identity):
            if new != old:
                yield old.name, f"{old.name} has a new version: {_what_changed(old, new, given)}"
        elif old.name in withdrawn:
            yield old.name, f"{old.name} is withdrawn"
        elif twin := next((new for new in added if _is_same_program(old, new)), None):
            added.remove(twin)
            yield (
                old.name,
                f"{old.name} seems to be renamed to {twin.name}, and results go by name; "
                "give it its old name to keep them",
            )
        else:
            yield old.name, f"{old.name} is not on this board any more"


def _is_same_program(old: BotVersion, new: BotVersion) -> bool:
    return (unnumbered(old).version, old.grants) == (unnumbered(new).version, new.grants)


def _what_changed(old: BotVersion, new: BotVersion, given: Given) -> str:
    if _is_same_program(old, new):
        changes = given.changes(old, new)
    else:
        grants = old.grants | new.grants
        changes = [f"its grant {n}" for n in grants if old.grants.get(n) != new.grants.get(n)]
        before, after = unnumbered(old).version, unnumbered(new).version
        files = {without_params(before), without_params(after)}
        if before != after and len(files) == 1:
            changes.insert(0, "its parameters")
        elif before != after:
            has_files = all(set(text) <= set(string.hexdigits) for text in files)
            own = (
                "its files, command or protocol"
                if has_files
                else f"what it is, from {before} to {after}"
            )
            changes.insert(0, own)
    return f"a change in {', and in '.join(changes)}"
