import asyncio
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import asynccontextmanager

import psutil
import pytest

from arena_tournament.cluster.local_workers import LocalWorkers
from arena_tournament.contest import importing
from arena_tournament.contest.entries import team_entries
from arena_tournament.contest.importing import import_files
from arena_tournament.contest.intake import builds
from arena_tournament.contest.intake.claims import someone_judges_for_all
from arena_tournament.contest.judging import Judge, judge_waiting
from arena_tournament.hosting.bots import conditions_of
from arena_tournament.hosting.host import Host, HostSettings
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.model.errors import InputError
from arena_tournament.store.submissions import Submissions
from support.command import TOURNAMENT, tournament
from support.submissions import (
    BOT,
    PLAIN,
    hand_in,
    index_server,
    make_contest,
    tar_bytes,
    wheel,
    without_own_settings,
    write,
    zip_bytes,
)
from support.toolchains import require_sandbox, require_toolchain


def imported(folder, *arguments, status=0):
    done = tournament(
        "import", "league.yaml", *arguments, "--format", "json", cwd=folder, status=status
    )
    return json.loads(done.stdout)


def built_by(script):
    return {"bot.py": BOT, "bot.yaml": PLAIN + f"build: {json.dumps(['sh', '-c', script])}"}


@asynccontextmanager
async def running_judge(league, contest, count):
    judged = asyncio.Queue()
    async with Host(HostSettings()) as host:
        workers = LocalWorkers(host, contest.folder / "snapshots", count)
        task = asyncio.create_task(Judge(league, contest, workers, judged.put_nowait).run())
        try:
            yield workers, judged
        finally:
            task.cancel()
            await asyncio.wait([task])


def sleepers(seconds):
    everyone = psutil.process_iter(["cmdline"])
    return [process for process in everyone if process.info["cmdline"] == ["sleep", seconds]]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_rejected_submission_never_displaces_and_a_repeat_changes_nothing(tmp_path):
    league, contest = make_contest(tmp_path, "team\nAda\n")
    files = [write(tmp_path / "ada.py", BOT), write(tmp_path / "2/ada", {"main.py": "def f()\n"})]
    files += [write(tmp_path / name, BOT) for name in ("ada_final.py", "random.py")]
    good, bad, doubtful, taken = first = import_files(league, contest, files)
    assert [(one.team, one.status, one.version) for one in first] == [
        ("Ada", "accepted", 1),
        ("Ada", "rejected", None),
        *[(None, "rejected", None)] * 2,
    ]
    assert 'File "main.py", line 1' in bad.reason
    assert "SyntaxError" in bad.reason
    assert "may be the team 'Ada'" in doubtful.reason
    assert "a bot of the league file" in taken.reason

    stored = Submissions(contest).all()
    assert import_files(league, contest, files) == [one._replace(new=False) for one in first]
    assert Submissions(contest).all() == stored
    (entry,) = team_entries(contest.folder)
    (archive,) = (contest.folder / "snapshots").iterdir()
    assert take_snapshot(entry.program, tmp_path / "again").name == archive.name
    assert stored[good.id - 1].snapshot == archive.stem
    conditions = conditions_of(league.boards[0], league.settings, None)
    assert list(stored[good.id - 1].trials) == [conditions.identity]


@pytest.mark.parametrize(
    ("name", "team", "cause"),
    [
        ("nothing.zip", None, "nothing.zip"),
        ("ada.py", "random", "random"),
        (".", None, "own results"),
        ("all.zip", "ada", "several teams' submissions"),
    ],
)
def test_bad_arguments_import_nothing(tmp_path, name, team, cause):
    league, contest = make_contest(tmp_path)
    download = zip_bytes({"a_101_501_bot.py": BOT, "b_102_502_bot.py": BOT})
    write(tmp_path, {"ada.py": BOT, "all.zip": download})
    with pytest.raises(InputError, match=cause):
        import_files(league, contest, [tmp_path / "ada.py", tmp_path / name], team)
    assert not Submissions(contest).all()


@pytest.fixture
def queue(tmp_path, monkeypatch):
    """Imports files of these names without judging them, and returns their teams and numbers."""
    league, contest = make_contest(tmp_path, "team,member\nFox,Ada\nFox,Ben\n")
    monkeypatch.setattr(importing, "judge_waiting", lambda *arguments: None)

    def queue(*names, team=None):
        files = [write(tmp_path / name, os.fsencode(name)) for name in names]
        return [(one.team, one.id) for one in import_files(league, contest, files, team)]

    return queue


def test_a_teams_later_file_is_queued_later(queue):
    names = "ada_101_1000_bot.py", "ben_102_999_bot.py", "fox.py"
    assert queue(*names) == [("Fox", 2), ("Fox", 1), ("Fox", 3)]


