"""The starters, made and built with their real toolchains from an installed wheel.

A test module takes the fixture with `from support.starters import installed, workshop  # noqa`.
"""

import shutil

import pytest

from arena_tournament.league.bot_file import read_bot
from support.once import made_once
from support.scripted_referee import client
from support.toolchains import require_toolchain
from support.wheel import installed

__all__ = ["GAMES", "installed", "workshop"]

GAMES = ("hanamikoji", "three_little_pigs")


class Workshop:
    """Makes and builds each starter once for all test modules, when it is first wanted."""

    def __init__(self, installation, tmp_path_factory):
        self.installation, self._factory = installation, tmp_path_factory
        self.folder = tmp_path_factory.mktemp("starters")

    def tournament(self, *arguments, **options):
        return self.installation.tournament(*arguments, cwd=self.folder, **options)

    def built(self, language, game):
        def build(folder):
            self.tournament("new", folder, "--language", language, "--game", game)
            if language == "rust" and game != GAMES[0]:
                self.lend_crates(folder)
            self.tournament("build", folder)

        require_toolchain(language)
        return made_once(self._factory, f"{language}-{game}", build)

    def lend_crates(self, folder):
        """The same crates would take minutes to compile again."""
        target = self.built("rust", GAMES[0]) / "target"
        shutil.copytree(target, folder / "target", ignore=shutil.ignore_patterns("bot", "bot-*"))

    def start(self, language, game=GAMES[0], **variables):
        folder = self.built(language, game)
        variables = self.installation.environment(**variables)
        return client(read_bot(folder).program.command, folder, **variables)


@pytest.fixture(scope="module")
def workshop(installed, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # Optimising Rust's crates would take a tenth of the whole suite's time.
        patch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
        yield Workshop(installed, tmp_path_factory)
