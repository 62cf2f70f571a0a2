import asyncio
import json

import pytest

from arena_games.record import Fault, FaultKind, Record
from arena_tournament.authoring.compare.comparison import play_until_finished
from arena_tournament.authoring.compare.report import as_text, sentence
from arena_tournament.authoring.compare.tally import Tally, lead_of
from arena_tournament.cluster.workers import WorkerError
from arena_tournament.hosting.bots import bot_of
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.errors import ArenaError
from arena_tournament.model.league import Entry, Settings
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.ratings.sequential import Hypotheses, SequentialTest
from arena_tournament.store.packing import pack
from support.reference import reference_file
from support.stores import conditions_for

NEW, BASE = 1, 0


def matches_of(outcomes):
    """For "new": w, d, l, or f for a loss by its fault. It has each seat in turn."""
    for number, outcome in enumerate(outcomes):
        slots = (NEW, BASE) if number % 2 else (BASE, NEW)
        ranks = {NEW: 1 + (outcome in "lf"), BASE: 1 + (outcome == "w")}
        faults = (Fault(slots.index(NEW), FaultKind.TIMEOUT, 0, "late"),) * (outcome == "f")
        record = Record([], tuple(ranks[slot] for slot in slots), None, faults)
        yield PlayedMatch("0" * 16, "0" * 16, tuple(PlayedSeat(s, 0, 0, 0) for s in slots), record)


def tally_of(outcomes, most_pairs=1000, **hypotheses):
    tally = Tally(("new", "base"), SequentialTest(Hypotheses(**hypotheses)), most_pairs)
    tally.count(matches_of(outcomes))
    return tally


def test_pairs_are_scored_for_the_bot_on_test():
    tally = tally_of("lf" + "dl" * 2 + "wl" + "dd" * 2 + "wd" * 4 + "ww" * 5)
    assert tally.test.pentanomial == [1, 2, 3, 4, 5]
    assert "15 won, 10 drawn and 5 lost by new" in as_text(tally)
    assert "Faults   1 by new" in as_text(tally)


def test_the_published_result_of_a_paired_run():
    run = json.loads(reference_file("ratings/expected.json").read_text())["cinder_pairs_2025"]
    elo, error, _ = lead_of(run["pentanomial"])
    assert (elo, error) == pytest.approx((run["elo"], run["elo_error_95"]), abs=run["tolerance"])


@pytest.mark.parametrize(
    ("outcomes", "hypotheses", "start"),
    [
        ("ww", {}, "new is stronger than base: +431.8 Elo or more (a sweep, 95% interval) after"),
        ("wwwl", {"elo0": 5}, "new is stronger than base by more than 5 Elo: +"),
        ("wl", {"elo0": -10, "elo1": 0}, "new is not weaker than base by 10 Elo or more: +0.0 ±"),
        ("wl", {}, "new is not stronger than base by 20 Elo or more: +0.0 ±"),
        ("llwl", {}, "new is weaker than base: -"),
    ],
)
def test_the_sentence_claims_what_was_tested(outcomes, hypotheses, start):
    assert sentence(tally_of(outcomes * 500, **hypotheses)).startswith(start)


def test_the_cap_is_kept_and_gets_a_last_look():
    assert tally_of("ww" * 99, most_pairs=3).matches == 6
    assert tally_of("ww" * 99, most_pairs=53).test.verdict == "stronger"


class ScriptedWorkers:
    """Every third block takes far longer than the rest."""

    def __init__(self, outcomes, failing=None):
        self.matches, self.failing = list(matches_of(outcomes)), failing
        self.free, self.blocks = asyncio.Semaphore(3), 0

    def __len__(self):
        return 3

    async def acquire(self):
        await self.free.acquire()
        return self

    def release(self, worker):
        self.free.release()

    async def play(self, block):
        self.blocks += 1
        for _ in range(40 if self.blocks % 3 == 1 else 1):
            await asyncio.sleep(0)
        if self.failing in block.numbers:
            raise WorkerError("lost")
        return BlockResult(pack([self.matches[n] for n in block.numbers]), None, 1.0, (), 0, {})


def play(workers):
    names, tally = ("base", "new"), tally_of("", most_pairs=len(workers.matches) // 2)
    bots = [bot_of(Entry(n, builtin="random"), "hanamikoji", Settings()).spec for n in names]
    table = Block(conditions_for("hanamikoji"), tuple(bots), b"", range(len(workers.matches)), 1)
    asyncio.run(play_until_finished(workers, table, tally, lambda block, result: None))
    return tally


def test_blocks_count_in_the_order_dealt_and_not_as_they_finish():
    outcomes = "llwd" + "wwwwwwwwllwl" * 100
    tally = play(ScriptedWorkers(outcomes))
    assert tally == tally_of(outcomes, most_pairs=tally.most_pairs)
    assert tally.test.verdict == "stronger"


def test_a_block_that_cannot_be_played_leaves_the_comparison_incomplete():
    with pytest.raises(ArenaError, match="match 9 was not played"):
        play(ScriptedWorkers("ww" * 99, failing=9))
