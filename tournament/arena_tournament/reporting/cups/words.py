"""What is said of stages and ties, in the same words in the terminal and on the web."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from arena_tournament.model.cup import Cup, Decider, StageState, Tie
from arena_tournament.model.stage import Format, SeededBy, Stage
from arena_tournament.reporting.cups.tie_matches import likelihood
from arena_tournament.schedule.stages.outline import swiss_rounds
from arena_tournament.text.amounts import counted, percent_text

TIE_BREAKS = {
    Decider.HEAD_TO_HEAD: "head to head",
    Decider.TIES_WON: "ties won",
    Decider.OPPONENTS: "opponents' points",
    Decider.SHARE: "share of points",
    Decider.SEED: "better seed",
}
_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_SEEDED_BY = {
    SeededBy.LIST: "the league's list",
    SeededBy.LADDER: "the ladder's ratings",
    SeededBy.DRAW: "a draw",
}


def stage_name(stage: Stage) -> str:
    if stage.format is Format.ROUND_ROBIN:
        return "Groups" if stage.groups > 1 else "Round robin"
    return "Swiss" if stage.format is Format.SWISS else "Knockout"


def stage_terms(stage: Stage, bots: int) -> str:
    terms = [counted(bots, "bot")]
    if stage.groups > 1:
        terms[0] += f" in {stage.groups:,} groups"
    if stage.format is Format.SWISS:
        terms.append(counted(swiss_rounds(stage, bots), "round"))
    terms.append(f"{counted(stage.deals, 'deal')} a tie")
    if stage.advance:
        each = " of each group" if stage.groups > 1 else ""
        terms.append(f"{stage.advance:,}{each} go{'es' * (stage.advance == 1)} on")
    return ", ".join(terms)


def group_name(group: int) -> str:
    return f"Group {ascii_uppercase[group - 1] if group <= len(ascii_uppercase) else group}"


def round_name(state: StageState, number: int) -> str:
    """Names a round, from 1."""
    if state.stage.format is Format.ROUND_ROBIN:
        return stage_name(state.stage)
    left, ties = len(state.rounds) - number, state.rounds[number - 1]
    if state.stage.format is Format.KNOCKOUT and not state.stage.advance:
        is_duels = all(len(tie.positions) <= 2 for round in state.rounds for tie in round)
        if left < len(_LAST_ROUNDS) - (not is_duels):
            return _LAST_ROUNDS[left]
        if is_duels:
            return f"Round of {2 * len(ties)}"
    return f"Round {number}"


def tie_name(state: StageState, round: int, tie: Tie) -> str:
    if tie.third_place:
        return "Third place"
    return group_name(tie.group) if tie.group else round_name(state, round).replace("als", "al")


def points_text(points: float) -> str:
    return f"{points:,.2f}".rstrip("0").rstrip(".")


def score_text(tie: Tie) -> str:
    """Gives the points as in "112-88", the winner's first. A bye or a walkover has none."""
    bots = [bot for bot in tie.order or tie.bots if bot not in tie.absent]
    return "-".join(points_text(tie.points_of(bot)) for bot in bots) if tie.matches else ""


def sure_text(cup: Cup, tie: Tie) -> str:
    sure = likelihood(cup, tie)
    return "" if sure is None else percent_text(min(sure, 0.999))


def sure_note(players: int) -> str:
    heats = "; in a heat, that the last bot to go on is stronger than the next" * (players > 2)
    return f"Sure: how likely it is, by that tie alone, that the stronger bot won{heats}."


def is_level(tie: Tie) -> bool:
    """Says whether a tie outside a knockout ended without a winner."""
    is_played = tie.over and bool(tie.tables) and not tie.advancing
    return is_played and tie.points_of(tie.order[0]) == tie.points_of(tie.order[1])


def outcome_text(tie: Tie) -> str:
    """Tells who met and who won, without the score."""
    if not tie.over or is_level(tie) or len(tie.absent) == len(tie.bots):
        return " v ".join(tie.order or tie.bots)
    cut = min(tie.advancing or 1, len(tie.bots) - len(tie.absent))
    winners, others = _listed(tie.order[:cut]), _listed(tie.order[cut:])
    return f"{winners} beat {others}" if others else winners


def tie_notes(cup: Cup, tie: Tie) -> Iterator[str]:
    """Yields what settled a tie, if it was not just its deals."""
    extra = counted(tie.extra_matches // cup.players, "extra deal")
    if not tie.over:
        wanted = sum(table.wanted for table in tie.tables)
        yield f"{tie.matches:,} of {wanted:,} matches" if wanted else "cannot be played"
    elif tie.decided_by is Decider.SEED:
        yield f"level after {extra}: better seed" if tie.extra_matches else "level: better seed"
    elif tie.decided_by is Decider.EXTRA_DEALS:
        yield f"after {extra}"
    elif tie.decided_by is not Decider.POINTS:
        yield str(tie.decided_by)
    elif is_level(tie):
        yield "level"
    if tie.absent and tie.decided_by is not Decider.WALKOVER:
        yield f"without {_listed(tie.absent)}"
    if tie.stand_ins:
        yield f"{_listed(tie.stand_ins)} stood in"


def rule_text(stage: Stage) -> str:
    """States a stage's points and tie-breaks."""
    if stage.format is Format.ROUND_ROBIN:
        across = " Between groups, the share of points orders bots of one place."
        return (
            "A point for each bot beaten in a match, half for a draw. Equal points go by head to "
            f"head, then ties won, then the better seed.{across * (stage.groups > 1)}"
        )
    if stage.format is Format.SWISS:
        return (
            "A point for a tie won or a bye; in a heat, the share of its bots beaten. Equal points "
            "go by opponents' points, then the share of the matches' points, then the better seed."
        )
    most = stage.deals if stage.extra_deals is None else stage.extra_deals
    extra = f"gets up to {counted(most, 'extra deal')}, and then " if most else ""
    return f"A level tie {extra}goes to the better seed."


def seeding_text(cup: Cup, stage: int = 1) -> str:
    if stage > 1:
        return f"Seeded by the order of stage {stage - 1}."
    sources = dict.fromkeys(_SEEDED_BY[seed.by] for seed in cup.seeding)
    return f"Seeded by {', then '.join(sources)}."


def cup_verdict(cup: Cup) -> str:
    """Names the champion, or the round that the stages have reached."""
    if cup.champion:
        return f"{cup.champion} is the champion."
    if cup.over:
        return "There is no champion: the bots that could have won are withdrawn."
    state = next(state for state in cup.stages if not state.over)
    number = sum(any(tie.bots for tie in ties) for ties in state.rounds)
    reached = f"stage {state.number} ({round_name(state, number).lower()})"
    if sum(not seed.withdrawn for seed in cup.seeding) < cup.players:
        return f"There is no champion: in {reached}, too few bots are left to fill a table."
    return f"No champion yet: the bots have reached {reached}."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
