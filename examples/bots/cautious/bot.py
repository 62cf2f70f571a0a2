"""A Hanamikoji bot that keeps its best cards and gives away its worst."""

from arena_bots import Turn, run
from arena_games.hanamikoji import CHARM, Action, Kind, View


def choose(turn: Turn[View, Action]) -> Action:
    view = turn.observation

    def worth(card: int) -> float:
        already_ahead = view.secured[card] > CHARM[card] / 2
        return 0 if already_ahead else CHARM[card]

    def appeal(action: Action) -> float:
        average = sum(map(worth, action.cards)) / len(action.cards)
        return average if action.kind in (Kind.SECRET, Kind.TAKE) else -average

    return max(turn.legal_actions, key=appeal)


if __name__ == "__main__":
    run(choose)
