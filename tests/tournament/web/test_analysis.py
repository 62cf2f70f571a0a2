"""Analysis and notes on the pages: what they show to whom, and the bounds on the work."""

import json
import re
import threading
import time

import pytest

from arena_tournament import read_matches
from arena_tournament.model.errors import ArenaError
from arena_tournament.reporting.analysis.bot import analyse_bot
from arena_tournament.reporting.analysis.formats import as_json
from arena_tournament.reporting.analysis.process import JudgeProcess
from arena_tournament.web import analyser
from arena_tournament.web.analyser import Allowance, Analyser
from arena_tournament.web.report import write_report
from support.noted_league import NOTES, make_noted_league
from support.web_leagues import amend


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return make_noted_league(tmp_path / "results")


def until(ask):
    while not (answer := ask()):
        time.sleep(0.02)
    return answer


def settled(client, address):
    return until(lambda: (body := client.get(address).json())["state"] != "waiting" and body)


def test_notes_are_shown_where_logs_are_and_never_to_another_seat(folder, client_for, tmp_path):
    match = next(read_matches(folder))

    def noted(text):
        assert "<hostile>" not in text or text.startswith("{")
        assert "/home/eve" not in text
        return [seat for seat, note in enumerate(NOTES) if note[:12] in text]

    for logs in (True, False):
        client = client_for(folder, logs=logs)
        for address in (f"/matches/{match.id}", f"/api/matches/{match.id}/positions"):
            shown = [noted(client.get(address + seat).text) for seat in ("", "?seat=0", "?seat=1")]
            assert shown == ([[0, 1], [0], [1]] if logs else [[], [], []])
        write_report(folder, tmp_path / "report", 2, logs)
        pages = "".join(page.read_text() for page in tmp_path.glob("report/matches/*"))
        assert noted(pages) == [0, 1] * logs


def test_a_seat_is_given_only_its_own_analysis_even_without_a_cache(folder, client_for, tmp_path):
    (tmp_path / "cache").write_text("a file")
    client, match = client_for(folder, logs=False), next(read_matches(folder))
    address = f"/api/matches/{match.id}/analysis"
    assert client.get(address).json()["state"] == "waiting"
    whole = settled(client, address)
    for seat, own in enumerate(whole["seats"]):
        assert client.get(f"{address}?seat={seat}").json()["seats"] == [own]
        played = [(n, text) for n, (mover, text) in enumerate(match.record.moves) if mover == seat]
        assert [(move["move"], move["played"]) for move in own["moves"]] == played
    assert client.get(f"{address}?seat=2").status_code == 400
    assert client.get("/api/bot/analysis?name=eve").status_code == 404
    assert client.get("/api/bot/analysis").json()["error"].endswith("as in ?name=greedy")

    assert "being analysed" in client.get("/bot?name=ada").text
    worst = settled(client, "/api/bot/analysis?name=ada")["worst"]
    page = client.get("/bot?name=ada").text
    assert len(worst) == 5 and "data-asks" not in page
    assert all("/matches/{match}?move={move}&amp;seat={seat}".format(**m) in page for m in worst)


def test_pages_show_what_the_command_found_while_those_matches_count(
    folder, client_for, tmp_path, monkeypatch
):
    worst = as_json(analyse_bot(folder, "ada", 100, workers=1), 5)["worst"]
    monkeypatch.delattr(JudgeProcess, "judge")
    assert client_for(folder).get("/api/bot/analysis?name=ada").json()["worst"] == worst
    write_report(folder, tmp_path / "report", 60, False)
    pages = {bot: next(tmp_path.glob(f"report/*/bot-{bot}*.html")) for bot in ("ada", "bob")}
    assert "{match}.html?move={move}".format(**worst[0]) in pages["ada"].read_text()
    assert "Costliest" not in pages["bob"].read_text()

    amend(folder, names=["ada", "ben"])
    assert "See the position" not in client_for(folder).get("/bot?name=ada").text


def test_a_report_analyses_its_replays_when_asked(folder, tmp_path):
    write_report(folder, tmp_path / "report", 2, False, analyse=True)
    for page in tmp_path.glob("report/matches/*.html"):
        data = json.loads(re.search(r'id="analysis-data">(.*?)</script>', page.read_text())[1])
        assert [seat["seat"] for seat in data["seats"]] == [0, 1]
    assert "See the position" in next(tmp_path.glob("report/*/bot-bob*.html")).read_text()


def test_a_judge_that_fails_is_reported_and_not_asked_again(folder, client_for, monkeypatch):
    asked = []

    def fail(self, match, seat):
        asked.append(seat)
        raise ArenaError("no weights in /home/eve/judge/weights.npz")

    monkeypatch.setattr(JudgeProcess, "judge", fail)
    client, match = client_for(folder), next(read_matches(folder))
    for address in [f"/api/matches/{match.id}/analysis?seat=0", "/api/bot/analysis?name=ada"] * 2:
        assert settled(client, address)["reason"] == "no weights in …/weights.npz"
    assert len(asked) == 2


def test_endless_work_gets_its_allowance_and_then_a_tenth_of_a_core():
    now = 0.0
    allowance = Allowance(clock=lambda: now)
    now += 10_000
    started = now
    for _ in range(1000):
        now += 1
        rest = allowance.spend(1)
        now += rest
    assert 60 + 0.1 * (now - started) == pytest.approx(1000, abs=1)


def test_the_judges_time_is_charged(folder):
    class Counting(Allowance):
        spent = 0.0

        def spend(self, seconds):
            self.spent += seconds
            return 0

    def work(judge_seat):
        yield judge_seat(match, 0)

    match, worker = next(read_matches(folder)), Analyser(allowance := Counting())
    until(lambda: worker.result("one") or worker.ask("one", work))
    assert allowance.spent >= worker._process.seconds > 0


def test_few_jobs_wait_and_they_take_turns(monkeypatch):
    monkeypatch.setattr(analyser, "_PATIENCE", 600)
    worker, gate, done = Analyser(), threading.Event(), []

    def work(key):
        for result in (None, key):
            gate.wait()
            done.append(key)
            yield result

    for key in range(1, 100):
        worker.ask(key, lambda judge_seat, key=key: work(key))
    gate.set()
    taken = list(range(1, analyser._MOST_JOBS + 1))
    until(lambda: all(map(worker.result, taken)))
    assert sorted(done) == sorted(taken * 2) and set(done[: len(taken) + 1]) == set(taken)
