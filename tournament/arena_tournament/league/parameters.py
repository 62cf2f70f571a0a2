"""A bot's parameters: how a bot.yaml declares them, and how an entry or a command sets them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from arena_bots.builtin import builtin_location, load_builtin
from arena_bots.parameters import Value, unquoted_value
from arena_games.registry import game_names
from arena_tournament.league.document import Document, Place, Unquoted
from arena_tournament.league.paths import existing_path
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.league.values import is_null
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Entry
from arena_tournament.model.parameter import Parameter, value_text

MOST_PARAMETERS = 500
MOST_EFFORT = 10**9
_MOST_TEXT_LENGTH = 200
#: JSON readers that hold every number in a double round what is larger.
_MOST_WHOLE = 2**53
_NAME = r"[^\W\d][\w.-]{0,63}"
_KEYS = ("default", "min", "max")


class ParameterError(InputError):
    """A value that a bot cannot be given."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem)
        self.name = name


def read_declarations(declared: Mapping[str, object], document: Document) -> tuple[Parameter, ...]:
    """Reads the `params` of a bot.yaml. Problems go to the document."""
    if len(declared) > MOST_PARAMETERS:
        document.complain(("params",), f"more than the limit of {MOST_PARAMETERS} parameters")
        return ()
    parameters = []
    for name, written in declared.items():
        try:
            parameters.append(_declared(name, written))
        except ValueError as error:
            document.complain(("params", name), str(error))
    return tuple(parameters)


def with_values(entry: Entry, values: Mapping[str, object]) -> Entry:
    """Sets an entry's parameters from their values as written. Raises ParameterError."""
    if not values:
        return entry
    parameters = {p.name: p for p in (_of_builtin(entry) if entry.builtin else entry.params)}
    for name, written in values.items():
        if name not in parameters:
            raise ParameterError(name, _why_unknown(entry, name, list(parameters)))
        try:
            parameters[name] = parameters[name]._replace(value=_checked(parameters[name], written))
        except ValueError as error:
            raise ParameterError(name, f"{entry.name}'s {name} {error}") from None
    if entry.builtin:
        return replace(entry, effort=int(parameters["effort"].value))
    return replace(entry, params=tuple(parameters.values()))


def with_entry_values(
    entry: Entry, values: Mapping[str, object], document: Document, place: Place
) -> Entry | None:
    """Sets the `params` of a league's entry. A problem goes to the document, and gives None."""
    try:
        return with_values(entry, values)
    except ParameterError as error:
        document.complain((*place, "params", error.name), str(error))
        return None


def split_values(argument: str, base: Path = Path()) -> tuple[str, dict[str, str]]:
    """Parts `BOT:NAME=VALUE,...` into the bot and its values. A path that exists comes first."""
    if existing_path(base, argument):
        return argument, {}
    colons = [at for at, character in enumerate(argument) if character == ":" and at]
    after_a_path = [at for at in colons if existing_path(base, argument[:at])]
    before_a_value = [at for at in colons if re.match(r"[^:=/\\]*=", argument[at + 1 :])]
    is_builtin = argument.startswith("builtin:")
    places = colons[1:] if is_builtin else after_a_path[::-1] or before_a_value
    if not places:
        return argument, {}
    bot, written = argument[: places[0]], argument[places[0] + 1 :]
    values: dict[str, str] = {}
    # A comma that no name follows belongs to a value.
    for pair in re.split(rf",(?=\s*{_NAME}\s*=)", written.removesuffix(",")):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise InputError(f"{quoted(argument)}: write the parameters as {bot}:NAME=VALUE,...")
        if name in values:
            raise InputError(f"{quoted(argument)} sets {quoted(name)} twice")
        values[name] = value
    return bot, values


