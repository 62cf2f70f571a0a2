"""A ladder with real bots: what it follows while it runs, and what is left when it has closed."""

import json
from datetime import UTC, datetime
from functools import partial
from unittest.mock import patch

import pytest

from arena_tournament import read_leaderboard, read_matches, run_league
from arena_tournament.cluster.placement import with_workers
from arena_tournament.contest.judging import judge_waiting
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import ArenaError
from arena_tournament.reporting.ladder import ladder_ratings
from arena_tournament.run import league_run
from arena_tournament.store.challenges import Challenges
from arena_tournament.store.ladder_matches import LadderMatches
from arena_tournament.store.logs import read_log
from arena_tournament.store.reader import Results
from support.command import tournament
from support.ladders import ANY_MOVE, CARELESS, LocalContest

pytestmark = pytest.mark.slow
HOUSE = [{"builtin": "random"}]


def play_final(contest):
    with patch.object(league_run, "with_workers", partial(with_workers, in_process=True)):
        return run_league(contest.file, contest.folder)


def last_block(contest):
    with Results(contest.folder) as results:
        return results.revision[0]


def test_it_follows_uploads_renames_withdrawals_and_returns(tmp_path):
    contest = LocalContest(tmp_path, bots=HOUSE)
    with contest.playing():
        first = contest.accepted("ada", CARELESS)
        contest.at_rest(ada=first)
        second = contest.accepted("ada", ANY_MOVE)
        board = contest.at_rest(ada=second)
        ada = contest.teams.named("ada")
        old, new = board.versions[ada.identity]
        assert (old.snapshot, old.current, new.current) == (first.snapshot, False, True)
        assert new.gain.verdict == "stronger" and new.gain.over == old.version
        assert not any(row.rating.provisional for row in board.rows)
        assert old.faults and not new.faults
        settled = last_block(contest)

        contest.teams.rename(ada, "Ada L")
        renamed = contest.at_rest(ada=None, **{"Ada L": second})
        assert renamed.versions[ada.identity][1].matches == new.matches
        assert "[arena]" in read_log(contest.folder, "Ada L")

        contest.submissions.go_back_to(first)
        returned = contest.at_rest(**{"Ada L": first})
        assert returned.versions[ada.identity][0].gain.verdict == "weaker"

        contest.teams.set_withdrawn(ada, "Copied")
        withdrawn = contest.at_rest(**{"Ada L": None})
        assert [(one.bot, one.reason) for one in withdrawn.plan.withdrawn] == [("Ada L", "Copied")]
        contest.teams.set_withdrawn(ada, None)
        assert not contest.at_rest(**{"Ada L": first}).plan.withdrawn

    with contest.playing():
        # Its verdict shows that the ladder has been up for a while.
        rejected = contest.hand_in("Ada L", "import missing").id
        contest.wait_for(lambda: contest.submissions.by_id(rejected).status == "rejected")
        assert contest.at_rest(**{"Ada L": first}).history == returned.history
    assert last_block(contest) == settled
    with LadderMatches(contest.folder) as results:
        assert len(list(results.matches_of(ada.identity))) == old.matches + new.matches
        faults = list(results.faults_of(ada.identity))
    assert len(faults) == old.faults
    assert all(match.bots[seat].name == "Ada L" for match, seat in faults)


def test_teams_that_all_changed_while_it_was_stopped_are_told_their_gains(tmp_path):
    contest = LocalContest(tmp_path)
    with contest.playing():
        contest.at_rest(**{team: contest.accepted(team, CARELESS) for team in ("ada", "ben")})
    keys = {team: contest.hand_in(team, ANY_MOVE).id for team in ("ada", "ben")}
    judge_waiting(read_league(contest.file), contest.database)
    contest.teams.rename(contest.teams.named("ada"), "Ada L")
    keys["Ada L"] = keys.pop("ada")
    with contest.playing():
        board = contest.at_rest(**{team: contest.submissions.by_id(keys[team]) for team in keys})
    for row in board.rows:
        assert row.rating.gain.verdict == "stronger" and not row.rating.faults
    assert [row.rating.pool for row in board.rows] == [0, 0]
    assert {bot.name for match in read_matches(contest.folder) for bot in match.bots} == set(keys)


