import copy
import random
import sys
import weakref
from types import SimpleNamespace
from zlib import crc32

import pytest

import arena_bots
from arena_bots import Turn, batched, per_match, strategy
from arena_bots.local import play_match
from arena_bots.rng import turn_random
from arena_games.conformance.encodings import reencoded
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2, arena_pb2_grpc
from arena_tournament.league.schema import MOST_BATCH
from support.scripted_referee import PATIENCE, client, random_turns, scripted_referee


def first(turn):
    return turn.legal_actions[0]


def test_the_public_names_are_all_there():
    assert {"MatchEnd", "Turn", "batched", "per_match", "run"} <= set(arena_bots.__all__)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.random(),
        lambda rng: rng.randint(1, 10**9),
        lambda rng: rng.choices(range(1000), k=5),
        lambda rng: rng.sample(range(1000), 5),
        lambda rng: rng.gauss(0, 1),
        lambda rng: copy.deepcopy(rng).random(),
        lambda rng: (rng.seed(3), rng.random()),
    ],
)
def test_a_turns_generator_is_an_ordinary_seeded_one(draw):
    assert draw(turn_random(12345)) == draw(random.Random(12345))


def test_successive_choices_differ_and_reach_every_item():
    rng = turn_random(5)
    assert {rng.choice("abc") for _ in range(50)} == set("abc")
    assert [turn_random(seed).choice("abc") for seed in (0, 2**31, 2**32 - 1)] == list("abc")


def test_a_local_match_repeats_with_its_seed():
    records = [play_match("hanamikoji", [first, "random"], seed=seed) for seed in (1, 1, 2)]
    assert records[0] == records[1] != records[2]


def test_a_local_match_raises_what_the_strategy_raises():
    with pytest.raises(ZeroDivisionError):
        play_match("hanamikoji", [lambda turn: 1 / 0, first])
    with pytest.raises(ValueError, match=r"returned 3, which is not in turn\.legal_actions"):
        play_match("hanamikoji", [lambda turn: 3, first])


def test_one_bad_turn_costs_a_batched_bot_only_that_turn():
    choices = batched(lambda turns: [10 // turn for turn in turns]).choose_all([5, 0, 2])
    assert (choices[0], type(choices[1]), choices[2]) == (2, ZeroDivisionError, 5)


def test_each_match_has_its_own_object_which_hears_the_end():
    ends = []

    class Counting:
        turns = 0

        def choose(self, turn):
            self.turns += 1
            return first(turn)

        def end(self, end):
            ends.append((self.turns, end.ranks, end.observation.seat))

    bot = per_match(Counting)
    records = [play_match("hanamikoji", ["random", bot], seed=seed) for seed in range(3)]
    assert ends == [(sum(seat == 1 for seat, _ in r.moves), r.ranks, 1) for r in records]


class Tally:
    """A player whose choice is how many turns it has had."""

    turns = 0

    def choose(self, turn):
        self.turns += 1
        return self.turns


def turns_of(matches):
    return [Turn(arena_pb2.Turn(match_id=str(match))) for match in matches]


def test_state_is_kept_for_as_many_matches_as_a_league_can_have_open():
    bot, turns = per_match(Tally), turns_of(range(MOST_BATCH * 16))
    assert [set(bot.choose_all(turns)) for _ in range(2)] == [{1}, {2}]


def test_matches_whose_end_never_comes_are_forgotten_but_not_one_that_goes_on(monkeypatch, capsys):
    monkeypatch.setattr(strategy, "_STALE_AFTER", 100)
    alive = weakref.WeakSet()

    def make_player():
        alive.add(player := Tally())
        return player

    bot = per_match(make_player)
    for step in range(20):
        others = range(99 * step, 99 * (step + 1))
        assert bot.choose_all(turns_of(["long", *others]))[0] == step + 1
        assert len(alive) <= 201
    assert "per_match: forgot" in capsys.readouterr().err
    for match in ["long", *range(99 * 20)]:
        bot.match_ended(arena_pb2.MatchEnd(match_id=str(match)))
    assert not alive


TELLS_ALL = """
from zlib import crc32
from arena_bots import per_match, run
digest = lambda value: crc32(repr(value).encode())
class Player:
    def choose(self, turn):
        print(turn.match_id, turn.game, turn.seat, turn.seed, turn.move_time, turn.time_bank)
        print(digest(turn.observation), digest(turn.legal_actions), turn.message.action_count)
        return turn.rng.choice(turn.legal_actions)
    def end(self, match):
        print(match.match_id, match.seat, match.ranks, match.scores, digest(match.observation))
run(per_match(Player))
print("closing summary")
"""


def digest(value):
    return crc32(repr(value).encode())


def rewriting(rng):
    """What the generated service takes from `arena_pb2`, with a serialiser that varies."""
    response = SimpleNamespace(SerializeToString=lambda message: reencoded(message, rng))
    return SimpleNamespace(PlayRequest=arena_pb2.PlayRequest, PlayResponse=response)


def test_a_bot_reads_turns_and_ends_in_any_encoding_and_has_the_last_word(monkeypatch):
    rng = random.Random(1)
    turns = random_turns("hanamikoji", 30) + random_turns("three_little_pigs", 30, players=3)
    turns[0].seed = turns[41].seed = 0
    ends, expected = [], []
    for number, message in enumerate(turns):
        message.turn_id, message.match_id = 5 ** (number % 14) + number, f"m{number}"
        turn = Turn(message)
        expected += [
            f"m{number} {turn.game} {turn.seat} {turn.seed} None 0.0",
            f"{digest(turn.observation)} {digest(turn.legal_actions)} {len(turn.legal_actions)}",
        ]
        decision = game_class(turn.game).codec.schema.Decision.FromString(message.decision.value)
        end = arena_pb2.MatchEnd(match_id=f"m{number}", game=turn.game, seat=1, ranks=[2, 1])
        end.observation.value = reencoded(decision.observation, rng)
        ends.append((end, f"m{number} 1 (2, 1) None {digest(turn.observation)}"))
        message.decision.value = reencoded(decision, rng)
    expected += [line for _, line in ends] + ["closing summary"]

    command = [sys.executable, "-c", TELLS_ALL]
    monkeypatch.setattr(arena_pb2_grpc, "arena__proto_dot_v1_dot_arena__pb2", rewriting(rng))
    with (
        scripted_referee() as referee,
        client(command, ARENA_ADDRESS=referee.address, ARENA_OWNER="test") as bot,
    ):
        referee.hello()
        answers = [index for n in range(0, 60, 4) for index in referee.ask(turns[n : n + 4])]
        referee.send(ended=[end for end, _ in ends[:30]])
        referee.send(ended=[end for end, _ in ends[30:]])
        referee.end_stream()
        output = bot.communicate(timeout=PATIENCE)[0]
    assert answers == [turn.seed * turn.action_count >> 32 for turn in turns]
    assert (bot.returncode, output.splitlines()) == (0, expected)
