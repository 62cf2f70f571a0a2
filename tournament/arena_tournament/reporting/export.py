"""Stored matches in the public formats."""

import csv
import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from arena_tournament.model.match import StoredMatch
from arena_tournament.store.reader import Results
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

    It holds nothing measured, so that seeded runs export the same bytes.
    """
    record = match.record
    faults = {
        fault.seat: {"kind": fault.kind, "move": fault.move, "message": fault.message}
        for fault in record.faults
    }
    return {
        "match": match.id,
        "board": match.conditions.board,
        "game": match.conditions.game,
        "options": match.conditions.options,
        "deal": match.deal,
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
