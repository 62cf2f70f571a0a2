"""What a run of a board's stages will play: their size, and the rounds that it plays again."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import asdict
from typing import NamedTuple

from arena_tournament.model.cup import Cup, TieTable
from arena_tournament.model.plan import BoardPlan
from arena_tournament.model.stage import Format, StageRound
from arena_tournament.model.table import Round
from arena_tournament.reporting.cups import words
from arena_tournament.reporting.cups.reading import read_cup
from arena_tournament.run.lineup import Lineup
from arena_tournament.run.stage_rounds import coming_cup
from arena_tournament.schedule.stages.outline import outline
from arena_tournament.store.reader import Results
from arena_tournament.text.amounts import counted

_WALKOVER = ": the rounds that it finished stand, short of the last, and it gives a walkover after"


def stage_lines(cup: Cup) -> Iterator[str]:
    """Yields a line for each stage, with its size."""
    for state in cup.stages:
        stage, size = state.stage, outline(state.stage, state.size, cup.players)
        ties = [tie for round in state.rounds for tie in round if tie.tables]
        played = sum(tie.matches for tie in ties)
        amount = f"{counted(sum(size.tables), 'tie')}, {counted(size.matches, 'match', 'matches')}"
        if state.over:
            amount = f"over after {counted(played, 'match', 'matches')}"
        elif stage.format is Format.KNOCKOUT:
            more = ", and more where a tie is level" if stage.deals_of(1) else ""
            amount = f"{counted(len(size.tables), 'round')}, {amount}{more}"
        terms = words.stage_terms(stage, state.size)
        yield f"stage {state.number}, {stage.format}: {terms}; {amount}"
    yield words.seeding_text(cup).lower().rstrip(".")


class Loss(NamedTuple):
    """The matches that will stop counting on a board that has or had stages."""

    matches: int
    reasons: list[str]
    #: Lines that name the rounds which are played again.
    rounds: list[str]


def loss_in_stages(
    earlier: BoardPlan, lineup: Lineup, results: Results, changed_bots: Mapping[str, str]
) -> Loss:
    """Compares the stored stages with the coming ones.

    `changed_bots` has the reason for each bot whose earlier version will not play.
    """
    before = read_cup(results, earlier)
    if before is None or not lineup.board.stages:
        why = "has `stages` now" if before is None else "has no `stages` any more"
        return Loss(results.progress[earlier.name].played, [f"the board {why}"], [])
    after = coming_cup(lineup, results)
    same_terms = earlier.conditions.identity == lineup.conditions.identity
    kept = _by_identity(after) if same_terms else {}
    withdrawn = {seed.identity for seed in after.seeding if seed.withdrawn}
    lost, rounds = 0, set[tuple[int, int]]()
    for (bots, round), table in _by_identity(before).items():
        if (bots, round) in kept and changed_bots.keys().isdisjoint(table.key.table):
            lost += max(0, table.played - kept[bots, round].played)
        elif table.played and (place := StageRound.of(round)):
            lost += table.played
            # A heat is played again without a withdrawn bot, where a duel is a walkover.
            is_group = before.stages[place.stage - 1].stage.format is Format.ROUND_ROBIN
            if withdrawn.isdisjoint(bots) or (before.players > 2 and not is_group):
                rounds.add((place.stage, place.number))
    gone = {seed.name for seed in before.seeding if seed.identity in withdrawn}
    reasons = [reason + _WALKOVER * (name in gone) for name, reason in changed_bots.items()]
    reasons += _changed_settings(before, after)
    return Loss(lost, reasons, list(_round_lines(before, after, rounds)))


def _by_identity(cup: Cup) -> dict[tuple[frozenset[str], Round], TieTable]:
    identities = {seed.name: seed.identity for seed in cup.seeding}
    return {
        (frozenset(map(identities.__getitem__, key.table)), key.round): table
        for key, table in cup.tables.items()
    }


def _changed_settings(before: Cup, after: Cup) -> Iterator[str]:
    old, new = ([seed.identity for seed in cup.seeding] for cup in (before, after))
    both = set(old) & set(new)
    yield from (f"{seed.name} is new" for seed in after.seeding if seed.identity not in both)
    if [bot for bot in old if bot in both] != [bot for bot in new if bot in both]:
        yield "the seeding changed"
    if len(before.stages) != len(after.stages):
        yield f"the board has {counted(len(after.stages), 'stage')}, not {len(before.stages)}"
    for ours, theirs in zip(before.stages, after.stages, strict=False):
        for key, was in asdict(ours.stage).items():
            if was != (now := getattr(theirs.stage, key)):
                was, now = ("its default" if v is None else str(v).lower() for v in (was, now))
                yield f"{key} of stage {ours.number} changed from {was} to {now}"


def _round_lines(before: Cup, after: Cup, rounds: Set[tuple[int, int]]) -> Iterator[str]:
    now, later = [], []
    for stage, number in sorted(rounds):
        if stage > len(after.stages) or (state := after.stages[stage - 1]).over:
            continue
        name = f"stage {stage} ({words.round_name(before.stages[stage - 1], number).lower()})"
        ties = [tie for round in state.rounds[number - 1 : number] for tie in round if tie.bots]
        if not ties:
            later.append(name)
        elif unfinished := sum(not tie.over for tie in ties):
            now.append(f"{unfinished:,} of the {counted(len(ties), 'tie')} of {name}")
    if now:
        yield f"to be played again: {', '.join(now)}"
    if later:
        yield f"to be played again wherever a tie or a bot differs: {', '.join(later)}"
