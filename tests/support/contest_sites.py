"""A contest's folder with a made-up past, for the tests of its site. No bot is started.

Whatever is private holds `secret(team, kind)`, so that a test can look for it.
"""

import io
import json
import random
import re
import sqlite3
import zlib
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape
from itertools import combinations
from zipfile import ZipFile

from starlette.testclient import TestClient
from testbed.large_ladder import MadeUpLadder

from arena_games.record import FaultKind
from arena_server.causes import Cause, Diagnosis
from arena_server.tickets import hash_token
from arena_tournament.contest.receiving import receive
from arena_tournament.contest.roster import open_contest
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.snapshot import take_snapshot
from arena_tournament.league.league_file import read_league
from arena_tournament.model.contest import Status
from arena_tournament.model.ladder import CHALLENGE, LADDER
from arena_tournament.model.league import Entry, Program, Settings
from arena_tournament.model.plan import BoardPlan, Launching, Plan, Withdrawal
from arena_tournament.model.stage import Format, Seed, SeededBy, Stage
from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion
from arena_tournament.schedule.stages.cup import cup_of
from arena_tournament.store.challenges import Challenges
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.logs import append_log
from arena_tournament.store.packing import pack
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.store.writer import StoreWriter
from arena_tournament.web.app import make_site
from arena_tournament.web.play.human_matches import HumanMatches
from support.stores import random_deal

#: In seconds, by team: the evidence of its faults, which is a number and cannot hold a word.
EVIDENCE = {"ada": 771.25, "bob": 772.25}


def secret(team, kind):
    return f"secret-{team}-{kind}"


def secrets_in(text):
    """The (team, kind) of each secret in a page, in JSON or in a file."""
    found = set(re.findall(r"secret-([a-z]+)-([a-z]+)", text))
    return found | {(team, "evidence") for team, took in EVIDENCE.items() if str(took) in text}


