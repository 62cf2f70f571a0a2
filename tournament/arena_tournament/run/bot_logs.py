"""Keeps what bots write during a run, and says once if they run without the sandbox."""

from collections.abc import Mapping

from arena_tournament.launch.confinement import warn_of_missing_cap, worth_a_warning
from arena_tournament.model.block import BlockResult
from arena_tournament.store.logs import append_log
from arena_tournament.store.writer import StoreWriter
from arena_tournament.text.terminal import notify

#: No entry's name can start so, which keeps a trial's opponents and their logs apart from theirs.
OPPONENT_PREFIX = "\0"


class BotLogs:
    def __init__(self, store: StoreWriter, lend_builtins: bool) -> None:
        self._store, self._lend_builtins = store, lend_builtins
        self._told_of_sandbox = False

    def append(self, logs: Mapping[str, str], heading: str = "") -> None:
        self._store.check_folder()
        for name, text in logs.items():
            if not name.startswith(OPPONENT_PREFIX):
                append_log(self._store.folder, name, heading + text)

    def keep(self, result: BlockResult, heading: str = "") -> None:
        self.append(result.logs, heading)
        warn_of_missing_cap(result.missing_cap)
        if worth_a_warning(result.unconfined) and not self._told_of_sandbox:
            self._told_of_sandbox = True
            notify(
                f"warning: bots run WITHOUT the sandbox, because {result.unconfined}. They can "
                "read your files and the results, and use the network."
            )
            if not self._lend_builtins:
                notify("warning: they can also load the built-in bots, despite `lend_builtins`.")
