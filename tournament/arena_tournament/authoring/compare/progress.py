"""How a comparison stands, and its bots' first faults."""

from typing import Self

from arena_tournament.authoring.compare.duel import Duel
from arena_tournament.authoring.compare.report import heading, status_line
from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.authoring.status import Status, fault_warning
from arena_tournament.text.terminal import notify


class ComparisonProgress:
    def __init__(self, duel: Duel, tally: Tally) -> None:
        self._duel, self._tally, self._status = duel, tally, Status()
        self._told_of_faults: set[str] = set()

    def __enter__(self) -> Self:
        notify(heading(self._duel, self._tally))
        self._status.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._status.__exit__(*exception)

    def update(self) -> None:
        for name, fault in self._tally.first_faults.items():
            if name not in self._told_of_faults:
                self._told_of_faults.add(name)
                notify(fault_warning(name, fault, self._tally.first_evidence.get(name, {})))
        if not self._tally.finished:
            self._status.update(lambda: status_line(self._tally))
