"""A board's seeding and scheduler, with imagined results and no workers."""

from dataclasses import replace
from random import Random

import pytest
from testbed.cups import imagined_ranks, played_cup
from testbed.large_ladder import MadeUpLadder

from arena_tournament.hosting.bots import bot_of
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.league import Board, Entry, Settings
from arena_tournament.model.match import PackedBlock
from arena_tournament.model.stage import Format, SeededBy, Stage
from arena_tournament.model.table import TableInRound
from arena_tournament.run import seeding
from arena_tournament.run.lineup import Lineup
from arena_tournament.run.stage_rounds import StageRounds
from arena_tournament.schedule.scheduler import NoBlock
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.packing import SEAT
from arena_tournament.store.reader import Results
from support.stores import conditions_for

NAMES = [f"bot{number:02}" for number in range(13)]


def lineup_of(names, stages=(), players=2, key=b"key", seeds=(), identities=None):
    identities = identities or {name: name for name in names}
    entries = (Entry(name, builtin="random", identity=identities[name]) for name in sorted(names))
    bots = {entry.name: bot_of(entry, "three_little_pigs", Settings()) for entry in entries}
    board = Board("cup", "three_little_pigs", tuple(names), players, stages=stages, seeds=seeds)
    conditions = conditions_for("three_little_pigs", players, board="cup")
    return Lineup(board, conditions, bots, [], 1, key, identities=identities)


def order_of(lineup, results=None):
    return [seed.name for seed in seeding.seeding_of(lineup, results)]


def test_a_draw_follows_the_key_and_the_identities_and_never_the_names():
    drawn = order_of(lineup_of(NAMES))
    assert drawn not in (NAMES, order_of(lineup_of(NAMES, key=b"other")))
    assert drawn == order_of(lineup_of(NAMES[::-1]))
    renamed = dict(zip((f"team{n}" for n in range(99, 0, -1)), NAMES, strict=False))
    assert [renamed[name] for name in order_of(lineup_of(renamed, identities=renamed))] == drawn


def test_the_list_comes_first_then_the_ladder_then_the_draw_and_the_withdrawn_last(monkeypatch):
    ratings = {"bot00": 1400.0, "bot01": 1700.0, "bot02": 1500.0, "bot03": 1900.0}
    monkeypatch.setattr(seeding, "_ladder_ratings", lambda *_: ratings)
    lineup = lineup_of(NAMES[:6], seeds=("bot05", "bot00"))
    del lineup.bots["bot03"]
    seeds = seeding.seeding_of(lineup, None)
    assert [int(seed.name[-1]) for seed in seeds] == [5, 0, 1, 2, 4, 3]
    assert [seed.by for seed in seeds[1:5]] == [SeededBy.LIST, "ladder", "ladder", SeededBy.DRAW]

    ratings |= {"bot04": 3000.0, "bot06": 2500.0}
    later = lineup_of(NAMES[:7], seeds=("bot05", "bot00"))
    later.seeding = seeds
    assert order_of(later) == [*(seed.name for seed in seeds), "bot06"], "it has begun"


@pytest.mark.parametrize(
    ("rehearsed", "deals", "order"),
    [("older", 30, "cab"), ("older", 0, "abc"), ("the same", 30, "abc")],
    ids=["a rehearsal", "a late submission", "an interrupted final"],
)
def test_a_seeding_is_made_anew_only_if_the_ladder_rated_a_new_version(
    tmp_path, rehearsed, deals, order
):
    lineup = lineup_of("abc", seeds=tuple("abc"))
    a, b, c = seeding.seeding_of(lineup, None)
    older = replace(c, version=replace(c.version, version="older"))
    lineup.seeding = (a, b, older if rehearsed == "older" else c)
    lineup.board = replace(lineup.board, name="hanamikoji", seeds=())
    with LadderWriter(tmp_path, "") as writer:
        ladder = MadeUpLadder(writer)
        for seed, elo in ((a, 1500), (b, 1000), (c, 2000)):
            ladder.enter(seed.name, seed.version.version, elo)
        ladder.play("ab", 30)
        if deals:
            ladder.play("ac", deals)
        ladder.store_plan()
    with Results(tmp_path) as results:
        assert order_of(lineup, results) == list(order)


def result_of(block):
    key = TableInRound(block.table, block.round)
    ranks = imagined_ranks(key, block.numbers.stop, {})[block.numbers.start :]
    seats = (SEAT.pack(slot, rank, 0, 0, 0, 0, 0) for one in ranks for slot, rank in enumerate(one))
    packed = PackedBlock(len(ranks), bytes(16 * len(ranks)), b"".join(seats), b"")
    return BlockResult(packed, None, 1.0, (0.1,) * len(block.bots), 0, {})


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("workers", [1, 7])
def test_the_order_and_the_size_of_blocks_change_nothing(players, workers):
    stages = (
        Stage(Format.ROUND_ROBIN, 2, 5, 2),
        Stage(Format.SWISS, 3, 7, rounds=2),
        Stage(Format.KNOCKOUT, 4, third_place=True),
    )
    lineup, rng = lineup_of(NAMES[:11], stages, players), Random(workers)
    scheduler, in_play, matches = StageRounds(lineup, None), [], []
    while (answer := scheduler.next_block(workers)) is not NoBlock.FINISHED:
        in_play += [answer] if isinstance(answer, Block) else []
        if len(in_play) == workers or answer is NoBlock.NOTHING_YET:
            block = in_play.pop(rng.randrange(len(in_play)))
            if len(block.numbers) > players and rng.random() < 0.4:
                assert scheduler.take_back(replace(block, numbers=block.numbers[players:]))
                block = replace(block, numbers=block.numbers[:players])
            matches += [(block.key, number) for number in block.numbers]
            scheduler.take_result(block, result_of(block))
    expected = played_cup(stages, players, order_of(lineup), {})
    assert lineup.cup.stages == expected.stages
    assert len(set(matches)) == len(matches) == lineup.plan.planned_matches
    assert len({key for key, _ in matches}) == len(expected.tables), "each has its own deals"


def test_a_round_with_a_lost_block_is_not_passed():
    lineup = lineup_of(NAMES[:4], (Stage(Format.KNOCKOUT, 1, extra_deals=0),))
    scheduler = StageRounds(lineup, None)
    lost, played = scheduler.next_block(2), scheduler.next_block(2)
    scheduler.take_loss(lost)
    scheduler.take_result(played, result_of(played))
    assert scheduler.next_block(2) is NoBlock.FINISHED
    assert (lineup.cup.over, lineup.plan.planned_matches) == (False, 6)
