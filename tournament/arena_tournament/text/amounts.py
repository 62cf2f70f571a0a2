"""Numbers, times and sizes as people read them."""


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def span_text(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.1f} {unit}".replace(".0 ", " ")
    return f"{max(seconds, 1):.0f} s"


def duration_text(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 2}f} ms"


def percent_text(share: float) -> str:
    """Writes a share in percent, and never rounds to 0% or 100% what is not."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def size_text(size: int) -> str:
    if size < 10 * 2**20:
        return f"{size / 2**10:.4g} KB" if size < 2**20 else f"{size / 2**20:.2g} MB"
    return f"{size / 2**30:g} GB" if size % 2**30 == 0 else f"{size / 2**20:.0f} MB"
