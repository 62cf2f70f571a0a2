from collections import Counter
from itertools import combinations, islice
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from arena_tournament.schedule.passes import Backlog, Passes, in_passes, missing_ranges
from arena_tournament.schedule.scheduler import NoBlock
from support.stores import conditions_for


def backlog(names, deals, seconds, players=2):
    missing = {table: [range(deals * players)] for table in combinations(names, players)}
    return Backlog(players, deals, missing, dict.fromkeys(names, seconds))


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sets(st.integers(0, 40)), min_size=4, max_size=4),
    st.integers(1, 30),
    st.sampled_from([1e-5, 0.02, 5.0]),
    st.integers(1, 8),
)
def test_blocks_cover_exactly_what_is_missing_in_whole_deals(stored, deals, seconds, workers):
    tables = dict(zip(combinations("abcd", 3), stored, strict=True))
    missing = {
        table: gaps
        for table, played in tables.items()
        if (gaps := missing_ranges([range(3 * d, 3 * d + 3) for d in sorted(played)], 3 * deals))
    }
    work = {"board": Backlog(3, deals, missing, dict.fromkeys("abcd", seconds))}
    blocks = list(in_passes(work, lambda: workers))
    assert all(numbers.start % 3 == numbers.stop % 3 == 0 for _, _, numbers in blocks)
    assert sorted((table, n) for _, table, numbers in blocks for n in numbers) == [
        (table, n) for table in tables for n in range(3 * deals) if n // 3 not in tables[table]
    ]


def test_all_tables_and_boards_advance_together():
    work = {"long": backlog("abcde", 1000, 0.2), "short": backlog("abc", 100, 0.2)}
    played = Counter()
    for board, table, numbers in islice(in_passes(work, lambda: 2), 700):
        played[board, table] += len(numbers) / 2
        on_long = [played["long", table] for table in combinations("abcde", 2)]
        assert max(on_long) - min(on_long) <= 5
    assert abs(played["long", ("a", "b")] / 1000 - played["short", ("a", "b")] / 100) <= 0.06


def test_even_part_of_a_pass_seats_the_bots_equally():
    names = [f"bot{number:02}" for number in range(60)]
    blocks = islice(in_passes({"board": backlog(names, 10, 1e-4)}, lambda: 2), 300)
    assert set(Counter(name for _, table, _ in blocks for name in table).values()) == {10}


def test_blocks_follow_the_measured_time():
    work = backlog("ab", 10**6, 1.0)
    sizes = []
    for _, table, numbers in islice(in_passes({"board": work}, lambda: 1), 12):
        sizes.append(len(numbers))
        work.observe(table, len(numbers), len(numbers) * 0.002, [len(numbers) * 0.001] * 2)
    assert sizes[0] == 2
    assert 1800 < sizes[-1] <= 2000


def play_with_a_hang(deals):
    """Simulates one worker. Returns each block that was played, and the time at its end."""
    work = Backlog(
        2,
        deals,
        {table: [range(2 * deals)] for table in combinations("abch", 2)},
        dict.fromkeys("abch", 1e-3),
    )
    conditions = conditions_for("hanamikoji")
    passes = Passes(
        {conditions.board: work},
        lambda _, table, numbers: SimpleNamespace(
            conditions=conditions, table=table, slots=table, numbers=numbers
        ),
    )
    now, played = 0.0, []
    while (block := passes.next_block(1)) is not NoBlock.FINISHED:
        if "h" in block.table and block.numbers[2:]:
            assert passes.take_back(SimpleNamespace(**vars(block) | {"numbers": block.numbers[2:]}))
            block.numbers = block.numbers[:2]
        thinking = [len(block.numbers) * (5.0 if name == "h" else 1e-3) for name in block.table]
        passes.take_result(
            block, SimpleNamespace(seconds=sum(thinking), thinking=thinking, stalls={})
        )
        now += sum(thinking)
        played.append((block.table, block.numbers, now))
    return played


def test_a_bot_that_hangs_holds_up_no_other_table_and_still_plays_all_its_deals():
    played = play_with_a_hang(10_000)
    others_done = max(now for table, _, now in played if "h" not in table)
    alone = 3 * 20_000 * 2e-3
    assert others_done < 1.3 * alone
    assert sum("h" in table for table, _, now in played if now < others_done) >= 2
    assert sorted((table, n) for table, numbers, _ in played for n in numbers) == [
        (table, n) for table in combinations("abch", 2) for n in range(20_000)
    ]


def test_a_few_quick_blocks_do_not_hide_that_a_bot_hangs_now_and_then():
    work, table = backlog("ab", 10**6, 1e-3), ("a", "b")
    for seconds in (12.0, 0.05, 0.05, 0.05):
        work.observe(table, 50, seconds, [seconds, 0.01])
    assert work.seconds_for(table, 200) >= 12


def test_a_bot_that_cannot_start_has_its_tables_put_off():
    work = backlog("abs", 10, 1e-3)
    work.observe(("a", "s"), 2, 180.0, [0.0, 0.0], stalling={"s"})
    assert {table for _, table, _ in in_passes({"board": work}, lambda: 1)} == {("a", "b")}
    assert work.put_off.keys() == {("a", "s"), ("b", "s")}
