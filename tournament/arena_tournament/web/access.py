"""What one visitor may see of each bot. Whatever is private passes through here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from arena_games.record import Fault
from arena_tournament.model.contest import Team
from arena_tournament.model.match import StoredMatch
from arena_tournament.model.plan import Withdrawal
from arena_tournament.store.contest_database import ContestDatabase, has_contest
from arena_tournament.store.teams import Teams
from arena_tournament.web.bot_profile import BotProfile, LoggedFault
from arena_tournament.web.bot_versions import ListedVersion

_PRIVATE_MESSAGE = "only its team sees the details"
_PRIVATE_REASON = "it cannot play, and only its team sees why"


@dataclass(frozen=True)
class Access:
    """A bot's log, its notes and the names of its files are private.

    In a contest, so are its faults' messages and evidence, and what changed between its versions.
    """

    #: Whether this visitor sees what is private of every bot.
    logs: bool = False
    #: None outside a contest.
    contest: ContestDatabase | None = None
    #: The team that is signed in, without its row of the roster.
    team: Team | None = None

    @classmethod
    def of(cls, logs: bool | Access) -> Access:
        return logs if isinstance(logs, Access) else cls(logs)

    @classmethod
    def to_folder(cls, folder: Path, logs: bool | None) -> Access:
        """Gives a visitor's access. With None, logs are shown unless the folder has a contest."""
        contest = ContestDatabase(folder) if has_contest(folder) else None
        return cls(contest is None if logs is None else logs, contest)

    def for_team(self, team: Team) -> Access:
        return replace(self, team=replace(team, columns=None))

    def is_own(self, bot: str) -> bool:
        # Results keep a renamed team's former name until it plays again. No other bot can take it.
        return self.team is not None and bot in (self.team.name, *self.team.former_names)

    def shows_log(self, bot: str) -> bool:
        return self.logs or self.is_own(bot)

    def match(self, match: StoredMatch) -> StoredMatch:
        """Returns the match as this visitor may see it."""
        # By identity, since a bot that has left, or a seat in the browser, may have a team's name.
        own = self.team and self.team.identity
        shown = {seat for seat, bot in enumerate(match.bots) if self.logs or bot.identity == own}
        faults = tuple(
            fault if fault.seat in shown else self._others_match_fault(fault)
            for fault in match.record.faults
        )
        return match._replace(
            record=match.record._replace(faults=faults),
            diagnoses={
                seat: found if seat in shown or not self.contest else found._replace(evidence={})
                for seat, found in match.diagnoses.items()
            },
            notes={
                place: note
                for place, note in match.notes.items()
                if match.record.moves[place][0] in shown
            },
        )

    def profile(self, profile: BotProfile) -> BotProfile:
        if self.shows_log(profile.bot):
            return profile
        return replace(
            profile,
            withdrawn=profile.withdrawn and self.withdrawal(profile.withdrawn),
            latest_faults=[self._others_fault(fault) for fault in profile.latest_faults],
            versions=[self._others_version(version) for version in profile.versions],
        )

    def withdrawal(self, gone: Withdrawal) -> Withdrawal:
        if self.shows_log(gone.bot):
            return gone
        # Only the organiser's reason is public: any other quotes the bot or its files.
        team = self.contest and Teams(self.contest).named(gone.bot)
        return Withdrawal(gone.bot, team.withdrawn or _PRIVATE_REASON if team else gone.reason)

    def _others_match_fault(self, fault: Fault) -> Fault:
        return fault._replace(message=_PRIVATE_MESSAGE if self.contest else fault.message, log="")

    def _others_fault(self, fault: LoggedFault) -> LoggedFault:
        if self.contest is None:
            return replace(fault, log="")
        return replace(fault, log="", message=_PRIVATE_MESSAGE, evidence={})

    def _others_version(self, version: ListedVersion) -> ListedVersion:
        if self.contest or not version.changes:
            return replace(version, changes=None)
        files = version.changes.files and [replace(f, names=[]) for f in version.changes.files]
        return replace(version, changes=replace(version.changes, files=files))
