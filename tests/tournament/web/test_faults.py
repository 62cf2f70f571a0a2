"""What pages and reports show of a fault, and what they keep back."""

from arena_games.hanamikoji import Hanamikoji
from arena_games.record import FaultKind
from arena_server.evidence import evidence_text
from arena_tournament import read_leaderboard
from arena_tournament.model.plan import Withdrawal
from arena_tournament.reporting.leaderboard_formats import as_csv
from arena_tournament.reporting.leaderboard_grids import as_markdown
from arena_tournament.web.report import write_report
from support.stores import conditions_for, make_store
from support.web_leagues import running_league


def every_page(client, folder, out):
    """The text of a report with logs, and of the pages and JSON of one fault."""
    write_report(folder, out, 2, logs=True)
    match = client.get("/api/matches?fault=any").json()["matches"][0]["match"]
    paths = ["/bot?name=ada", "/matches", f"/matches/{match}"]
    paths += ["/", "/overview", *(f"/api{path}" for path in paths), "/api/leaderboard"]
    paths.append(f"/api/matches/{match}/positions")
    texts = {path: client.get(path).raise_for_status().text for path in paths}
    return texts | {file: file.read_text() for file in out.rglob("*.*")}


def test_no_page_or_report_has_the_organisers_paths(tmp_path, client_for):
    path, folder = "/home/olga/secret-league/bot.py", tmp_path / "results"
    fault = FaultKind.ERROR, f"cannot open {path}", f'File "{path}", line 1'
    gone = Withdrawal("eve", *fault[1:])
    boards = [conditions_for("hanamikoji")]
    make_store(folder, ["ada", "bob"], boards, 1, lambda bot: bot == "ada" and fault, (gone,))
    texts = every_page(client_for(folder), folder, tmp_path / "report")
    for form in (as_csv, as_markdown):
        texts[form] = form(read_leaderboard(folder))
    for name, text in texts.items():
        assert "olga" not in text, name
    assert "cannot open …/bot.py" in texts["/bot?name=ada"]

    (folder / "results.sqlite").write_bytes(b"not a database" * 100)
    for unreadable in (folder, tmp_path / "a (missing) folder" / "results"):
        for address in ("/", "/api/leaderboard"):
            assert tmp_path.name not in client_for(unreadable).get(address).text


def test_matches_of_older_rules_break_no_page(tmp_path, client_for, monkeypatch):
    fault, folder = (FaultKind.CRASH, "gone"), tmp_path / "results"
    make_store(folder, ["ada", "bob"], [conditions_for("hanamikoji")], 1, lambda bot: fault)
    monkeypatch.setattr(Hanamikoji, "rules_version", Hanamikoji.rules_version + 1)
    texts = every_page(client_for(folder), folder, tmp_path / "report")
    assert sum("Only the recorded moves" in text for text in texts.values()) == 3


def test_a_bots_page_has_the_evidence_of_its_fault(tmp_path, client_for):
    evidence = {"seconds": 6.25, "time_bank": 5.0, "processor": 0.004}
    with running_league(tmp_path, deals=1) as store_deal:
        store_deal(loser="ada", evidence=evidence)
    client = client_for(tmp_path)
    assert evidence_text(evidence) in client.get("/bot?name=ada").text
    assert client.get("/api/bot?name=ada").json()["latest_faults"][0]["evidence"] == evidence
