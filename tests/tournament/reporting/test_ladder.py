"""A ladder's ratings, gains, movement and history, and what each command makes of its folder."""

import json
import shutil
from datetime import timedelta

import numpy as np
import pytest
from testbed.large_ladder import MadeUpLadder, write_large_ladder

from arena_tournament import read_leaderboard, read_matches
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import Plan
from arena_tournament.ratings.elo import rate_matches
from arena_tournament.ratings.matches import Matches
from arena_tournament.reporting import ladder_fit
from arena_tournament.reporting.extract import extract_bot
from arena_tournament.reporting.ladder import LadderReader, ladder_ratings
from arena_tournament.reporting.leaderboard_formats import as_csv, as_json
from arena_tournament.reporting.leaderboard_grids import as_markdown, as_table
from arena_tournament.reporting.verify import Verification
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results
from arena_tournament.web.bot_profile import profile_of
from arena_tournament.web.report import write_report
from arena_tournament.web.review import read_review

ADA, BEN, CY, EVE = (f"team\t{number}" for number in range(1, 5))


def read(folder, reader=None):
    with Results(folder) as results:
        (board,) = (reader or LadderReader()).read(results)
    return board


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """On the third day ada passes ben and the house bot, cy enters, and eve is withdrawn."""
    folder = tmp_path_factory.mktemp("ladder")
    with LadderWriter(folder, "") as writer:
        ladder = MadeUpLadder(writer)
        ladder.enter("house", "1", 1500)
        ladder.enter("ada", "a1", 1300, ADA)
        ladder.enter("ben", "b1", 1650, BEN)
        ladder.enter("eve", "e1", 1500, EVE)
        for table in ("ada house", "ben house", "ada ben", "eve ben"):
            ladder.play(table.split(), 100)
        ladder.now += timedelta(days=2)
        ladder.withdraw("eve", "Copied")
        ladder.enter("ada", "unplayed", 0, ADA)
        ladder.enter("ada", "a2", 1900, ADA)
        ladder.enter("cy", "c1", 1000, CY)
        ladder.play(["ada", "ben"], 250)
        ladder.play(["cy", "house"], 10)
        ladder.store_plan()
    return folder


def test_a_version_is_measured_against_the_last_one_that_played(folder):
    first, unplayed, second = read(folder).versions[ADA]
    assert (first.gain, unplayed.elo, unplayed.gain) == (None, None, None)
    assert second.gain.over.version == "a1" and second.gain.verdict == "stronger"
    assert second.gain.lower < 600 < second.gain.upper < second.gain.lower + 250
    assert (first.matches, second.matches, second.current) == (400, 500, True)


def test_rows_have_the_current_versions_with_their_movement(folder):
    board = read(folder)
    assert [
        (row.bot, row.place, row.places_gained, row.is_new, row.house, row.rating.provisional)
        for row in board.rows
    ] == [
        ("ada", 1, 2, False, False, True),
        ("ben", 2, -1, False, False, False),
        ("house", 3, -1, False, True, True),
        ("cy", 4, 0, True, False, True),
    ]
    assert np.mean([row.rating.elo for row in board.rows]) == pytest.approx(1500)
    assert board.rows[0].elo_gained == pytest.approx(board.rows[0].rating.gain.elo)
    assert [(since[:10], rating.snapshot) for since, rating in board.history[ADA]] == [
        ("2030-01-01", "a1"),
        ("2030-01-03", "a2"),
    ]
    assert board.matches == 1320 and not board.versions[EVE][0].current


@pytest.mark.parametrize(("players", "paired"), [(2, False), (2, True), (4, False), (3, True)])
def test_following_a_store_gives_the_fit_of_all_its_matches(tmp_path, players, paired):
    names, rng, reader = list("abcdef"), np.random.default_rng(1), LadderReader()
    with LadderWriter(tmp_path, "") as writer:
        ladder = MadeUpLadder(writer, "three_little_pigs", players, paired)
        for name in names:
            ladder.enter(name, "1", rng.normal(1500, 200))
        ladder.store_plan()
        for _ in range(4):
            for _ in range(5):
                ladder.play(rng.choice(names, players, replace=False).tolist(), 15)
            followed = read(tmp_path, reader)
    with Results(tmp_path) as results:
        outcomes = results.outcomes(results.plan.boards[0])
    deals = outcomes.deal if paired else outcomes.match
    matches = Matches(outcomes.bot, outcomes.rank, deals)
    plain = rate_matches(names, [matches], ladder_fit.LADDER_PRIOR)
    for row, rating in zip(followed.rows, plain.ranked, strict=True):
        own = outcomes.bot == rating.bot
        assert (row.rating.elo, row.rating.error) == pytest.approx((rating.elo, rating.error))
        assert (row.rating.lower, row.rating.upper) == pytest.approx(plain.interval(rating.bot))
        assert (row.rating.matches, row.rating.wins) == (
            own.sum(),
            matches.sole_winners()[own].sum(),
        )


