import csv
import io
import itertools
import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from testbed.large_store import write_large_store

from arena_games.record import FaultKind
from arena_tournament.model.league import About
from arena_tournament.model.plan import BoardPlan, Plan, Withdrawal
from arena_tournament.model.version import BotVersion
from arena_tournament.ratings.matches import Matches
from arena_tournament.reporting.leaderboard import Leaderboard, build_leaderboard, rate_board
from arena_tournament.reporting.leaderboard_formats import as_csv, as_json
from arena_tournament.reporting.leaderboard_grids import as_markdown, as_table
from arena_tournament.store.packing import pack
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import tournament
from support.stores import conditions_for, make_store, random_deal

EVE = Withdrawal("eve", "it cannot start", "first\n\x1b[2Jno module named torch\n")


@pytest.fixture(autouse=True)
def narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_store(
        tmp_path_factory.mktemp("results"),
        ["ada", "ben", "cy", "flaky"],
        [conditions_for("hanamikoji"), conditions_for("three_little_pigs", 3, board="pigs")],
        deals=3,
        fault=lambda name: (FaultKind.CRASH, "gone") if name == "flaky" else None,
        withdrawn=(EVE,),
    )


def read(folder):
    with Results(folder) as results:
        return build_leaderboard(results)


def of_duels(names, duels):
    """From (winner, loser) pairs of places in `names`."""
    bot = np.array(duels)
    matches = Matches(bot, np.tile([1, 2], (len(bot), 1)), np.arange(len(bot)))
    return Leaderboard("League", True, (rate_board("board", names, [matches]),))


def test_the_counts_are_those_of_the_stored_matches(folder):
    with Results(folder) as results:
        stored = list(results.matches())
    for board in read(folder).boards:
        played, wins, seat_wins, points = Counter(), Counter(), Counter(), Counter()
        for match in (match for match in stored if match.conditions.board == board.name):
            ranks = dict(zip([bot.name for bot in match.bots], match.record.ranks, strict=True))
            for seat, (name, rank) in enumerate(ranks.items()):
                played[name] += 1
                won = rank == 1 and match.record.ranks.count(1) == 1
                wins[name] += won
                seat_wins[seat] += won
                for other in ranks.keys() - {name}:
                    points[name, other] += (rank < ranks[other]) + (rank == ranks[other]) / 2
        names = [row.bot for row in board.ratings]
        assert {row.bot: row.matches for row in board.ratings} == played
        assert {row.bot: row.wins for row in board.ratings} == wins
        assert dict(enumerate(board.seat_wins)) == seat_wins
        assert board.cross_table.points.tolist() == [[points[a, b] for b in names] for a in names]
        assert [row.faults for row in board.ratings] == [0, 0, 0, played["flaky"]]
        assert [row.bound for row in board.ratings] == [None, None, None, "upper"]
        assert [row.seconds_a_move for row in board.ratings] == pytest.approx([0.001] * 4)


def test_the_json_has_the_promised_fields(folder):
    printed = json.loads(tournament("leaderboard", folder, "--format", "json").stdout)
    assert printed["complete"] is True
    boards = [(board["name"], board["game"], board["matches"]) for board in printed["boards"]]
    assert boards == [("hanamikoji", "hanamikoji", 36), ("pigs", "three_little_pigs", 36)]
    board = printed["boards"][0]
    promised = ["bot", "elo", "error", "bound", "pool", "matches", "wins", "faults"]
    assert list(board["ratings"][0])[:8] == promised
    elos = [rating["elo"] for rating in board["ratings"]]
    assert elos == sorted(elos, reverse=True)
    assert sum(elos) == pytest.approx(4 * 1500)
    assert board["withdrawn"] == [{"bot": "eve", "reason": EVE.reason, "log": EVE.log}]


def test_the_table_shows_a_withdrawn_bot_with_its_log_as_text(folder):
    table = tournament("leaderboard", folder).stdout
    assert "Withdrawn: eve: it cannot start\n  | first\n  | \\x1b[2Jno module named torch" in table
    assert "incomplete" not in table
    assert "sandbox" not in table


