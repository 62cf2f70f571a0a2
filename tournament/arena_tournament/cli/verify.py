"""`tournament verify`."""

from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.reporting.verify import Verification
from arena_tournament.store.reader import Results
from arena_tournament.text.amounts import counted
from arena_tournament.text.terminal import printable


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
) -> None:
    """Replay every stored match by the rules, and check its result."""
    found = Verification()
    with Results(folder, untouched=True) as results:
        for flaw in found.flaws(results.matches(outdated=True)):
            print(printable(flaw))
    for reason, count in found.unchecked.items():
        print(printable(f"{counted(count, 'match', 'matches')} cannot be checked: {reason}."))
    if found.flawed:
        print(f"{found.flawed:,} of {found.checked:,} matches are wrong.")
        raise typer.Exit(1)
    if found.unchecked and not found.checked:
        raise typer.Exit(1)
    which = "The other" if found.unchecked else "All"
    print(f"{which} {found.checked:,} matches replay to their stored results.")