class StoredContest:
    def __init__(self, parent, teams=("ada", "bob", "eve"), **terms):
        self.file, self.folder = parent / "league.yaml", parent / "results"
        rows = [f"{team},{secret('roster', 'email')}@example.org" for team in teams]
        (parent / "teams.csv").write_text("\n".join(["team,email", *rows]))
        self.set_terms(**terms)
        self.teams, self.submissions = Teams(self.database), Submissions(self.database)
        self.tokens = {team.name: f"{team.id:040x}" for team in self.teams.all()}
        self.teams.set_token_hashes(
            {team.id: hash_token(self.tokens[team.name]) for team in self.teams.all()}
        )
        self.now = datetime.now(UTC).replace(microsecond=0) - timedelta(days=9)
        self._playing, self._rng, self._round = {}, random.Random(0), 10**6

    def set_terms(self, **terms):
        contest = {"roster": "teams.csv", **terms}
        league = {"name": "Spring course", "contest": contest, "games": [{"game": "hanamikoji"}]}
        self.file.write_text(json.dumps(league))
        self.database = open_contest(read_league(self.file), self.folder)

    def client(self, team=None, uploads=True, logs=False, url="http://localhost", play=False):
        """A browser, which is signed in if it is a team's."""
        tables = HumanMatches(league_bots=True) if play else None
        app = make_site(self.folder, logs=logs, human_matches=tables, uploads=uploads)
        client = TestClient(app, base_url=url)
        if team:
            assert client.post("/join", data={"token": self.tokens[team]}).url.path == "/team"
        return client

    def bearer(self, team):
        return {"Authorization": f"Bearer {self.tokens[team]}"}

    def judged(self, team, name, **verdict):
        file = self.file.with_name("upload")
        file.write_text(secret(team, "source"))
        kept = receive(self.database, self.teams.named(team), file, name, True, self.now)
        return self.submissions.record(replace(kept, **verdict))

    @contextmanager
    def ladder(self):
        """Holds the folder as a ladder does. The methods below need it."""
        with LadderWriter(self.folder, "Spring course") as self._writer:
            self.made_up = MadeUpLadder(self._writer, paired=True)
            yield self.made_up
            self.made_up.store_plan()

    def enter(self, team, elo, name=None, **verdict):
        """Gives a team an accepted submission of this strength. A house bot has no submission."""
        found, snapshot = self.teams.named(team), self._snapshot(team)
        if found:
            name = name or f"{secret(team, 'filename')}.zip"
            verdict = {"log": secret(team, "build")} | verdict
            self.judged(team, name, status=Status.ACCEPTED, snapshot=snapshot, **verdict)
        self.made_up.now = self.now
        version = BotVersion(team, snapshot, identity=found.identity if found else "")
        self._playing[team] = self.made_up.enter(team, snapshot, elo, version.identity), version

    def _snapshot(self, team):
        source = self.file.with_name(self._rng.randbytes(8).hex())
        source.mkdir()
        (source / secret(team if team.isalpha() else "other", "member")).write_text(source.name)
        return take_snapshot(Program(source, ("run",)), self.folder / "snapshots").stem

    def play_all(self, deals):
        self.made_up.now = self.now
        for pair in combinations(self._playing, 2):
            self.made_up.play(pair, deals)

    def play_faults(self, *teams, challenge=False):
        """Stores a deal for each team, which it loses by faults. Every move has a note."""
        slots = sorted((self._playing[team] for team in teams), key=lambda own: own[1].identity)
        names = [version.name for _, version in slots]
        matches = self._faulty_deals(names)
        self._round += 1
        round = Round(LADDER, self._round)
        if challenge:
            first, second = map(self.teams.named, teams)
            challenges = Challenges(self.database)
            round = Round(CHALLENGE, challenges.add(first.id, "hanamikoji", second.identity).id)
            challenges.set_played(round[1], [match.id for match in matches])
        table = self._writer.table_id(self.made_up.conditions, [key for key, _ in slots], round)
        self._writer.add_blocks([(table, 0, True, pack(matches))], self.now.isoformat())

    def play_final(self, *teams, broken=None):
        """Stores a knockout of two teams. A third, `broken`, has failed its trial.

        In the browser, each of the two plays as `random` does, with no time for a move.
        """
        versions = tuple(self._playing[team][1] for team in teams)
        gone = (
            [Withdrawal(broken, secret(broken, "trial"), secret(broken, "log"))] if broken else []
        )
        stages = (Stage(Format.KNOCKOUT, 2, extra_deals=0),)
        seeding = tuple(Seed(one.name, one.identity, SeededBy.LADDER, one) for one in versions)
        [table] = cup_of(stages, 2, seeding, {}).tables
        board = BoardPlan(self.made_up.conditions, versions, 2, 1, tuple(gone))
        board = replace(board, stages=stages, seeding=seeding, stage_matches=4)
        settings = Settings(move_time=1e-9, time_bank=0, start_time=120)
        specs = {
            team: replace(spec, params=json.dumps({"book": secret(team, "parameter")}))
            for team in teams
            for spec in [bot_of(Entry(team, builtin="random"), board.name, settings).spec]
        }
        plan = Plan("Spring course", (board,), launching=Launching("auto", (), {board.name: specs}))
        with StoreWriter(self.folder, plan.name) as writer:
            key = writer.set_plan(plan, {board.name: [table]})[board.name][table]
            names = [version.name for version in sorted(versions, key=lambda one: one.identity)]
            writer.add_blocks([(key, 0, True, pack(self._faulty_deals(names)))])

    def _faulty_deals(self, names):
        matches = []
        for loser in names:
            append_log(self.folder, loser, secret(loser, "output"))
            fault = FaultKind.TIMEOUT, secret(loser, "message"), secret(loser, "log")
            diagnosis = Diagnosis(Cause.UNKNOWN, True, {"seconds": EVIDENCE.get(loser, 1.5)})

            def faults(slot, loser=loser, fault=fault):
                return fault if names[slot] == loser and self._rng.random() < 0.5 else None

            for match in random_deal(self.made_up.conditions, self._rng, faults):
                notes = {
                    place: secret(names[match.seats[seat].slot], "note")
                    for place, (seat, _) in enumerate(match.record.moves)
                    if seat is not None
                }
                diagnoses = {fault.seat: diagnosis for fault in match.record.faults}
                matches.append(match._replace(diagnoses=diagnoses, notes=notes))
        return matches


def make_contest_of_secrets(parent, final=False):
    """ada has improved and bob has not. They have met, with faults and notes on both sides."""
    contest = StoredContest(parent)
    with contest.ladder():
        for team, elo in (("ada", 1300), ("bob", 1500), ("greedy", 1400)):
            contest.enter(team, elo)
        contest.play_all(30)
        contest.now += timedelta(days=2)
        contest.enter("ada", 1800)
        contest.play_all(30)
        contest.play_faults("ada", "bob")
        contest.play_faults("ada", "bob", challenge=True)
    for team in ("ada", "bob"):
        reason, assumed = secret(team, "reason"), (secret(team, "assumed"),)
        contest.judged(team, "bad.py", status=Status.REJECTED, reason=reason, assumed=assumed)
    if final:
        contest.set_terms(closes="2020-01-01 12:00 +00:00")
        contest.play_final("ada", "bob", broken="eve")
    return contest


def links_in(page):
    """The addresses on this site that a page leads to."""
    found = re.findall(r'(?:href|data-replays?|data-status)="(/[^"#]*)', page)
    return {unescape(address) for address in found if not address.startswith("/static")}


def text_of_download(content, scratch):
    """All that a file holds, with zips opened and a store's matches unpacked."""
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            return " ".join([*names, *(text_of_download(archive.read(n), scratch) for n in names)])
    text = content.decode(errors="replace")
    if content.startswith(b"SQLite"):
        (scratch / "store").write_bytes(content)
        with closing(sqlite3.connect(scratch / "store")) as database:
            for (moves,) in database.execute("SELECT moves FROM moves"):
                text += zlib.decompress(moves).decode()
    return text
