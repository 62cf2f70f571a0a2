"""How much a submission may hold."""

from dataclasses import dataclass

from arena_tournament.launch.snapshot_files import MOST_BYTES
from arena_tournament.model.errors import ArenaError
from arena_tournament.text.amounts import size_text

MOST_DEPTH = 32


class RejectionError(ArenaError):
    """The reason for which a submission is rejected, in words for its author."""


@dataclass(frozen=True)
class Limits:
    files: int = 10_000
    #: Unpacked.
    size: int = MOST_BYTES
    #: Of an archive, with its folders and whatever is left out.
    entries: int = 100_000

    def check(self, files: int = 0, size: int = 0, entries: int = 0) -> None:
        if files > self.files or entries > self.entries:
            raise RejectionError(
                f"it has more than the limit of {self.files:,} files; hand in only what the bot "
                "needs, without installed libraries or what a build makes"
            )
        if size > self.size:
            raise RejectionError(
                f"unpacked, it is larger than the limit of {size_text(self.size)}; hand in only "
                "what the bot needs"
            )


OF_A_SUBMISSION = Limits()
OF_A_DOWNLOAD = Limits(files=200_000, size=20 * 2**30, entries=500_000)
