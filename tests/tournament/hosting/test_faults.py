"""Real processes that misbehave lose the matches that they spoil, and no others."""

import asyncio
from dataclasses import replace

import pytest

from arena_games.messages import turn_seed
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.model.league import Entry, Program
from arena_tournament.store.packing import unpack
from support.hosting import RANDOM, block_on, entry, faults_of, play, raw_bot, sdk_bot

RARELY = 61
CAUSES = {"error": "reported", "crash": "exited", "timeout": "late", "illegal_move": "bad_index"}
CHILD = """CHILD = [sys.executable, "-c", "import time; x = b'x' * 70_000_000; time.sleep(99)"]"""


def meets_bad_seed(match):
    (seat,) = (seat for seat in match.seats if seat.slot == 0)
    return any(turn_seed(seat.seed, count) % RARELY == 0 for count in range(seat.decisions))


@pytest.fixture(scope="module")
def sound_matches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return play(folder, [entry(folder, "bot", sdk_bot()), RANDOM], deals=6)[0]


@pytest.mark.parametrize("batch", [1, 64])
@pytest.mark.parametrize(
    ("deed", "kind", "message"),
    [
        ("raise KeyError('boom')", "error", "KeyError: 'boom'"),
        ("os._exit(3)", "crash", "exited with status 3"),
        ("time.sleep(999)", "timeout", "did not answer within the move time of 1.5 s"),
        ("return RawIndex(500)", "illegal_move", "answered with index 500"),
    ],
)
def test_a_fault_costs_just_its_match(tmp_path, sound_matches, batch, deed, kind, message):
    source = sdk_bot(
        f"if turn.seed % {RARELY} == 0: print('last words'); {deed}",
        "from arena_bots.strategy import RawIndex",
    )
    bot = entry(tmp_path, "bot", source, move_time=1.5, time_bank=0.0)
    matches, logs = play(tmp_path, [bot, RANDOM], deals=6, batch=batch)
    assert 0 < sum(map(meets_bad_seed, sound_matches)) < len(matches)
    for match, sound in zip(matches, sound_matches, strict=True):
        if not meets_bad_seed(sound):
            assert match.record == sound.record
            continue
        (fault,) = match.record.faults
        assert (fault.kind, match.seats[fault.seat].slot) == (kind, 0)
        assert match.record.ranks[fault.seat] == 2
        assert message in fault.message
        assert "last words" in fault.log
        cause, started, evidence = match.diagnoses[fault.seat]
        assert (cause, started) == (CAUSES[kind], True)
        assert kind != "timeout" or evidence["seconds"] > 1.5 + evidence["time_bank"]
        assert f"{kind} in match {match.id}, seat {fault.seat}, move {fault.move}" in logs["bot"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (sdk_bot("hoard = b'x' * 400_000_000; time.sleep(99)"), "memory cap of 200 MB"),
        (sdk_bot("hoard = b'x' * 400_000_000; del hoard"), "memory cap of 200 MB"),
        (
            sdk_bot("[subprocess.Popen(CHILD) for _ in range(4)]; time.sleep(99)", CHILD),
            "memory cap of 200 MB",
        ),
        (sdk_bot("bytearray(2**40)"), "memory is capped at 200 MB"),
        (
            sdk_bot("[subprocess.Popen(['sleep', '99']) for _ in range(80)]; time.sleep(99)"),
            "cap of 64 processes",
        ),
        (raw_bot("move.error = 'x' * 2_000_000"), "message over the cap of 1 MB"),
        (raw_bot("move.error = 'x' * 20_000_000"), " 1 MB"),
        (
            raw_bot("[outbox.put(pb.PlayRequest()) for _ in range(5000)]"),
            "flooded the stream: the cap is 1000 messages",
        ),
    ],
    ids=["memory", "brief", "children", "huge", "processes", "message", "giant", "flood"],
)
def test_the_fault_names_the_cap(tmp_path, source, message):
    bot = entry(tmp_path, "bot", source, memory=200 * 2**20)
    matches, _ = play(tmp_path, [bot, RANDOM], deals=1, batch=1, paired=False)
    assert [match.seats[match.record.faults[0].seat].slot for match in matches] == [0, 0]
    assert all(message in fault.message for fault in faults_of(matches)), faults_of(matches)
    causes = {
        "memory": "memory_cap",
        "processes": "process_cap",
        "flooded": "flooded",
        "over the cap of 1 MB": "message_cap",
    }
    for cause in (cause for word, cause in causes.items() if word in message):
        assert [d.cause for match in matches for d in match.diagnoses.values()] == [cause] * 2


