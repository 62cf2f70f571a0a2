"""The `stages` of a board, and why one cannot work."""

from collections.abc import Mapping

from arena_tournament.league.document import Document, Place
from arena_tournament.league.schema import BoardSection, StageSection
from arena_tournament.league.spelling import quoted
from arena_tournament.model.league import Board, Entry
from arena_tournament.model.stage import Format, Stage
from arena_tournament.schedule.stages.outline import Outline, outlines
from arena_tournament.text.amounts import counted

MOST_STAGES = 20
#: The keys that only one format has.
_OWN_KEYS = {
    "groups": Format.ROUND_ROBIN,
    "rounds": Format.SWISS,
    "third_place": Format.KNOCKOUT,
    "extra_deals": Format.KNOCKOUT,
}


def stages_of(board: BoardSection) -> tuple[Stage, ...]:
    return tuple(
        Stage(
            Format(section.format),
            section.deals or board.deals,
            None if _plays_to_the_end(section, board) else section.advance,
            section.groups,
            section.rounds,
            section.third_place,
            section.extra_deals,
        )
        for section in board.stages
    )


def _plays_to_the_end(section: StageSection, board: BoardSection) -> bool:
    is_last = section is board.stages[-1]
    return is_last and section.format == Format.KNOCKOUT and section.advance == 1


def seeds_of(board: BoardSection, place: Place = ()) -> tuple[tuple[str, ...], Place]:
    """Gives the first stage's `seeds`, which may also stand on the board, and where they stand."""
    if board.stages and board.stages[0].seeds:
        return tuple(board.stages[0].seeds), (*place, "stages", 0, "seeds")
    return tuple(board.seeds), (*place, "seeds")


def check_stages(board: BoardSection, players: int, document: Document, place: Place) -> None:
    """Notes the problems that do not depend on who plays."""
    if not board.stages:
        if board.seeds:
            document.complain((*place, "seeds"), "only a board with `stages` is seeded")
        return
    if len(board.stages) > MOST_STAGES:
        document.complain((*place, "stages"), f"list at most {MOST_STAGES} stages")
    if players < 2:
        document.complain((*place, "stages"), "stages need a table of two or more")
    for key in ("tables", "gauntlet"):
        if getattr(board, key):
            document.complain((*place, key), "the `stages` choose this board's tables; remove it")
    if board.seeds and board.stages[0].seeds:
        document.complain((*place, "seeds"), "the first stage has `seeds` too; keep one list")
    for index, (section, stage) in enumerate(zip(board.stages, stages_of(board), strict=True)):
        at = (*place, "stages", index)
        for key, format in _OWN_KEYS.items():
            if key in section.model_fields_set and stage.format is not format:
                document.complain((*at, key), f"only a {format} stage has this key")
        if index and section.seeds:
            document.complain((*at, "seeds"), "only the first stage is seeded by a list")
        if stage.format is Format.KNOCKOUT:
            _check_knockout(stage, players, document, at)


def _check_knockout(stage: Stage, players: int, document: Document, place: Place) -> None:
    if stage.advance and stage.advance < players:
        document.complain(
            (*place, "advance"),
            f"a knockout that stops early must leave a table of {players}; "
            "without `advance` it plays to its final",
        )
    elif stage.advance and stage.third_place:
        document.complain(
            (*place, "third_place"), "with `advance` a knockout stops before its final"
        )
    elif stage.third_place and players > 2:
        document.warn(
            (*place, "third_place"), f"the final seats {players}, so it settles third place itself"
        )


def check_field(
    board: Board, entries: Mapping[str, Entry], document: Document, place: Place
) -> None:
    """Notes the first stage that cannot work with the board's bots."""
    if not board.stages or len(board.bots) < board.players:
        return
    if remote := [name for name in board.bots if entries[name].remote]:
        document.complain(
            (*place, "stages"),
            f"{quoted(remote[0])} is remote, and a round cannot wait for a bot that is away; "
            "leave it out of this board with `bots`, or enter its files",
        )
    for index, outline in enumerate(outlines(board.stages, len(board.bots), board.players)):
        if outline.bots < board.players:
            document.complain(
                (*place, "stages", index - 1, "advance"),
                f"too few bots: only {outline.bots} would go on to the next stage, and a table "
                f"seats {board.players}",
            )
            return
        if problem := _problem(outline):
            key, message = problem
            document.complain((*place, "stages", index, key), message)
            return


def _problem(outline: Outline) -> tuple[str, str] | None:
    stage, players, bots = outline.stage, outline.players, outline.bots
    smallest = bots // stage.groups
    if smallest < players:
        return "groups", (
            f"too few bots: {bots:,} cannot fill {stage.groups:,} groups at tables of {players}; "
            f"make at most {counted(bots // players, 'group')}"
        )
    if stage.advance and stage.advance > smallest:
        whose = "the stage" if stage.groups == 1 else "the smallest group"
        each = "" if stage.groups == 1 else " (`advance` counts from each group)"
        return "advance", f"{stage.advance:,} is too large: {whose} has {smallest:,} bots{each}"
    if players == 2 and stage.rounds and bots % 2 and stage.rounds > bots:
        return "rounds", (
            f"too few bots: in {stage.rounds:,} rounds, one of the {bots:,} would have two byes; "
            f"play at most {bots:,}"
        )
    return None
