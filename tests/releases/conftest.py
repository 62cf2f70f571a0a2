from functools import partial

import pytest

from releases.folders import WRITERS, Written
from support.once import made_once
from support.release import release  # noqa: F401


@pytest.fixture(scope="session")
def written(release, tmp_path_factory):  # noqa: F811
    """`written(kind)` is a results folder of the release's, made when it is first asked for."""

    def written(kind):
        write = partial(WRITERS[kind], release, written)
        return Written(made_once(tmp_path_factory, f"{kind}-{release.commit}", write))

    return written
