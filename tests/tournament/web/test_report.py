import json
import re
from html import unescape

import pytest

from arena_tournament.model.errors import InputError
from arena_tournament.web.report import write_report
from arena_tournament.web.report_folder import MANIFEST
from support.command import tournament
from support.stores import conditions_for, make_store
from support.web_leagues import MARKUP_LOG, MARKUP_MESSAGE, NAMES, running_league


def files_in(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_a_report_is_whole_and_bounded_and_has_no_logs(league, tmp_path):
    out = tmp_path / "report"
    assert (
        tournament("report", league, "--out", out, "--replays", 6).stdout == f"{out}/index.html\n"
    )
    assert len(list(out.glob("matches/*.html"))) == 12
    assert len(list(out.glob("board-*/bot-*.html"))) == 8
    for page in out.rglob("*.html"):
        markup = page.read_text()
        assert "<hostile" not in markup
        for address in re.findall(r' (?:href|src)="([^"#?]+)', markup):
            target = (page.parent / unescape(address)).resolve()
            assert target.is_file() and target.is_relative_to(out), (page, address)
    assert all(
        name.isascii() and b"private log" not in text for name, text in files_in(out).items()
    )
    assert all(name in unescape((out / "index.html").read_text()) for name in NAMES)


def test_logs_are_included_as_text_when_asked_for(league, tmp_path):
    write_report(league, tmp_path, 2, logs=True)
    for pattern in ("index.html", "board-*/bot-*.html", "matches/*.html"):
        markup = "".join(page.read_text() for page in tmp_path.glob(pattern))
        assert "<hostile" not in markup
        assert MARKUP_LOG in unescape(markup) and MARKUP_MESSAGE in unescape(markup)


def test_a_report_of_a_running_league_does_not_claim_to_be_live(tmp_path):
    with running_league(tmp_path / "results", deals=2) as store_deal:
        store_deal()
        write_report(tmp_path / "results", tmp_path / "report", 2, logs=False)
    page = (tmp_path / "report" / "index.html").read_text()
    assert "was unfinished when the report was made" in page and ">Live<" not in page


def test_names_that_file_systems_confuse_get_their_own_pages(tmp_path):
    names = ["ada", "Ada", "index", "..", "名", "前", "x" * 300]
    results = make_store(tmp_path / "results", names, [conditions_for("hanamikoji")], deals=1)
    write_report(results, tmp_path / "report", 0, logs=False)
    pages = list(tmp_path.glob("report/board-*/bot-*.json"))
    assert len({page.name.lower() for page in pages}) == len(names)
    assert {json.loads(page.read_text())["bot"] for page in pages} == set(names)


def test_a_new_report_replaces_only_the_old_ones_files(league, tmp_path):
    write_report(league, tmp_path / "fresh", 0, logs=False)
    write_report(league, tmp_path / "again", 2, logs=True)
    (tmp_path / "again" / "CNAME").write_text("mine")
    write_report(league, tmp_path / "again", 0, logs=False)
    assert files_in(tmp_path / "again") == files_in(tmp_path / "fresh") | {"CNAME": b"mine"}


@pytest.mark.parametrize(
    "manifest", [None, "{", "[]", '{"files": [1]}', '{"files": ["../precious"]}', '{"files": []}']
)
def test_a_folder_that_is_not_a_report_is_left_alone(league, tmp_path, manifest):
    out = tmp_path / "site"
    out.mkdir()
    (out / "index.html").write_text("mine")
    (tmp_path / "precious").write_text("mine")
    if manifest:
        (out / MANIFEST).write_text(manifest)
    before = files_in(tmp_path)
    for target in (out, out / "index.html"):
        with pytest.raises(InputError, match="left alone"):
            write_report(league, target, 0, logs=False)
    assert files_in(tmp_path) == before


def test_an_empty_or_damaged_folder_gives_a_message_and_no_report(tmp_path):
    out = tmp_path / "report"
    assert "no results" in tournament("report", tmp_path, "--out", out, status=2).stderr
    (tmp_path / "results.sqlite").write_bytes(b"not a database" * 100)
    assert "is damaged" in tournament("report", tmp_path, "--out", out, status=1).stderr
    assert not out.exists()
