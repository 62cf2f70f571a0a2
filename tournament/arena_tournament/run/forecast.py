"""What a run would play, found without playing or writing anything."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from arena_games.game import AnyGame
from arena_games.match import Match
from arena_tournament.cluster.placement import Placement
from arena_tournament.hosting.given import Given
from arena_tournament.launch.temporary import temporary_folder
from arena_tournament.model.league import League
from arena_tournament.run.lineup import Lineup, line_up
from arena_tournament.run.private_paths import private_paths
from arena_tournament.run.recall import recall
from arena_tournament.run.stage_changes import stage_lines
from arena_tournament.run.stage_rounds import StageRounds
from arena_tournament.run.trials import TRIAL_MATCHES
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.reader import Results
from arena_tournament.text.amounts import counted, span_text

_SAMPLE_MATCHES = 30


def forecast(league: League, folder: Path, placement: Placement) -> Iterator[str]:
    with ExitStack() as resources:
        archives = resources.enter_context(temporary_folder())
        private = private_paths(league, folder)
        lineups = line_up(league, archives, private)
        results = None
        with suppress(NoResultsError):
            results = resources.enter_context(Results(folder, untouched=True))
        given = Given(folder, results.plan.given if results else {}, private)
        outdated = recall(lineups, results, given)
        for lineup in lineups:
            if lineup.board.stages:
                StageRounds(lineup, results)
            else:
                lineup.plan_league_tables(results)
    yield from outdated
    for lineup in lineups:
        planned, missing = lineup.plan.planned_matches, lineup.missing_matches
        where = f"at {len(lineup.missing):,} of {len(lineup.tables):,} tables"
        if lineup.cup:
            where = f"in {counted(len(lineup.cup.stages), 'stage')}"
        yield (
            f"{lineup.board.name}: {missing:,} matches to play {where}; "
            f"{planned - missing:,} already stored"
        )
        if lineup.cup:
            yield from (f"  {line}" for line in stage_lines(lineup.cup))
        if ending := replace(lineup.plan, untried=()).ending:
            yield f"  {ending}"
        if lineup.untried:
            yield "  on trial first: " + ", ".join(bot.spec.name for bot in lineup.untried)
        for withdrawal in lineup.withdrawn:
            yield f"  withdrawn: {withdrawal.bot}: {withdrawal.reason}"
    workers = placement.for_entries(league.entries).local_workers
    if seconds := sum(map(_worst_seconds, lineups)):
        yield (
            f"At worst {span_text(seconds / workers)} with {workers} worker{'s' * (workers > 1)}: "
            "every bot uses all its time, in matches as long as random play's."
        )
    else:
        yield "Nothing to play."


def _worst_seconds(lineup: Lineup) -> float:
    decisions = _decisions_a_seat(lineup.conditions.rules())
    a_match = {
        name: decisions * (bot.spec.clocks.move_time or 0) + bot.spec.clocks.time_bank
        for name, bot in lineup.bots.items()
    }
    trials = sum(TRIAL_MATCHES * a_match[bot.spec.name] for bot in lineup.untried)
    # Nobody knows who will play the later rounds, so they get the slowest bots.
    slowest = sum(sorted(a_match.values())[-lineup.board.players :])
    coming = slowest * lineup.cup.coming_matches if lineup.cup else 0
    return (
        trials
        + coming
        + sum(
            sum(map(len, ranges)) * sum(map(a_match.__getitem__, table))
            for (table, _), ranges in lineup.missing.items()
        )
    )


def _decisions_a_seat(game: AnyGame) -> float:
    rng, decisions = random.Random(0), 0
    for _ in range(_SAMPLE_MATCHES):
        match = Match(game, rng.randbytes(16))
        while not match.over:
            match.play(rng.randrange(len(match.legal_actions)))
            decisions += 1
    return decisions / _SAMPLE_MATCHES / game.players
