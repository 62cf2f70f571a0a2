import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from arena_tournament.contest.intake.claims import claim_next
from arena_tournament.contest.receiving import TooManyUploadsError
from arena_tournament.contest.same_files import same_files
from arena_tournament.model.contest import Status
from arena_tournament.store.submissions import Submissions
from support.submissions import hand_in, make_contest, write

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def contest(tmp_path):
    return make_contest(tmp_path)[1]


def decide(contest, submission, status=Status.ACCEPTED, **facts):
    return Submissions(contest).record(replace(submission, status=status, **facts))


def test_a_submission_is_kept_with_its_time_over_what_a_killed_process_left(contest):
    write(contest.folder / "contest/submissions/1", {"handed-in": "half", "other": ""})
    submission = hand_in(contest, "ada", "whole", received=NOON)
    submissions = Submissions(contest)
    assert submissions.all() == [submission]
    assert (submission.id, submission.status, submission.received) == (1, "queued", NOON)
    assert [p.read_text() for p in submissions.handed_in(submission).parent.iterdir()] == ["whole"]


def test_the_days_limit_holds_for_uploads_at_once(contest):
    hand_in(contest, "ada", "imported", uploaded=False, received=NOON)
    hand_in(contest, "ben", "another team's", received=NOON)

    def upload(number):
        try:
            return hand_in(contest, "ada", "x", f"{number}.py", received=NOON, a_day=3).status
        except TooManyUploadsError as error:
            return error.next_allowed

    tomorrow = NOON + timedelta(days=1)
    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(upload, range(8)))
    assert (outcomes.count("queued"), outcomes.count(tomorrow)) == (3, 5)
    assert hand_in(contest, "ada", "x", received=tomorrow, a_day=3).id == 6


def test_a_teams_submissions_are_claimed_in_order_and_only_once(contest):
    for team in ("ada", "ada", "ben"):
        hand_in(contest, team, "x")
    first, second = claim_next(contest), claim_next(contest)
    assert (first.submission.id, second.submission.id, claim_next(contest)) == (1, 3, None)
    assert [one.status for one in Submissions(contest).all()] == ["building", "queued", "building"]
    decide(contest, first.submission)
    first.lock.close()
    third = claim_next(contest)
    with second.lock, third.lock:
        assert third.submission.id == 2


def test_a_killed_process_loses_its_claim(contest):
    hand_in(contest, "ada", "x")
    script = (
        "import pathlib, sys; from arena_tournament.contest.intake.claims import *\n"
        "claim = claim_next(ContestDatabase(pathlib.Path(sys.argv[1]))); print(flush=True); input()"
    )
    command, pipe = [sys.executable, "-c", script, contest.folder], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as judge:
        judge.stdout.readline()
        assert claim_next(contest) is None
        judge.kill()
    claim = claim_next(contest)
    with claim.lock:
        assert claim.submission.id == 1


def test_a_postponed_submission_holds_up_no_later_one(contest):
    submissions = Submissions(contest)
    first, second = hand_in(contest, "ada", "1"), hand_in(contest, "ada", "2")
    submissions.postpone(first, time.time() + 1000)
    claim = claim_next(contest)
    with claim.lock:
        assert claim.submission.id == second.id
    assert decide(contest, second).version == 1
    assert [one.status for one in submissions.all()] == ["rejected", "accepted"]
    assert "a later one was accepted" in submissions.by_id(first.id).reason


def test_the_latest_accepted_plays_unless_the_team_goes_back(contest):
    submissions = Submissions(contest)

    def playing_after(status):
        decide(contest, hand_in(contest, "ada", "x"), status)
        assert list(map(submissions.playing_for, [1, 2])) == [submissions.playing()[1], None]
        return submissions.playing()[1].version

    verdicts = Status.ACCEPTED, Status.REJECTED, Status.ACCEPTED
    assert list(map(playing_after, verdicts)) == [1, 1, 2]
    submissions.go_back_to(submissions.by_id(1))
    assert list(map(playing_after, [Status.REJECTED, Status.ACCEPTED])) == [1, 3]


def test_only_current_files_flag_teams(contest):
    for team, contents in [("ada", "starter"), ("ben", "starter"), ("ada", "own"), ("cy", "own")]:
        decide(contest, hand_in(contest, team, "x"), contents=contents)
    decide(contest, hand_in(contest, "dee", "x"), Status.REJECTED, contents="own")
    assert [[team.name for team in group] for group in same_files(contest)] == [
        ["ada", "cy", "dee"]
    ]