def test_an_unfinished_league_with_an_anchor_a_grant_and_no_sandbox(tmp_path):
    conditions = conditions_for("hanamikoji")
    rng = random.Random(0)
    packed = pack([match for _ in range(5) for match in random_deal(conditions, rng)])
    entrants = (
        BotVersion("a", "1", {"mounts": ["/secret"]}),
        BotVersion("b", "1"),
        BotVersion("c", "1"),
    )
    plan = Plan("League", (BoardPlan(conditions, entrants, 5, 2, anchor=("b", 1000)),))
    with StoreWriter(tmp_path, "League") as writer:
        assert as_table(read(tmp_path)) == "The league is still being played."
        ids = writer.set_plan(plan, {"hanamikoji": [("a", "b"), ("a", "c")]})["hanamikoji"]
        assert "No match yet: a, b, c." in as_table(read(tmp_path))
        writer.add_blocks([(ids["a", "b"], 0, False, packed)])
    leaderboard = read(tmp_path)
    table = as_table(leaderboard)
    for expected in (
        "10 of 20 matches",
        "1000  fixed",
        "† a was granted: mounts.",
        "No match yet: c.",
        "Matches played without the sandbox: 10.",
        "The league is incomplete.",
    ):
        assert expected in table
    assert as_json(leaderboard)["complete"] is False
    assert "/secret" not in table + json.dumps(as_json(leaderboard)) + as_csv(leaderboard)


def test_the_likelihood_of_being_stronger_comes_from_the_gap_and_not_from_two_bars():
    # The two are known well against each other, and hardly at all against the third.
    duels = [(0, 1)] * 560 + [(1, 0)] * 440 + [(1, 2)] * 4 + [(2, 1)]
    first, second, last = of_duels("abc", duels).boards[0].ratings
    assert first.elo - second.elo < first.error
    assert first.stronger_than_next > 0.999
    assert 0.5 < second.stronger_than_next < 0.95
    assert last.stronger_than_next is None


def test_pools_bounds_and_single_deals_are_labelled():
    duels = [(0, 1)] * 30 + [(1, 0)] + [(2, 3), (3, 2)] + [(4, 5)]
    leaderboard = of_duels("abcdef", duels)
    assert [row.place for row in leaderboard.boards[0].ratings] == [1, 2, 1, 1, 1, 2]
    table = as_table(leaderboard)
    for label in ("Pool 3 of 3", "never met", "has one end", "single deal"):
        assert label in table


def test_sixty_bots_with_long_names_fit_eighty_columns(tmp_path):
    leaderboard = read(write_large_store(tmp_path, 20_000, 60))
    (board,) = leaderboard.boards
    assert leaderboard.complete
    assert np.corrcoef([int(row.bot[4:]) for row in board.ratings], range(60))[0, 1] > 0.99
    names = [row.bot + "花" * (n % 28) for n, row in enumerate(board.ratings)]
    rows = (replace(row, bot=name) for row, name in zip(board.ratings, names, strict=True))
    leaderboard = replace(leaderboard, boards=(replace(board, ratings=tuple(rows)),))
    for cross_table, times in ((None, 1), (True, 9)):
        table = as_table(leaderboard, cross_table)
        assert max(map(cell_len, table.splitlines())) <= 80
        assert all(table.count(name) == times for name in names[len(board.leaders) :])


def test_names_stay_text():
    names = ["=1+1", "a|b", "<img src=x>", "[x](y)", "*a* _b_ `c`", "&amp;\\", "x\x1b[31m\ny"]
    leaderboard = of_duels(names, [(n, n + 1) for n in range(6)])
    assert "x\\x1b[31m y" in as_table(leaderboard)
    cells = [row["bot"] for row in csv.DictReader(io.StringIO(as_csv(leaderboard)))]
    assert cells == ["'=1+1", *names[1:-1], "x\\x1b[31m\ny"]
    tokens = MarkdownIt().enable("table").parse(as_markdown(leaderboard))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert set(names[:-1]) <= {child.content for child in inline}


def test_a_folder_without_results_is_bad_input(tmp_path):
    assert "holds no results" in tournament("leaderboard", tmp_path, status=2).stderr


def every_form(leaderboard):
    """The terminal's text on one line, Markdown without its escapes, and CSV."""
    table = " ".join(as_table(leaderboard).split())
    return table, as_markdown(leaderboard).replace("\\", ""), as_csv(leaderboard)


def of_plan(folder, bots, **fields):
    """A board on which all the bots have played one table, if they can fill it."""
    conditions, tables = conditions_for("hanamikoji"), [tuple(bots)] * (len(bots) == 2)
    entrants = tuple(BotVersion(bot, "1") for bot in bots)
    plan = Plan("League", (BoardPlan(conditions, entrants, 1, len(tables), **fields),))
    with StoreWriter(folder, "League") as writer:
        for table in writer.set_plan(plan, {"hanamikoji": tables})["hanamikoji"].values():
            writer.add_blocks(
                [(table, 0, True, pack([*random_deal(conditions, random.Random(0))]))]
            )
    return read(folder)


