"""One try at judging one submission: unpack, tidy, build and try."""

import os
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena_tournament.building.registries import read_registries
from arena_tournament.building.running import Terms
from arena_tournament.building.steps import Step
from arena_tournament.cluster.workers import Workers
from arena_tournament.contest.intake.build_places import BuildPlaces
from arena_tournament.contest.intake.builds import run_steps, steps_of
from arena_tournament.contest.intake.limits import RejectionError
from arena_tournament.contest.intake.log import Log, scrubbed
from arena_tournament.contest.intake.threads import in_thread
from arena_tournament.contest.intake.tidying import digest_of_contents, read_entry, tidy
from arena_tournament.contest.intake.trying import boards_of, try_bot
from arena_tournament.hosting.bots import bot_of
from arena_tournament.launch.janitor import Janitor
from arena_tournament.launch.snapshot import SnapshotError, take_snapshot, unpack_snapshot
from arena_tournament.league.bot_file import BOT_FILES
from arena_tournament.model.contest import Status, Submission
from arena_tournament.model.league import Entry, League
from arena_tournament.store.contest_database import ContestDatabase
from arena_tournament.store.durable import sync, sync_tree
from arena_tournament.store.submissions import Submissions
from arena_tournament.store.teams import Teams
from arena_tournament.store.terms import recall_terms
from arena_tournament.text.amounts import size_text
from arena_tournament.text.terminal import printable


class Assessment:
    """Works in a temporary folder, so that a try that is killed leaves nothing for the next."""

    def __init__(self, league: League, contest: ContestDatabase, submission: Submission) -> None:
        self.submission = submission
        self._league, self._contest, self._submissions = league, contest, Submissions(contest)
        self._kept = self._submissions.bot_folder(submission)
        self._folder = self._kept
        self._assumed: list[str] = []
        self._log = Log()
        #: Its snapshot, if no other bot has the same.
        self._own_archive: Path | None = None

    async def run(self, workers: Workers, places: BuildPlaces) -> None:
        """Raises `RejectionError` if the bot is at fault, and anything else if we are."""
        janitor = await in_thread(Janitor)
        self._folder = janitor.files / "bot"
        try:
            entry = await in_thread(self._tidy)
            boards_of(self._league, entry)
            if steps := await in_thread(steps_of, entry):
                await self._build(entry, steps, places)
            entry, archive = await in_thread(self._keep, entry)
            await self._try(entry, archive, workers)
            await in_thread(self._make_lasting, entry)
        except Exception:
            await in_thread(self._discard)
            raise
        finally:
            await in_thread(janitor.close)

    def verdict(self, status: Status, reason: str = "") -> Submission:
        """Gives the submission with what has been found, fit for its team to read."""
        secrets = read_registries().secrets
        reason, log = (scrubbed(text, self._folder, secrets) for text in (reason, str(self._log)))
        judged = replace(self.submission, status=status, reason=reason, log=log)
        if status is not Status.ACCEPTED:
            judged = replace(judged, snapshot=None, trials={})
        return replace(judged, assumed=tuple(map(printable, self._assumed)))

    def _tidy(self) -> Entry:
        file = self._submissions.handed_in(self.submission)
        # The site has checked an upload, by the limit that stood when it came.
        most = recall_terms(self._contest).submission_size
        if not self.submission.uploaded and file.stat().st_size > most:
            raise RejectionError(f"it is larger than the limit of {size_text(most)}")
        entry = tidy(file, self.submission.file, self._folder, self._assumed)
        self.submission = replace(self.submission, contents=digest_of_contents(self._folder))
        team = Teams(self._contest).by_id(self.submission.team)
        return replace(entry, name=team.name, identity=team.identity)

    async def _build(self, entry: Entry, steps: list[Step], places: BuildPlaces) -> None:
        async with places.place() as cores:
            terms = Terms(quiet=True, log=self._log.add, cores=cores)
            build = partial(run_steps, self._league, self._contest.folder, entry, steps, terms)
            await in_thread(build, stop=terms.stop.set)

    def _keep(self, entry: Entry) -> tuple[Entry, Path]:
        """Keeps only what plays, with the bot.yaml: a build may leave gigabytes beside it."""
        scratch, program = self._folder.parent, read_entry(self._folder).program
        assert program
        shutil.rmtree(self._kept, ignore_errors=True)
        try:
            unpack_snapshot(take_snapshot(program, scratch / "snapshots"), self._kept)
        except SnapshotError as error:
            raise RejectionError(str(error)) from None
        for name in os.listdir(self._folder):
            if name.lower() in BOT_FILES and not os.path.lexists(self._kept / name):
                shutil.copyfile(self._folder / name, self._kept / name)
        # Otherwise a run would take a file that was unpacked later for a source that has changed.
        for path in self._kept.rglob("*"):
            os.utime(path, (self.submission.received.timestamp(),) * 2, follow_symlinks=False)
        entry = replace(read_entry(self._kept), name=entry.name, identity=entry.identity)
        assert entry.program
        archives = self._contest.folder / "snapshots"
        others = set(archives.glob("*.tar"))
        archive = take_snapshot(entry.program, archives)
        self._own_archive = None if archive in others else archive
        return entry, archive

    async def _try(self, entry: Entry, archive: Path, workers: Workers) -> None:
        for board in boards_of(self._league, entry):
            bot = bot_of(entry, board.game, self._league.settings, archive)
            trial = await try_bot(self._league, board, entry, bot, workers)
            for line in (f"[arena] trial on {board.name}", *trial.log.splitlines()):
                self._log.add(line)
            if trial.failure:
                raise RejectionError(trial.failure)
            trials = self.submission.trials | {trial.conditions: trial.seconds}
            self.submission = replace(self.submission, snapshot=bot.version.version, trials=trials)

    def _make_lasting(self, entry: Entry) -> None:
        assert entry.program
        sync_tree(self._kept)
        # The same files may have been rejected meanwhile for another team, and their snapshot gone.
        archive = take_snapshot(entry.program, self._contest.folder / "snapshots")
        sync(archive.parent, self._contest.folder)

    def _discard(self) -> None:
        shutil.rmtree(self._kept, ignore_errors=True)
        if archive := self._own_archive:
            accepted = (one.snapshot or "" for one in self._submissions.all())
            if not any(version.startswith(archive.stem) for version in accepted):
                archive.unlink(missing_ok=True)
