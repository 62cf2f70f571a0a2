"""A comparison's result, in words and as JSON."""

from typing import Any

from arena_tournament.authoring.compare.duel import Duel
from arena_tournament.authoring.compare.tally import Tally
from arena_tournament.model.parameter import values_text
from arena_tournament.ratings.elo import Interval
from arena_tournament.ratings.pentanomial import rate_pairs
from arena_tournament.ratings.sequential import Hypotheses
from arena_tournament.text.terminal import printable


def heading(duel: Duel, tally: Tally) -> str:
    test = tally.test.hypotheses
    lines = [
        f"{' against '.join(tally.names)} in {duel.board.name}: is the gain {test.elo0:g} or "
        f"{_gain(test, test.elo1)}? At most {2 * tally.most_pairs:,} matches."
    ]
    for entry in duel.entries:
        if changed := values_text(p for p in entry.params if p.value != p.default):
            lines.append(f"{entry.name} has {changed}.")
        elif entry.effort:
            lines.append(f"{entry.name} has effort={entry.effort}.")
    return "\n".join(lines)


def status_line(tally: Tally) -> str:
    return f"{tally.matches:,} matches: {_lead_text(tally)}, LLR {_llr_text(tally)}"


def as_text(tally: Tally) -> str:
    losses, draws, wins = tally.outcomes
    pairs = ", ".join(map(str, tally.test.pentanomial))
    lines = [
        f"Matches  {wins:,} won, {draws:,} drawn and {losses:,} lost by {tally.names[0]}",
        f"Pairs    {pairs} scored 0, 0.5, 1, 1.5, 2",
        f"LLR      {_llr_text(tally)}",
    ]
    if tally.faults:
        faults = " and ".join(f"{count:,} by {name}" for name, count in tally.faults.items())
        lines.append(f"Faults   {faults}, each counted as a loss")
    if deaths := [f"{n:,} by {name}" for name, n in tally.uncharged_deaths.items() if n]:
        lines.append(f"Deaths   {' and '.join(deaths)} in a batch, which cost no match")
    return printable(
        "\n".join([*lines, "", sentence(tally)] if tally.matches else [sentence(tally)])
    )


def sentence(tally: Tally) -> str:
    if not tally.matches:
        return "Interrupted before any match was counted."
    lead = _lead_text(tally, explained=True)
    return f"{_claim(tally)}: {lead} after {tally.matches:,} matches."


def as_json(duel: Duel, tally: Tally) -> dict[str, Any]:
    elo, error, bound = tally.lead
    lower, upper = _interval(tally)
    test, (losses, draws, wins) = tally.test, tally.outcomes
    return {
        "verdict": test.verdict,
        "elo": rounded(elo),
        "error": rounded(error),
        "lower": rounded(lower),
        "upper": rounded(upper),
        "llr": test.llr,
        "bounds": list(test.hypotheses.bounds),
        "pentanomial": test.pentanomial,
        "matches": tally.matches,
        "bound": bound,
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "bots": list(tally.names),
        "faults": [tally.faults.get(name, 0) for name in tally.names],
        "uncharged_deaths": [tally.uncharged_deaths.get(name, 0) for name in tally.names],
        "game": duel.board.game,
        "paired": duel.settings.paired,
        **vars(test.hypotheses),
        "interrupted": tally.interrupted,
    }


def _claim(tally: Tally) -> str:
    """Says what the test has shown, which is no more than that one of its two gains is wrong."""
    (first, second), test = tally.names, tally.test.hypotheses
    if tally.test.verdict == "stronger":
        if test.elo0 < 0:
            return f"{first} is not weaker than {second} by {_gain(test, -test.elo0)} or more"
        margin = f" by more than {_gain(test, test.elo0)}" if test.elo0 else ""
        return f"{first} is stronger than {second}{margin}"
    if tally.test.verdict == "not_stronger":
        upper = _interval(tally).upper
        if test.elo1 <= 0 or (upper is not None and upper < 0):
            return f"{first} is weaker than {second}"
        return f"{first} is not stronger than {second} by {_gain(test, test.elo1)} or more"
    stop = "interrupted" if tally.interrupted else "at the cap"
    return f"{first} against {second} is undecided, {stop}"


def _gain(test: Hypotheses, elo: float) -> str:
    return f"{elo:g} {'normalized Elo' if test.model == 'normalized' else 'Elo'}"


def _interval(tally: Tally) -> Interval:
    if not tally.matches:
        return Interval(None, None)
    return rate_pairs(tally.test.pentanomial).interval(0)


def _lead_text(tally: Tally, explained: bool = False) -> str:
    return lead_text(*tally.lead[:2], _interval(tally), explained)


def lead_text(elo: float | None, error: float | None, interval: Interval, explained: bool) -> str:
    """Words a lead. The estimate of a sweep is no limit of the truth, so it gives the end."""
    lower, upper = interval
    level = "95% interval" if explained else ""
    if elo is None or error is None or interval == (None, None):
        return "no measure of the gap"
    if lower is None or upper is None:
        end = f"{_signed(lower)} Elo or more" if upper is None else f"{_signed(upper)} Elo or less"
        return f"{end} ({', '.join(filter(None, ['a sweep', level]))})"
    if abs((upper - elo) - (elo - lower)) < 0.1:
        return f"{_signed(elo)} ± {error:.1f} Elo" + (f" ({level})" if level else "")
    return f"{_signed(elo)} Elo ({f'{level} '.lstrip()}{_signed(lower)} to {_signed(upper)})"


def _signed(elo: float | None) -> str:
    return f"{round(elo or 0, 1) + 0.0:+.1f}"


def rounded(elo: float | None) -> float | None:
    return None if elo is None else round(elo, 4) + 0.0


def _llr_text(tally: Tally) -> str:
    lower, upper = tally.test.hypotheses.bounds
    return f"{tally.test.llr:+.2f} (ends at {lower:+.2f} or {upper:+.2f})"
