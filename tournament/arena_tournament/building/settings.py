"""What a confined build gets of the organiser's variables and tools' settings."""

import os
import re
from pathlib import Path

from arena_tournament.building.registries import HOME_SETTINGS, PROXY_SETTING, REGISTRY_VARIABLES

HOME = "/run/home"
_SYSTEM_SETTINGS = (
    *("maven", "npmrc", "pip.conf", "gai.conf", "nsswitch.conf", "services"),
    *("ssl/certs", "pki/java", "pki/ca-trust", "pki/tls/certs"),
)
#: Variables that name a file or folder, which is shown too.
_PATH_VARIABLES = re.compile(
    "SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|(GIT_SSL|CARGO_HTTP)_CAINFO"
    "|PIP_(CERT|FIND_LINKS)|JAVA_HOME|GOROOT|RUSTUP_HOME"
)
_PLAIN_VARIABLES = re.compile(
    "(?i)PATH|GONO(PROXY|SUMDB)|GO(FLAGS|TOOLCHAIN)|PIP_(NO_INDEX|TRUSTED_HOST|DEFAULT_TIMEOUT)"
    "|RUSTUP_(TOOLCHAIN|AUTO_INSTALL)|CMAKE_PREFIX_PATH"
)
_PROXY_VARIABLES = re.compile("(?i)(HTTPS?|ALL|NO)_PROXY")
#: The tools' own variables outrank any proxy in their settings under /etc.
_LEADING_TO_THE_GUARD = (
    *("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"),
    *("PIP_PROXY", "npm_config_proxy", "npm_config_https_proxy", "CARGO_HTTP_PROXY"),
)
#: What is cut from the files: credentials, and the places of the organiser's own caches.
_PRIVATE_SETTINGS = re.compile(
    r"(?im)^[^=\n<]*(auth|token|password|key|cache|gopath|prefix|target-dir)[^=\n]*=.*$"
    r"|(?s:<(servers|localRepository|password|[\w.-]*(?:passphrase|token))>.*?</\2>)"
)
_OTHER_PROXY_SETTINGS = re.compile(
    r"(?im)^[ \t]*no-?proxy[ \t]*=.*$|(?s:<!--.*?-->|<proxies>.*?</proxies>)|<proxies\s*/>"
)
_MAVEN_SETTINGS = ".m2/settings.xml"
_MAVEN_PROXY = (
    "<proxy><id>arena-{0}</id><protocol>{0}</protocol>"
    "<host>127.0.0.1</host><port>{1}</port></proxy>"
)


def environment(guard_port: int | None) -> dict[str, str]:
    """Makes a build's environment from an allow-list, because the organiser's may hold secrets."""
    env = {"HOME": HOME, "LANG": "C.UTF-8", "RUSTUP_HOME": str(Path.home() / ".rustup")}
    allowed = [_PLAIN_VARIABLES, _PATH_VARIABLES, REGISTRY_VARIABLES]
    if guard_port is None:
        allowed.append(_PROXY_VARIABLES)
    else:
        env |= dict.fromkeys(_LEADING_TO_THE_GUARD, f"http://127.0.0.1:{guard_port}")
        env["GRADLE_OPTS"] = " ".join(
            f"-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={guard_port}"
            for scheme in ("http", "https")
        )
    return env | {k: v for k, v in os.environ.items() if any(p.fullmatch(k) for p in allowed)}


def settings_paths(env: dict[str, str]) -> list[Path]:
    """Lists the system's settings, and what the variables name."""
    named = [value for name, value in env.items() if _PATH_VARIABLES.fullmatch(name)]
    named += [place.removeprefix("file://") for place in env.get("PIP_FIND_LINKS", "").split()]
    return [*(Path("/etc", name) for name in _SYSTEM_SETTINGS), *map(Path, named)]


def furnish(home: Path, guard_port: int | None) -> None:
    """Makes a build's home, with copies of the organiser's settings."""
    texts = {} if guard_port is None else {_MAVEN_SETTINGS: "<settings></settings>"}
    for name in HOME_SETTINGS:
        if (source := Path.home() / name).is_file() and source.stat().st_size:
            texts[name] = _PRIVATE_SETTINGS.sub("", source.read_text(errors="surrogateescape"))
    if guard_port is not None:
        texts = {
            k: _OTHER_PROXY_SETTINGS.sub("", PROXY_SETTING.sub("", v)) for k, v in texts.items()
        }
        # Maven reads no variable for a proxy.
        proxies = "".join(_MAVEN_PROXY.format(scheme, guard_port) for scheme in ("https", "http"))
        maven = re.sub(r"(<settings\b[^>]*)/>", r"\1></settings>", texts[_MAVEN_SETTINGS])
        texts[_MAVEN_SETTINGS] = maven.replace(
            "</settings>", f"<proxies>{proxies}</proxies></settings>"
        )
    home.mkdir()
    for name, text in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, errors="surrogateescape")
