"""`tournament compare`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena_tournament.model.errors import InputError, SettingError
from arena_tournament.ratings.sequential import Hypotheses
from arena_tournament.text.terminal import notify


class Model(StrEnum):
    LOGISTIC = "logistic"
    NORMALIZED = "normalized"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def compare(
    first: Annotated[
        str,
        typer.Argument(
            metavar="A",
            help="The bot on test: a path, PATH@git-ref, builtin:NAME or the name of an entry of "
            "--league. It may end in :PARAMETER=VALUE,...",
        ),
    ],
    second: Annotated[str, typer.Argument(metavar="B", help="The bot to measure it against.")],
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="A game, or a board of --league.  [default: the only one that both play]",
        ),
    ] = None,
    league: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use this league's clocks, limits and options."),
    ] = None,
    elo0: Annotated[
        float, typer.Option(metavar="ELO", help="A gain that should fail the test.")
    ] = Hypotheses.elo0,
    elo1: Annotated[
        float, typer.Option(metavar="ELO", help="A gain that should pass it.")
    ] = Hypotheses.elo1,
    alpha: Annotated[
        float, typer.Option(metavar="RATE", help="How often a gain of --elo0 may pass.")
    ] = Hypotheses.alpha,
    beta: Annotated[
        float, typer.Option(metavar="RATE", help="How often a gain of --elo1 may fail.")
    ] = Hypotheses.beta,
    model: Annotated[
        Model, typer.Option(case_sensitive=False, help="The unit of --elo0 and --elo1.")
    ] = Model.LOGISTIC,
    max_matches: Annotated[
        int, typer.Option(min=2, max=10_000_000, metavar="N", help="End undecided after so many.")
    ] = 20_000,
    unpaired: Annotated[
        bool, typer.Option("--unpaired", help="Deal afresh for every match.")
    ] = False,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help="Makes the deals repeatable. Bots with other names get other deals, unless you "
            "add --same-deals.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the matches here, to replay or to continue from."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Play on N cores, on Ray.  [default: 1, without Ray]"
        ),
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the result.")
    ] = Format.TEXT,
    same_deals: Annotated[
        bool,
        typer.Option("--same-deals", help="Let --seed deal the same cards whichever bots play."),
    ] = False,
) -> None:
    """Play two bots against each other until it is clear whether A is the stronger."""
    try:
        hypotheses = Hypotheses(elo0, elo1, alpha, beta, model.value)
    except SettingError as error:
        raise InputError(error.naming("--{}".format)) from None
    if same_deals and seed is None:
        raise InputError("--same-deals needs a --seed, which says what the deals are")

    from arena_tournament.authoring.compare.comparison import Comparison, run_comparison
    from arena_tournament.authoring.compare.report import as_json, as_text

    terms = game, hypotheses, max_matches, league, not unpaired, seed
    duel, tally = run_comparison(Comparison((first, second), *terms, out, workers, same_deals))
    print(json.dumps(as_json(duel, tally)) if format == Format.JSON else as_text(tally), flush=True)
    if tally.interrupted:
        if out:
            notify("Run the same command again to continue.")
        raise KeyboardInterrupt
