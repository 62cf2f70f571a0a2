import json
from importlib import metadata

import pytest

from arena_tournament.building.batch import build_league, build_own
from arena_tournament.building.commands import build_bot, stale_build
from arena_tournament.building.requirements import has_requirements, read_requirements
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.league.bot_file import read_bot
from arena_tournament.league.league_file import read_league
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import PACKAGES_FOLDER
from support.command import TOURNAMENT, tournament
from support.submissions import BOT, PLAIN, index_server, wheel, without_own_settings, write
from support.toolchains import require_sandbox

WHEELS = wheel("tiny") | wheel("tiny", "2.0") | wheel("psutil", "0.1")
WHEELS |= wheel("dated", requires=["protobuf<4"]) | wheel("protobuf", "3.0")


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    without_own_settings(monkeypatch, tmp_path / "home")
    with index_server(WHEELS) as server:
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{server.address}/simple")
        yield server


def make_bot(folder, requirements, source=BOT, settings=PLAIN):
    files = {"bot.py": source, "bot.yaml": settings, "requirements.txt": requirements}
    return read_bot(write(folder, files))


def installed(entry):
    folders = (entry.program.folder / PACKAGES_FOLDER).glob("*.dist-info")
    return sorted(folder.stem for folder in folders)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_frozen_environment_loses_what_every_bot_has(tmp_path, encoding):
    text = (
        "# ours\r\nTabletop_Arena @ file:///home/ada/arena\r\ngrpcio==1.0  # old\r\nrandom\r\n"
        "-e git+https://x.example/a.git#egg=tabletop_arena\r\n\r\ngrpcio-tools \\\r\n>=1\r\n"
        "-e ./lib\r\n-r more.txt\r\nsix @ file:///croot/six_1644875935023/work"
    )
    write(tmp_path / "requirements.txt", text.encode(encoding))
    assert read_requirements(tmp_path) == (
        ["grpcio-tools  >=1", "./lib", f"-r {tmp_path}/more.txt", "six"],
        ["tabletop-arena", "grpcio", "random", "tabletop-arena"],
    )


def test_a_link_out_of_the_folder_is_not_read(tmp_path):
    write(tmp_path, {"secret": "private", "ada/bot.py": ""})
    (tmp_path / "ada/requirements.txt").symlink_to("../secret")
    with pytest.raises(InputError, match="link out"):
        read_requirements(tmp_path / "ada")


def test_a_flood_of_packages_is_refused(tmp_path):
    write(tmp_path / "requirements.txt", "pip\n" * 1001)
    with pytest.raises(InputError, match="limit of 1,000 packages"):
        read_requirements(tmp_path)


def test_only_a_python_bots_own_file_counts(tmp_path):
    write(tmp_path, {"a.py": "", "requirements.txt": "torch", "run": "#!/bin/sh\npython3 x"})
    (tmp_path / "link").symlink_to(TOURNAMENT)
    assert not has_requirements(read_bot(tmp_path / "a.py").program)
    commands = {"./target/bot": False, "./link": False, "./run": True, "python -m a": True}
    for command, counts in commands.items():
        write(tmp_path / "bot.yaml", f"command: {command}")
        assert has_requirements(read_bot(tmp_path).program) == counts


def test_what_the_interpreter_has_needs_no_registry_and_makes_no_new_version(tmp_path, index):
    entry = make_bot(tmp_path / "ada", "psutil>=1\ntabletop-arena\ntiny; os_name == 'nt'")
    before = take_snapshot(entry.program, tmp_path / "snapshots")
    assert (stale_build(entry), build_bot(entry), index.requests) == (None, None, [])
    assert take_snapshot(entry.program, tmp_path / "snapshots") == before


@pytest.mark.slow
def test_packages_follow_the_file_and_never_touch_our_environment(tmp_path, index):
    ours = metadata.version("psutil")
    entry = make_bot(tmp_path / "ada", "tiny==1.0\npsutil==0.1", settings=PLAIN + "include: bot.py")
    bare = take_snapshot(entry.program, tmp_path / "snapshots")
    assert "requirements.txt is not installed" in stale_build(entry)
    build_bot(entry)
    assert (installed(entry), stale_build(entry)) == (["psutil-0.1", "tiny-1.0"], None)
    assert metadata.version("psutil") == ours
    first = take_snapshot(entry.program, tmp_path / "snapshots")
    assert [outcome for _, outcome in build_own([entry])] == ["built"]
    assert take_snapshot(entry.program, tmp_path / "snapshots") == first != bare

    index.requests.clear()
    write(tmp_path / "ada/bot.py", BOT + "# edited")
    build_bot(entry)
    assert not index.requests
    write(tmp_path / "ada/requirements.txt", "tiny==2.0")
    assert "is not installed" in stale_build(entry)
    build_bot(entry)
    assert installed(entry) == ["tiny-2.0"]
    (tmp_path / "ada/requirements.txt").unlink()
    build_bot(entry)
    assert not installed(entry)


@pytest.mark.slow
def test_a_leagues_builds_may_call_pip_but_cannot_break_the_sdk(tmp_path, capsys):
    require_sandbox()
    script = "build: pip install psutil==0.1 && python -c 'import tiny'"
    ada = make_bot(tmp_path / "entries/ada", "tiny", settings=PLAIN + script)
    ben = make_bot(tmp_path / "entries/ben", "dated")
    text = json.dumps({"games": [{"game": "hanamikoji"}], "bots": [{"path": "entries/*"}]})
    league = read_league(write(tmp_path / "league.yaml", text))
    assert [outcome for _, outcome in build_league(league)] == ["built", "failed"]
    assert (installed(ada), installed(ben)) == (["psutil-0.1", "tiny-2.0"], [])
    assert "depends on protobuf<4" in capsys.readouterr().err


@pytest.mark.slow
def test_check_installs_and_lets_a_bot_try_without(tmp_path):
    make_bot(tmp_path / "ada", "tiny", "import tiny\n" + BOT)
    make_bot(tmp_path / "ben", "only-for-training")
    assert (
        "requirements"
        not in tournament("check", "ada", "--game", "hanamikoji", cwd=tmp_path).stdout
    )
    done = tournament("check", "ben", "--game", "hanamikoji", cwd=tmp_path)
    assert "installing its requirements.txt ended with status 1" in done.stdout
    assert "only-for-training" in done.stderr
