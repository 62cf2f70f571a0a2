"""A bot's unrated matches against `random`, which show whether it works at all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena_games.record import Fault
from arena_server.evidence import Evidence, with_evidence
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.withheld import with_withheld_note
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.league import Entry, Program, Settings
from arena_tournament.model.match import PlayedMatch
from arena_tournament.model.plan import Withdrawal
from arena_tournament.run.lineup import Lineup
from arena_tournament.store.packing import unpack

TRIAL_MATCHES = 4
#: The bot on trial has the first slot of its block.
SLOT = 0
#: No entry's name can start so, which keeps the opponents' processes and logs apart from theirs.
OPPONENT_PREFIX = "\0"


class Breakdown(NamedTuple):
    """The fault that shows that a bot does not work."""

    fault: Fault
    started: bool
    evidence: Evidence


def trial_block(lineup: Lineup, bot: Bot) -> Block:
    conditions = lineup.conditions
    names = [f"{OPPONENT_PREFIX}{number}" for number in range(1, conditions.players)]
    entries = [Entry(name, builtin="random") for name in names]
    opponents = [bot_of(entry, conditions.game, Settings()).spec for entry in entries]
    return Block(
        replace(conditions, paired=False),
        (bot.spec, *opponents),
        lineup.key_of((bot.spec.name,), label="trial"),
        range(TRIAL_MATCHES),
        batch=1,
        starts=1,
        budget=None,
    )


def find_breakdown(
    matches: Sequence[PlayedMatch], slot: int, must_always_start: bool = False
) -> Breakdown | None:
    """Judges a bot by its first matches: it is broken if it faulted in as many as a trial has."""
    faults = [
        Breakdown(fault, diagnosis.started, diagnosis.evidence)
        for match in matches
        if (fault := match.fault_of(slot))
        for diagnosis in [match.diagnoses[fault.seat]]
    ]
    if must_always_start and (unstarted := [one for one in faults if not one.started]):
        return unstarted[0]
    return faults[0] if len(faults) >= TRIAL_MATCHES else None


def judge_trial(
    block: Block, result: BlockResult, program: Program | None = None
) -> Withdrawal | None:
    breakdown = find_breakdown(list(unpack(result.packed)), SLOT)
    if breakdown is None:
        return None
    fault = breakdown.fault
    reason = with_evidence(fault.message, breakdown.evidence)
    if breakdown.started:
        reason = f"faulted in all {TRIAL_MATCHES} trial matches, first by {fault.kind}: {reason}"
    spec = block.bots[SLOT]
    reason = with_withheld_note(program, spec.lend_builtins, reason, fault.log)
    return Withdrawal(spec.name, reason, fault.log)
