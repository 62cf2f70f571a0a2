"""Notes on moves, from a real bot's process to the packed block."""

from arena_bots import Turn
from arena_bots.client import _answer, _within_cap
from arena_bots.strategy import as_bot
from arena_games.match import Match
from arena_games.messages import turn_seed
from arena_games.registry import game_class
from arena_server.connection import MESSAGE_BYTES
from arena_server.notes import MOST_NOTE_BYTES, Notes
from arena_tournament.model.league import Entry
from support.hosting import RANDOM, entry, play, raw_bot, sdk_bot
from support.kernels import either_way  # noqa: F401

SAYS_ITS_SEED = """
    if turn.seed % 3:
        turn.note("replaced")
        turn.note(turn.seed)
    if turn.seed % 40 == 1:
        raise ValueError
"""


def test_each_note_is_stored_at_its_own_move(tmp_path, either_way):  # noqa: F811
    bots = [entry(tmp_path, "ada", sdk_bot(SAYS_ITS_SEED)), RANDOM, Entry("zed", "random")]
    matches, _ = play(tmp_path, bots, game="three_little_pigs", deals=4, paired=False)
    for match in matches:
        seat = next(seat for seat, one in enumerate(match.seats) if one.slot == 0)
        moves, faults = match.record.moves, match.record.faults
        end = faults[0].move if faults else len(moves)
        places = [place for place in range(end) if moves[place][0] == seat]
        seeds = [turn_seed(match.seats[seat].seed, n) for n in range(len(places))]
        assert match.notes == {p: str(s) for p, s in zip(places, seeds, strict=True) if s % 3}
    assert {bool(match.record.faults) for match in matches} == {False, True}


def test_a_note_is_cut_and_cleaned_and_reaches_no_other_seat(tmp_path):
    writer = raw_bot("move.note = 'SECRET\\x1b[2J\\n' + 'x' * 5000")
    reader = raw_bot("assert b'SECRET' not in response.SerializeToString()")
    matches, _ = play(tmp_path, [entry(tmp_path, "a", writer), entry(tmp_path, "b", reader)])
    assert not any(match.record.faults for match in matches)
    assert {note for m in matches for note in m.notes.values()} == {"SECRET [2J " + "x" * 189}


def test_each_seat_has_its_own_cap():
    notes = Notes()
    for decision in range(50):
        notes.add(0, decision, "é" * 100)
    notes.add(1, 0, "still kept")
    kept = notes.by_move([(None, "deal"), *[(0, "")] * 50, (1, "")])
    assert list(kept) == [*range(1, 1 + MOST_NOTE_BYTES // 200), 51]


def test_the_largest_batch_of_the_longest_notes_fits_in_its_messages():
    def choose(turn):
        turn.note("\ud800" + "🐷" * 999)
        return turn.legal_actions[0]

    game = game_class("hanamikoji")()
    turns = [Turn.at(game, Match(game, b"").state).message] * 4096
    requests = _within_cap(_answer(as_bot(choose), turns))
    assert max(request.ByteSize() for request in requests) < MESSAGE_BYTES
    assert sum(len(request.moves) for request in requests) == len(turns)