def _declared(name: str, written: object) -> Parameter:
    if not re.fullmatch(_NAME, name):
        advice = "put a space after the colon" if ":" in name else "use letters, digits and _"
        raise ValueError(f"{quoted(name)} cannot name a parameter; {advice}")
    keys = written if isinstance(written, dict) else {"default": written}
    for key in keys:
        if key not in _KEYS:
            raise ValueError(f"unknown key {quoted(key)}{suggestion(key, _KEYS)}")
    given = {key: _value(item) for key, item in keys.items() if not is_null(item)}
    if "default" not in given:
        raise ValueError("needs a default, as in `3` or `{default: 0.5, min: 0, max: 2}`")
    default = given.pop("default")
    limits = {key: _number(key, limit) for key, limit in given.items()}
    if limits:
        number = _number("with a range, the default", default)
        default = float(number) if float in map(type, limits.values()) else number
    least, most = limits.get("min"), limits.get("max")
    if least is not None and most is not None and least > most:
        raise ValueError(f"min, {least}, is above max, {most}")
    parameter = Parameter(name, default, default, least, most)
    try:
        default = _checked(parameter, value_text(default))
    except ValueError as error:
        raise ValueError(f"the default {error}") from None
    return parameter._replace(default=default, value=default)


def _value(written: object) -> Value:
    if not isinstance(written, str):
        raise ValueError(
            "expected a number, true, false or text; for a range, write "
            "{default: 0.5, min: 0, max: 2}"
        )
    return unquoted_value(str(written)) if isinstance(written, Unquoted) else str(written)


def _number(label: str, value: Value) -> float:
    if isinstance(value, bool | str):
        text = value_text(value)
        advice = "" if isinstance(unquoted_value(text), bool | str) else "; remove the quotes"
        raise ValueError(f"{label} must be a number, not {quoted(text)}{advice}")
    return value


def _checked(parameter: Parameter, written: object) -> Value:
    """Reads a value in the parameter's type. A ValueError has the end of a sentence."""
    if not isinstance(written, str):
        raise ValueError("takes a single value; only its bot.yaml gives it a range")
    if isinstance(parameter.default, str):
        if len(written) > _MOST_TEXT_LENGTH or not written.isprintable():
            raise ValueError(f"must be one line of at most {_MOST_TEXT_LENGTH} characters")
        return str(written)
    value = unquoted_value(written.strip())
    if isinstance(parameter.default, bool):
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, not {quoted(written)}")
        return value
    if isinstance(value, bool | str):
        raise ValueError(f"must be a number, such as {parameter.default}, not {quoted(written)}")
    least, most = parameter.least, parameter.most
    if isinstance(parameter.default, float):
        # Adding 0.0 makes one version of -0.0 and 0.0.
        return float(_within(value, least, most)) + 0.0
    if _within(_within(value, least, most), -_MOST_WHOLE, _MOST_WHOLE) != round(value):
        raise ValueError(f"must be a whole number like its default, such as {round(value)}")
    return round(value)


def _within(value: float, least: float | None, most: float | None) -> float:
    if least is not None and value < least:
        nearest, limit = least, f"at least {least}"
    elif most is not None and value > most:
        nearest, limit = most, f"at most {most}"
    else:
        return value
    if least is not None and most is not None:
        limit = f"from {least} to {most}"
    raise ValueError(f"must be {limit}, not {value}; the nearest valid value is {nearest}")


def _of_builtin(entry: Entry) -> tuple[Parameter, ...]:
    locations = filter(None, (builtin_location(entry.builtin or "", g) for g in game_names()))
    effort = max((load_builtin(location).effort for location in locations), default=0)
    return (Parameter("effort", effort, effort, 1, MOST_EFFORT),) if effort else ()


def _why_unknown(entry: Entry, name: str, known: list[str]) -> str:
    if known:
        return f"{entry.name} has no parameter {quoted(name)}{suggestion(name, known)}"
    advice = "; a bot declares them under `params` in its bot.yaml" if entry.program else ""
    return f"{entry.name} has no parameters, so {quoted(name)} cannot be set{advice}"
