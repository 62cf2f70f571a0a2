"""`tournament ladder` on Ray, with its site: through its close and the final, and through kills."""

import json
import signal
from datetime import UTC, datetime, timedelta

import pytest
from testbed.processes import processes_in, short_folder, wait_for
from testbed.served_ladder import ServedLadder
from testbed.upload_kills import soak_uploads

from arena_tournament.store.lock import is_running
from support.command import tournament
from support.ladders import ANY_MOVE

KEYS = {
    "sandbox": "auto",
    "move_time": "20s",
    "start_time": "120s",
    "games": [{"game": "hanamikoji", "deals": 2}],
    "bots": [{"builtin": "random"}],
}


def closing(seconds):
    moment = datetime.now(UTC) + timedelta(seconds=seconds)
    return KEYS | {"contest": {"closes": f"{moment:%Y-%m-%d %H:%M:%S} +00:00"}}


def test_a_league_without_a_contest_is_refused(tmp_path):
    (tmp_path / "league.yaml").write_text(
        json.dumps(KEYS | {"bots": [{"builtin": "greedy"}, *KEYS["bots"]]})
    )
    refusal = tournament("ladder", "league.yaml", cwd=tmp_path, status=2)
    assert "holds no contest" in refusal.stderr and not (tmp_path / "results").exists()


@pytest.mark.slow
def test_the_site_outlasts_the_close_and_the_final_and_a_later_deadline_opens_it_again(tmp_path):
    with short_folder() as temporary, ServedLadder(tmp_path, temporary, ["ada"], KEYS) as ladder:
        ladder.start("--workers", "1")
        assert ladder.upload("ada", ANY_MOVE).status_code == 202
        wait_for(lambda: ladder.row("ada").get("place"), "a rating")
        second = tournament("ladder", "league.yaml", cwd=tmp_path, status=1)
        assert "another run or ladder is using" in second.stderr

        ladder.write_league(closing(0))
        wait_for(lambda: "The contest has closed" in ladder.notices, "the close")
        assert not is_running(ladder.results)
        assert ladder.upload("ada", ANY_MOVE + "# Late").status_code == 403
        assert "4 matches" in ladder.command("run", "league.yaml", "--workers", "1")
        assert ladder.get("/api/leaderboard").json()["complete"]
        assert ladder.board()["state"] == "closed" and ladder.row("ada")["matches"] > 4
        assert "The ladder has closed." in ladder.command(
            "leaderboard", "results/league", "--ladder"
        )

        ladder.write_league(closing(3600))
        wait_for(lambda: ladder.board()["state"] == "resting", "the ladder to go on")
        ladder.process.send_signal(signal.SIGTERM)
        assert ladder.process.wait(120) == 130 and "Traceback" not in ladder.notices
        wait_for(lambda: not processes_in(temporary), "its processes to end", 60)


@pytest.mark.slow
def test_no_upload_is_lost_or_stuck_when_it_is_killed():
    assert "All 10 that were answered" in soak_uploads(uploads=10, kills=2)
