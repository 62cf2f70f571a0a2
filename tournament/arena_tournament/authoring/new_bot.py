"""Writes a new bot's folder from the templates in `arena_bots/starters`.

A bot is made of the layers `every_language`, `LANGUAGE/base` and a strategy, and the .proto files.
The strategy is `LANGUAGE/playouts` if the bot gets the game's kernel, and else `LANGUAGE/GAME` or
`LANGUAGE/any_game`. Its parameters are the same in every language, and `params/` has that part of
bot.yaml. `{{word}}` in a template is filled in. Lines between `{{#kernel}}` and `{{/kernel}}` are
only for a bot with a kernel, and after `{{^kernel}}` only for one without.
"""

import os
import re
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import arena_bots
from arena_games.game import AnyGame
from arena_games.kernel.build import source_files_for_bots
from arena_games.kernel.library import kernel_folder
from arena_games.registry import game_class
from arena_proto.v1 import arena_pb2
from arena_tournament.league.spelling import known_game
from arena_tournament.model.errors import InputError

TEMPLATES = Path(arena_bots.__file__).with_name("starters")
_SECTION = re.compile(r"^\{\{([#^])kernel\}\}\n(.*?)^\{\{/kernel\}\}\n", re.M | re.S)


class Language(NamedTuple):
    title: str
    strategy_file: str
    prerequisites: str
    #: The file that wraps a game's kernel, in a language that can call one.
    wrapper_file: str = ""


LANGUAGES = {
    "python": Language("Python", "bot.py", "only the Python that runs `tournament`"),
    "typescript": Language("TypeScript", "src/strategy.ts", "Node.js 20 or later, with npm"),
    "go": Language("Go", "strategy.go", "Go 1.25 or later and a C compiler", "kernel/kernel.go"),
    "rust": Language(
        "Rust", "src/strategy.rs", "Rust 1.88 or later and a C compiler", "src/kernel.rs"
    ),
    "java": Language("Java", "src/main/java/bot/Strategy.java", "JDK 17 or later and Maven 3.8"),
    "cpp": Language(
        "C++",
        "src/strategy.cc",
        "a C++20 compiler, CMake 3.25 and gRPC (on Debian:\n"
        "`apt-get install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config`)",
        "src/position.h",
    ),
}


def write_starter(folder: Path, language: str, game: str) -> Path:
    """Writes a working bot, and returns the file that holds its strategy."""
    if language not in LANGUAGES:
        raise InputError(
            f"there is no starter in {language!r}. Choose from {', '.join(LANGUAGES)}; "
            "a bot in any other language can use `protocol: stdio`"
        )
    try:
        rules = game_class(known_game(game))
    except ValueError as error:
        raise InputError(str(error)) from None
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", Path(os.path.abspath(folder)).name).strip("-.")
    files = _render(language, rules, name[:40] or "bot")
    _check_free(folder, set(files))
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder / LANGUAGES[language].strategy_file


def _render(language: str, rules: type[AnyGame], name: str) -> dict[str, str]:
    kernel = _kernel_files(rules) if LANGUAGES[language].wrapper_file else {}
    layers = ("playouts",) if kernel else (rules.name, "any_game")
    strategy = next(filter(Path.is_dir, (TEMPLATES / language / layer for layer in layers)), None)
    schema, schema_file = rules.codec.schema.DESCRIPTOR, _schema_file(rules.codec.schema)
    # Only Python has the game's message types without generating them.
    if strategy is None or not (language == "python" or (schema_file and schema.package)):
        raise InputError(
            f"there is no {language} starter for {rules.name}: use `--language python`, or "
            "`protocol: stdio` in any language"
        )
    templates = {
        # Under its real name it would rule the checkout and the wheel, too.
        re.sub("^gitignore$", ".gitignore", path.relative_to(layer).as_posix()): _read(path)
        for layer in (TEMPLATES / "every_language", TEMPLATES / language / "base", strategy)
        for path in layer.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    words = {
        "name": name,
        "game": rules.name,
        "title": rules.title,
        "language": LANGUAGES[language].title,
        "strategy_file": LANGUAGES[language].strategy_file,
        "prerequisites": LANGUAGES[language].prerequisites,
        "wrapper_file": LANGUAGES[language].wrapper_file,
        "schema": schema.name.removesuffix(".proto"),
        "package": schema.package,
        "namespace": schema.package.replace(".", "::"),
        "command": re.findall("(?m)^command: (.*)", templates["bot.yaml"])[0],
    }
    templates["bot.yaml"] += _read(TEMPLATES / "params" / f"{strategy.name}.yaml")
    files = {path: _fill(text, words, bool(kernel)) for path, text in templates.items()}
    return files | kernel | _schema_file(arena_pb2) | schema_file


def _fill(template: str, words: dict[str, str], has_kernel: bool) -> str:
    text = _SECTION.sub(lambda found: found[2] if (found[1] == "#") == has_kernel else "", template)
    return re.sub(r"\{\{(\w+)\}\}", lambda found: words[found[1]], text)


def _kernel_files(rules: type[AnyGame]) -> dict[str, str]:
    """The C sources of the game's kernel. A game may have none, or not ship them."""
    folder = kernel_folder(rules)
    if folder is None or not any(folder.glob("*.c")):
        return {}
    return {f"kernel/{file.name}": _read(file) for file in source_files_for_bots(folder)}


def _schema_file(schema: ModuleType) -> dict[str, str]:
    """The .proto file beside a generated module. Another package's game may not ship one."""
    name = schema.DESCRIPTOR.name
    source = Path(str(schema.__file__)).with_name(Path(name).name)
    return {f"proto/{name}": _read(source)} if source.is_file() else {}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _check_free(folder: Path, paths: set[str]) -> None:
    """Refuses a folder that is in use. Hidden files may be there already, as after `git init`."""
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise InputError(f"{existing} is not a folder")
    for name in sorted(os.listdir(folder)) if existing == folder else ():
        if name[0] != "." or name in paths:
            raise InputError(f"{folder} is not empty (it holds {name}): name a new folder")
