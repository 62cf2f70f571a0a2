"""Where the organiser's packages come from: their settings of registries and proxies."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, quote, unquote, urlsplit

#: The files in a home folder that say where packages come from.
HOME_SETTINGS = (
    ".cargo/config.toml",
    ".config/go/env",
    ".config/pip/pip.conf",
    ".m2/settings.xml",
    ".npmrc",
    ".pip/pip.conf",
)
REGISTRY_VARIABLES = re.compile(
    r"(?i)GOPROXY|GOSUMDB|NPM_CONFIG_REGISTRY|PIP_((EXTRA_)?INDEX_URL|FIND_LINKS)"
    r"|CARGO_REGISTRIES_\w+_INDEX"
)
#: A tool's own setting of a proxy. Go's GOPROXY is a registry.
PROXY_SETTING = re.compile(r"(?im)^[ \t]*(?:https?[-_.])?proxy[ \t]*[=:][ \t\"']*([^\s\"']*).*$")
_SYSTEM_SETTINGS = ("/etc/maven/settings.xml", "/etc/npmrc", "/etc/pip.conf")
#: How to ask each tool where it goes by itself, the quickest first. pip says so only in its help.
_QUESTIONS = (
    (("go", "env", "GOPROXY"), r".*"),
    (("npm", "config", "get", "registry", "--no-update-notifier", "--logs-max=0"), r".*"),
    ((sys.executable, "-I", "-m", "pip", "install", "--help"), r"\(default https?://[^\s)]+"),
)
_SECONDS_TO_ANSWER = 60
_URL = re.compile(r"https?://[^\s\"'<>,|]+")
_COMMENT = re.compile(r"(?m)^[ \t]*[#;].*$|(?s:<!--.*?-->)")
_PORTS = {"http": 80, "https": 443}
_SHORTEST_SECRET = 4


class Destination(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Registries(NamedTuple):
    #: Each with its address in the settings, less the password.
    addresses: dict[Destination, str]
    #: The organiser's proxy, for `http` and for `https`.
    proxies: dict[str, SplitResult]
    #: The hosts that are reached without a proxy, as in NO_PROXY.
    direct: str
    #: The passwords and tokens in all these.
    secrets: frozenset[str]


def destination_of(url: SplitResult) -> Destination:
    """Raises ValueError."""
    if not url.hostname:
        raise ValueError("it names no host")
    return Destination(url.hostname, url.port or _PORTS.get(url.scheme, 0))


def read_registries() -> Registries:
    files = [*(Path.home() / name for name in HOME_SETTINGS), *map(Path, _SYSTEM_SETTINGS)]
    texts = [_COMMENT.sub("", _text_of(file)) for file in files]
    written = [value for name, value in os.environ.items() if REGISTRY_VARIABLES.fullmatch(name)]
    for text in texts:
        is_xml = text.lstrip().startswith("<")
        written += re.findall("<url>([^<]*)", text) if is_xml else [PROXY_SETTING.sub("", text)]
    urls = list(_split(_URL.findall(" ".join(written))))
    of_tools = [_variable("pip_proxy"), _variable("npm_config_https_proxy")]
    of_tools += [proxy for text in texts for proxy in _proxies_in(text)]
    proxies = {}
    for scheme in _PORTS:
        choices = [_variable(f"{scheme}_proxy"), _variable("all_proxy"), *of_tools]
        whole = (text if "://" in text else f"http://{text}" for text in choices if text)
        if proxy := next(_split(list(whole)), None):
            proxies[scheme] = proxy
    secrets = (url.password or url.username or "" for url in (*urls, *proxies.values()))
    forms = {form for s in secrets if len(s) >= _SHORTEST_SECRET for form in (s, unquote(s))}
    return Registries(_addresses(urls), proxies, _variable("no_proxy"), frozenset(forms))


def default_registries() -> Iterator[tuple[Destination, str]]:
    """Yields where the installed tools go, with an address there. Each is asked when it is due."""
    for command, answer in _QUESTIONS:
        said = " ".join(re.findall(answer, _output_of(command)))
        yield from _addresses(list(_split(_URL.findall(said)))).items()


@cache
def _output_of(command: tuple[str, ...]) -> str:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env=os.environ | {"COLUMNS": "1000", "GOTOOLCHAIN": "local"},
            timeout=_SECONDS_TO_ANSWER,
            errors="replace",
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _addresses(urls: list[SplitResult]) -> dict[Destination, str]:
    return {
        destination_of(url): url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()
        for url in urls
        # Maven blocks plain HTTP by a mirror at this address, which is this machine's.
        if url.hostname != "0.0.0.0"
    }


def _variable(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.upper(), "")


def _text_of(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""


def _split(urls: list[str]) -> Iterator[SplitResult]:
    for url in urls:
        with suppress(ValueError):
            destination_of(parts := urlsplit(url))
            yield parts


def _proxies_in(text: str) -> Iterator[str]:
    yield from (found for found in PROXY_SETTING.findall(text) if found not in ("false", "null"))
    for block in re.findall(r"(?s)<proxy>(.*?)</proxy>", text):
        fields = {name: value.strip() for name, value in re.findall(r"<(\w+)>([^<]*)", block)}
        if "host" in fields and fields.get("active") != "false":
            user = ":".join(quote(fields.get(name, ""), "") for name in ("username", "password"))
            prefix = f"{user}@" if "username" in fields else ""
            yield f"{prefix}{fields['host']}:{fields.get('port', 8080)}"
