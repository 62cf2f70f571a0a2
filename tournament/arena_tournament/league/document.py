"""A YAML file as plain values that remember their lines, and the problems found in it.

Every scalar stays text until a key's type says otherwise, so `no` and `007` are good names.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from arena_tournament.league.spelling import quoted
from arena_tournament.league.text_file import read_text
from arena_tournament.model.errors import InputError
from arena_tournament.text.terminal import notify

MOST_DEPTH = 20
MOST_ALIASES = 10_000
#: Counted with every alias written out.
MOST_VALUES = 100_000
_MOST_PROBLEMS_SHOWN = 20

#: The keys and list positions that lead to a value.
Place = tuple[str | int, ...]


class Unquoted(str):
    """A scalar written without quotes, which may stand for a number, a truth value or nothing."""


class _Node(NamedTuple):
    line: int
    content: "str | list[_Node] | dict[str, _Node]"
    size: int = 1
    height: int = 0


class Document:
    def __init__(self, path: Path, shown: str, most_bytes: int) -> None:
        """Reads the file, which messages call `shown`. Raises InputError unless it is YAML."""
        self._shown = shown
        self._root = _parse(read_text(path, shown, most_bytes), shown)
        self._problems: list[tuple[int, str]] = []
        self.values: Any = _plain(self._root)

    def line(self, place: Place) -> int:
        """The line of a value, or of the nearest one that would hold it."""
        node = self._root
        for step in place:
            if isinstance(node.content, dict) and step in node.content:
                node = node.content[str(step)]
            elif isinstance(node.content, list) and isinstance(step, int):
                node = node.content[step]
            else:
                break
        return node.line

    def describe(self, place: Place, message: str) -> str:
        keys = ".".join(step[:80] for step in place if isinstance(step, str))
        return ": ".join(filter(None, (f"{self._shown}:{self.line(place)}", keys, message)))

    def warn(self, place: Place, message: str) -> None:
        notify(f"warning: {self.describe(place, message)}")

    def complain(self, place: Place, message: str) -> None:
        """Notes a problem, so that one message can give them all."""
        self._problems.append((self.line(place), self.describe(place, message)))

    def raise_problems(self) -> None:
        problems = list(dict.fromkeys(text for _, text in sorted(self._problems)))
        if len(problems) == 1:
            raise InputError(problems[0])
        if problems:
            lines = [f"{self._shown} has {len(problems)} problems:"]
            lines += problems[:_MOST_PROBLEMS_SHOWN]
            if len(problems) > _MOST_PROBLEMS_SHOWN:
                lines.append(f"and {len(problems) - _MOST_PROBLEMS_SHOWN} more")
            raise InputError("\n  ".join(lines))


def _plain(node: _Node) -> Any:
    if isinstance(node.content, dict):
        return {key: _plain(child) for key, child in node.content.items()}
    if isinstance(node.content, list):
        return [_plain(child) for child in node.content]
    return node.content


def _parse(text: str, shown: str) -> _Node:
    # Text copied from a web page is indented with no-break spaces, which YAML takes for letters.
    text = text.replace("\xa0", " ") if re.search(r"(?m)^[ -]*\xa0|:\xa0", text) else text
    try:
        return _Composer(YAML(typ="safe", pure=True).parse(text), shown).document()
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        character = ascii(text[error.position])
        raise InputError(f"{shown}:{line}: the control character {character} is not YAML") from None
    except MarkedYAMLError as error:
        raise InputError(f"{shown}:{_syntax_problem(error, text.split(chr(10)))}") from None
    # The parser lets the last three out for a wrong %YAML line or an escape beyond Unicode.
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        raise InputError(f"{shown}: this is not valid YAML: {error}") from None


def _syntax_problem(error: MarkedYAMLError, lines: list[str]) -> str:
    context, problem = error.context or "", error.problem or ""
    # An unclosed bracket or quote is noticed far below the line that needs the change.
    unclosed = any(word in context for word in ("flow", "quoted", "simple key"))
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    number = min(mark.line, len(lines) - 1)
    line = lines[number]
    if "\t" in line:
        advice = "YAML does not allow a tab here: use spaces"
    elif line.startswith("```"):
        advice = "remove the Markdown fences around the text"
    elif "escape" in problem:
        advice = "put text with backslashes in 'single quotes'"
    elif "alias" in context:
        advice = "put a value that starts with * in quotes"
    elif "simple key" in context:
        advice = "a key needs a colon and a space after it"
    elif unclosed:
        advice = "check that each bracket and quote is closed"
    else:
        advice = "check the indentation, and put a value that holds ': ' in quotes"
    return f"{number + 1}: {quoted(line.strip())} is not valid YAML ({problem}); {advice}"


class _Composer:
    """Builds the tree from the parser's events, so that a limit stops the work early."""

    def __init__(self, stream: Iterator[Any], shown: str) -> None:
        self._stream = stream
        self._shown = shown
        self._anchors: dict[str, _Node] = {}
        self._values = self._aliases = 0

    def document(self) -> _Node:
        root = None
        for event in self._stream:
            if isinstance(event, events.DocumentStartEvent):
                node = self._node(next(self._stream), 0)
                if node.content == "":
                    continue
                if root is not None:
                    raise self._error(node.line, "a second document starts here: remove the ---")
                root = node
        return root or _Node(1, {})

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self._shown}:{line}: {message}")

    def _node(self, event: Any, depth: int) -> _Node:
        line, values_before = event.start_mark.line + 1, self._values
        is_alias = isinstance(event, events.AliasEvent)
        node = self._alias(event.anchor, line) if is_alias else _Node(line, "")
        self._values += node.size
        if self._values > MOST_VALUES:
            limit = f"more than the limit of {MOST_VALUES:,} values, with its aliases written out"
            raise self._error(line, f"the file holds {limit}")
        if depth + node.height > MOST_DEPTH:
            raise self._error(line, f"values are nested beyond the limit of {MOST_DEPTH} levels")
        if is_alias:
            return node
        if event.tag is not None and not str(event.tag).endswith((":str", ":int", ":float")):
            raise self._error(line, f"the YAML tag {quoted(event.tag)} has no meaning here")
        if isinstance(event, events.ScalarEvent):
            is_text = event.style or str(event.tag).endswith(":str")
            text = self._whole_characters(event.value, line)
            node = _Node(line, text if is_text else Unquoted(text))
            # A long text costs as much as many values each time that an alias repeats it.
            self._values += len(text) // 100
        elif isinstance(event, events.SequenceStartEvent):
            items = list(self._children(depth))
            node = _Node(line, items, height=1 + max((i.height for i in items), default=0))
        else:
            pairs = self._mapping(self._children(depth))
            node = _Node(line, pairs, height=1 + max((v.height for v in pairs.values()), default=0))
        node = node._replace(size=self._values - values_before)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _whole_characters(self, text: str, line: int) -> str:
        """Joins the halves of surrogate pairs.

        JSON writes a character beyond U+FFFF as two escapes, which the parser leaves apart.
        """
        try:
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise self._error(line, f"{quoted(text)} holds half of a character") from None

    def _alias(self, anchor: str, line: int) -> _Node:
        self._aliases += 1
        if self._aliases > MOST_ALIASES:
            raise self._error(line, f"the file has more than the limit of {MOST_ALIASES:,} aliases")
        if anchor not in self._anchors:
            raise self._error(
                line,
                f"{quoted('*' + anchor)} is a YAML alias with no anchor before it; "
                "if it is a pattern, put it in quotes",
            )
        return self._anchors[anchor]._replace(line=line)

    def _children(self, depth: int) -> Iterator[_Node]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, children: Iterator[_Node]) -> dict[str, _Node]:
        own: dict[str, _Node] = {}
        merged: dict[str, _Node] = {}
        for key in children:
            value = next(children)
            if not isinstance(key.content, str):
                raise self._error(key.line, "a key must be a word, not a list or a mapping")
            if key.content == "<<" and isinstance(key.content, Unquoted):
                for source in value.content if isinstance(value.content, list) else [value]:
                    if not isinstance(source.content, dict):
                        raise self._error(key.line, "<< merges only mappings")
                    merged = source.content | merged
            elif key.content in own:
                first = own[key.content].line
                raise self._error(
                    key.line, f"duplicate key {quoted(key.content)}: it is also on line {first}"
                )
            else:
                own[str(key.content)] = value._replace(line=key.line)
        return merged | own
