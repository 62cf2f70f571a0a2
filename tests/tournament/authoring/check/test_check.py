"""Real bots, each broken in its own way."""

import re
import textwrap

import pytest

from arena_tournament.authoring.check.checking import check_bot
from arena_tournament.authoring.check.playing import GameCheck
from arena_tournament.authoring.check.step import Step, StepFailedError, Verdict, step_text
from arena_tournament.authoring.check.subject import find_subject
from arena_tournament.launch.sandbox import sandbox_problem
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Grants
from support.command import tournament

PATIENT = "move_time: 20s"
HASTY = "move_time: 300ms\ntime_bank: 0"
needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason=str(sandbox_problem()))


def sdk_bot(body="pass", arguments=""):
    return (
        "import os, time\nfrom arena_bots import run\nseen = []\n"
        f"def choose(turn):\n    seen.append(turn)\n{textwrap.indent(body, '    ')}\n"
        f"    return turn.rng.choice(turn.legal_actions)\nrun(choose, {arguments})\n"
    )


def raw_bot(moves):
    return f"""
import os, queue, grpc
from arena_proto.v1.arena_pb2 import *
from arena_proto.v1.arena_pb2_grpc import ArenaServiceStub
requests = queue.SimpleQueue()
requests.put(PlayRequest(hello=Hello(token=os.environ["ARENA_TOKEN"], max_batch=2)))
stub = ArenaServiceStub(grpc.insecure_channel(os.environ["ARENA_ADDRESS"]))
for response in stub.Play(iter(requests.get, None)):
    turns = response.turns
    requests.put(PlayRequest(moves={moves}))
"""


def write_bot(tmp_path, source, bot_yaml="command: python bot.py"):
    (tmp_path / "ada").mkdir(exist_ok=True)
    (tmp_path / "ada/bot.py").write_text(source)
    (tmp_path / "ada/bot.yaml").write_text(bot_yaml)
    return str(tmp_path / "ada")


def write_league(tmp_path, terms, games="[hanamikoji]"):
    league = tmp_path / "league.yaml"
    league.write_text(f"games: {games}\nbots: [not-on-this-machine/*]\n{terms}")
    return league


def check(bot, league, time_limit=300):
    steps = []
    passed = check_bot(find_subject(bot, None, league), time_limit, steps.append, lambda game: None)
    assert passed == all(step.verdict is not Verdict.FAILED for step in steps)
    return steps


def test_the_starter_passes_every_step_at_every_table_size(tmp_path):
    tournament("new", tmp_path / "ada", "--game", "three_little_pigs")
    lines = tournament("check", tmp_path / "ada").stdout.splitlines()
    passed = [line[9:23].strip() for line in lines if line.startswith(("ok", "warning"))]
    assert list(dict.fromkeys(passed))[-10:] == [
        *("start-up", "Hello", "single turns", "batches"),
        *(f"{players} players" for players in (2, 3, 4, 5)),
        *("time", "memory"),
    ]
    assert lines[-1] == "ada passed."


