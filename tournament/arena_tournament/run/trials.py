"""A bot's unrated matches against `random`, which show whether it works at all."""

from dataclasses import replace

from arena_tournament.hosting.bots import bot_of
from arena_tournament.hosting.deals import table_key
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.conditions import Conditions
from arena_tournament.model.league import Entry, Settings
from arena_tournament.model.plan import Withdrawal
from arena_tournament.store.packing import unpack

TRIAL_MATCHES = 4
#: The bot on trial has the first slot of its block.
SLOT = 0
#: No entry's name can start so, which keeps the opponents' processes and logs apart from theirs.
OPPONENT_PREFIX = "\0"


def trial_block(league_key: bytes, conditions: Conditions, bot: Bot) -> Block:
    names = [f"{OPPONENT_PREFIX}{number}" for number in range(1, conditions.players)]
    entries = [Entry(name, builtin="random") for name in names]
    opponents = [bot_of(entry, conditions.game, Settings()).spec for entry in entries]
    return Block(
        replace(conditions, paired=False),
        (bot.spec, *opponents),
        table_key(league_key, conditions, [bot.entrant], "trial"),
        range(TRIAL_MATCHES),
        batch=1,
        starts=1,
    )


def judge_trial(block: Block, result: BlockResult) -> Withdrawal | None:
    faults = [
        fault
        for match in unpack(result.packed)
        for fault in match.record.faults
        if match.seats[fault.seat].slot == SLOT
    ]
    if len(faults) < TRIAL_MATCHES:
        return None
    first = faults[0]
    reason = first.message
    if not reason.startswith("could not start"):
        reason = f"faulted in all {TRIAL_MATCHES} trial matches, first by {first.kind}: {reason}"
    return Withdrawal(block.bots[SLOT].name, reason, first.log)
