"""The shape of a knockout, for every field up to 200 bots."""

import pytest

from arena_tournament.schedule.stages.bracket import bracket


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_bracket_seats_each_bot_once_and_keeps_the_top_seeds_apart(players):
    for bots in range(players, 201):
        *rounds, (final,) = bracket(bots, players)
        left = bots
        for number, heats in enumerate(rounds):
            assert sorted(p for heat in heats for p in heat.positions) == list(range(left))
            byes = [heat.positions[0] for heat in heats if len(heat.positions) == 1]
            assert sorted(byes) == list(range(len(byes)))
            for positions, advancing in (heat for heat in heats if len(heat.positions) > 1):
                assert advancing == players // 2 < len(positions) <= players
                assert len(positions) == players or number == 0, "later tables are full"
            onward = sorted(p for heat in heats for p in heat.positions[: heat.advancing])
            left = len(onward)
            assert onward == list(range(left))
        assert (left, final) == (players, (tuple(range(players)), 1))


@pytest.mark.parametrize(
    ("bots", "players", "heats"),
    [(5, 2, [1, 1, 1, 2]), (7, 3, [1, 3, 3]), (13, 4, [1, 1, 3, 4, 4]), (10, 5, [1, 4, 5])],
)
def test_an_uneven_field_is_seated_as_the_manual_says(bots, players, heats):
    assert sorted(len(heat.positions) for heat in bracket(bots, players)[0]) == heats
