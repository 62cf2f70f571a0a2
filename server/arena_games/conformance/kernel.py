"""Checks a game's kernel against its Python rules, which are the definition."""

import json
from random import Random
from typing import Any

from arena_games.conformance.encodings import reencoded
from arena_games.conformance.error import located, require, require_equal
from arena_games.game import AnyGame
from arena_games.kernel.library import Kernel
from arena_games.kernel.matches import ILLEGAL_INDEX, KernelMatches
from arena_games.kernel.positions import KernelPosition, Position, PythonPosition, QuickLuck
from arena_games.match import Match
from arena_games.messages import match_end, turn_seed
from arena_proto.v1 import arena_pb2

_MESSAGE_BYTES = 2**20
_SEARCHED_SHARE = 0.1
_WITHDRAWN_SHARE = 0.1


class KernelCheck:
    """Plays matches in the kernel and in Python at once, and compares all that comes out."""

    def __init__(
        self, game: AnyGame, kernel: Kernel, rng: Random, searched_share: float = _SEARCHED_SHARE
    ) -> None:
        self._game, self._kernel, self._rng = game, kernel, rng
        self._searched_share = searched_share
        with located(game, []):
            self._matches = KernelMatches(kernel, game)

    def check_match(self) -> int:
        """Checks one random match, and returns the number of turns that were compared."""
        game, rng, texts = self._game, self._rng, list[str]()
        key = rng.randbytes(rng.choice((0, 16, 32, 64)))
        withdraws = rng.random() < _WITHDRAWN_SHARE
        self._id = rng.randbytes(rng.choice((0, 8, 80))).hex()
        self._seeds = [rng.getrandbits(32) for _ in range(game.players)]
        self._clocks = [(rng.randrange(300), rng.randrange(300)) for _ in range(game.players)]
        self._decisions = [0] * game.players
        with located(game, texts):
            match = Match(game, key)
            number, seat = self._matches.start(self._id, key, self._seeds, self._clocks)
            while True:
                texts += [text for _, text in match.moves[len(texts) :]]
                require_equal(match.seat, seat, "the kernel must give the rules' next seat")
                if match.over:
                    self._check_end(match, number)
                    break
                if withdraws and rng.random() < _WITHDRAWN_SHARE:
                    self._check_withdrawal(match, number)
                    break
                seat = self._check_turn(match, number)
        return sum(self._decisions)

    def _check_turn(self, match: Match, number: int) -> int:
        game, rng, seat, count = self._game, self._rng, match.seat, len(match.legal_actions)
        expected = arena_pb2.PlayResponse()
        turn = expected.turns.add(
            turn_id=rng.getrandbits(rng.randrange(32)),
            match_id=self._id,
            game=game.name,
            seat=seat,
            action_count=count,
            move_time_ms=self._clocks[seat][0],
            time_bank_ms=self._clocks[seat][1],
            seed=turn_seed(self._seeds[seat], self._decisions[seat]),
        )
        turn.decision.type_url = game.codec.decision_type_url
        turn.decision.value = game.codec.encode_decision(match.view(seat), match.legal_actions)
        require_equal(
            (expected.SerializeToString(), 1),
            self._matches.turns([number], turn.turn_id, _MESSAGE_BYTES),
            "the kernel must write a turn byte for byte as the codec does",
        )
        if rng.random() < self._searched_share:
            self._check_secrecy(match, number)
            self._check_search(match, turn.decision.value)
            refused = self._matches.play([number], [count])[0]
            require_equal(ILLEGAL_INDEX, refused, "the kernel must refuse an index out of range")
        index = rng.randrange(count)
        self._decisions[seat] += 1
        match.play(index)
        return self._matches.play([number], [index])[0]

    def _check_secrecy(self, match: Match, number: int) -> None:
        game, matches = self._game, self._matches
        guesser, seed = self._rng.randrange(game.players), self._rng.getrandbits(64)
        require_equal(
            matches.observation(number, guesser),
            matches.observation_in_twin(number, guesser, guesser, seed),
            f"the kernel's bytes must not depend on what seat {guesser} cannot see",
        )
        twin = game.sample_state(match.view(guesser), QuickLuck(seed))
        for seat in range(game.players):
            require_equal(
                game.codec.encode_observation(match.view(seat)),
                matches.observation(number, seat),
                f"the kernel must write seat {seat}'s observation as the codec does",
            )
            require_equal(
                game.codec.encode_observation(game.view(twin, seat)),
                matches.observation_in_twin(number, seat, guesser, seed),
                "`arena_sample_state` must draw what `sample_state` draws with the same luck",
            )

    def _check_search(self, match: Match, decision: bytes) -> None:
        game, seed = self._game, self._rng.getrandbits(64)
        index = self._rng.randrange(len(match.legal_actions))
        if self._rng.random() < 0.5:
            decision = reencoded(game.codec.schema.Decision.FromString(decision), self._rng)
        require_equal(
            _searched(PythonPosition(game, match.state, QuickLuck(seed)), index),
            _searched(
                KernelPosition.of_decision(self._kernel, game, decision, QuickLuck(seed)), index
            ),
            "from a Decision's bytes, the kernel must play on as the rules do with the same luck",
        )

    def _check_end(self, match: Match, number: int) -> None:
        finished, record = self._matches.finish(number), match.record()
        require_equal(record, finished.record(), "the kernel must give the rules' record")
        moves = json.dumps(record.moves, separators=(",", ":")).encode()
        require_equal(moves, finished.moves_json, "the kernel's texts must need no escape in JSON")
        require(finished.decisions == self._decisions, "the kernel must count each decision")
        for seat, end in enumerate(finished.ends):
            expected = arena_pb2.PlayResponse(ended=[match_end(match, record, self._id, seat)])
            require_equal(
                expected.SerializeToString(),
                end,
                f"the kernel must write seat {seat}'s MatchEnd byte for byte as the codec does",
            )

    def _check_withdrawal(self, match: Match, number: int) -> None:
        replayed, decisions, _ = self._matches.withdraw(number)
        require_equal(
            (match.moves, match.state, self._decisions),
            (replayed.moves, replayed.state, decisions),
            "the kernel's moves must replay into the same match",
        )


def _searched(position: Position, index: int) -> tuple[Any, ...]:
    after = position.guess().play(index)
    outcomes = position.playouts(1, [index])
    return position.legal_actions, after.seat, after.legal_actions, after.play_out(), outcomes