def test_namesakes_do_not_displace_each_other(queue):
    assert queue("li_101_501_bot.py", "li_102_502_bot.py") == [(None, None)] * 2


def test_a_name_that_is_not_utf_8_is_taken(queue):
    assert queue(os.fsdecode(b"m\xfcller.py")) == [("m\ufffdller", 1)]


def test_a_file_keeps_the_team_that_it_was_given(queue):
    assert queue("homework.py", team="fox") == queue("homework.py") == [("Fox", 1)]


@pytest.mark.slow
def test_a_link_or_a_pipe_that_a_build_leaves_is_not_followed(tmp_path):
    require_sandbox()
    league, contest = make_contest(tmp_path, sandbox="required")
    secret = write(tmp_path / "private/bot.yaml", "hunter2: x\n")
    scripts = [
        f"ln -sf {secret} bot.yaml",
        "rm bot.yaml; mkfifo bot.yaml",
        f"ln -s {secret} requirements.txt; ln -s {secret.parent} .arena-packages; mkfifo pipe",
    ]
    files = [write(tmp_path / f"t{n}", built_by(script)) for n, script in enumerate(scripts)]
    link, pipe, others = import_files(league, contest, files)
    assert "link out of" in link.reason
    assert "a pipe" in pipe.reason
    assert others.status == "accepted"
    stored = [path for path in contest.folder.rglob("*") if path.is_file()]
    assert not [path for path in stored if b"hunter2" in path.read_bytes()]
    assert list(secret.parent.iterdir()) == [secret]


@pytest.mark.slow
def test_a_platforms_whole_download_is_imported_and_plays(tmp_path, monkeypatch):
    require_sandbox()
    make_contest(tmp_path, sandbox="required")
    needs = {"bot.py": "import tiny\n" + BOT, "requirements.txt": "tiny==1.0\r\n"}
    script = {"bot.yaml": "command: ./go.sh\r\n", "go.sh": "#!/bin/sh\r\npython3 bot.py\r\n"}
    download = {
        "a_101_501_x.zip": zip_bytes({"x/bot.py": BOT, "x/bot.yaml": PLAIN, "__MACOSX/x/._a": ""}),
        "b_LATE_102_502_x.zip": zip_bytes(needs),
        "c_103_503_x.zip": zip_bytes(needs | script),
        "d_104_504_x.zip": zip_bytes(
            needs | {"bot.yaml": PLAIN + "build: pip install -r requirements.txt\ninclude: bot.py"}
        ),
        "e_105_505_x.zip": zip_bytes({"bot.py": "def choose(turn)\n"}),
        "f_106_506_bot.py": BOT,
        "ö_107_507_x.tar.gz": tar_bytes(
            {"main.py": "import p.q\nopen('w')\n" + BOT, "p/q.py": "", "w": ""}
        ),
    }
    write(tmp_path / "submissions.zip", zip_bytes(download))
    without_own_settings(monkeypatch, tmp_path / "home")
    with index_server(wheel("tiny")) as index:
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{index.address}/simple")
        report = imported(tmp_path, "submissions.zip", status=1)
    rows = {row["team"]: row for row in report["submissions"]}
    assert [row["file"] for row in rows.values()] == list(download)
    assert {team: row["version"] for team, row in rows.items()} == dict.fromkeys("abcdfö", 1) | {
        "e": None
    }
    assert "SyntaxError" in rows["e"]["reason"]
    assert report["same_files"] == [["a", "f"], ["b", "d"]]

    assert "warning" not in tournament("run", "league.yaml", cwd=tmp_path).stderr.replace(
        "warning: the machine", ""
    )
    shown = tournament("leaderboard", "results/league", "--format", "json", cwd=tmp_path).stdout
    (board,) = json.loads(shown)["boards"]
    assert {row["bot"] for row in board["ratings"]} == {*"abcdfö", "random"}


@pytest.mark.slow
@pytest.mark.toolchain
def test_a_zip_of_a_starter_is_accepted(tmp_path):
    require_toolchain("typescript")
    require_sandbox()
    make_contest(tmp_path, sandbox="required")
    tournament("new", "ada", "--game", "hanamikoji", "--language", "typescript", cwd=tmp_path)
    archive = shutil.make_archive(tmp_path / "ada", "zip", tmp_path, "ada")
    assert imported(tmp_path, archive)["submissions"][0]["version"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["required", "none"])
