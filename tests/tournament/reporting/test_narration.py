import pytest

from arena_tournament import read_matches
from arena_tournament.model.errors import ArenaError
from arena_tournament.reporting.narration import narrate
from support.stores import conditions_for, make_store


def test_a_damaged_record_is_told_as_far_as_it_is_sound(tmp_path):
    match, *_ = read_matches(make_store(tmp_path, ["a", "b"], [conditions_for("hanamikoji")]))
    moves = match.record.moves
    assert [moment.move and moment.move.text for moment in narrate(match, None)] == [
        *(text for _, text in moves),
        None,
    ]
    moves[5] = moves[5][0], "gift 000"
    told = []
    with pytest.raises(ArenaError, match=r"is damaged: .*gift 000"):
        told.extend(moment.place for moment in narrate(match, 0))
    assert told == [0, 1, 2, 3, 4]
