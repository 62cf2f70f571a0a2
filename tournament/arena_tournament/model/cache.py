"""Where the user's cache is. Losing it costs time, and the marks of failed builds."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Raises RuntimeError for a user who has no home folder."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tabletop-arena"