def test_reasons_are_the_authors_to_act_on(tmp_path, monkeypatch, sandbox):
    require_sandbox()
    league, contest = make_contest(tmp_path, sandbox=sandbox, contest={"submission_size": "1MB"})
    monkeypatch.setenv("PIP_INDEX_URL", "https://ada:hunter2@mirror.invalid/simple")
    cases = {
        "status 3\nsrc/a.c: error, see https://mirror.invalid/simple": built_by(
            "echo $PWD/src/a.c: error, see $PIP_INDEX_URL; exit 3"
        ),
        "no bot.yaml": built_by("rm bot.yaml"),
        "lists only three_little_pigs": {
            "bot.py": BOT,
            "bot.yaml": PLAIN + "games: three_little_pigs",
        },
        "limit of 1 MB": {"bot.py": BOT, "weights": bytes(2**20)},
        "list its package in a requirements.txt": {"bot.py": "import tiny"},
        "ZeroDivisionError": {"bot.py": BOT.replace("turn.legal_actions[0]", "1 / 0")},
    }
    files = [write(tmp_path / f"in/t{n}", files) for n, files in enumerate(cases.values())]
    for wanted, one in zip(cases, import_files(league, contest, files), strict=True):
        assert (one.status, wanted in one.reason) == ("rejected", True), one.reason
    told = str(Submissions(contest).all())
    assert not [word for word in ("hunter2", str(tmp_path), "/arena-") if word in told]
    assert not [
        *contest.folder.glob("snapshots/*"),
        *contest.folder.glob("contest/submissions/*/bot"),
    ]
    (again,) = import_files(league, contest, files[2:3], again=True)
    assert (again.id, again.new) == (len(cases) + 1, True)
    monkeypatch.setattr(builds, "BUILD_SECONDS", 1)
    (slow,) = import_files(league, contest, [write(tmp_path / "slow", built_by("sleep 100"))])
    assert "stopped after 1 s" in slow.reason


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["required", "none"])
def test_a_registry_that_is_down_rejects_nobody(tmp_path, monkeypatch, sandbox):
    require_sandbox()
    league, contest = make_contest(tmp_path, sandbox=sandbox)
    without_own_settings(monkeypatch, tmp_path / "home")
    hand_in(
        contest, "ada", zip_bytes({"bot.py": "import tiny\n" + BOT, "requirements.txt": "tiny"})
    )

    def judged(address):
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{address}/simple")
        judge_waiting(league, contest)
        return Submissions(contest).by_id(1)

    with socket.socket() as deaf, index_server(wheel("tiny")) as index:
        deaf.bind(("127.0.0.1", 0))
        first = judged("{}:{}".format(*deaf.getsockname()))
        assert (first.status, "no fault of the bot's" in first.reason) == ("queued", True)
        assert not Submissions(contest).due(time.time())
        if sandbox == "required":
            index.status = 503
            assert "answers with 503" in judged(index.address).reason
            index.status = 200
        last = judged(index.address)
    assert (last.status, last.reason) == ("accepted", "")


@pytest.mark.slow
def test_a_long_build_holds_one_worker_and_holds_up_no_other_team(tmp_path):
    league, contest = make_contest(tmp_path)
    seconds = f"1000.{os.getpid()}"
    for team in ("slow", "slower"):
        hand_in(contest, team, zip_bytes(built_by(f"sleep {seconds}")))

    async def scenario():
        async with running_judge(league, contest, 2) as (workers, judged):
            await asyncio.to_thread(wait_until, lambda: sleepers(seconds))
            assert someone_judges_for_all(contest)
            write(tmp_path / "ada.py", BOT)
            report = await asyncio.to_thread(imported, tmp_path, "ada.py")
            assert report["submissions"][0]["id"] == (await judged.get()).id
            assert len(sleepers(seconds)) == 1
            await workers.acquire()
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(workers.acquire(), 0.1)

    asyncio.run(scenario())
    wait_until(lambda: not sleepers(seconds))
    assert len(Submissions(contest).due(time.time())) == 2


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["required", "none"])
def test_a_killed_judges_build_ends_and_is_judged_again(tmp_path, monkeypatch, sandbox):
    require_sandbox()
    make_contest(tmp_path, sandbox=sandbox)
    seconds = f"2000.{os.getpid()}"
    write(tmp_path / "ada", built_by("test ! -e half && touch half && setsid -w sleep $GOFLAGS"))
    monkeypatch.setenv("GOFLAGS", seconds)
    with subprocess.Popen([TOURNAMENT, "import", "league.yaml", "ada"], cwd=tmp_path) as first:
        wait_until(lambda: sleepers(seconds))
        first.kill()
    wait_until(lambda: not sleepers(seconds))
    monkeypatch.setenv("GOFLAGS", "0")
    (row,) = imported(tmp_path, "ada")["submissions"]
    assert (row["id"], row["status"]) == (1, "accepted")
