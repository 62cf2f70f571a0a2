"""HOST:PORT, as people type it and as it is shown."""

from urllib.parse import urlsplit


def split_address(text: str) -> tuple[str, int | None] | None:
    """Returns the host and the port of HOST[:PORT], or None if the text is not of that form."""
    try:
        parts = urlsplit(f"//{text}")
        if parts.hostname and parts.netloc == text and "@" not in text:
            return parts.hostname, parts.port
    except ValueError:
        pass
    return None


def address_text(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
