from collections import Counter
from dataclasses import replace
from itertools import chain, combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_tournament.model.league import Board
from arena_tournament.schedule.tables import choose_tables, count_tables


def board_of(bots, players=2, **settings):
    names = tuple(bots) if isinstance(bots, str) else tuple(f"{n:03}" for n in range(bots))
    return Board("board", "game", names, players, **settings)


def spelled(board):
    tables = choose_tables(board)
    assert count_tables(board) == len(tables)
    return " ".join(map("".join, tables))


def appearances(tables):
    return Counter(chain(*tables))


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(table, 2))


def is_level(tables, bots):
    counts = [appearances(tables)[bot] for bot in bots]
    return max(counts, default=0) - min(counts, default=0) <= 1


def test_a_round_robin_has_every_table():
    assert spelled(board_of("dcba", 3)) == "abc abd acd bcd"
    assert spelled(board_of("dcba", 3, tables=99)) == "abc abd acd bcd"
    assert spelled(board_of("ab", 3, tables=1)) == ""
    assert count_tables(board_of(60, 5)) == 5_461_512


def test_in_a_gauntlet_the_others_meet_only_where_seats_must_be_filled():
    assert spelled(board_of("abcX", gauntlet=("X",))) == "Xa Xb Xc"
    assert spelled(board_of("abXY", gauntlet=("X", "Y"))) == "XY Xa Xb Ya Yb"
    assert spelled(board_of("abXY", 3, gauntlet=("X", "Y"))) == "XYa XYb"
    assert spelled(board_of("abcX", 3, gauntlet=("X",))) == "Xab Xac Xbc"


def test_a_gauntlet_whose_bots_are_all_withdrawn_has_no_table():
    assert spelled(board_of("abc", gauntlet=("X",))) == ""


def test_sixty_bots_at_six_hundred_tables_of_five():
    board = board_of(60, 5, tables=600)
    tables = choose_tables(board)
    assert len(set(tables)) == 600
    assert appearances(tables) == dict.fromkeys(board.bots, 50)
    assert len(meetings(tables)) == 60 * 59 // 2
    assert set(meetings(tables).values()) <= {3, 4, 5}
    assert choose_tables(replace(board, bots=board.bots[::-1])) == tables


@pytest.mark.parametrize("added", [1, 5])
def test_added_bots_catch_up_by_meeting_the_whole_field(added):
    kept = choose_tables(board_of(60, 5, tables=600))
    board = board_of(60 + added, 5, tables=600)
    tables = choose_tables(board, kept)
    assert set(kept) < set(tables)
    assert all(table[-1] >= "060" for table in set(tables) - set(kept))
    assert is_level(tables, board.bots)
    assert len(meetings(tables)) == len(list(combinations(board.bots, 2)))
    assert max(meetings(tables).values()) <= 10


@pytest.mark.parametrize(("bots", "players", "wanted"), [(60, 2, 60), (60, 3, 30), (41, 5, 17)])
def test_a_sparse_choice_still_links_every_bot(bots, players, wanted):
    tables = choose_tables(board_of(bots, players, tables=wanted))
    linked = set(tables[0])
    for _ in tables:
        linked.update(*(table for table in tables if linked.intersection(table)))
    assert len(linked) == bots


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    st.integers(2, 12), st.integers(2, 5), st.integers(1, 80), st.integers(0, 3), st.integers(-2, 4)
)
def test_any_choice_is_level_and_survives_a_change_of_bots(bots, players, wanted, named, added):
    board = board_of(bots, players, tables=wanted, gauntlet=board_of(named).bots)
    first = choose_tables(board)
    assert len(first) == count_tables(board)
    changed = replace(board, bots=board_of(bots + added).bots)
    second = choose_tables(changed, first)
    assert len(second) >= count_tables(changed)
    for setup, tables in ((board, first), (changed, second)):
        assert len(set(tables)) == len(tables)
        assert set(tables) <= set(choose_tables(replace(setup, tables=None)))
        assert is_level(tables, set(setup.bots) - set(setup.gauntlet))
        assert set(choose_tables(setup, tables)) == set(tables)
    assert set(first) & set(choose_tables(replace(changed, tables=None))) <= set(second)
