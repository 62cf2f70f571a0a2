"""The referee plays in a game's kernel, and nobody can tell."""

import asyncio

import pytest
from testbed.kernel_referee import compare_referees
from testbed.kernels import GAMES

from arena_games.game import OVER
from arena_games.kernel.matches import KernelMatches
from arena_games.match import Match
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from arena_server.clock import Clocks
from arena_server.connection import Connection
from arena_server.match_batch import MatchBatch
from arena_server.player import InvitedPlayer
from arena_server.seating import SeatedMatch
from support.kernels import required_kernel

pytestmark = pytest.mark.parametrize("name", GAMES)


@pytest.mark.parametrize("matches", [100, pytest.param(2000, marks=pytest.mark.slow)])
def test_the_same_bytes_are_sent_and_stored_with_the_kernels_on_and_off(name, matches):
    required_kernel(name)
    assert compare_referees(name, matches, seed=matches).faults > 0


def test_a_kernel_that_sent_other_bytes_would_be_noticed(name, monkeypatch):
    required_kernel(name)
    turns = KernelMatches.turns
    monkeypatch.setattr(KernelMatches, "turns", lambda self, n, _, room: turns(self, n, 7, room))
    with pytest.raises(AssertionError, match="makes a difference"):
        compare_referees(name, 1, seed=0)


@pytest.mark.parametrize("looked_at_after", [0, 3, 10**6])
def test_a_match_can_be_looked_at_whenever_its_owner_likes(name, looked_at_after):
    required_kernel(name)
    game, batch = game_class(name)(), MatchBatch()
    players = [InvitedPlayer(None, Clocks(1.0)) for _ in range(game.players)]
    expected = Match(game, b"key")
    seated = SeatedMatch("id", game, b"key", players, [0] * game.players)
    assert batch.start(seated) == expected.seat
    assert seated.number == 0
    decisions = 0
    while not expected.over:
        if decisions == looked_at_after:
            assert seated.match.moves == expected.moves
        expected.play(0)
        assert list(batch.play([seated], [0], 0.5)) == [expected.seat]
        decisions += 1
    seated.finish()
    assert seated.record == seated.match.record() == expected.record()
    assert sum(seat.decisions for seat in seated.seats) == decisions
    assert sum(seat.seconds for seat in seated.seats) == decisions / 2


@pytest.mark.parametrize("seed", [1, -1])
def test_a_connection_of_ones_own_is_told_the_end_whatever_the_seeds(name, seed):
    class Listening(Connection):
        def tell(self, end):
            told.append(end.seat)

    async def main():
        game, batch = game_class(name)(), MatchBatch()
        players = [InvitedPlayer(None, Clocks(1.0)) for _ in range(2)]
        for player in players:
            player.connection = Listening(arena_pb2.Hello())
        seated = SeatedMatch("id", game, b"key", players, [seed, seed])
        players.clear()
        seat = batch.start(seated)
        while seat != OVER:
            (seat,) = batch.play([seated], [0], 0.0)
        seated.finish()

    told = []
    asyncio.run(main())
    assert told == [0, 1]
