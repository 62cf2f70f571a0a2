"""A wait behind other programs is not the bot's time. A wait behind itself is."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from arena_server.evidence import evidence_text
from arena_tournament.launch.core_times import ThreadTimes, waits_are_counted
from arena_tournament.launch.waiting import Usage, charge
from support.hosting import RANDOM, entry, faults_of, play, sdk_bot

CALM = ThreadTimes(0.001, 0.0, 5)
WORK = """
def work(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""
CROWD = """
def crowd(seconds):
    children = [os.fork() or (work(seconds), os._exit(0)) for _ in range(8)]
    for child in children:
        os.waitpid(child, 0)

def work_unseen(seconds):
    # Linux forgets these children's time, and the parent waits for the core behind them.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for _ in range(round(seconds / 0.01)):
        if not (child := os.fork()):
            work(0.01)
            os._exit(0)
        while os.path.exists(f"/proc/{child}"):
            os.sched_yield()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
"""


def charged(wall, threads, foreign, referee=CALM, gaps=0.0, waiting_now=False):
    usage = Usage(sum(one.ran for one in threads), threads, referee, referee.ran, foreign)
    return charge(usage, wall, gaps, 1, waiting_now).charged


def test_a_wait_behind_other_programs_is_excused():
    threads = [ThreadTimes(0.03, 0.15, 10), ThreadTimes(0.0, 0.02, 1)]
    assert charged(0.25, threads, foreign=0.22) == pytest.approx(0.03)


def test_a_wait_for_a_containers_quota_is_excused_though_the_core_was_idle():
    assert charged(0.3, [ThreadTimes(0.03, 0.27, 3)], foreign=0.0) == pytest.approx(0.03, abs=0.002)


def test_a_wait_that_has_not_ended_is_excused_for_now():
    assert charged(0.2, [ThreadTimes()], foreign=0.2, waiting_now=True) == 0


def test_the_wait_of_a_thread_that_has_ended_is_excused():
    usage = Usage(0.05, [ThreadTimes(0.001, 0.004, 2)], CALM, CALM.ran, foreign=0.25)
    assert charge(usage, 0.3, 0.0, 1, False).charged == pytest.approx(0.05)


def test_sleep_is_charged_on_a_busy_machine_too():
    assert charged(1.0, [ThreadTimes(0.0, 0.01, 1)], foreign=1.0) > 0.9


def test_a_bot_that_crowds_itself_and_the_referee_and_then_sleeps_gains_nothing():
    threads, referee = [ThreadTimes(0.004, 0.076, 1)] * 20, ThreadTimes(0.0, 0.08, 1)
    assert charged(0.2, threads, 0.0, referee, gaps=0.08) == pytest.approx(0.2)


def test_a_crowd_on_a_busy_machine_pays_for_all_that_it_got():
    assert charged(0.5, [ThreadTimes(0.04, 0.46, 10)] * 8, foreign=0.18) == pytest.approx(0.32)


def test_a_stopped_referee_costs_nothing_even_if_a_thread_ran_on():
    assert charged(5.05, [ThreadTimes(5.0, 0.0, 9)], 0.0, gaps=5.0) == pytest.approx(0.05)


def test_evidence_reads_as_a_phrase():
    evidence = {"at": 86400, "seconds": 1.5, "time_bank": 0.25, "processor": 1.2, "waiting": 0.003}
    assert evidence_text(evidence) == (
        "at 1970-01-02 00:00:00 UTC, took 1.50 s, had 250 ms in its bank, used 1.20 s of "
        "processor time, was excused 3 ms of waiting for a core"
    )


@contextmanager
def one_core_with(busy):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    # Each has its own session, as each bot has, since Linux may share a core out by session.
    spinners = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
        for _ in range(busy)
    ]
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def matches_of(folder, on_turn, busy):
    bot = entry(folder, "bot", sdk_bot(on_turn, WORK + CROWD), move_time=0.1, time_bank=0.0)
    with one_core_with(busy):
        return play(folder, [bot, RANDOM], deals=1, paired=False)


real = pytest.mark.skipif(not waits_are_counted(), reason="this system does not count waits")


@real
@pytest.mark.slow
def test_a_sound_bot_has_no_fault_beside_five_busy_processes(tmp_path):
    matches, _ = matches_of(tmp_path, "work(0.03)", busy=5)
    assert (len(matches), faults_of(matches)) == (2, [])


@real
@pytest.mark.slow
@pytest.mark.parametrize(
    ("on_turn", "busy"),
    [("work(0.15)", 3), ("crowd(0.02)", 3), ("crowd(0.02)", 0), ("work_unseen(0.4)", 0)],
)
def test_a_bot_that_uses_too_much_times_out_with_the_evidence(tmp_path, on_turn, busy):
    matches, logs = matches_of(tmp_path, on_turn, busy)
    for match in matches:
        (fault,) = match.record.faults
        evidence = match.diagnoses[fault.seat].evidence
        assert fault.kind == "timeout"
        assert evidence.keys() == {"at", "seconds", "time_bank", "processor", "waiting"}
        assert evidence["seconds"] > 0.1
        assert evidence_text(evidence) in logs["bot"]
