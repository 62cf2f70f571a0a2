"""A contest as its teams meet it: in Chromium, behind nginx, on a ladder that plays real bots."""

import csv
import json
import os
import signal
import ssl
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from playwright.sync_api import expect
from testbed.processes import processes_in, wait_for

from arena_tournament.web.report import write_report
from support.command import TOURNAMENT, tournament
from support.contest_sites import links_in, secrets_in, text_of_download
from support.nginx import free_port, nginx
from support.toolchains import require_sandbox
from support.websites import text_problems, visiting

pytestmark = pytest.mark.slow

BROKEN = "import secret_ada_module  # secret-ada-source\n"
SOUND = """\
from arena_bots import run  # secret-ada-source

def choose(turn):
    turn.note("secret-ada-note")
    if turn.rng.random() < 0.002:
        print("secret-ada-log", flush=True)
        raise ValueError("secret-ada-message")
    return turn.rng.choice(turn.legal_actions)

run(choose)
"""
BETTER = """\
from arena_bots import run
from arena_bots.simulator import Simulator

def choose(turn):
    rewards = Simulator(turn).playouts(30)
    return turn.legal_actions[rewards.index(max(rewards))]

run(choose)
"""


@contextmanager
def ladder(folder, url, port):
    league = {
        "contest": {"roster": "teams.csv", "submission_size": "1MB"},
        "move_time": "20s",
        "start_time": "120s",
        "games": [{"game": "hanamikoji"}],
        "bots": [{"builtin": "random"}],
    }
    (folder / "league.yaml").write_text(json.dumps(league))
    (folder / "teams.csv").write_text(
        "team,email\nada,secret-roster-email\nbob,secret-roster-email"
    )
    command = [TOURNAMENT, "ladder", "league.yaml", "--listen", f"127.0.0.1:{port}", "--url", url]
    with (
        open(folder / "ladder.log", "w") as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            assert process.stdout.readline().decode() == f"{url}/\n"
            yield
        finally:
            process.send_signal(signal.SIGINT)


def upload(page, name, source):
    file = {"name": name, "mimeType": "text/x-python", "buffer": source.encode()}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Upload for").click()


def fetched(page, addresses, scratch):
    """All that the page's browser gets from these addresses, with its cookies."""
    return " ".join(text_of_download(page.request.get(a).body(), scratch) for a in addresses)


def test_a_team_improves_and_nobody_else_sees_its_secrets(browser, tmp_path):
    require_sandbox()
    port, site_port = free_port(), free_port()
    url = f"https://localhost:{port}"
    with ExitStack() as stack:
        certificate, requests = stack.enter_context(nginx(tmp_path / "nginx", port, site_port))
        stack.enter_context(ladder(tmp_path, url, site_port))
        printed = tournament("teams", "invite", "league.yaml", cwd=tmp_path).stdout
        invited = {row["team"]: row for row in csv.DictReader(printed.splitlines())}
        ada, bob, visitor = (
            stack.enter_context(visiting(browser, url, ignore_https_errors=True, base_url=url))
            for _ in range(3)
        )

        ada.goto(invited["ada"]["link"])
        expect(ada.locator("#verdict")).to_contain_text("Upload a first bot")
        assert ada.url == f"{url}/team"
        [cookie] = ada.context.cookies()
        assert cookie["secure"] and cookie["httpOnly"] and cookie["name"].startswith("__Host-")

        upload(ada, "secret-ada-filename.py", BROKEN)
        expect(ada.locator("#news")).to_contain_text("was rejected")
        expect(ada.locator("#submissions .reason")).to_contain_text("secret_ada_module")

        upload(ada, "bot.py", SOUND)
        expect(ada.locator("#verdict")).to_contain_text("Version 1 is rated")
        expect(ada.locator("#faults")).to_contain_text("secret-ada-message")

        upload(ada, "bot.py", BETTER)
        expect(ada.locator("#verdict")).to_contain_text("version 2 is stronger than version 1")

        ada.get_by_role("button", name="Challenge").click()
        expect(ada.locator("#asked .results a").first).to_be_visible()
        ada.get_by_label("Go back to version 1").click()
        expect(ada.locator("#version-1")).to_contain_text("plays")

        # The second team hands in from the terminal, and so gets matches with ada to download.
        (tmp_path / "bob.py").write_text(BETTER)
        environment = os.environ | {"ARENA_TEAM_TOKEN": invited["bob"]["token"]}
        tournament("submit", tmp_path / "bob.py", "--to", url, "--ca", certificate, env=environment)
        bob.goto(invited["bob"]["link"])
        bob.get_by_label("Opponent").select_option("ada")
        bob.get_by_role("button", name="Challenge").click()
        expect(bob.locator("#asked .results a").first).to_be_visible()
        visitor.goto("/")
        expect(visitor.locator("tr[data-bot=ada]")).to_contain_text("v1")
        assert text_problems(ada) + text_problems(visitor) == []
        visitor.goto("/rules")
        assert text_problems(visitor) == []

        pages = links_in(ada.content()) | links_in(bob.content()) | {"/bot?name=ada"}
        pages |= {f"/api{page}" for page in pages} | {"/api/submissions/1", "/api/leaderboard"}
        kinds = ("filename", "source", "note", "log", "message")
        assert secrets_in(fetched(ada, pages, tmp_path)) == {("ada", kind) for kind in kinds}
        write_report(tmp_path / "results/league", tmp_path / "report", 10, logs=False)
        report = " ".join(
            file.read_text() for file in (tmp_path / "report").rglob("*.*[ln]") if file.is_file()
        )
        for others in (fetched(bob, pages, tmp_path), fetched(visitor, pages, tmp_path), report):
            assert "ada" in others and not secrets_in(others) and "secret_ada" not in others

        # A refusal must come through the proxy as it is, however much is still being sent.
        with httpx.Client(
            verify=ssl.create_default_context(cafile=certificate), timeout=120
        ) as api:
            for token, status in (("wrong", 401), (invited["bob"]["token"], 413)):
                headers, files = {"Authorization": f"Bearer {token}"}, {"file": bytes(20 * 2**20)}
                answer = api.post(f"{url}/api/submissions", headers=headers, files=files)
                assert (answer.status_code, list(answer.json())) == (status, ["error"])

    logs = requests.read_text() + (tmp_path / "ladder.log").read_text()
    assert "POST /join" in logs and not any(row["token"] in logs for row in invited.values())
    wait_for(lambda: not processes_in(tmp_path), "the ladder's processes to end")
