"""The headings that results files usually have, in the form that `plain` gives them."""

import re
from functools import lru_cache

#: What `tournament export` writes. A file with the first three is read by these alone.
OWN = {
    "match": ("match", "matchid"),
    "player": ("player", "playername", "bot"),
    "rank": ("rank", "place"),
    "deal": ("deal", "dealid"),
    "board": ("board",),
    "game": ("game",),
    "fault": ("fault",),
}

#: For a row for each player. The preferred heading comes first.
BY_PLAYER = OWN | {
    "match": (
        *OWN["match"],
        *("episodeid", "episode", "gameid", "raceid", "matchno", "matchnumber", "gameno"),
        *("gamenumber", "race", "racename", "grandprix", "game"),
    ),
    "player": (
        *OWN["player"],
        *("botname", "submissionid", "agent", "agentname", "driver", "drivername", "rider"),
        *("athlete", "horse", "competitor", "model", "playerid", "driverid", "name", "teamname"),
        *("team", "teamid"),
    ),
    "rank": (
        *("finishposition", "finishingposition", "finalposition", "finalrank", "placement"),
        *("finish", "place", "rank", "position", "pos"),
    ),
    "score": ("score", "reward", "finalscore", "totalscore", "points", "pts", "goals"),
    "result": ("result", "outcome", "won", "win", "wl"),
}
#: These also head a seat, a world ranking or the like, so two of them leave the rank in doubt.
VAGUE_RANKS = ("place", "rank", "position", "pos")
#: The Ergast tables of motor racing have this heading, and their "rank" is of the fastest lap.
ERGAST = "positionorder"
#: A race's name or number returns every year.
SEASONS = ("season", "year")
YEARLY_MATCHES = ("race", "racename", "grandprix")

#: The words that tell the two players' columns apart, in a row for each game.
SIDES = (
    *(("white", "black"), ("home", "away"), ("home", "visitor"), ("home", "visiting")),
    *(("left", "right"), ("first", "second"), ("red", "blue"), ("a", "b"), ("0", "1"), ("1", "2")),
)
#: In these, a side's word stands for the braces.
NAMES = (
    *("{}name", "{}teamname", "team{}name", "player{}name", "model{}name", "{}username", "{}"),
    *("{}team", "team{}", "{}player", "player{}", "p{}", "model{}", "{}model", "bot{}", "agent{}"),
    *("engine{}", "{}fighter", "fighter{}", "agent{}submissionid", "{}id", "{}teamid", "team{}id"),
    *("player{}id", "model{}id"),
)
SCORES = (
    *("{}score", "score{}", "{}teamscore", "team{}score", "player{}score", "p{}score", "{}goals"),
    *("{}goal", "goals{}", "{}teamgoal", "{}teamgoals", "{}points", "points{}", "{}pts", "pts{}"),
    *("reward{}", "agent{}reward", "winnermodel{}"),
)
HOME_AND_AWAY_SCORES = (("fthg", "ftag"), ("hg", "ag"), ("hgoal", "vgoal"))
BY_GAME = {
    "winner": ("winner", "winnername", "winningteam", "ftr", "vote", "preference"),
    "result": ("result", "outcome", "ft", "scoreft", "score", "res"),
}
WINNERS_AND_LOSERS = (
    *(("winnername", "losername"), ("winner", "loser"), ("winningteam", "losingteam")),
    *(("winnerid", "loserid"), ("wteamid", "lteamid")),
)
DRAWS = ("draw", "tie", "drawn", "isdraw", "istie")


@lru_cache(maxsize=10_000)
def plain(heading: str) -> str:
    return heading if heading.isdigit() else re.sub(r"[\W_]+", "", heading.casefold())
