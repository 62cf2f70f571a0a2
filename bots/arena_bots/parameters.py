"""The values of the parameters that a bot declares in its bot.yaml."""

import json
import math
import os
import re
import sys
from pathlib import Path
from typing import Any

PARAMS_VARIABLE = "ARENA_PARAMS"
#: Set for every process that a referee starts.
LAUNCHED_VARIABLE = "ARENA_OWNER"
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_BOT_FILES = ("bot.yaml", "bot.yml")

Value = bool | int | float | str


def params() -> dict[str, Any]:
    """The bot's parameters by name. Call it once, as the bot starts.

    A bot that is started by hand, or imported, gets the defaults in the nearest bot.yaml at or
    above the calling file, and over them the values in ARENA_PARAMS.
    """
    given = _given()
    if LAUNCHED_VARIABLE in os.environ:
        return given
    caller = sys._getframe(1).f_globals.get("__file__")
    file = _nearest_bot_file(Path(caller).resolve().parent if caller else Path.cwd())
    if file is None:
        return given
    defaults = _defaults(file)
    for name in given.keys() - defaults.keys():
        known = ", ".join(defaults) or "none"
        sys.exit(
            f"{PARAMS_VARIABLE} sets {name!r}, which {file} does not declare (it has {known})."
        )
    return defaults | given


def unquoted_value(text: str) -> Value:
    """What a parameter's value stands for if it is written without quotes."""
    if text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    is_number = re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", text[:99])
    return float(text) if is_number and len(text) < 99 and math.isfinite(float(text)) else text


def _given() -> dict[str, Any]:
    text = os.environ.get(PARAMS_VARIABLE) or "{}"
    try:
        if isinstance(values := json.loads(text), dict):
            return values
    except ValueError:
        pass
    sys.exit(f'{PARAMS_VARIABLE} must be a JSON object, such as {{"depth": 3}}, not {text!r}.')


def _nearest_bot_file(folder: Path) -> Path | None:
    files = (place / name for place in (folder, *folder.parents) for name in _BOT_FILES)
    return next(filter(os.path.isfile, files), None)


def _defaults(file: Path) -> dict[str, Value]:
    try:
        from ruamel.yaml import YAML, MappingNode, ScalarNode
        from ruamel.yaml.error import YAMLError
    except ImportError:
        sys.exit(f"Reading the parameters in {file} needs the package ruamel.yaml.")

    yaml = YAML(typ="safe", pure=True)

    def pairs(node: Any) -> dict[str, Any]:
        if not isinstance(node, MappingNode):
            return {}
        yaml.constructor.flatten_mapping(node)
        return {str(key.value): value for key, value in node.value}

    def value(node: Any) -> Value:
        if not isinstance(node, ScalarNode):
            sys.exit(f"A parameter in {file} has no default. `tournament check` says more.")
        return str(node.value) if node.style else unquoted_value(node.value)

    try:
        text = file.read_bytes()
        # A league, too, takes the no-break spaces of text from a web page for spaces.
        if re.search(rb"(?m)(^[ -]*|:)\xc2\xa0", text):
            text = text.replace(b"\xc2\xa0", b" ")
        declared = pairs(pairs(yaml.compose(text)).get("params"))
    except (OSError, YAMLError) as error:
        sys.exit(f"Cannot read the parameters in {file}: {error}")
    defaults = {}
    for name, node in declared.items():
        keys = pairs(node) or {"default": node}
        default = value(keys.get("default"))
        is_real = any(type(value(number)) is float for number in keys.values())
        defaults[name] = float(default) if is_real and type(default) is int else default
    return defaults
