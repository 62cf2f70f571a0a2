"""A bot is judged by the codes of its faults, whatever their sentences say."""

import pytest

from arena_games.record import Fault, FaultKind, Record
from arena_server.causes import Cause, Diagnosis
from arena_tournament.model.match import PlayedMatch, PlayedSeat
from arena_tournament.run.trials import find_breakdown


def match_of(letter):
    """Slot 0 has no fault (-), an error (e) or a failed start (s), or its opponent faults (o)."""
    seats = PlayedSeat(1, 1, 0, 0), PlayedSeat(0, 1, 0, 0)
    seat = int(letter != "o")
    faults = (Fault(seat, FaultKind.ERROR, 0, "could not start my engine"),) * (letter != "-")
    diagnoses = {seat: Diagnosis(Cause.UNKNOWN, letter != "s", {})}
    return PlayedMatch("", "", seats, Record([], (1, 2), None, faults), diagnoses)


@pytest.mark.parametrize(
    ("letters", "in_a_trial", "in_a_comparison"),
    [
        *((letters, None, None) for letters in ("----", "eee-", "ee", "oooo")),
        ("eeee", "started", "started"),
        ("esss", "started", "unstarted"),
        ("ssss", "unstarted", "unstarted"),
        *((letters, None, "unstarted") for letters in ("-ess", "-s-s", "ss", "soso")),
    ],
)
def test_a_bot_is_broken_by_four_faults_or_in_a_comparison_by_a_failed_start(
    letters, in_a_trial, in_a_comparison
):
    for strict, verdict in ((False, in_a_trial), (True, in_a_comparison)):
        found = find_breakdown(list(map(match_of, letters)), 0, strict)
        assert (found and ("started" if found.started else "unstarted")) == verdict
