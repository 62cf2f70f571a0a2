"""The browsers that teams have signed in with, each known by the hash of its cookie."""

from datetime import datetime

from arena_tournament.store.contest_database import ContestDatabase

#: A team's oldest session gives way to a new one beyond so many.
MOST_SESSIONS = 50


class Sessions:
    """A session belongs to a token, and so ends when that is replaced."""

    def __init__(self, contest: ContestDatabase) -> None:
        self._contest = contest

    def begin(self, cookie_hash: str, token_hash: str, ends: datetime) -> None:
        with self._contest.writing() as database:
            row = cookie_hash, token_hash, ends.timestamp()
            database.execute("INSERT INTO sessions VALUES (?, ?, ?)", row)
            database.execute(
                "DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions "
                "WHERE token_hash = ? ORDER BY ends DESC LIMIT -1 OFFSET ?)",
                (token_hash, MOST_SESSIONS),
            )

    def token_hash_of(self, cookie_hash: str, now: datetime) -> str | None:
        query = "SELECT token_hash FROM sessions WHERE cookie_hash = ? AND ends > ?"
        with self._contest.reading() as database:
            row = database.execute(query, (cookie_hash, now.timestamp())).fetchone()
        return row[0] if row else None

    def end(self, cookie_hash: str) -> None:
        with self._contest.writing() as database:
            database.execute("DELETE FROM sessions WHERE cookie_hash = ?", [cookie_hash])
