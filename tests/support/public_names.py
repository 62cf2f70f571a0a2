"""Reads docs/public-names.md, and writes a callable's arguments as that page does."""

import inspect
import re

from support.reference import CHECKOUT

PAGE = CHECKOUT / "docs" / "public-names.md"


def listed_names():
    """Yields each module, name, arguments (or None) and attributes that the page lists."""
    for block in re.findall(r"```text\n(.*?)```", PAGE.read_text(), re.DOTALL):
        for line in re.sub(r"\n {8}", " ", block).splitlines():
            if not line.startswith(" "):
                module = line
                continue
            name, arguments, attributes = re.fullmatch(
                r" {4}([\w., ]+?)(\(.*\))?(?:: (.*))?", line
            ).groups()
            for one in name.split(", "):
                yield module, one, arguments, attributes.split(", ") if attributes else []


def arguments_of(function):
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))


def names_used_in(checkout):
    """Finds each module and name that the docs, examples and starters import from our packages."""
    files = [checkout / "README.md"]
    for folder in ("docs", "examples", "bots/arena_bots/starters"):
        files += [file for file in (checkout / folder).rglob("*") if file.suffix in (".md", ".py")]
    imports = r"from (arena_[\w.]+) import (\([^)]*\)|[\w, ]+)"
    return {
        (module, name.split()[0])
        for file in files
        for module, names in re.findall(imports, file.read_text())
        for name in names.strip("()").split(",")
        if name.strip()
    }
