"""A board's `stages` in the league file."""

import pytest

from arena_tournament import InputError, read_league
from arena_tournament.model.stage import Format, Stage
from support.reference import CHECKOUT


def read(folder, *lines, bots=8, board="game: hanamikoji", more=""):
    """The stages start on line 4."""
    entries = "".join(f"- {{name: b{n}, builtin: random}}\n" for n in range(bots))
    stages = "".join(f"  {line}\n" for line in lines)
    text = f"games:\n- {board}\n  stages:\n{stages}bots:\n{entries}{more}"
    (folder / "league.yaml").write_text(text)
    return read_league(folder / "league.yaml").boards[0]


def test_a_stage_may_be_one_word_and_takes_its_boards_deals(tmp_path):
    lines = "- {format: Round-Robin, groups: 2, advance: 2, seeds: [b3]}", "- knockout", "deals: 7"
    board = read(tmp_path, *lines)
    assert board.stages == (Stage(Format.ROUND_ROBIN, 7, 2, 2), Stage(Format.KNOCKOUT, 7))
    assert board.seeds == read(tmp_path, "- swiss", "seeds: b3").seeds == ("b3",)


def test_the_example_cup_has_twelve_bots_in_groups_and_a_knockout():
    (board,) = read_league(CHECKOUT / "examples/cup.yaml").boards
    assert (len(board.bots), board.stages[0].groups, board.stages[1].format) == (12, 4, "knockout")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["- {format: round_robin, groups: 5}"], ":4: games.stages.groups: too few bots"),
        (["- swiss", "- {format: swiss, advance: 9}"], ":5: games.stages.advance: 9 is too large"),
        (["- {format: round_robin, groups: 3, advance: 3}"], "the smallest group has 2 bots"),
        (["- {format: swiss, advance: 1}", "- knockout"], ":4: games.stages.advance: too few bots"),
        (["- {format: swiss, advance: 3}", "- {format: swiss, rounds: 4}"], "would have two byes"),
        (["- {format: knockout, advance: 1}", "- swiss"], "must leave a table of 2"),
        (["- {format: knockout, advance: 4, third_place: true}"], "stops before its final"),
        (["- {format: swiss, groups: 2}"], ":4: games.stages.groups: only a round_robin stage"),
        (["- {format: swis}"], "did you mean 'swiss'?"),
        (["- {format: swiss, round: 2}"], "did you mean 'rounds'?"),
        (["- {format: swiss, players: 2}"], "this key belongs on a board"),
        (["- {deals: 2}"], ":4: games.stages.format: this key is required"),
        (["- swiss", "third_place: true"], "this key belongs on a stage"),
        (["- {format: swiss, seeds: [b1, b9]}"], ":4: games.stages.seeds: no bot is called 'b9'"),
        (["- {format: swiss, seeds: [b1, b1]}"], "'b1' is listed twice"),
        (
            ["- swiss", "- {format: knockout, seeds: [b1]}"],
            ":5: games.stages.seeds: only the",
        ),
        (["- {format: swiss, seeds: b1}", "seeds: b2"], "keep one list"),
        (["seeds: b2"], "only a board with `stages` is seeded"),
        (["- swiss", "gauntlet: b1"], ":5: games.gauntlet: the `stages` choose"),
        (["- {format: round_robin, deals: 1000000}"], ":3: games.stages: too large to finish"),
    ],
)
def test_a_stage_that_cannot_work_is_refused_with_its_line(tmp_path, lines, message):
    with pytest.raises(InputError) as caught:
        read(tmp_path, *lines)
    assert message in str(caught.value)


def test_a_field_too_large_for_a_round_robin_can_play_swiss(tmp_path):
    board = "{game: three_little_pigs, players: 5, stages: [%s]}"
    entries = ", ".join(f"{{name: b{n}, builtin: random}}" for n in range(60))
    for format in ("swiss", "round_robin"):
        (tmp_path / f"{format}.yaml").write_text(f"games: [{board % format}]\nbots: [{entries}]")
    assert read_league(tmp_path / "swiss.yaml").boards[0].stages
    with pytest.raises(InputError, match="play more `groups` or a swiss stage"):
        read_league(tmp_path / "round_robin.yaml")


def test_a_contest_is_not_refused_for_the_teams_that_are_still_to_come(tmp_path):
    stage = "- {format: round_robin, groups: 4, seeds: [a-team]}"
    assert read(tmp_path, stage, bots=1, more="contest: {}").stages[0].groups == 4
