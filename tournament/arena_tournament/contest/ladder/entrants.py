"""Who plays on a running ladder's boards: the house bots, and each team's current version."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena_tournament.contest.entries import entry_of
from arena_tournament.contest.intake.threads import in_thread
from arena_tournament.contest.ladder.board import PlayingBoard
from arena_tournament.contest.ladder.open_league import OpenLeague
from arena_tournament.hosting.deals import key_of_seed
from arena_tournament.hosting.given import Given, unnumbered
from arena_tournament.model.block import Block, BlockResult
from arena_tournament.model.bot import Bot
from arena_tournament.model.contest import Submission, Team
from arena_tournament.model.ladder import LadderState
from arena_tournament.model.league import Entry
from arena_tournament.model.plan import Plan, PlanKind
from arena_tournament.model.table import Round
from arena_tournament.model.version import BotVersion
from arena_tournament.run.lineup import Lineup, line_up, plan_of
from arena_tournament.run.private_paths import private_paths
from arena_tournament.run.recall import recall
from arena_tournament.store.key import secret_key
from arena_tournament.store.ladder_writer import LadderWriter
from arena_tournament.store.packing import SEAT
from arena_tournament.store.reader import Results
from arena_tournament.store.submissions import Submissions
from arena_tournament.text.terminal import notify

_NAME_IS_TAKEN = "a bot of the league file has this name too; the organiser must change one"


class Entrants:
    """A ladder's boards. It is also the scheduler's `LadderBlocks`."""

    def __init__(self, opened: OpenLeague, store: LadderWriter, submissions: Submissions) -> None:
        self._opened, self._store, self._submissions = opened, store, submissions
        self._league = league = opened.league
        self._private = private_paths(league, store.folder)
        self._key = secret_key(store.folder) if league.seed is None else key_of_seed(league.seed)
        self.archives = store.folder / "snapshots"
        #: By id, each team's name, its withdrawal and its submission, as the line-ups have them.
        self._teams: dict[int, tuple[str, str | None, int]] = {}
        if remote := [entry.name for entry in league.entries if entry.remote]:
            notify(f"Remote bots play only in `tournament run`: {', '.join(remote)}.")
        lineups = self._line_up([entry for entry in league.entries if not entry.remote])
        with Results(store.folder) as results:
            self.given = Given(store.folder, results.plan.given, self._private, writer=True)
            recall(lineups, results, self.given)
            self.boards = {lineup.board.name: PlayingBoard(lineup, results) for lineup in lineups}
            _tell_what_is_displaced(results, lineups)

    @property
    def lineups(self) -> list[Lineup]:
        return [board.lineup for board in self.boards.values()]

    async def follow(self, playing: Sequence[tuple[Team, Submission]]) -> bool:
        """Brings the teams into the line-ups as they now are. Says whether any has changed."""
        changed = [pair for pair in playing if self._teams.get(pair[0].id) != _state_of(*pair)]
        if not changed:
            return False
        for new in await in_thread(self._line_up_teams, changed):
            for team, submission in changed:
                self._enter(self.boards[new.board.name].lineup, new, team, submission)
        for team, submission in changed:
            self._store.rename(team.identity, team.name)
            self._teams[team.id] = _state_of(team, submission)
        self.seat()
        for board in self.boards.values():
            await self._ready_replaced(board, [team for team, _ in changed])
        return True

    def seat(self) -> None:
        for board in self.boards.values():
            board.seat(self._store)

    def plan(self, states: Mapping[str, LadderState]) -> Plan:
        plan = plan_of(self._league, self._store.folder, self.lineups, self.given)
        boards = tuple(board.plan(states[name]) for name, board in self.boards.items())
        return replace(plan, boards=boards, kind=PlanKind.LADDER)

    def block(self, board: str, table: Sequence[int], numbers: range, round: Round) -> Block:
        return self.boards[board].block(table, numbers, round)

    def table_of(self, block: Block) -> list[int]:
        return [self.boards[block.conditions.board].numbers[spec] for spec in block.bots]

    def ranks_of(self, block: Block, result: BlockResult) -> list[list[int]]:
        seats = [row[:2] for row in SEAT.iter_unpack(result.packed.seats)]
        players = len(block.bots)
        matches = (seats[start : start + players] for start in range(0, len(seats), players))
        return [[rank for _, rank in sorted(match)] for match in matches]

    def faults_of(self, block: Block, result: BlockResult) -> list[int]:
        faults = Counter(row[0] for row in SEAT.iter_unpack(result.packed.seats) if row[2])
        return [faults[slot] for slot in range(len(block.bots))]

    async def _ready_replaced(self, board: PlayingBoard, teams: Sequence[Team]) -> None:
        """Lets the versions that these teams have just replaced be opponents, if any is wanted."""
        wanted = {team: old for team in teams if (old := board.replaced_version(team.identity))}
        bots: dict[str, Bot | None] = dict.fromkeys(team.identity for team in teams)
        for version, spec in await in_thread(self._launchable, board.lineup.board.name, wanted):
            bots[version.identity] = Bot(self.given.numbered(version, spec, None), spec)
        board.keep_ready(bots)

    def _launchable(self, board: str, versions: Mapping[Team, BotVersion]) -> list[Bot]:
        sources = {
            team: submission
            for team, version in versions.items()
            for submission in self._submissions.of_team(team.id)
            if submission.snapshot == unnumbered(version).version
        }
        lineups = self._line_up_teams(list(sources.items()))
        return [bot for one in lineups if one.board.name == board for bot in one.bots.values()]

    def _line_up_teams(self, teams: Sequence[tuple[Team, Submission]]) -> list[Lineup]:
        return self._line_up([entry_of(*pair, self._submissions) for pair in teams])

    def _line_up(self, entries: Sequence[Entry]) -> list[Lineup]:
        league = self._opened.with_entries(entries)
        return line_up(league, self.archives, self._private, self._key, self._store.check_folder)

    def _enter(self, lineup: Lineup, new: Lineup, team: Team, submission: Submission) -> None:
        """Replaces a team in a line-up with what another line-up has of it."""
        house = {entry.name for entry in self._league.entries}
        if team.id in self._teams and (former := self._teams[team.id][0]) not in house:
            for by_name in (lineup.bots, lineup.thinking, lineup.about):
                by_name.pop(former, None)
            lineup.withdrawn = [gone for gone in lineup.withdrawn if gone.bot != former]
            lineup.board = replace(lineup.board, bots=tuple(set(lineup.board.bots) - {former}))
        if team.name in house:
            notify(f"warning: {team.name} does not play: {_NAME_IS_TAKEN}.")
        elif team.name in new.board.bots:
            lineup.board = replace(lineup.board, bots=(*lineup.board.bots, team.name))
            lineup.withdrawn += [gone for gone in new.withdrawn if gone.bot == team.name]
            if team.name in new.about:
                lineup.about[team.name] = new.about[team.name]
            if team.name in new.bots:
                version, spec = new.bots[team.name]
                lineup.bots[team.name] = Bot(self.given.numbered(version, spec, None), spec)
                lineup.thinking[team.name] = submission.trials.get(lineup.conditions.identity, 0.0)


def _state_of(team: Team, submission: Submission) -> tuple[str, str | None, int]:
    return team.name, team.withdrawn, submission.id


def _tell_what_is_displaced(results: Results, lineups: Sequence[Lineup]) -> None:
    if results.plan.boards and results.plan.kind is not PlanKind.LADDER:
        notify("The ladder takes the latest run's place, until the next `tournament run`.")
    terms = {lineup.conditions.identity for lineup in lineups}
    for board in results.ladder_plan.boards if results.ladder_plan else ():
        if board.conditions.identity not in terms:
            notify(
                f"{board.name}: the league file has changed its terms or its name, so its ladder "
                "starts afresh. The earlier matches count again if the change is undone."
            )
