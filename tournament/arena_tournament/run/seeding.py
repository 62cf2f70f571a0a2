"""The seeding of a board's first stage."""

from hashlib import blake2b

from arena_tournament.model.stage import Seed, SeededBy
from arena_tournament.run.lineup import Lineup
from arena_tournament.store.reader import Results


def seeding_of(lineup: Lineup, results: Results | None) -> tuple[Seed, ...]:
    """Orders the board's bots: its `seeds`, a seeding that has begun, the ladder, and a draw.

    Each places the bots that those before it leave out. A bot that is withdrawn before it could
    play comes last, unless `seeds` names it.
    """
    board = lineup.board
    listed = {name: place for place, name in enumerate(board.seeds)}
    begun = {seed.identity: (place, seed) for place, seed in enumerate(lineup.seeding)}
    kept = {} if _has_ladder_moved_on(lineup, results) else begun
    identities = {name: lineup.identities[name] for name in board.bots}
    is_open = any(name not in listed and key not in kept for name, key in identities.items())
    ratings = _ladder_ratings(results, board.name) if is_open else {}

    def seeded(name: str) -> tuple[tuple[bool, int, float], Seed]:
        identity, bot = identities[name], lineup.bots.get(name)
        place, earlier = begun.get(identity, (0, None))
        version = bot.version if bot else earlier.version if earlier else None
        order: tuple[bool, int, float]
        if name in listed:
            order, by = (False, 0, listed[name]), SeededBy.LIST
        elif earlier and kept:
            order, by = (False, 1, place), earlier.by
        elif identity in ratings:
            order, by = (bot is None, 2, -round(ratings[identity], 6)), SeededBy.LADDER
        else:
            order, by = (bot is None, 3, 0), SeededBy.DRAW
        return order, Seed(name, identity, by, version, withdrawn=bot is None)

    def lot(name: str) -> bytes:
        label = f"seeding\0{board.name}\0{identities[name]}"
        return blake2b(label.encode(), key=lineup.league_key).digest()

    drawn = map(seeded, sorted(board.bots, key=lot))
    return tuple(seed for _, seed in sorted(drawn, key=lambda pair: pair[0]))


def _has_ladder_moved_on(lineup: Lineup, results: Results | None) -> bool:
    """Says whether the ladder has rated a version that is to play, and that the stages never saw.

    The contest was then still open, and a rehearsal's seeding must not bind the final.
    """
    if results is None or results.ladder_plan is None or not lineup.seeding:
        return False
    seen = [seed.version for seed in lineup.seeding]
    if not (unseen := [bot.version for bot in lineup.bots.values() if bot.version not in seen]):
        return False
    # Imported here to keep numpy out of the leagues that have no use for it.
    from arena_tournament.reporting.ladder import LadderReader

    boards = (board for board in LadderReader().read(results) if board.name == lineup.board.name)
    ratings = (row.rating for board in boards for row in board.rows)
    return any(rating.matches and rating.version in unseen for rating in ratings)


def _ladder_ratings(results: Results | None, board: str) -> dict[str, float]:
    if results is None or results.ladder_plan is None:
        return {}
    # Imported here to keep numpy out of the leagues that have no use for it.
    from arena_tournament.reporting.ladder import ladder_ratings

    return ladder_ratings(results, board)
