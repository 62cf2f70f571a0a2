"""What a bot is given beside its own files, as a part of its version.

A results folder numbers the states that it has seen a bot's mounts, variables and packages in. The
first state leaves the version as it is, and the second adds "#2". So a version tells nothing of a
secret, and results that were stored without such a record go on counting.
"""

import hmac
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from arena_tournament.hosting.file_digests import digest_of
from arena_tournament.hosting.packages import digest_of_packages
from arena_tournament.model.bot import LaunchSpec
from arena_tournament.model.errors import InputError
from arena_tournament.model.plan import GivenState, GivenStates
from arena_tournament.model.version import BotVersion
from arena_tournament.store.key import secret_key
from arena_tournament.store.reader import Results
from arena_tournament.text.terminal import notify

_MARK = "#"
_KEY = "secret.key, without which its grants cannot be compared"
_UNLENT = "lend_builtins"

_Digest = Callable[[Path, Sequence[Path]], str]


class Given:
    """The states that a folder has seen, and those that bots are in at present.

    The `private` paths are no part of a mount. Only a `writer`, who holds the folder's lock, makes
    the folder's key if it has none.
    """

    def __init__(
        self, folder: Path, earlier: GivenStates, private: Sequence[Path], writer: bool = False
    ) -> None:
        #: For the plan, which must be stored before any result of a version numbered here.
        self.states = {version: list(states) for version, states in earlier.items()}
        self.private = private
        self._folder, self._writer = folder, writer
        self._digests: dict[tuple[_Digest, str], str] = {}

    def numbered(
        self, version: BotVersion, spec: LaunchSpec, results: Results | None
    ) -> BotVersion:
        """Gives a version the number of the state that its bot is in."""
        state = self._state_of(spec)
        if state and _key_of(version) not in self.states:
            first = state
            if results and any(old.entrant == version for old in results.versions(version.name)):
                first = {label: digest for label, digest in state.items() if label != _UNLENT}
                if first:
                    notify(
                        f"The stored matches of {version.name} do not record what its grants held. "
                        "They count as played with what they hold now."
                    )
            self.states[_key_of(version)] = [first]
        states = self.states.get(_key_of(version), [state])
        if state not in states:
            states.append(state)
        if earlier := states.index(state):
            version = replace(version, version=f"{version.version}{_MARK}{earlier + 1}")
        return version

    def changes(self, old: BotVersion, new: BotVersion) -> list[str]:
        """Names what differs between two numbered states of one version."""
        return _differences(self._state_in(old), self._state_in(new))

    def changes_since(self, old: BotVersion, spec: LaunchSpec) -> list[str]:
        """Names what a bot would be given that differs from what a stored version had."""
        return _differences(self._state_in(old), self._state_of(spec))

    def warn_of_changes(self) -> None:
        """Looks again after a run, since bots see their mounts and packages as they change."""
        for (digest, path), before in self._digests.items():
            if digest(Path(path), self.private) != before:
                what = path if digest is digest_of else f"the packages of {path}"
                notify(
                    f"warning: {what} changed during the run, so these results may mix two "
                    "versions of a bot. The same command plays the new version afresh."
                )

    def _state_in(self, version: BotVersion) -> GivenState:
        number = int(version.version.partition(_MARK)[2] or 1)
        return self.states.get(_key_of(unnumbered(version)), [{}])[number - 1]

    def _state_of(self, spec: LaunchSpec) -> GivenState:
        state = {f"the value of {name}": self._keyed(value) for name, value in spec.environment}
        for mount in spec.grants.mounts:
            label = f"the files of its mount {mount}"
            state[label] = self._once(digest_of, mount)
        if python := spec.grants.python:
            label = "its interpreter or that interpreter's packages"
            state[label] = self._once(digest_of_packages, python)
        if state:
            state[_KEY] = self._keyed("")
        return state if spec.lend_builtins else state | {_UNLENT: "false"}

    def _once(self, digest: _Digest, path: str) -> str:
        """Reads a path only once, though many bots and boards may share it."""
        if (digest, path) not in self._digests:
            self._digests[digest, path] = digest(Path(path), self.private)
        return self._keyed(self._digests[digest, path])

    def _keyed(self, text: str) -> str:
        """Hashes under a key that the store lacks, so that no guess at a secret can be tested."""
        return hmac.digest(self._key, b"given " + os.fsencode(text), "sha256")[:12].hex()

    @cached_property
    def _key(self) -> bytes:
        try:
            has_key = self._writer or (self._folder / "secret.key").exists()
            return secret_key(self._folder) if has_key else b""
        except OSError as error:
            raise InputError(
                f"cannot use the results folder's secret.key: {error.strerror}"
            ) from None


def unnumbered(version: BotVersion) -> BotVersion:
    return replace(version, version=version.version.partition(_MARK)[0])


def _key_of(version: BotVersion) -> str:
    return json.dumps([version.identity, version.version, version.grants], sort_keys=True)


def _differences(old: GivenState, new: GivenState) -> list[str]:
    labels = [label for label in old | new if old.get(label) != new.get(label)]
    return [_KEY] if _KEY in labels else labels
