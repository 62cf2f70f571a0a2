"""A match is played again with other hidden cards, built here from its moves alone."""

import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from arena_games.hanamikoji import Hanamikoji
from arena_games.match import Match
from arena_games.messages import match_end
from arena_games.record import FaultKind

GAME = Hanamikoji()


def random_moves(rng):
    match = Match(GAME, rng.randbytes(16))
    while not match.over:
        match.play(rng.randrange(len(match.legal_actions)))
    return match.moves


def disguise_round(moves, seat, starter, rng):
    """The moves of one round, whole or begun, with all that `seat` has not seen dealt again."""
    _, removed, *hands, pile = moves[0][1].split()
    turns = [(mover, *text.split()) for mover, text in moves[1:] if not text.startswith("take")]
    offer_is_open = moves[-1][1].startswith(("gift", "compete"))
    is_scored = len(turns) == 8 and not offer_is_open
    drawn = min(8, len(turns) + (not offer_is_open))
    own_draws = [turn for turn in range(drawn) if (starter + turn) % 2 == seat]
    their_draws = [turn for turn in range(drawn) if turn not in own_draws]

    def is_hidden(kind):
        return kind == "discard" or (kind == "secret" and not is_scored)

    played = [(kind, cards.replace("|", "")) for mover, kind, cards in turns if mover != seat]
    pool = Counter(removed + hands[1 - seat] + pile)
    pool -= Counter(pile[turn] for turn in own_draws)
    pool -= Counter("".join(cards for kind, cards in played if not is_hidden(kind)))
    unseen = rng.sample(sorted(pool.elements()), pool.total())

    def take(count):
        return "".join(sorted(unseen.pop() for _ in range(count)))

    played = [(kind, take(len(cards)) if is_hidden(kind) else cards) for kind, cards in played]
    # Going back in time, each of the opponent's draws is any card that it then held.
    held = list(take(6 + len(their_draws) - sum(len(cards) for _, cards in played)))
    new_pile = [card if turn < drawn else take(1) for turn, card in enumerate(pile)]
    for number, turn in reversed(list(enumerate(their_draws))):
        held += played[number][1] if number < len(played) else ""
        new_pile[turn] = held.pop(rng.randrange(len(held)))
    hands[1 - seat] = "".join(sorted(held))

    texts = {kind: f"{kind} {cards}" for kind, cards in played if is_hidden(kind)}
    return [
        (None, f"deal {take(1)} {hands[0]} {hands[1]} {''.join(new_pile)}"),
        *((m, text if m == seat else texts.get(text.split()[0], text)) for m, text in moves[1:]),
    ]


def disguise(moves, seat, rng):
    starts = [place for place, (mover, _) in enumerate(moves) if mover is None]
    rounds = [moves[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [m for n, some in enumerate(rounds) for m in disguise_round(some, seat, n % 2, rng)]


def told(moves, seat):
    """All that a seat is sent or shown. A match that is not over ends with a fault."""
    match, sent = Match(GAME, None), []
    for mover, text in moves:
        sent.append(GAME.narrate(match.state, GAME.parse_action(text), seat))
        match.play_text(mover, text)
        view = match.view(seat)
        sent += [GAME.codec.encode_observation(view), GAME.describe_view(view)]
        if match.seat == seat:
            sent.append(GAME.codec.encode_decision(view, match.legal_actions))
    if match.seat >= 0:
        match.charge(FaultKind.TIMEOUT, "late")
    if match.over:
        sent.append(match_end(match, match.record(), "match", seat).SerializeToString())
    return sent


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(seed=st.integers(0, 2**32), seat=st.integers(0, 1), length=st.none() | st.integers(1, 40))
def test_hidden_cards_change_no_byte_that_a_seat_is_sent(seed, seat, length):
    rng = random.Random(seed)
    moves = random_moves(rng)[:length]
    other = next(other for _ in range(100) if (other := disguise(moves, seat, rng)) != moves)
    assert told(other, seat) == told(moves, seat)


def test_the_disguise_changes_every_kind_of_secret_and_the_opponent_notices():
    rng = random.Random(1)
    changed = set()
    for _ in range(10):
        moves = random_moves(rng)[:9]
        other = disguise(moves, 0, rng)
        assert told(other, 1) != told(moves, 1)
        for (_, before), (_, now) in zip(moves, other, strict=True):
            kind = before.split()[0]
            words = enumerate(zip(before.split(), now.split(), strict=True))
            changed |= {(kind, place) for place, (old, new) in words if old != new}
    assert changed == {("deal", 1), ("deal", 3), ("deal", 4), ("secret", 1), ("discard", 1)}