def test_a_flood_of_output_is_cut_and_costs_nothing(tmp_path):
    bot = entry(tmp_path, "bot", sdk_bot("print('x' * 2_000_000, 'the end')"))
    matches, logs = play(tmp_path, [bot, RANDOM], deals=1)
    assert not faults_of(matches)
    assert len(logs["bot"]) < 140_000
    assert "output is capped at 128 KB" in logs["bot"]


def test_a_bot_that_stops_reading_only_times_out(tmp_path):
    source = raw_bot("os.kill(os.getpid(), 19)")
    bot = entry(tmp_path, "bot", source, move_time=0.3, time_bank=0.0)
    matches, _ = play(tmp_path, [bot, RANDOM], deals=1, batch=1)
    assert [fault.kind for fault in faults_of(matches)] == ["timeout", "timeout"]


def test_a_slow_start_is_not_charged_to_a_move(tmp_path):
    bot = entry(tmp_path, "bot", sdk_bot(setup="time.sleep(2)"), move_time=1.5, time_bank=0.0)
    assert not faults_of(play(tmp_path, [bot, RANDOM], deals=1, paired=False)[0])


def test_the_sdk_has_imported_the_rules_before_the_first_turn(tmp_path):
    bot = entry(tmp_path, "bot", sdk_bot("assert 'arena_games.hanamikoji' in sys.modules"))
    assert not faults_of(play(tmp_path, [bot, RANDOM], deals=1, paired=False)[0])


@pytest.mark.parametrize(
    ("content", "mode", "command", "words", "cause"),
    [
        (
            b"import no_such_module",
            0o644,
            "python run",
            "No module named 'no_such_module'",
            "module_missing",
        ),
        (
            b"",
            0o644,
            "no-such-language run",
            "'no-such-language' is not installed",
            "program_missing",
        ),
        (b"#!/bin/sh\n", 0o644, "./run", "no run bit", "not_runnable"),
        (b"#!/bin/sh\r\n", 0o755, "./run", "CRLF", "not_runnable"),
        (
            b"#!/usr/bin/env no-such-language\n",
            0o755,
            "./run",
            "in its #! line is not installed",
            "program_missing",
        ),
        (b"", 0o644, "./target/bot", "not built", "file_missing"),
        (b"#!/bin/sh\nsleep 99\n", 0o755, "./run", "within the start time of 2 s", "no_hello"),
        (b"#!/bin/sh\n", 0o755, "./run", "status 0 before saying Hello", "exited_cleanly"),
    ],
)
def test_the_cause_of_a_failed_start_is_named(tmp_path, content, mode, command, words, cause):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "run").write_bytes(content)
    (tmp_path / "bot" / "run").chmod(mode)
    bot = Entry("bot", program=Program(tmp_path / "bot", tuple(command.split())))
    bot = replace(bot, grants=replace(bot.grants, start_time=2.0 if "start" in words else None))

    async def main():
        async with Host(HostSettings()) as host:
            block = block_on(host, tmp_path, [bot, RANDOM], paired=False)
            return await host.play(replace(block, starts=1))

    matches = list(unpack(asyncio.run(main()).packed))
    faults = faults_of(matches)
    assert [fault.kind for fault in faults] == ["crash"] * 4
    assert all(words in fault.message for fault in faults), faults
    assert {d[:2] for match in matches for d in match.diagnoses.values()} == {(cause, False)}


def test_a_stand_in_lets_the_other_bots_finish(tmp_path):
    others = [replace(RANDOM, name=name) for name in ("one", "two")]
    bot = entry(tmp_path, "bot", sdk_bot("raise ValueError"))
    matches, _ = play(tmp_path, [bot, *others], game="three_little_pigs", deals=1, paired=False)
    assert all(match.record.scores for match in matches)
    assert [match.record.ranks[match.record.faults[0].seat] for match in matches] == [3, 3, 3]
