"""A ladder's writer, which may run for weeks, and teams' challenges."""

from datetime import UTC, datetime, timedelta

import pytest
from testbed.large_ladder import MadeUpLadder

from arena_tournament.store import ladder_writer
from arena_tournament.store.challenges import (
    CHALLENGES_A_DAY,
    MOST_WAITING,
    Challenges,
    TooManyChallengesError,
)
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.reader import Results

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


def test_a_log_that_a_reader_kept_long_is_emptied_once_it_has_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(ladder_writer, "_LONG_LOG_BYTES", 2**18)
    monkeypatch.setattr(ladder_writer, "_WAIT_FOR_READERS_MS", 1)
    log = tmp_path / "results.sqlite-wal"
    with LadderWriter(tmp_path, "") as writer:
        ladder = MadeUpLadder(writer)
        for name in "ab":
            ladder.enter(name, "1", 1500)

        def play():
            ladder.play("ab", 20)
            ladder.store_plan()

        with Results(tmp_path):
            for _ in range(20):
                play()
            assert log.stat().st_size > 2**19
        play()
        assert log.stat().st_size < 2**18
    with Results(tmp_path) as results:
        assert results.progress["hanamikoji"].played == 21 * 40


def test_a_team_has_only_so_many_challenges_waiting(tmp_path):
    challenges = Challenges(ContestDatabase(tmp_path, create=True))
    asked = [challenges.add(1, "board", "house") for _ in range(MOST_WAITING)]
    with pytest.raises(TooManyChallengesError, match="are waiting"):
        challenges.add(1, "board", "house")
    other = challenges.add(2, "board", "house")
    challenges.set_played(asked[0].id, ["00ff"])
    assert challenges.waiting() == [*asked[1:], other]
    assert challenges.of_team(1)[0].matches == ("00ff",)
    challenges.add(1, "board", "house")


def test_a_team_has_only_so_many_challenges_in_a_day(tmp_path):
    challenges = Challenges(contest := ContestDatabase(tmp_path, create=True))
    with contest.writing() as database:
        database.executemany(
            "INSERT INTO challenges (team, board, opponent, asked, status) "
            "VALUES (1, '', '', ?, 'played')",
            [[NOON.isoformat()]] * CHALLENGES_A_DAY,
        )
    with pytest.raises(TooManyChallengesError, match="24 hours"):
        challenges.add(1, "board", "house", NOON + timedelta(hours=23))
    challenges.add(1, "board", "house", NOON + timedelta(hours=24))
