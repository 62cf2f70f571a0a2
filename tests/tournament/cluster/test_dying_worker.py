"""What reaches the terminal when a process of Ray dies."""

import pytest
from testbed.processes import command_of, processes_in, short_folder, wait_for

from support.leagues import matches_stored, running, write_league


@pytest.mark.slow
def test_a_workers_death_is_told_in_one_line_of_ours(tmp_path):
    write_league(tmp_path, ["random", "greedy"], [{"game": "hanamikoji", "deals": 1_000_000}])
    with short_folder() as temporary, running(tmp_path, temporary, "--workers", "1") as process:

        def workers():
            return {p for p in processes_in(temporary) if "ray::HostActor" in command_of(p)}

        wait_for(lambda: matches_stored(tmp_path), "the first block")
        (victim,) = workers()
        victim.kill()
        wait_for(lambda: workers() - {victim}, "a new worker")
        before = matches_stored(tmp_path)
        wait_for(lambda: matches_stored(tmp_path) > before, "another block")
        process.terminate()
        printed, notices = process.communicate()
    assert "A worker failed (its process or its node died)." in notices
    for rays_word in ("raylet", "actor", "Worker ID"):
        assert rays_word not in printed + notices
