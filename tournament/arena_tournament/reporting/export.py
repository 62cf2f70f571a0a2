"""Stored matches in the public formats."""

import csv
import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from arena_games.record import Fault
from arena_server.causes import Diagnosis
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.stage import StageRound
from arena_tournament.store.reader import Results
from arena_tournament.text.paths import without_paths
from arena_tournament.text.spreadsheet import spreadsheet_text

_CSV_COLUMNS = "match player rank deal board game seat score fault version decisions seconds"


def chosen_matches(results: Results, bot: str | None, outdated: bool) -> Iterator[StoredMatch]:
    """Returns all the matches, or one bot's. A name that no bot has is an error."""
    # A bot that has left the league still has outdated matches.
    if bot is not None and not (outdated and results.versions(bot)):
        # Imported here to keep the built-in bots out of an export that names none.
        from arena_tournament.reporting.bot_names import entered_name

        bot = entered_name(results, bot)
    return results.matches(outdated=outdated, bot=bot)


def match_as_json(match: StoredMatch) -> dict[str, Any]:
    """Gives a match as the export has it.

    Only a timeout's evidence is measured, so that seeded runs otherwise export the same bytes.
    """
    record, place = match.record, StageRound.of(match.round)
    faults = {f.seat: _fault_as_json(f, match.diagnoses.get(f.seat)) for f in record.faults}
    return {
        "match": match.id,
        "board": match.conditions.board,
        "game": match.conditions.game,
        "options": match.conditions.options,
        "deal": match.deal,
        **({"stage": place.stage, "round": place.number} if place else {}),
        "seats": [
            {
                "bot": bot.name,
                "rank": record.ranks[seat],
                "score": None if record.scores is None else record.scores[seat],
                "fault": faults.get(seat),
            }
            for seat, bot in enumerate(match.bots)
        ],
        "moves": [{"seat": seat, "action": action} for seat, action in record.moves],
    }


def _fault_as_json(fault: Fault, diagnosis: Diagnosis | None) -> dict[str, Any]:
    fields = {"kind": fault.kind, "move": fault.move, "message": fault.message}
    if diagnosis is None:
        # Matches from format 1 keep the very bytes that their release exported.
        return fields
    return fields | {
        "message": without_paths(fault.message),
        "cause": diagnosis.cause,
        "evidence": dict(diagnosis.evidence),
    }


def write_jsonl(matches: Iterable[StoredMatch], out: TextIO, with_versions: bool = False) -> None:
    for match in matches:
        line = match_as_json(match)
        if with_versions:
            line["current"] = match.current
            for seat, bot in zip(line["seats"], match.bots, strict=True):
                seat["version"] = bot.version
        out.write(json.dumps(line) + "\n")


def write_csv(matches: Iterable[StoredMatch], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS.split())
    for match in matches:
        record = match.record
        faults = {fault.seat: fault.kind for fault in record.faults}
        for seat, (bot, played) in enumerate(zip(match.bots, match.seats, strict=True)):
            writer.writerow(
                (
                    match.id,
                    spreadsheet_text(bot.name),
                    record.ranks[seat],
                    match.deal,
                    spreadsheet_text(match.conditions.board),
                    match.conditions.game,
                    seat,
                    "" if record.scores is None else record.scores[seat],
                    faults.get(seat, ""),
                    bot.version,
                    played.decisions,
                    f"{played.seconds:.6f}",
                )
            )
