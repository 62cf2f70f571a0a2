"""What an organiser does with teams: invites, renames, withdraws and restores them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena_server.tickets import hash_token, new_token
from arena_tournament.contest.roster import check_name_is_free, open_contest
from arena_tournament.league.league_file import read_league
from arena_tournament.league.spelling import checked_name, quoted, suggestion
from arena_tournament.league.values import public_reason, web_address
from arena_tournament.model.contest import Team
from arena_tournament.model.errors import InputError
from arena_tournament.model.folder import RESULTS_FILE
from arena_tournament.model.plan import PlanKind
from arena_tournament.store.database import NoResultsError
from arena_tournament.store.lock import is_running
from arena_tournament.store.reader import Results
from arena_tournament.store.teams import Teams
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify

_ADDRESS_ON_THIS_MACHINE = "http://127.0.0.1:8000"


class Invitation(NamedTuple):
    team: str
    token: str
    link: str


class Organiser:
    """A league's contest, as its organiser changes it. Its ladder may be running."""

    def __init__(self, league_file: Path, folder: Path) -> None:
        self.league = read_league(league_file)
        self.contest = open_contest(self.league, folder)
        self.teams = Teams(self.contest)

    def team(self, name: str) -> Team:
        if team := self.teams.named(name):
            return team
        names = [team.name for team in self.teams.all()]
        raise InputError(f"no team is called {quoted(name)}{suggestion(name, names)}")

    def invite(
        self, names: Sequence[str], address: str | None, show: Callable[[list[Invitation]], None]
    ) -> None:
        """Gives these teams new tokens, or else all that have none."""
        address = _checked(web_address, address, "--url: ") if address else None
        invited = self._to_invite(names)
        site = address or self.contest.recall("address")
        if invited and site is None:
            notify("The links lead to this machine only. Give the site's address with --url.")
        site = (site or _ADDRESS_ON_THIS_MACHINE).rstrip("/")
        tokens = {team: new_token() for team in invited}
        # Shown before it is stored: a hash of a token that nobody has would lock the team out.
        show([Invitation(t.name, token, f"{site}/join#{token}") for t, token in tokens.items()])
        self.teams.set_token_hashes({team.id: hash_token(token) for team, token in tokens.items()})
        if replaced := [team.name for team in invited if team.invited]:
            notify(f"The earlier link of {', '.join(replaced)} no longer works.")
        if not invited and self.teams.all():
            notify("Every team has a token already. Name a team to replace its token.")
        elif not invited:
            notify("There is no team yet. Name some, or give the league file a `roster`.")

    def rename(self, name: str, new_name: str) -> Team:
        team, new_name = self.team(name), _checked(checked_name, new_name)
        check_name_is_free(self.league, new_name)
        self.teams.rename(team, new_name)
        folder = self.contest.folder
        # Otherwise the ladder does this itself, and a final leaves it to the next run.
        if (folder / RESULTS_FILE).exists() and not is_running(folder):
            with StoreWriter(folder, self.league.name) as store:
                store.rename(team.identity, new_name)
        return self.teams.by_id(team.id)

    def withdraw(self, name: str, reason: str) -> Team:
        team = self.team(name)
        self.teams.set_withdrawn(team, _checked(public_reason, reason, "the reason "))
        self._say_when_it_shows()
        return team

    def restore(self, name: str) -> Team:
        team = self.team(name)
        if team.withdrawn is None:
            raise InputError(f"{team.name} is not withdrawn")
        self.teams.set_withdrawn(team, None)
        self._say_when_it_shows()
        return team

    def _say_when_it_shows(self) -> None:
        folder = self.contest.folder
        with suppress(NoResultsError), Results(folder, untouched=True) as results:
            if results.plan.kind is not PlanKind.LADDER:
                notify("The leaderboard follows at the next `tournament run`.")
            elif not results.running:
                notify("The leaderboard follows at the next `tournament ladder` or `run`.")

    def _to_invite(self, names: Sequence[str]) -> list[Team]:
        if not names:
            return [team for team in self.teams.all() if not team.invited and not team.withdrawn]
        if self.league.contest and self.league.contest.roster:
            return list(dict.fromkeys(map(self.team, names)))
        names = [_checked(checked_name, name) for name in names]
        for name in names:
            check_name_is_free(self.league, name)
        return list(dict.fromkeys(map(self.teams.enter, names)))


def _checked(read: Callable[[str], str], text: str, subject: str = "") -> str:
    try:
        return read(text)
    except ValueError as problem:
        raise InputError(f"{subject}{problem}") from None
