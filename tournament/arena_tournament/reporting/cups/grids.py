"""A board's stages as titles and grids, for the terminal and Markdown."""

from collections.abc import Iterator, Sequence

from arena_tournament.model.cup import Cup, Placing, StageState, Tie
from arena_tournament.model.stage import Format
from arena_tournament.reporting.cups import words
from arena_tournament.text.amounts import percent_text

#: A header and its rows. Without any, its title stands alone.
Grid = list[list[str]]

_MOST_TIES_UNASKED = 12


def cup_grids(cup: Cup, every_tie: bool | None) -> Iterator[tuple[str, Grid]]:
    """Yields each stage's tables. `every_tie` is for the ties outside a knockout: None, if few."""
    for state in cup.stages:
        stage = state.stage
        title = f"Stage {state.number}: {words.stage_name(stage)}."
        terms = f"{title} {words.stage_terms(stage, state.size)}."
        if not state.standings:
            yield f"{terms} It has not begun.", []
            continue
        yield f"{terms} {words.seeding_text(cup, state.number)} {words.rule_text(stage)}", []
        if stage.format is not Format.KNOCKOUT:
            yield from (("", _standings(state, group)) for group in state.groups)
        is_few = sum(map(len, state.rounds)) <= _MOST_TIES_UNASKED
        if stage.format is Format.KNOCKOUT or (is_few if every_tie is None else every_tie):
            yield from (("", grid) for grid in _tie_grids(cup, state))


def _standings(state: StageState, rows: Sequence[Placing]) -> Grid:
    is_swiss = state.stage.format is Format.SWISS
    name = words.group_name(rows[0].group) if rows[0].group else "Bot"
    grid = [["#", name, "Points", *["Opponents"] * is_swiss, "Share", "W-D-L", "Seed", ""]]
    for row in rows:
        notes = ["goes on"] * row.advanced + ["withdrawn"] * row.withdrawn
        notes += [f"by {words.TIE_BREAKS[row.tie_break]}"] if row.tie_break else []
        grid.append(
            [
                str(row.place),
                row.bot,
                words.points_text(row.points),
                *[words.points_text(row.opponents or 0)] * is_swiss,
                "" if row.share is None else percent_text(row.share),
                "-".join(map(str, row.record)),
                str(row.seed),
                ", ".join(notes),
            ]
        )
    return grid


def _tie_grids(cup: Cup, state: StageState) -> Iterator[Grid]:
    parts: dict[str, list[Tie]] = {}
    for number, ties in enumerate(state.rounds, 1):
        for tie in sorted(ties, key=lambda tie: not tie.third_place):
            is_apart = tie.third_place or tie.group
            name = words.tie_name(state, number, tie) if is_apart else None
            if tie.bots:
                parts.setdefault(name or words.round_name(state, number), []).append(tie)
    for name, some in parts.items():
        yield [["", name, "Score", "Sure"], *(_tie_cells(cup, tie) for tie in some)]


def _tie_cells(cup: Cup, tie: Tie) -> list[str]:
    notes = ", ".join(words.tie_notes(cup, tie))
    outcome = words.outcome_text(tie) + (f" ({notes})" if notes else "")
    return ["", outcome, words.score_text(tie), words.sure_text(cup, tie)]
