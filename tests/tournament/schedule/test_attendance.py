from arena_tournament.hosting.bots import bot_of
from arena_tournament.model.block import Block
from arena_tournament.model.league import Entry, Settings
from arena_tournament.schedule.attendance import Attendance
from arena_tournament.schedule.scheduler import NoBlock
from support.stores import conditions_for


def attendance(tables, ready, cores=9):
    """Each bot is a letter: a capital is remote. Each table lacks its matches 0 and 3."""

    def block(table):
        entries = (Entry(n, remote=True) if n.isupper() else Entry(n, "random") for n in table)
        specs = tuple(bot_of(entry, "hanamikoji", Settings()).spec for entry in entries)
        return Block(conditions_for("hanamikoji"), specs, b"", range(4), 1)

    return Attendance([(block(t), [range(1), range(3, 4)]) for t in tables], lambda: ready, cores)


def all_that_can_start(scheduler):
    return list(iter(lambda: scheduler.next_block(9), NoBlock.NOTHING_YET))


def shown(blocks):
    return ["".join(block.table) + str(block.numbers.start) for block in blocks]


def test_a_bot_is_in_one_match_at_a_time_at_the_table_that_is_furthest_behind():
    scheduler, played = attendance(["AB", "Ax", "Bx"], {"A", "B"}), []
    while isinstance(block := scheduler.next_block(9), Block):
        assert all_that_can_start(scheduler) == []
        scheduler.take_result(block, None)
        played.append(block)
    assert shown(played) == ["AB0", "Ax0", "Bx0", "AB3", "Ax3", "Bx3"]
    assert (block, +scheduler.matches_left) == (NoBlock.FINISHED, {})


def test_tables_wait_for_their_bots_and_launched_bots_for_a_core():
    ready = {"A", "B", "C"}
    scheduler = attendance(["Ax", "By", "CD"], ready, cores=1)
    assert shown(all_that_can_start(scheduler)) == ["Ax0"]
    ready.add("D")
    assert shown(all_that_can_start(scheduler)) == ["CD0"]


def test_a_match_that_could_not_be_played_waits_if_its_bot_had_left_and_else_ends_its_table():
    ready = {"A"}
    scheduler = attendance(["Ax"], ready)
    first = scheduler.next_block(1)
    ready.clear()
    scheduler.take_loss(first)
    assert all_that_can_start(scheduler) == []
    ready.add("A")
    assert all_that_can_start(scheduler) == [first]
    scheduler.take_loss(first)
    assert (scheduler.next_block(1), scheduler.matches_left) == (NoBlock.FINISHED, {"A": 2})