def test_sampled_intervals_are_near_the_exact_ones(tmp_path, monkeypatch):
    write_large_ladder(tmp_path, teams=5, versions=3)
    exact = read(tmp_path)
    monkeypatch.setattr(ladder_fit, "_MOST_EXACT", 2)
    for ours, theirs in zip(read(tmp_path).rows, exact.rows, strict=True):
        assert ours.rating.elo == pytest.approx(theirs.rating.elo, abs=0.01)
        assert ours.rating.error == pytest.approx(theirs.rating.error, rel=0.3)
        assert ours.rating.gain.lower == pytest.approx(theirs.rating.gain.lower, abs=15)


def test_a_reader_notices_a_folder_that_was_replaced(folder, tmp_path):
    with LadderWriter(tmp_path, "") as writer:
        ladder = MadeUpLadder(writer)
        for name in "xy":
            ladder.enter(name, "1", 1500)
        ladder.play("xy", 3)
        ladder.store_plan()
    reader = LadderReader()
    assert [read(one, reader).matches for one in (tmp_path, folder, tmp_path)] == [6, 1320, 6]


def test_an_anchor_holds_and_a_late_version_is_seeded_as_the_one_before(tmp_path):
    with LadderWriter(tmp_path, "") as writer:
        ladder = MadeUpLadder(writer)
        ladder.anchor = "house", 1000
        ladder.enter("house", "1", 1500)
        ladder.enter("ada", "a1", 1700, ADA)
        ladder.play(["ada", "house"], 50)
        ladder.enter("ada", "a2", 1700, ADA)
        ladder.enter("ben", "b1", 1700, BEN)
        ladder.store_plan()
        writer.set_plan(Plan("The final"), {})
    board = read(tmp_path)
    assert [(row.bot, row.place) for row in board.rows] == [
        ("house", 1),
        ("ada", None),
        ("ben", None),
    ]
    with Results(tmp_path) as results:
        seeds = ladder_ratings(results, "hanamikoji")
        assert seeds == {"house": 1000, ADA: board.versions[ADA][0].elo}
        assert ladder_ratings(results, "other") == {}
    assert read_leaderboard(tmp_path, ladder=True).boards[0].unrated == ("ada", "ben")


def test_a_folder_without_a_ladder_says_so(tmp_path):
    LadderWriter(tmp_path, "").close()
    with Results(tmp_path) as results:
        assert LadderReader().read(results) == () and ladder_ratings(results, "any") == {}
    with pytest.raises(InputError, match="holds no ladder"):
        read_leaderboard(tmp_path, ladder=True)


def test_the_leaderboard_shows_the_ladder_in_every_format(folder):
    leaderboard = read_leaderboard(folder)
    (board,) = json.loads(json.dumps(as_json(leaderboard), allow_nan=False))["boards"]
    assert [(row["bot"], row["elo"], row["matches"]) for row in board["ratings"]] == [
        (row.bot, round(row.rating.elo, 4), row.rating.matches) for row in read(folder).rows
    ]
    assert board["ladder"]["bots"][0]["versions"][-1]["gain"]["verdict"] == "stronger"
    assert (board["matches"], board["unrated"]) == (1320, [])
    for text in (as_table(leaderboard), as_markdown(leaderboard)):
        assert "ada ?▲2" in text and "ben ▼1" in text and "Withdrawn: eve: Copied" in text
        assert text.endswith("The ladder is stopped.") and "incomplete" not in text
    assert as_csv(leaderboard).splitlines()[1].endswith("provisional")


def test_the_pages_count_the_current_version_and_list_the_others(folder, tmp_path):
    review = read_review(folder)
    profile = profile_of(review, review.board(), "ben")
    assert [(one.opponent, one.matches) for one in profile.opponents] == [
        ("ada", 500),
        ("house", 200),
    ]
    versions = profile_of(review, review.board(), "ada").versions
    assert [one.results and one.results.elo for one in reversed(versions)] == [
        one.elo for one in read(folder).versions[ADA]
    ]
    write_report(folder, tmp_path / "report", 2, False)
    overview = "".join(file.read_text() for file in tmp_path.glob("report/**/overview*.html"))
    assert "1,320 matches" in overview and "Unfinished" not in overview


@pytest.mark.parametrize(("bot", "count"), [("ada", 900), ("ben", 1100), ("eve", 200)])
def test_an_author_gets_the_matches_of_all_versions_even_after_the_final(
    folder, tmp_path, bot, count
):
    copy = shutil.copytree(folder, tmp_path / "copy")
    with LadderWriter(copy, "") as writer:
        writer.set_plan(Plan("The final"), {})
    with Results(copy, ladder=True) as results:
        assert extract_bot(results, bot, tmp_path / "own") == count
    own = list(read_matches(tmp_path / "own"))
    assert [(m.id, m.bots, m.record) for m in own] == [
        (m.id, m.bots, m.record) for m in read_matches(folder, bot=bot)
    ]
    assert not list(Verification().flaws(own[::50]))
    (board,) = read_leaderboard(tmp_path / "own").boards
    assert (
        board.partial
        and board.matches == count
        and "cy" not in as_table(read_leaderboard(tmp_path / "own"))
    )
