"""A release's folders open in every command that reads, and stay as they are."""

import json
from functools import cache

import pytest

from releases.folders import AUTHOR, contents
from releases.readings import READINGS, Reader, without_additions
from support.command import TOURNAMENT
from support.toolchains import require_sandbox

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("reading", READINGS),
    pytest.mark.parametrize("kind", ["finished", "killed", "unseeded", "comparison", "authors"]),
]


@pytest.fixture(scope="module")
def reader_of(release, written, tmp_path_factory):
    """`reader_of(kind, command)` has a copy of the release's folder to itself."""

    @cache
    def authors_match(kind):
        results = written(kind).copy_results(tmp_path_factory.mktemp(kind))
        lines = release.tournament("export", results, "--bot", AUTHOR).stdout.splitlines()
        return max(map(json.loads, lines), key=faults_in)

    def reader_of(kind, command):
        results = written(kind).copy_results(tmp_path_factory.mktemp(kind))
        return Reader([command], results.parent, written(kind).league, authors_match(kind))

    return reader_of


@pytest.fixture(scope="module")
def read_by_release(release, reader_of):
    return cache(lambda kind, reading: READINGS[reading](reader_of(kind, release.command)))


def faults_in(match):
    return sum(seat["fault"] is not None for seat in match["seats"])


def test_a_folder_reads_the_same_and_no_byte_changes(
    written, reader_of, read_by_release, kind, reading
):
    reader, then = reader_of(kind, TOURNAMENT), read_by_release(kind, reading)
    assert without_additions(READINGS[reading](reader), then) == then
    assert contents(reader.folder / "results") == contents(written(kind).results)


def test_a_read_only_folder_reads_the_same(reader_of, read_by_release, kind, reading):
    require_sandbox()
    reader, then = reader_of(kind, TOURNAMENT), read_by_release(kind, reading)
    results = reader.folder / "results"
    # Permissions would not stop root. bubblewrap passes no signal on, so its child dies with it.
    bind = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--ro-bind", results, results]
    now = READINGS[reading](reader._replace(command=[*bind, TOURNAMENT]))
    assert without_additions(now, then) == then
