"""Tables go to the workers that have their bots warm."""

import heapq
from collections import Counter, defaultdict
from itertools import combinations
from types import SimpleNamespace

import pytest

from arena_tournament.schedule.passes import Backlog, Passes
from arena_tournament.schedule.scheduler import InOrder, NoBlock
from arena_tournament.schedule.warmth import Warmth

NAMES = [f"bot{number:02}" for number in range(40)]


def block_of(board, table, numbers=range(4), paired=True):
    conditions = SimpleNamespace(board=board, players=len(table), paired=paired)
    return SimpleNamespace(conditions=conditions, table=table, slots=table, numbers=numbers)


def passes_of(boards, deals=20, seconds=1e-3):
    backlogs = {
        board: Backlog(
            2,
            deals,
            {table: [range(2 * deals)] for table in combinations(names, 2)},
            dict.fromkeys(names, seconds),
        )
        for board, names in boards.items()
    }
    return Passes(backlogs, block_of)


def simulate(scheduler, count, routed=True, seconds=1e-3):
    """Returns the blocks in the order of their start, and the number of processes started."""
    everywhere = defaultdict(Counter)
    workers = [Warmth(everywhere) for _ in range(count)]
    free, playing, blocks, starts, now = list(range(count)), [], [], 0, 0.0
    while True:
        while free:
            warmth = workers[free[-1]]
            if routed:
                scheduler.take_warmth(warmth)
            if isinstance(block := scheduler.next_block(count), NoBlock):
                break
            cold = warmth.cost_of(block).starts
            warmth.add(block)
            blocks.append(block)
            starts += cold
            ends = now + 0.2 * cold + 2 * seconds * len(block.numbers)
            heapq.heappush(playing, (ends, free.pop(), block))
        if not playing:
            assert block is NoBlock.FINISHED
            return blocks, starts
        now, worker, block = heapq.heappop(playing)
        thinking = [seconds * len(block.numbers)] * 2
        result = SimpleNamespace(seconds=sum(thinking), thinking=thinking, stalls={})
        scheduler.take_result(block, result)
        free.append(worker)


def matches_of(blocks):
    return sorted((one.conditions.board, one.table, n) for one in blocks for n in one.numbers)


def test_many_workers_start_half_as_many_processes_for_the_same_matches():
    routed, few = simulate(passes_of({"board": NAMES}), 16)
    unrouted, many = simulate(passes_of({"board": NAMES}), 16, routed=False)
    assert matches_of(routed) == matches_of(unrouted)
    assert few < 0.5 * many


def test_part_of_a_pass_still_seats_every_bot():
    blocks, _ = simulate(passes_of({"board": NAMES}), 2)
    seated = Counter(name for block in blocks[:390] for name in block.table)
    assert min(seated[name] for name in NAMES) >= 0.6 * max(seated.values())


@pytest.mark.parametrize("count", [1, 3, 8])
def test_no_table_gets_more_than_a_pass_ahead_and_no_board_is_left_behind(count):
    boards = {"long": NAMES[:5], "short": NAMES[:3]}
    blocks, _ = simulate(passes_of(boards, 200, 0.1), count, seconds=0.1)
    tables = [(board, table) for board in boards for table in combinations(boards[board], 2)]
    assert matches_of(blocks) == [(*key, n) for key in tables for n in range(400)]
    played, a_pass = dict.fromkeys(tables, 0), 10
    for block in blocks:
        played[block.conditions.board, block.table] += len(block.numbers) // 2
        on_long = [deals for (board, _), deals in played.items() if board == "long"]
        assert max(on_long) - min(on_long) <= 1.5 * a_pass
        assert max(played.values()) - min(played.values()) <= 2.5 * a_pass


def test_two_workers_keep_to_a_board_each_rather_than_start_every_bot_twice():
    _, starts = simulate(passes_of({"one": NAMES[:4], "other": NAMES[:4]}), 2)
    assert starts == 2 * 4 * 2


def test_trials_on_one_board_share_their_opponent():
    trials = [block_of(board, ("\0", name), paired=False) for board in "ab" for name in NAMES[:4]]
    blocks, starts = simulate(InOrder(trials), 2)
    assert (len(blocks), starts) == (8, 8 + 2)


def test_bots_that_a_worker_has_evicted_count_as_cold():
    warmth, older, newer = Warmth(), block_of("b", ("a", "b")), block_of("b", ("b", "c"))
    warmth.add(older)
    warmth.add(newer)
    warmth.keep(4)
    assert (warmth.cost_of(older).starts, warmth.cost_of(newer).starts) == (2, 0)


def test_the_work_that_is_left_says_how_many_workers_it_justifies():
    assert passes_of({"board": "ab"}, deals=10).workers_wanted() == 1
    assert passes_of({"board": "ab"}, deals=12_500).workers_wanted() == 10
    assert passes_of({"board": "ab"}, deals=3, seconds=60).workers_wanted() == 3
