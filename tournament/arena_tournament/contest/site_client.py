"""A contest's site, as a team's own machine calls it."""

import json
import secrets
import ssl
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from arena_tournament.model.errors import ArenaError, InputError
from arena_tournament.remote.endpoint import Address
from arena_tournament.text.address import split_address

#: In seconds, for each step of a request.
_PATIENCE = 120
_LONGEST_ANSWER = 8 * 2**20
#: What a proxy answers while the site behind it is away.
_AWAY = (502, 503, 504)


class UnreachableError(ArenaError):
    """The site gave no answer. It may have had the request."""


class _NoRedirects(request.HTTPRedirectHandler):
    """Follows none, since the token would go along."""

    def redirect_request(self, *arguments: object) -> None:
        return None


class SiteClient:
    def __init__(self, url: str, token: str, ca: Path | None, insecure: bool) -> None:
        self.url, host = _site_and_host(url)
        is_local = host == "localhost" or Address(host, 0).loopback
        if self.url.startswith("http:") and not is_local and not insecure:
            raise InputError(
                f"{self.url} has no TLS, so others could read your token: use https://. On a "
                "network that you trust, add --insecure."
            )
        self._token = token
        self._opener = request.build_opener(
            _NoRedirects,
            request.HTTPSHandler(context=_tls_context(ca)),
            request.ProxyHandler({} if is_local else None),
        )

    def get(self, path: str) -> dict[str, Any]:
        return self._ask(request.Request(self.url + path))

    def upload(self, name: str, content: bytes) -> dict[str, Any]:
        boundary = secrets.token_hex(16)
        name = "".join(c if c.isprintable() and c not in '"\\' else "_" for c in name)
        field = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"'
        body = b"".join([f"{field}\r\n\r\n".encode(), content, f"\r\n--{boundary}--\r\n".encode()])
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._ask(request.Request(f"{self.url}/api/submissions", body, headers))

    def _ask(self, asked: request.Request) -> dict[str, Any]:
        asked.add_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(asked, timeout=_PATIENCE) as response:
                answer = _object_in(response.read(_LONGEST_ANSWER))
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except (OSError, HTTPException) as error:
            raise self._failure(getattr(error, "reason", error)) from error
        if answer is None:
            raise InputError(f"{self.url} is not a contest's site: check --to")
        return answer

    def _refusal(self, error: HTTPError) -> ArenaError:
        body = error.read(_LONGEST_ANSWER)
        if said := (_object_in(body) or {}).get("error"):
            return (
                InputError(f"ARENA_TEAM_TOKEN: {said}") if error.code == 401 else ArenaError(said)
            )
        status = f"{self.url} answered with status {error.code}"
        if error.code in _AWAY:
            return UnreachableError(f"{status}: its ladder does not seem to be running")
        if place := error.headers.get("Location"):
            return InputError(
                f"{self.url} leads on to {place}: if that is the site, give it to --to"
            )
        if error.code == 413:
            return ArenaError(f"{status}: its proxy takes no file so large; tell the organiser")
        if error.headers.get_content_type() == "text/plain":
            return ArenaError(f"{status}: {body[:200].decode(errors='replace').strip()}")
        return InputError(f"{status}, and not as a contest's site: check --to")

    def _failure(self, reason: object) -> ArenaError:
        if isinstance(reason, ssl.SSLCertVerificationError):
            return ArenaError(
                f"the certificate of {self.url} cannot be trusted ({reason.verify_message}). If "
                "it is self-signed, get it from the organiser and give it to --ca."
            )
        cause = getattr(reason, "strerror", None) or reason
        return UnreachableError(f"cannot reach {self.url}: {cause}")


def _site_and_host(url: str) -> tuple[str, str]:
    """Takes the address of any of the site's pages, an invitation's link too."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
        if parts.scheme in ("http", "https") and (address := split_address(parts.netloc)):
            return f"{parts.scheme}://{parts.netloc.encode('idna').decode()}", address[0]
    except ValueError:
        pass
    shown = url.partition("#")[0]
    raise InputError(f"--to needs an address such as https://arena.example.org, not {shown!r}")


def _tls_context(ca: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca)
    except ssl.SSLError:
        raise InputError(f"{ca} holds no certificate in PEM") from None
    except OSError as error:
        raise InputError(f"cannot read {ca}: {error.strerror}") from error


def _object_in(body: bytes) -> dict[str, Any] | None:
    try:
        found = json.loads(body)
    except ValueError:
        return None
    return found if isinstance(found, dict) else None
