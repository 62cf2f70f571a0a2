"""The fixture of the earlier releases. A test that takes it runs once for each.

A test module takes it with `from support.release import release  # noqa: F401`.
"""

from functools import partial

import pytest
from testbed.release import RELEASES, SDK_PACKAGES, install_release, release_in, why_missing

from support.once import made_once
from support.toolchains import lacking

__all__ = ["SDK_PACKAGES", "release"]


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """A release is installed once, for all modules and all of pytest's processes."""
    commit = request.param
    if reason := why_missing(commit):
        lacking(reason)
    folder = made_once(tmp_path_factory, f"release-{commit}", partial(install_release, commit))
    return release_in(folder, commit)