def test_challenges_are_played_at_any_table_and_never_rated(tmp_path):
    house = [{"builtin": "random", "name": name} for name in ("one", "two")]
    games = [
        {"game": "three_little_pigs", "players": 3},
        {"game": "hanamikoji", "bots": ["one", "two"]},
    ]
    contest = LocalContest(tmp_path, bots=house, games=games, paired=True)
    challenges = Challenges(contest.database)
    with contest.playing():
        before = contest.at_rest(ada=contest.accepted("ada", ANY_MOVE))
        ada = contest.teams.named("ada")
        challenges.add(ada.id, "three_little_pigs", "nobody")
        challenges.add(ada.id, "hanamikoji", "one")
        challenges.add(ada.id, "three_little_pigs", "two")
        contest.wait_for(lambda: not challenges.waiting())
    absent, elsewhere, played = challenges.of_team(ada.id)
    assert (absent.status, absent.reason) == (
        "failed",
        "that bot does not play on three_little_pigs",
    )
    assert elsewhere.reason == "your team has no bot that plays on hanamikoji"
    with LadderMatches(contest.folder) as results:
        matches = results.challenge_matches(played.id)
    assert played.matches == tuple(match.id for match in matches) and len(matches) == 6
    assert {bot.name for bot in matches[0].bots} == {"ada", "one", "two"}
    pigs, hanamikoji = contest.boards()
    assert pigs.rows == before.rows and hanamikoji.matches
    assert not {match.id for match in read_matches(contest.folder)} & set(played.matches)

    # As if the ladder had been killed between storing the matches and saying so.
    with contest.database.writing() as database:
        database.execute("UPDATE challenges SET status = 'waiting' WHERE id = ?", [played.id])
    with contest.playing():
        contest.wait_for(lambda: not challenges.waiting())
    assert challenges.of_team(ada.id)[-1] == played


def test_an_upload_that_is_queued_at_the_close_plays_in_the_final_on_fresh_deals(tmp_path, capfd):
    contest = LocalContest(tmp_path, bots=HOUSE, seed="fixed")
    with contest.playing() as ladder:
        contest.at_rest(ada=contest.accepted("ada", ANY_MOVE))
        with pytest.raises(ArenaError, match="the ladder is playing"):
            play_final(contest)
        late = contest.hand_in("ada", ANY_MOVE + "# Late\n")
        contest.edit(contest={"closes": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} +00:00"})
        final = play_final(contest)
        ladder.result(60)
    assert "stop counting" not in capfd.readouterr().err
    assert final.complete and final.boards[0].matches == 6 and not final.boards[0].ladder
    matches = list(read_matches(contest.folder))
    snapshot = contest.submissions.by_id(late.id).snapshot
    assert {b.version.partition("#")[0] for b in matches[0].bots if b.name == "ada"} == {snapshot}

    (board,) = read_leaderboard(contest.folder, ladder=True).boards
    assert board.ladder.state == "closed" and len(board.ladder.versions["team\t1"]) == 2
    exported = tournament("export", contest.folder, "--ladder").stdout.splitlines()
    deals = {json.loads(line)["deal"] for line in exported}
    assert len(exported) == board.matches > 1000
    assert 2 * len(deals) == board.matches and not deals & {match.deal for match in matches}
    assert f"All {board.matches + 6:,} matches" in tournament("verify", contest.folder).stdout
    with Results(contest.folder) as results:
        ratings = ladder_ratings(results, "hanamikoji")
    assert ratings == {row.identity: row.rating.elo for row in board.ladder.rows}


def test_other_terms_start_it_afresh_until_they_are_undone(tmp_path, capfd):
    (tmp_path / "broken.py").write_text("raise SystemExit(3)")
    house = [*HOUSE, {"builtin": "random", "name": "twin"}, {"path": "broken.py"}]
    contest = LocalContest(tmp_path, bots=house)
    with contest.playing():
        first = contest.at_rest()
    assert [gone.bot for gone in first.plan.withdrawn] == ["broken"]
    contest.edit(move_time="30s", bots=HOUSE)
    with contest.playing():
        contest.wait_for(lambda: contest.boards()[0].plan.conditions.move_time == 30)
    assert "starts afresh" in capfd.readouterr().err and not contest.boards()[0].matches
    contest.edit(move_time="20s")
    with contest.playing():
        contest.wait_for(lambda: contest.boards()[0].plan.conditions.move_time == 20)
    assert contest.boards()[0].matches == first.matches
