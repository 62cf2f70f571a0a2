"""The referee behind PettingZoo's AEC interface."""

import operator
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from arena_bots.simulator import rank_rewards
from arena_bots.training.encoding import AnyEncoding, Arrays
from arena_games.game import AnyGame
from arena_games.match import Match

_RENDER_MODES = ("ansi", "human")


class ArenaEnv(AECEnv[str, Arrays, SupportsIndex | None]):  # type: ignore[misc]
    """A game as a PettingZoo AEC environment.

    Agent `player_N` is seat N. An episode is a match, and its only rewards come at the end.
    """

    def __init__(self, game: AnyGame, encoding: AnyEncoding, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.game = game
        self.encoding = encoding
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{game.name}_v{game.rules_version}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        actions = len(encoding.action_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(np.zeros_like(encoding.high), encoding.high),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._deals = Random()
        self._match: Match | None = None

    @property
    def match(self) -> Match:
        """The referee, secrets and all: for records, and for opponents through `Turn.at`."""
        if self._match is None:
            raise RuntimeError("the environment has no match yet: call reset() first")
        return self._match

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a new match.

        A seed fixes this deal and those of later resets. The game's options are `make_env`'s.
        """
        if seed is not None:
            self._deals.seed(operator.index(seed))
        self._match = Match(self.game, self._deals.randbytes(16))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        self._follow_match()

    def observe(self, agent: str) -> Arrays:
        match, seat = self.match, self.possible_agents.index(agent)
        legal_actions = match.legal_actions if seat == match.seat else ()
        return self.encoding.arrays(match.view(seat), legal_actions)

    def step(self, action: SupportsIndex | None) -> None:
        """Plays the agent's action. An illegal one raises `ValueError` and changes nothing."""
        match = self.match
        if not self.agents:
            raise RuntimeError("the match is over: call reset() for another")
        if match.over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, so None is not an action")
        match.play(self.encoding.index_of(match.view(match.seat), match.legal_actions, action))
        self._follow_match()

    def render(self) -> str | None:
        """The whole position, secrets included: printed for "human", returned for "ansi"."""
        if self.render_mode is None:
            raise RuntimeError("to render, give make_env a render_mode: 'ansi' or 'human'")
        text = self.game.describe_state(self.match.state)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """Does nothing: there is nothing to release."""

    def _follow_match(self) -> None:
        if self.match.over:
            ranks, scores = self.game.result(self.match.state)
            self.rewards = dict(zip(self.agents, rank_rewards(ranks), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, rank, score in zip(self.agents, ranks, scores, strict=True):
                self.infos[agent] = {"rank": rank, "score": score}
        self.agent_selection = self.agents[0 if self.match.over else self.match.seat]
        if self.render_mode == "human":
            self.render()
