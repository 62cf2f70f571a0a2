"""The compiled kernels, for tests that need them."""

import os

import pytest
from testbed.kernels import loaded_kernel

from arena_games.kernel.library import IN_USE, kernel_statuses


def required_kernel(game):
    """The game's kernel. Without it the test is skipped, or in CI fails."""
    status = kernel_statuses()[game]
    if status != IN_USE:
        give_up = pytest.fail if os.environ.get("ARENA_REQUIRE_TOOLCHAINS") else pytest.skip
        give_up(f"the kernel of {game} is {status}")
    return loaded_kernel(game)
