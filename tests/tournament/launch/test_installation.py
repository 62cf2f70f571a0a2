import pytest

from arena_tournament.launch.installation import installation_of


@pytest.mark.parametrize(
    ("folder", "mark", "for_bot", "for_build"),
    [
        ("bin", "credentials", {"bin", "lib"}, {"bin", "lib", "include"}),
        ("bin", "conda-meta", {"bin", "lib"}, {"."}),
        ("shims", "credentials", {"shims/tool"}, {"."}),
        ("tools", "conda-meta", {"tools/tool"}, {"tools/tool"}),
    ],
)
def test_a_bot_is_never_shown_a_whole_prefix(
    tmp_path, monkeypatch, folder, mark, for_bot, for_build
):
    for name in (folder, "lib", "include", mark):
        (tmp_path / name).mkdir()

    def shown(to_build):
        paths = installation_of(tmp_path / folder / "tool", to_build)
        return {str(path.relative_to(tmp_path)) for path in paths}

    assert (shown(False), shown(True)) == (for_bot, for_build)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert shown(False) == shown(True) == {f"{folder}/tool"}
    monkeypatch.setenv("HOME", str(tmp_path / "lib" / "ci"))
    assert shown(True) == {f"{folder}/tool"}


def test_only_condas_shared_data_is_shown(tmp_path):
    (tmp_path / "share").mkdir()
    assert installation_of(tmp_path / "bin/python") == []
    (tmp_path / "conda-meta").mkdir()
    assert installation_of(tmp_path / "bin/python") == [tmp_path / "share"]
