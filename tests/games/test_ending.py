"""In every finished match the parts add up to the score, and the sentence names what decided."""

import random
import re
from collections import Counter
from itertools import product

import pytest

from arena_games.drawing import Drawing
from arena_games.ending import ending_of
from arena_games.hanamikoji import Hanamikoji
from arena_games.hanamikoji.cards import CHARM, NAMES
from arena_games.match import Match
from arena_games.record import FaultKind
from arena_games.three_little_pigs import ThreeLittlePigs
from support.kuhn import import_kuhn
from support.pigs import SETUPS, Position

PLAYERS = ["ada", "bob", "cy", "di", "eve"]
FAULTS = {
    FaultKind.TIMEOUT: "ran out of time",
    FaultKind.CRASH: "crashed",
    FaultKind.ILLEGAL_MOVE: "made an illegal move",
    FaultKind.ERROR: "reported an error",
}


def finished(game, seed, fault_rate=0.0):
    rng, match = random.Random(seed), Match(game, str(seed).encode())
    while not match.over:
        if rng.random() < fault_rate:
            match.charge(rng.choice(list(FaultKind)), "a secret of the bot's")
        else:
            match.play(rng.randrange(len(match.legal_actions)))
    return match


def told(match, person=None):
    names = PLAYERS[: match.game.players]
    return ending_of(match.game, match.state, match.record(), names, person)


def reason_in(match):
    """Checks the winners, the forfeits and the sums. Returns the rest, and the seats in order."""
    ending, record = told(match), match.record()
    winners, reason, forfeits = re.fullmatch(
        r"(.*?) (?:wins|share first place) ([^;]*)(?:; (.*) and so forfeited)?\.", ending.sentence
    ).groups()
    order = sorted(range(match.game.players), key=record.ranks.__getitem__)
    assert re.split(", | and ", winners) == [PLAYERS[s] for s in order if record.ranks[s] == 1]
    faults = [f"{PLAYERS[fault.seat]} {FAULTS[fault.kind]}" for fault in record.faults]
    if record.scores is None:
        assert re.split(", | and ", reason.removeprefix("by forfeit: ")) == faults
        assert not any(ending.parts)
        return None, order
    assert (re.split(", | and ", forfeits) if forfeits else []) == faults
    for seat, score in enumerate(record.scores):
        assert sum(map(int, re.findall(r"(\d+) for", ending.sum_text(seat)))) == score
    return reason, order


def hanamikoji_matches():
    """Yields random matches, and then an end with each placing of the markers."""
    for seed in range(300):
        yield finished(Hanamikoji(2, {"max_rounds": (50, 1, 2)[seed % 3]}), seed, fault_rate=0.005)
    match = finished(Hanamikoji(2, {"max_rounds": 1}), 0)
    for favour in product((0, 1, None), repeat=7):
        match.state = match.state._replace(favour=favour)
        yield match


def test_hanamikoji():
    seen = Counter()
    for match in hanamikoji_matches():
        reason, order = reason_in(match)
        if reason is None:
            seen["forfeit"] += 1
            continue
        won, lost = ([g for g in range(7) if match.state.favour[g] == seat] for seat in order)
        charm, other = (sum(CHARM[geisha] for geisha in held) for held in (won, lost))
        assert [part.source for part in told(match).parts[order[0]]] == [NAMES[g] for g in won]
        if charm >= 11 and len(lost) >= 4:
            rule, words = "charm over geishas", f"with {charm} charm, which beats four geishas"
        elif charm >= 11:
            rule, words = "charm", f"with {charm} charm"
        elif len(won) >= 4 and charm <= other:
            rule, words = "cheap geishas", "with four geishas, as nobody has 11 charm"
        elif len(won) >= 4:
            rule, words = "geishas", "with four geishas"
        elif len(won) != len(lost):
            rule = "limit, geishas"
            words = f"at the round limit with more geishas, {len(won)} to {len(lost)}"
        elif charm != other:
            rule = "limit, charm"
            words = f"at the round limit with as many geishas but more charm, {charm} to {other}"
        else:
            rule, words = "draw", "at the round limit with equal geishas and equal charm"
        assert reason == words
        assert "limit" not in reason or match.state.round == match.game.max_rounds
        seen[rule] += 1
    assert len(seen) == 8, seen


def test_the_three_little_pigs():
    seen = Counter()
    for seed in range(30 * len(SETUPS)):
        match = finished(ThreeLittlePigs(*SETUPS[seed % len(SETUPS)]), seed, 0.01 * (seed % 3 == 0))
        reason, (first, second, *_) = reason_in(match)
        if reason is None:
            seen["forfeit"] += 1
            continue
        players = match.view(0).players
        points, other = players[first].score, players[second].score
        houses, fewer = (sum(h.finished for h in players[seat].houses) for seat in (first, second))
        if points != other:
            rule, words = "points", f"with the most points, {points} to {other}"
        elif houses != fewer:
            rule = "houses"
            words = f"a tie at {points} points with more finished houses, {houses} to {fewer}"
        else:
            plural = "s" * (houses != 1)
            rule, words = "shared", f"with {points} points and {houses} finished house{plural} each"
        if any(players[fault.seat].score > points for fault in match.faults):
            seen["the leader forfeited"] += 1
        assert reason == words
        seen[rule] += 1
    assert len(seen) == 5, seen


@pytest.mark.parametrize(
    ("advanced", "sums"),
    [
        (False, ["2 houses", "1 for 1 house + 1 for 1 flower pot"]),
        (True, ["3 for most houses", "3 for most flower pots + 3 for the tallest house"]),
    ],
)
def test_pigs_parts_are_named_for_what_earned_them(advanced, sums):
    position = Position(["sD sR", "wW bR", "bD"], ["sD wW* sR"], advanced=advanced, max_turns=1)
    ending = told(position.play("roll DWXRW", "stop", "done").match)
    assert (
        ending.sum_text(0)
        == f"11 for 4 tiles in finished houses + {'2 for ' * (not advanced)}{sums[0]}"
    )
    assert ending.sum_text(1) == f"7 for 3 tiles in finished houses + {sums[1]}"


def test_a_person_is_spoken_to():
    match = finished(Hanamikoji(), 0)
    winner = match.record().ranks.index(1)
    assert told(match, winner).sentence.startswith(f"{PLAYERS[winner]} win with")
    assert told(match, 1 - winner).sentence.startswith(f"{PLAYERS[winner]} wins with")


def test_a_game_that_says_nothing_is_told_by_its_scores_only_where_they_decide():
    sentence = told(finished(import_kuhn().KuhnPoker(), 0)).sentence
    assert re.fullmatch(r"(ada|bob) wins with the highest score, (\d) to -\2\.", sentence)

    class Plain(Drawing):
        draw_view = draw_state = None

    class Silent(Hanamikoji):
        def drawing(self):
            return Plain()

    match = finished(Silent(), 0)
    match.state = match.state._replace(favour=(0, 0, 0, 0, None, 1, 1))
    assert match.record().scores == (9, 9) and told(match).sentence == "ada wins."
