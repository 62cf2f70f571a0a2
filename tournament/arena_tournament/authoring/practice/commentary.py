"""What the practice server prints: results on standard output, comings and goings on error."""

from collections.abc import Sequence

from arena_games.record import Record
from arena_server.lobby import Visit
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import notify, printable


class Commentary:
    def arrived(self, visit: Visit) -> None:
        room = visit.room
        lacking = 0 if room.opponents else room.game.players - len(room.waiting) - 1
        waits = f", and waits for {counted(lacking, 'more bot')}" if lacking else ""
        notify(f"{visit.name} has connected for {room.game.name}{waits}.")

    def played(self, match_id: str, game: str, names: Sequence[str], record: Record) -> None:
        places = [
            f"{record.ranks[seat]}. {names[seat]}"
            + ("" if record.scores is None else f" ({record.scores[seat]})")
            for seat in sorted(range(len(names)), key=record.ranks.__getitem__)
        ]
        faults = [
            f"[{fault.kind} by {names[fault.seat]}: {' '.join(fault.message.split())}]"
            for fault in record.faults
        ]
        print(printable("  ".join([match_id, game, *places, *faults])), flush=True)
        for fault in record.faults:
            if fault.log:
                notify(f"The last lines of {names[fault.seat]}:\n{fault.log}")

    def left(self, visit: Visit) -> None:
        offence = f" It {visit.connection.offence}." if visit.connection.offence else ""
        notify(
            f"{visit.name} has left, having won {visit.wins:,} of {visit.matches:,}, with "
            f"{counted(visit.faults, 'fault')}.{offence}"
        )
