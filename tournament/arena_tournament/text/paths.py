"""Keeps the layout of the organiser's machine out of what others get to read."""

import re

_NAME = r"""[^\s/"'`<>|:;,()\[\]{}]+"""
# A folder's name may have a few spaces. The next slash shows that the path goes on after them.
_FOLDER = rf"{_NAME}(?: {_NAME}){{0,3}}/+"
_PATH = re.compile(
    r"(?:(?<![\w./~…<*)\]}])|(?<=://)|(?<=\\[nt])|(?<=\dm)|(?<=-[IL]))"
    rf"/(?=[\w.])(?:{_NAME}/+)(?:{_FOLDER})*(?:{_NAME})?"
)
#: These are the same on every machine.
_OF_THE_SYSTEM = ("/usr/bin/", "/usr/lib/", "/bin/", "/lib/", "/dev/", "/proc/", "/sys/")
_HOME = re.compile(r"/(?:home|Users)/[^/]*/*")
_IN_A_PACKAGE = re.compile(r".*/(?:site-packages|dist-packages|node_modules)/(.+)")


def without_paths(text: str) -> str:
    """Cuts each absolute path down to its file's name, or to its place in an installed package."""
    return _PATH.sub(lambda found: _shortened(found[0]), text)


def _shortened(path: str) -> str:
    if path.startswith(_OF_THE_SYSTEM):
        return path
    if _HOME.fullmatch(path):
        return "…"
    if in_package := _IN_A_PACKAGE.fullmatch(path):
        return f"…/{in_package[1]}"
    return "…/" + path.rstrip("/").rpartition("/")[2]
