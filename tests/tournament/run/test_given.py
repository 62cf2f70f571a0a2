"""All that a bot is given belongs to its version."""

import hashlib
import json
import shutil
import venv
from dataclasses import replace

import pytest

from arena_tournament import InputError, read_league, read_matches
from arena_tournament.hosting.bots import bot_of, stored_bot
from arena_tournament.hosting.given import Given
from arena_tournament.store.reader import Results
from arena_tournament.store.writer import StoreWriter
from support.command import tournament
from support.leagues import write_league
from support.release import release  # noqa: F401
from support.small_runs import FIRST_ACTION, dry_run, plan_only, play, results_of, stored_plan

SECRET = "hunter2"
ADA = {"path": "ada.py", "mounts": ["data"], "env": ["ADA_KEY"]}
READS_ITS_MOUNT = """
from arena_bots import run
place = int(open({!r}).read())
run(lambda turn: turn.legal_actions[place])
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("ADA_KEY", SECRET)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/place").write_text("0")
    (tmp_path / "ada.py").write_text(READS_ITS_MOUNT.format(str(tmp_path / "data/place")))
    write_league(tmp_path, [ADA, "random"], seed=1)
    return tmp_path


def version(folder):
    return plan_only(folder).boards[0].entrants[0].version


def forget_what_was_given(folder):
    """Leaves the plan as format 1 has it."""
    with Results(results_of(folder)) as results:
        plan = replace(results.plan, given={}, launching=None)
        tables = {"hanamikoji": results.current_tables("hanamikoji")}
    with StoreWriter(results_of(folder), plan.name) as store:
        store.set_plan(plan, tables)


def test_each_state_is_a_version_to_which_a_bot_can_return(folder, monkeypatch):
    first = version(folder)
    assert version(folder) == first
    (folder / "data/place").write_text("-1")
    assert version(folder) == f"{first}#2"
    monkeypatch.setenv("ADA_KEY", "other")
    assert version(folder) == f"{first}#3"
    write_league(folder, ["greedy", "random"])
    plan_only(folder)
    write_league(folder, [ADA, "random"], seed=1)
    monkeypatch.setenv("ADA_KEY", SECRET)
    assert version(folder) == f"{first}#2"
    (folder / "data/place").write_text("0")
    assert version(folder) == first


def test_a_granted_interpreters_packages_belong_to_the_version(folder):
    venv.create(folder / "env", symlinks=True)
    write_league(folder, [{"path": "ada.py", "python": "env"}, "random"])
    first = version(folder)
    [site] = folder.glob("env/lib/python*/site-packages")
    (site / "engine.py").touch()
    assert version(folder) == f"{first}#2"


def test_a_mount_that_holds_the_results_does_not_change_by_them(folder):
    (folder / "results").symlink_to("data")
    write_league(folder, [ADA | {"mounts": ["data", "data/place"]}, "random"])
    first = version(folder)
    assert version(folder) == first
    (folder / "data/place").write_text("-1")
    assert version(folder) != first


def test_nothing_stored_tells_of_a_secret_without_the_key(folder):
    states = plan_only(folder).given
    stored = b"".join(file.read_bytes() for file in results_of(folder).rglob("*") if file.is_file())
    assert SECRET.encode() not in stored
    assert hashlib.sha256(SECRET.encode()).hexdigest()[:12].encode() not in stored
    shutil.rmtree(results_of(folder))
    [[one]], [[other]] = states.values(), plan_only(folder).given.values()
    assert not set(one.values()) & set(other.values())


def test_results_without_a_record_count_until_the_next_change(folder, capsys):
    first = version(folder)
    forget_what_was_given(folder)
    assert version(folder) == first
    assert "matches of ada do not record what its grants held" in capsys.readouterr().err
    (folder / "data/place").write_text("-1")
    assert version(folder) == f"{first}#2"


@pytest.mark.parametrize("entry", ["ada.py", ADA])
def test_lending_belongs_to_the_version_of_entries_with_files(folder, entry):
    write_league(folder, [entry, "greedy"])
    lent = plan_only(folder).boards[0]
    forget_what_was_given(folder)
    write_league(folder, [entry, "greedy"], lend_builtins=False)
    plan = plan_only(folder)
    [unlent] = plan.boards
    assert unlent.conditions.identity == lent.conditions.identity
    assert [new == old for new, old in zip(unlent.entrants, lent.entrants, strict=True)] == [0, 1]
    assert [spec.lend_builtins for spec in plan.launching.specs["hanamikoji"].values()] == [0, 1]
    write_league(folder, [entry, "greedy"])
    assert plan_only(folder).boards[0].entrants == lent.entrants


def test_a_change_during_a_run_is_told(folder, capsys):
    league = read_league(folder / "league.yaml")
    given = Given(folder, {}, [])
    given.numbered(*bot_of(league.entries[0], "hanamikoji", league.settings, folder / "v"), None)
    given.warn_of_changes()
    assert capsys.readouterr().err == ""
    (folder / "data/place").write_text("-1")
    given.warn_of_changes()
    assert "data changed during the run" in capsys.readouterr().err


def test_a_stored_bot_is_launched_as_its_league_did_or_not_at_all(folder, monkeypatch):
    entries = [ADA | {"memory": "1GB"}, "random", {"name": "far", "remote": True}]
    write_league(folder, entries, lend_builtins=False, sandbox="required")
    league, plan = read_league(folder / "league.yaml"), plan_only(folder)

    def launched(name="ada", plan=plan):
        return stored_bot(results_of(folder), plan, "hanamikoji", name)

    spec, archive, sandbox, hidden = launched()
    assert spec == bot_of(league.entries[0], "hanamikoji", league.settings, archive).spec
    assert (sandbox, folder in hidden, launched("random").archive) == ("required", True, None)
    with pytest.raises(InputError, match="far is a remote bot"):
        launched("far")
    with pytest.raises(InputError, match="do not say how to launch"):
        launched(plan=replace(plan, launching=None))
    monkeypatch.setenv("ADA_KEY", "other")
    with pytest.raises(InputError, match="not those that it had in the league"):
        launched()
    monkeypatch.delenv("ADA_KEY")
    with pytest.raises(InputError, match="ADA_KEY, which is not set"):
        launched()
    archive.unlink()
    with pytest.raises(InputError, match="snapshot of ada is missing"):
        launched()


@pytest.mark.slow
def test_a_releases_results_count_until_a_mount_changes_and_keep_their_deals(
    folder,
    release,  # noqa: F811
    monkeypatch,
    capsys,
):
    def matches():
        return {match.id: match.record.moves for match in read_matches(results_of(folder))}

    release.tournament("run", "league.yaml", "--workers", "1", cwd=folder)
    first = matches()
    assert ": 0 matches to play" in dry_run(folder)
    assert play(folder).boards[0].matches == 6
    assert "Played" not in capsys.readouterr().err
    (folder / "data/place").write_text("-1")
    monkeypatch.setenv("ADA_KEY", "other")
    why = f"in the value of ADA_KEY, and in the files of its mount {folder}/data (6)"
    assert why in dry_run(folder)
    assert play(folder).complete
    assert why in capsys.readouterr().err
    assert matches().keys() == first.keys()
    assert matches() != first
    assert len(list(read_matches(results_of(folder), outdated=True))) == 12

    tournament("export", results_of(folder), "--bot", "ada", "--out", folder / "own")
    tournament("report", results_of(folder), "--out", folder / "site")
    shown = tournament("export", results_of(folder), "--outdated").stdout.encode()
    for file in (*folder.glob("own/**/*"), *folder.glob("site/**/*")):
        shown += file.read_bytes() if file.is_file() else b""
    [states] = stored_plan(folder).given.values()
    assert not [digest for state in states for digest in state.values() if digest.encode() in shown]

    (results_of(folder) / "secret.key").unlink()
    assert "a change in secret.key" in dry_run(folder)
    assert not (results_of(folder) / "secret.key").exists()


@pytest.mark.slow
def test_a_comparison_does_not_pool_two_states(folder):
    def compare():
        flags = ["--league", "league.yaml", "--max-matches", "4", "--out", "out"]
        done = tournament("compare", "ada.py", "ben.py", *flags, cwd=folder, status=None)
        return "already holds" in done.stderr

    (folder / "ben.py").write_text(FIRST_ACTION)
    assert [compare(), compare()] == [False, True]
    (folder / "data/place").write_text("-1")
    assert not compare()
    lines = tournament("export", folder / "out", "--outdated").stdout.splitlines()
    assert len({json.loads(line)["match"] for line in lines}) == 8