def test_every_form_marks_a_failed_build_and_names_the_authors(tmp_path):
    about = {"ada": About(("Ada L.", "Charles B."), "Counts cards.")}
    leaderboard = of_plan(tmp_path, ["ada", "ben"], failed_builds=("ada",), about=about)
    for text in every_form(leaderboard):
        assert text.count("its latest build failed, so an earlier build plays") == 1
        assert "Ada L., Charles B." in text
    assert "ada ‡" in as_table(leaderboard) and "ben ‡" not in as_table(leaderboard)
    [board] = as_json(leaderboard)["boards"]
    assert board["failed_builds"] == ["ada"]
    assert board["about"]["ada"]["description"] == "Counts cards."


def test_every_form_names_the_bots_that_are_still_on_trial(tmp_path):
    leaderboard = of_plan(tmp_path, ["ada", "ben"], untried=("ben", "cy"))
    for text in every_form(leaderboard):
        assert "cy" in text and "it has not finished its trial" in text
        assert "these results are the earlier one's" in text
    [board] = as_json(leaderboard)["boards"]
    assert (board["complete"], board["untried"]) == (False, ["ben", "cy"])


@pytest.mark.parametrize(
    ("bots", "outcome"), [(["ada"], "ada wins by walkover"), ([], "There is no winner")]
)
def test_a_board_with_too_few_bots_is_over_and_says_why(tmp_path, bots, outcome):
    leaderboard = of_plan(tmp_path, bots, withdrawn=(EVE,))
    for text in every_form(leaderboard):
        assert f"{outcome}: too few bots are left to fill a table of 2." in text
        assert "No match yet" not in text
    [board] = as_json(leaderboard)["boards"]
    assert board["complete"] and board["leaders"] == bots
    assert board["walkover"] == next(iter(bots), None) and "too few" in board["why_unplayed"]


def test_bots_that_the_results_do_not_tell_apart_share_a_place():
    twins = [(0, 1)] * 53 + [(1, 0)] * 47
    duels = twins + [(0, 2), (1, 2)] * 80 + [(2, 0), (2, 1)] * 20 + [(2, 3)] * 80 + [(3, 2)] * 20
    leaderboard = of_duels("abcd", duels)
    [board] = as_json(leaderboard)["boards"]
    rows = [(r["place"], r["shared_place"], r["too_close_to_call"]) for r in board["ratings"]]
    assert rows == [(1, 1, True), (2, 1, False), (3, 3, False), (4, 4, False)]
    assert board["leaders"] == ["a", "b"]
    assert "Too close to call: a and b share first place." in as_table(leaderboard)
    assert as_table(leaderboard).count("≈ ") == 1 + 1, "one row, and the legend"


@pytest.mark.parametrize(("won", "lost", "leaders"), [(4, 0, 2), (6, 0, 1), (11, 1, 1), (8, 4, 2)])
def test_a_near_sweep_is_not_too_close_to_call(won, lost, leaders):
    [board] = of_duels("ab", [(0, 1)] * won + [(1, 0)] * lost).boards
    assert len(board.leaders) == leaders


def test_close_neighbours_do_not_make_a_whole_field_one_tie():
    rng, pairs = random.Random(0), list(itertools.combinations(range(12), 2)) * 30
    duels = [(a, b) if rng.random() < 1 / (1 + 0.9 ** (b - a)) else (b, a) for a, b in pairs]
    [board] = of_duels("abcdefghijkl", duels).boards
    assert sum(row.too_close_to_call for row in board.ratings) >= 9
    assert 1 < len(board.leaders) < 6


def test_head_to_head_scores_have_their_intervals():
    duels = [(0, 1)] * 70 + [(1, 0)] * 30
    # Wilson's interval for 70 of 100 is 60.4% to 78.1%.
    assert "b scored 70% against a (95% interval: 60-78%)." in as_table(of_duels("ba", duels))
    leaderboard = of_duels("abc", duels + [(1, 2)] * 70 + [(2, 1)] * 30)
    table = " ".join(as_table(leaderboard).split())
    assert "1 a · 70 · 60-78 2 b 30 · 70 22-40 60-78 3 c · 30 · 22-40" in table
    intervals = as_json(leaderboard)["boards"][0]["cross_table_intervals"]
    assert intervals[0] == [None, pytest.approx([0.604, 0.781], abs=0.002), None]


def test_a_lopsided_interval_shows_its_ends():
    leaderboard = of_duels("ab", [(0, 1)] * 29 + [(1, 0)])
    first = as_json(leaderboard)["boards"][0]["ratings"][0]
    assert first["upper"] - first["elo"] > 1.5 * (first["elo"] - first["lower"])
    assert f"{first['lower']:.0f} to {first['upper']:.0f}" in as_table(leaderboard)
    assert float(next(csv.DictReader(io.StringIO(as_csv(leaderboard))))["lower"]) == first["lower"]
    sweep = of_duels("ab", [(0, 1)] * 30)
    assert f"{sweep.boards[0].ratings[0].lower:.0f} or more" in as_table(sweep)
