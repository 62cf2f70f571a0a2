"""A bot is judged by the codes of its faults, whatever their sentences say."""

import pytest

from arena_games.record import Fault, FaultKind, Record
from arena_server.causes import Cause, Diagnosis
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.run.trials import find_breakdown


def match_of(letter):
    """Slot 0 has no fault (-), an error (e) or a failed start (s), or its opponent faults (o)."""
    seats = PlayedSeat(1, 1, 0, 0), PlayedSeat(0, letter in "-e", 0, 0)
    seat = int(letter != "o")
    faults = (Fault(seat, FaultKind.ERROR, 0, "could not start my engine"),) * (letter != "-")
    diagnoses = {seat: Diagnosis(Cause.UNKNOWN, letter != "s", {})}
    return PlayedMatch("", "", seats, Record([], (1, 2), None, faults), diagnoses)


@pytest.mark.parametrize(
    ("letters", "started"),
    [
        *((letters, None) for letters in ("----", "eee-", "-ess", "ee", "oooo")),
        *((letters, True) for letters in ("eeee", "esss")),
        *((letters, False) for letters in ("ssss", "ss", "soso")),
    ],
)
def test_a_bot_is_broken_if_it_never_started_or_faulted_in_all_four(letters, started):
    breakdown = find_breakdown(list(map(match_of, letters)), slot=0)
    assert (breakdown and breakdown.started) is started
