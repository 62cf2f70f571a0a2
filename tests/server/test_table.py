"""Scripted dialogues with the referee, over real gRPC."""

import asyncio
import time

import grpc
import pytest

from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2, arena_pb2_grpc
from arena_server.clock import Clocks
from arena_server.connection import MESSAGE_BYTES
from arena_server.player import InvitedPlayer, Pace
from arena_server.seating import SeatedMatch
from arena_server.service import ArenaService
from arena_server.table import play_table
from arena_server.tickets import Tickets, hash_token

HANAMIKOJI = game_class("hanamikoji")()
PATIENT = Clocks(30.0, 0.0)


async def at_once(response):
    return [arena_pb2.Move(turn_id=turn.turn_id, action_index=0) for turn in response.turns]


def play(script, clocks=PATIENT, matches=1, batch=1, max_batch=64, game=HANAMIKOJI, other=at_once):
    """Seat 0 follows the script. Returns the ended matches, and the responses that it got."""
    ended, responses = [], []

    async def client(address, token, answer, seen):
        async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            call = arena_pb2_grpc.ArenaServiceStub(channel).Play()
            hello = arena_pb2.Hello(token=token, max_batch=max_batch)
            await call.write(arena_pb2.PlayRequest(hello=hello))
            async for response in call:
                seen.append(response)
                if response.turns and (moves := await answer(response)):
                    await call.write(arena_pb2.PlayRequest(moves=moves))

    async def main():
        tickets = Tickets()
        server = ArenaService(tickets.admit).make_server()
        address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        await server.start()
        players = [
            InvitedPlayer(tickets.issue(hash_token(token), [game.name]), own)
            for token, own in (("a", clocks), ("b", PATIENT))
        ]
        clients = asyncio.gather(
            client(address, "a", script, responses), client(address, "b", other, [])
        )
        seated = (SeatedMatch(f"m{n}", game, b"%d" % n, players, [n, n]) for n in range(matches))
        await play_table(seated, batch, ended.append)
        for token in "ab":
            tickets.revoke(hash_token(token))
        await clients
        await server.stop(None)

    asyncio.run(main())
    return sorted(ended, key=lambda seated: int(seated.id[1:])), responses


def kinds(ended):
    return [[fault.kind for fault in seated.record.faults] for seated in ended]


@pytest.mark.parametrize(("batch", "max_batch", "most"), [(8, 64, 8), (64, 5, 5), (64, 0, 1)])
def test_batches_start_at_one_and_grow_to_the_lower_limit(batch, max_batch, most):
    ended, responses = play(at_once, matches=20, batch=batch, max_batch=max_batch)
    sizes = [len(response.turns) for response in responses]
    assert (sizes[0], max(sizes)) == (1, most)
    assert sorted(end.match_id for r in responses for end in r.ended) == sorted(s.id for s in ended)


def test_without_batches_one_match_is_played_at_a_time():
    _, responses = play(at_once, matches=3)
    asked = [turn.match_id for response in responses for turn in response.turns]
    assert asked == sorted(asked)


def test_a_bot_that_thinks_gets_single_turns_even_after_a_quick_one():
    pace = Pace()
    for seconds in (0.0001, 0.0001, 0.5, 0.0001, 0.0001):
        pace.observe(1, seconds, move_time=1.0)
    assert pace.size == 1


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        ({}, "illegal_move", "no action_index"),
        ({"action_index": 999}, "illegal_move", "index 999"),
        ({"error": "x" * 9999}, "error", "x" * 500),
        ({"error": ""}, "error", ""),
    ],
    ids=["missing", "out of range", "long error", "empty error"],
)
def test_a_wrong_answer_in_a_batch_costs_that_match_alone(answer, kind, message):
    async def script(response):
        return [
            arena_pb2.Move(
                turn_id=t.turn_id, **answer if t.match_id == "m4" else {"action_index": 0}
            )
            for t in reversed(response.turns)
        ]

    ended, _ = play(script, matches=8, batch=8)
    assert kinds(ended) == [[kind] if number == 4 else [] for number in range(8)]
    assert message in ended[4].record.faults[0].message
    assert len(ended[4].record.faults[0].message) <= 500


def test_a_late_or_repeated_answer_is_never_taken_for_another_turns():
    unanswered = []

    async def script(response):
        (turn,) = response.turns
        if turn.match_id == "m0":
            unanswered.append(turn.turn_id)
            return []
        wrong = [arena_pb2.Move(turn_id=i, action_index=999) for i in (unanswered[0], turn.turn_id)]
        return [wrong[0], *await at_once(response), wrong[1]]

    ended, _ = play(script, Clocks(1.0, 0.0), matches=2)
    assert kinds(ended) == [["timeout"], []]


def test_time_beyond_the_move_time_comes_out_of_that_matchs_bank():
    async def script(response):
        if response.turns[0].turn_id == 1:
            await asyncio.sleep(1.5)
        return await at_once(response)

    ended, responses = play(script, Clocks(0.3, 30.0), matches=2)
    turns = [turn for response in responses for turn in response.turns]
    assert kinds(ended) == [[], []]
    assert (turns[0].move_time_ms, turns[0].time_bank_ms) == (300, 30000)
    assert turns[1].time_bank_ms < 30000
    assert next(turn for turn in turns if turn.match_id == "m1").time_bank_ms == 30000


def test_a_pause_of_the_referee_is_not_charged():
    async def script(response):
        if response.turns[0].turn_id == 1:
            # The referee shares this event loop, so this stops it too.
            time.sleep(1.5)
        return await at_once(response)

    assert kinds(play(script, Clocks(1.0, 0.0))[0]) == [[]]


def test_the_opponents_thinking_is_not_charged():
    async def slow_once(response):
        await asyncio.sleep(1.5 * (response.turns[0].turn_id == 1))
        return await at_once(response)

    assert kinds(play(at_once, Clocks(1.0, 0.0), other=slow_once)[0]) == [[]]


def test_a_late_batch_is_asked_again_singly_and_nothing_is_charged():
    async def single_turns_only(response):
        return await at_once(response) if len(response.turns) == 1 else []

    ended, responses = play(single_turns_only, Clocks(1.0, 30.0), matches=6, batch=8)
    unbatched, _ = play(at_once, matches=6)
    assert [seated.record for seated in ended] == [seated.record for seated in unbatched]
    assert sum(len(response.turns) > 1 for response in responses) == 1
    assert {turn.time_bank_ms for response in responses for turn in response.turns} == {30000}


def test_responses_stay_under_the_cap_when_observations_are_large():
    class Padded(type(HANAMIKOJI.codec)):
        def encode_observation(self, view):
            return bytes(200_000)

    game = game_class("hanamikoji")()
    game.codec = Padded.__new__(Padded)
    vars(game.codec).update(vars(HANAMIKOJI.codec))
    ended, responses = play(at_once, matches=12, batch=64, game=game)
    assert kinds(ended) == [[]] * 12
    assert 800_000 < max(response.ByteSize() for response in responses) < MESSAGE_BYTES


def test_each_failed_batch_doubles_the_blocks_that_are_played_singly():
    pace, waits = Pace(), []
    for _ in range(4):
        pace.stop_batches()
        waits.append(0)
        while pace.singly:
            pace.begin_block()
            waits[-1] += 1
    assert waits == [1, 2, 4, 8]
