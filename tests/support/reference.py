"""Reference data, which is kept beside the checkout because its licences forbid shipping it."""

from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


def reference_file(name):
    path = CHECKOUT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the reference data {name} is not beside the checkout")
    return path
