"""A whole way of scheduling: the same two bots meet in three rounds, one after another."""

from arena_tournament.model.table import Round
from arena_tournament.schedule.scheduler import NoBlock, Scheduler


class ThreeRounds(Scheduler):
    def __init__(self, lineups, results):
        (self.lineup,) = lineups.values()
        self.table, self.round = tuple(self.lineup.bots), Round("final", 0)
        self.unplayed, self.in_play = [], 0
        self.plan_next_round()

    def plan_next_round(self):
        while not self.unplayed and not self.in_play and self.round.number < 3:
            self.round = Round("final", self.round.number + 1)
            self.unplayed = self.lineup.plan_table(self.table, self.round)

    def next_block(self, workers):
        if not self.unplayed:
            return NoBlock.NOTHING_YET if self.in_play else NoBlock.FINISHED
        self.in_play += len(self.unplayed[-1])
        return self.lineup.block(self.table, self.unplayed.pop(), self.round)

    def take_result(self, block, result):
        self.in_play -= len(block.numbers)
        self.plan_next_round()
