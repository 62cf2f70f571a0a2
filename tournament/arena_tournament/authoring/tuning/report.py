"""A tuning's progress and outcome, in words and as JSON."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from arena_tournament.authoring.compare.report import lead_text, rounded
from arena_tournament.authoring.tuning.playing import RoundInPlay
from arena_tournament.authoring.tuning.rounds import Gain, Rounds, Verdict
from arena_tournament.authoring.tuning.subject import Subject
from arena_tournament.model.parameter import Parameter, value_text, values_text
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import printable

_CLAIMS = {
    Verdict.BETTER: "better than",
    Verdict.WORSE: "worse than",
    Verdict.UNCLEAR: "not shown to be better than",
}


class Outcome(NamedTuple):
    subject: Subject
    rounds: Rounds
    matches: int
    #: How many there were in the "search" and in the "check".
    faults: Mapping[str, int]
    interrupted: bool = False


def heading(subject: Subject, rounds: Rounds) -> str:
    opponent = subject.opponent.name if subject.opponent else _start_text(subject)
    return (
        f"Tuning {subject.entry.name} from {values_text(rounds.start)} against {opponent} in "
        f"{subject.board.name}: {counted(len(rounds.sizes), 'round')} and a check, "
        f"{rounds.most_matches:,} matches at most."
    )


def status_line(rounds: Rounds, matches: int) -> str:
    step = f"round {rounds.searched + 1}" if rounds.searched < len(rounds.sizes) else "checking"
    return f"{matches:,} of {rounds.most_matches:,} matches: {step}"


def round_line(rounds: Rounds) -> str:
    return (
        f"Round {rounds.searched} of {len(rounds.sizes)}, {rounds.matches:,} matches: "
        f"{values_text(rounds.answer)}"
    )


def log_lines(current: RoundInPlay) -> dict[str, str]:
    """Says in each bot's log which values the lines that follow belong to."""
    series, number = current.plan.round
    round = series if current.plan.is_check else f"round {number}"
    return {
        name: f"[arena] {round} is played with {values_text(entry.params)}\n"
        for name, entry in current.entries.items()
        if entry.params
    }


def as_text(outcome: Outcome) -> str:
    return printable("\n".join(_lines(outcome)))


def as_json(outcome: Outcome) -> dict[str, Any]:
    subject, rounds = outcome.subject, outcome.rounds
    against = rounds.gain_against_opponent()
    return {
        "params": {p.name: p.value for p in subject.with_values(rounds.answer).params},
        "matches": outcome.matches,
        **_gain_fields(rounds.gain()),
        "check_matches": rounds.checked_matches,
        "start": {p.name: p.value for p in subject.entry.params},
        "against": subject.opponent and {"bot": subject.opponent.name, **_gain_fields(against)},
        "bot": subject.entry.name,
        "game": subject.board.game,
        "faults": sum(outcome.faults.values()),
        "interrupted": outcome.interrupted,
    }


def _gain_fields(gain: Gain | None) -> dict[str, Any]:
    numbers = (gain.elo, gain.error, *gain.interval) if gain else (None,) * 4
    fields = dict(zip(("elo", "error", "lower", "upper"), map(rounded, numbers), strict=True))
    return fields | {"verdict": gain.verdict if gain else Verdict.UNCLEAR}


def _lines(outcome: Outcome) -> Iterator[str]:
    subject, rounds = outcome.subject, outcome.rounds
    start, gain, against = _start_text(subject), rounds.gain(), rounds.gain_against_opponent()
    found = subject.with_values(rounds.answer).params
    # Enough to name this very bot in a command.
    written = (p for p in found if p in rounds.answer or p.value != p.default)
    yield f"Found    {subject.entry.name}:{values_text(written)}"
    yield f"Matches  {outcome.matches:,}"
    if faults := [f"{count:,} in the {part}" for part, count in outcome.faults.items() if count]:
        yield f"Faults   {' and '.join(faults)}, each counted as a loss"
    yield ""
    if gain is None:
        yield "Interrupted before these values were measured."
        return
    if rounds.is_unchanged:
        yield f"The search found nothing better than {start}."
        return
    matches = f"on {rounds.checked_matches:,} fresh matches"
    yield f"These values are {_CLAIMS[gain.verdict]} {start}: {_gain_text(gain)} {matches}."
    if against and subject.opponent:
        claim = f"{_CLAIMS[against.verdict]} {start}: {_gain_text(against)}"
        yield f"Against {subject.opponent.name} they are {claim} {matches} of each."
    if Verdict.BETTER not in (gain.verdict, against and against.verdict):
        yield f"Keep {start}, or search on with more --matches."
        return
    if at_an_end := [p.name for p in rounds.answer if p.value in (p.least, p.most)]:
        yield f"At the end of its range, so a wider one may gain more: {', '.join(at_an_end)}."
    yield "\nFor bot.yaml:\n\nparams:"
    yield from map(_declaration, found)


def _gain_text(gain: Gain) -> str:
    return lead_text(*gain, explained=True)


def _start_text(subject: Subject) -> str:
    at_defaults = all(parameter.value == parameter.default for parameter in subject.entry.params)
    return "the defaults" if at_defaults else "the starting values"


def _declaration(parameter: Parameter) -> str:
    value = json.dumps(parameter.value, ensure_ascii=False)
    limits = {"min": parameter.least, "max": parameter.most}
    written = [f"{key}: {value_text(limit)}" for key, limit in limits.items() if limit is not None]
    declared = f"{{default: {value}, {', '.join(written)}}}" if written else value
    return f"  {parameter.name}: {declared}"
