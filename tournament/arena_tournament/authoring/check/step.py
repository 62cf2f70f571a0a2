"""One line of the report, and how it is shown."""

import textwrap
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from arena_server.questions import Question
from arena_tournament.text.terminal import printable

_MOST_ACTIONS_SHOWN = 12
_INDENT = " " * 9


class Verdict(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    FAILED = "FAILED"


class Step(NamedTuple):
    verdict: Verdict
    name: str
    finding: str
    #: What to change.
    advice: str = ""
    #: The last lines that the bot wrote.
    log: str = ""
    #: The turn at which it failed.
    question: Question | None = None
    #: What was measured at its fault, in words.
    evidence: str = ""


Report = Callable[[Step], None]


class StepFailedError(Exception):
    """Ends the check of one game: the later steps would only fail in the same way."""

    def __init__(self, step: Step) -> None:
        super().__init__(step.finding)
        self.step = step


def step_text(step: Step) -> str:
    first, *more = step.finding.splitlines() or [""]
    details = more
    if step.evidence:
        details.append(f"Measured: {step.evidence}")
    if step.question is not None:
        details += ["The turn:", textwrap.indent(_question_text(step.question), "  ")]
    if step.log:
        details += ["Its last output:", textwrap.indent(step.log, "  | ", lambda line: True)]
    if step.advice:
        details.append(textwrap.fill(f"What to change: {step.advice}", 90, break_on_hyphens=False))
    lines = [f"{step.verdict:<9}{step.name:<14}{first}"]
    return printable("\n".join(lines + [textwrap.indent(text, _INDENT) for text in details]))


def _question_text(question: Question) -> str:
    game, state = question.game, question.state
    actions = [game.action_text(action) for action in game.legal_actions(state)]
    shown = ", ".join(actions[:_MOST_ACTIONS_SHOWN])
    if len(actions) > _MOST_ACTIONS_SHOWN:
        shown += f" and {len(actions) - _MOST_ACTIONS_SHOWN} more"
    view = game.describe_view(game.view(state, game.actor(state))).rstrip()
    return f"{view}\nLegal actions: {shown}"