def test_without_linux_it_names_the_limits_that_are_off(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_PORTABLE", "1")
    bot = write_bot(tmp_path, sdk_bot("assert os.environ['ARENA_ADDRESS'].startswith('127.')"))
    league = write_league(tmp_path, f"{PATIENT}\nsandbox: required")
    shown = tournament("check", bot, "--league", league).stdout
    assert "the sandbox needs Linux" in shown
    assert "These limits are off: no network" in shown


def test_a_failure_shows_the_turn_the_output_and_the_remedy(tmp_path):
    bot = write_bot(tmp_path, sdk_bot("print('weighing \\x1b[2J')\nreturn 0"))
    done = tournament("check", bot, "--game", "Hanamikoji", status=1)
    for part in ("FAILED single turns", "Legal actions: ", "| weighing \\x1b[2J", "not its index"):
        assert part in " ".join(done.stdout.split())
    assert "ada did not pass" in done.stderr


CHATTY = "while read turn; do echo thinking; echo 0; done"
FIRST = "Move(turn_id=turns[0].turn_id, action_index=0)"
BROKEN = {
    "missing module": ("import torchh", PATIENT, "start-up", "in a requirements.txt"),
    "syntax": ("def", PATIENT, "start-up", "SyntaxError"),
    "never runs": ("", PATIENT, "start-up", "ends with `run(choose)`"),
    "silent": ("import time; time.sleep(999)", "start_time: 300ms", "Hello", "ARENA_ADDRESS"),
    "other game": (sdk_bot(arguments="games=['go']"), PATIENT, "Hello", "Add hanamikoji"),
    "exits": (sdk_bot("os._exit(3)"), PATIENT, "single turns", "crash: exited with status 3"),
    "hangs": (sdk_bot("time.sleep(999)"), HASTY, "single turns", "timeout: did not answer"),
    "greedy for memory": (
        sdk_bot("seen.append(b'x' * 2**27)"),
        f"{PATIENT}\nmemory: 100MB",
        "single turns",
        "memory cap of 100 MB",
    ),
    "wrong id": (raw_bot("[Move(action_index=0)]"), HASTY, "single turns", "`turn_id`"),
    "no index": (raw_bot("[Move(turn_id=turns[0].turn_id)]"), PATIENT, "single turns", "even if"),
    "out of range": (
        raw_bot("[Move(turn_id=t.turn_id, action_index=t.action_count) for t in turns]"),
        PATIENT,
        "single turns",
        "illegal_move: answered with index",
    ),
    "one of a batch": (
        raw_bot(f"[{FIRST}] if len(turns) == 1 else os._exit(1)"),
        PATIENT,
        "batches",
        "set `max_batch` to 1",
    ),
    "half a batch": (
        raw_bot(f"[{FIRST}]"),
        "move_time: 2s\ntime_bank: 500ms",
        "batches",
        "timeout: did not answer within",
    ),
    "late error": (
        sdk_bot("assert len(seen) < 12, 'tired'", "max_batch=1"),
        PATIENT,
        "2 players",
        "AssertionError: tired",
    ),
    "writes": pytest.param(
        "open('cache', 'w')", PATIENT, "start-up", "write to /tmp", marks=needs_sandbox
    ),
    "reads outside": ("open('../league.yaml')", PATIENT, "start-up", "sees only the snapshot"),
}


@pytest.mark.parametrize(("source", "terms", "name", "words"), BROKEN.values(), ids=BROKEN)
def test_a_broken_bot_fails_at_its_step_with_advice(tmp_path, source, terms, name, words):
    last = check(write_bot(tmp_path, source), write_league(tmp_path, terms))[-1]
    assert (last.verdict, last.name) == (Verdict.FAILED, name), step_text(last)
    assert words in " ".join(step_text(last).split())
    assert last.advice


@pytest.mark.parametrize(
    ("bot_yaml", "name", "words"),
    [
        ("command: ./bot.py", "start-up", "chmod +x"),
        (f"command: [sh, -c, '{CHATTY}']\nprotocol: stdio", "single turns", "Print only answers"),
        ("command: no-such-runtime bot", "start-up", "put it on PATH"),
        ("command: python bot.py\nbuild: [python, -c, 'exit(4)']", "build", "status 4"),
    ],
)
def test_a_wrong_bot_file(tmp_path, bot_yaml, name, words):
    last = check(write_bot(tmp_path, "", bot_yaml), write_league(tmp_path, PATIENT))[-1]
    assert (last.verdict, last.name) == (Verdict.FAILED, name)
    assert words in step_text(last)


def test_it_builds_first_and_points_out_an_include_that_matches_nothing(tmp_path):
    bot_yaml = "command: python built.py\nbuild: cp bot.py built.py\ninclude: [built.py, '*.npy']"
    bot = write_bot(tmp_path, sdk_bot(arguments="max_batch=1"), bot_yaml)
    steps = {step.name: step for step in check(bot, write_league(tmp_path, PATIENT))}
    assert "`include: *.npy` matches no file" in steps["files"].finding
    verdicts = [steps[name].verdict for name in ("build", "batches", "2 players")]
    assert verdicts == [Verdict.OK, Verdict.SKIPPED, Verdict.OK]


def test_a_thinker_is_stopped_between_turns_and_passes(tmp_path):
    bot = write_bot(tmp_path, sdk_bot("time.sleep(0.1)", "max_batch=1"))
    games = "[{game: three_little_pigs}, {game: three_little_pigs, name: big, players: 3}]"
    steps = check(bot, write_league(tmp_path, PATIENT, games), time_limit=0)
    assert ["no time for a whole match" in step.finding for step in steps[-4:-2]] == [True, True]
    assert steps[-1].name == "memory"


def test_the_time_limit_does_not_hide_a_hang(tmp_path):
    hangs_in_its_second_match = "time.sleep(999 * (turn.match_id != seen[0].match_id))"
    bot = write_bot(tmp_path, sdk_bot(hangs_in_its_second_match, "max_batch=1"))
    last = check(bot, write_league(tmp_path, "move_time: 2s\ntime_bank: 0"), time_limit=0)[-1]
    assert (last.verdict, last.name, last.finding[:8]) == (Verdict.FAILED, "2 players", "timeout:")


def test_a_league_gives_its_terms_and_the_bots_own_grants(tmp_path):
    bot = write_bot(tmp_path, "")
    league = tmp_path / "league.yaml"
    head = "games: [{game: three_little_pigs, players: 4}, hanamikoji]\nmove_time: 3\nbots:\n"
    head += "- {path: 'a*', threads: 2}\n- {path: absent, threads: 9}\n"
    league.write_text(head)
    subject = find_subject(bot, "Three Little Pigs", league)
    assert [board.players for boards in subject.boards.values() for board in boards] == [4]
    assert (subject.settings.move_time, subject.entry.grants) == (3, Grants(threads=2))
    league.write_text(head + "- {path: ada, threads: 3}")
    assert find_subject(bot, None, league).entry.grants == Grants(threads=3)
    assert find_subject("builtin:random", None, league).entry.grants == Grants()


def test_the_game_must_be_known(tmp_path):
    bot = write_bot(tmp_path, "", "command: x\ngames: [hanamikoji]")
    assert list(find_subject(bot, None, None).boards) == ["hanamikoji"]
    for arguments, message in [
        ((f"{bot}/bot.py", None, None), "say which game"),
        ((bot, "hanamikoj", None), "did you mean 'hanamikoji'"),
        ((bot, "three_little_pigs", None), "lists only hanamikoji"),
        ((bot, None, write_league(tmp_path, "", "[three_little_pigs]")), "has no board of"),
    ]:
        with pytest.raises(InputError, match=message):
            find_subject(*arguments)


def test_a_timeout_is_shown_with_what_was_measured(tmp_path):
    steps = check(write_bot(tmp_path, sdk_bot("time.sleep(999)")), write_league(tmp_path, HASTY))
    assert re.search(r"Measured: .*took \d.*, had 0 ms in its bank", step_text(steps[-1]))


@pytest.mark.slow
def test_a_time_limit_of_0_is_none(tmp_path):
    bot = write_bot(tmp_path, sdk_bot("time.sleep(0.06)"))
    shown = tournament("check", bot, "--game", "hanamikoji", "--time-limit", "0").stdout
    assert "whole match" in shown
    assert "no time for" not in shown


@pytest.mark.parametrize(("waited", "warns"), [(30.0, True), (0.9, False)])
def test_a_busy_machine_is_mentioned_even_when_the_check_fails(
    tmp_path, monkeypatch, waited, warns
):
    async def fail_after_waiting(self):
        self._bot.waited, self._bot.charged = waited, waited / 3
        raise StepFailedError(Step(Verdict.FAILED, "start-up", "no luck"))

    monkeypatch.setattr(GameCheck, "_start", fail_after_waiting)
    steps = check(write_bot(tmp_path, ""), write_league(tmp_path, PATIENT))
    assert ("busy: the bot spent 75% of its turns waiting" in steps[-2].finding) == warns
