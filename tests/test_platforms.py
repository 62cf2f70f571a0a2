"""pip is not asked for a package where that has no wheel."""

import tomllib

import pytest
from packaging.requirements import Requirement

from support.reference import CHECKOUT


def required_on(system, machine, python):
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    everywhere = map(Requirement, settings["project"]["dependencies"])
    return [one for one in everywhere if not one.marker or one.marker.evaluate(platform)]


@pytest.mark.parametrize(
    ("platform", "has_ray"),
    [
        (("linux", "x86_64", "3.11"), True),
        (("linux", "aarch64", "3.14"), True),
        (("darwin", "arm64", "3.14"), True),
        (("darwin", "x86_64", "3.11"), False),
        (("linux", "x86_64", "3.15"), False),
    ],
)
def test_ray_is_required_only_where_it_has_a_wheel(platform, has_ray):
    assert any(one.name == "ray" for one in required_on(*platform)) == has_ray


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_only_an_intel_mac_is_held_to_the_last_cryptography_with_a_wheel(machine, allowed):
    bounds = [one for one in required_on("darwin", machine, "3.11") if one.name == "cryptography"]
    assert all("49" in one.specifier for one in bounds) == allowed
