"""Why a bot faulted, as a code. Programs branch on the code, and people read the sentence."""

from enum import StrEnum
from typing import NamedTuple, Self

from arena_server.evidence import Evidence


class Cause(StrEnum):
    """The cause of a fault. The values are stored, so none may change."""

    PROGRAM_MISSING = "program_missing"
    FILE_MISSING = "file_missing"
    MODULE_MISSING = "module_missing"
    NOT_RUNNABLE = "not_runnable"
    WRONG_GAME = "wrong_game"
    NO_HELLO = "no_hello"

    EXITED = "exited"
    EXITED_CLEANLY = "exited_cleanly"
    LOST_STREAM = "lost_stream"

    MEMORY_CAP = "memory_cap"
    PROCESS_CAP = "process_cap"
    SCRATCH_CAP = "scratch_cap"
    MESSAGE_CAP = "message_cap"
    FLOODED = "flooded"
    NOT_READING = "not_reading"
    BAD_MESSAGE = "bad_message"

    LATE = "late"
    BAD_INDEX = "bad_index"
    NO_INDEX = "no_index"
    #: The bot itself answered with an error.
    REPORTED = "reported"
    UNKNOWN = "unknown"


class Reason(str):
    """A sentence that carries its cause. It is a string, so a `Player` may give a plain one."""

    cause: Cause

    def __new__(cls, sentence: str, cause: Cause = Cause.UNKNOWN) -> Self:
        reason = super().__new__(cls, sentence)
        reason.cause = cause
        return reason


class Diagnosis(NamedTuple):
    """What the referee knows of a fault, beyond what the match's record says."""

    cause: Cause
    #: False if the bot did not get as far as Hello.
    started: bool
    evidence: Evidence


def cause_of(sentence: str) -> Cause:
    return sentence.cause if isinstance(sentence, Reason) else Cause.UNKNOWN
