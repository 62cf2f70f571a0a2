"""The keys of league.yaml and bot.yaml, and what is said about a wrong one."""

from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from arena_tournament.league import values
from arena_tournament.league.document import Document, Place
from arena_tournament.league.parameters import MOST_EFFORT, split_values
from arena_tournament.league.spelling import quoted, suggestion
from arena_tournament.league.values import Several, one_of, whole_number
from arena_tournament.model.errors import InputError
from arena_tournament.model.league import Sandbox
from arena_tournament.model.stage import Format

MOST_TABLES = 1_000_000
MOST_BATCH = 4096
BUILTIN_PREFIX = "builtin:"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    #: Where its keys are written, for the message about one that is written elsewhere.
    where: ClassVar[str]

    @classmethod
    def written_out(cls, word: str) -> object:
        """The keys that a single word stands for."""
        return word

    @classmethod
    def with_implied_keys(cls, given: dict[str, Any]) -> dict[str, Any]:
        return given

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if isinstance(given, str):
            return cls.written_out(given)
        if not isinstance(given, dict):
            return given
        return {
            key: value
            for key, value in cls.with_implied_keys(given).items()
            if key not in cls.model_fields
            or not values.is_null(value)
            or (key == "name" and value.lower() == "null")
        }


def _one_anchor(ratings: dict[str, float]) -> dict[str, float]:
    if len(ratings) != 1:
        raise ValueError("name one bot and its rating, as in {random: 1000}")
    return ratings


Anchor = Annotated[dict[values.Name, values.Rating], AfterValidator(_one_anchor)]


class StageSection(Section):
    where = "on a stage, under `stages`"

    format: Annotated[str, one_of(*(format.value for format in Format))]
    deals: Annotated[int, whole_number(1, 10**9)] | None = None
    advance: Annotated[int, whole_number(1, 10**6)] | None = None
    seeds: values.Names = []
    groups: Annotated[int, whole_number(1, 10**6)] = 1
    rounds: Annotated[int, whole_number(1, 100)] | None = None
    third_place: values.Truth = False
    extra_deals: Annotated[int, whole_number(0, 10**9)] | None = None

    @classmethod
    def written_out(cls, word: str) -> object:
        return {"format": word}


class BoardSection(Section):
    where = "on a board, under `games`"

    game: values.GameName
    name: values.Name | None = None
    bots: values.Names | None = None
    players: Annotated[int, whole_number(1, 1000)] | None = None
    deals: Annotated[int, whole_number(1, 10**9)] = 100
    options: Annotated[dict[str, Any], BeforeValidator(values.typed)] = {}
    tables: Annotated[int, whole_number(1, MOST_TABLES)] | None = None
    gauntlet: values.Names = []
    stages: Several[StageSection] = []
    seeds: values.Names = []
    anchor: Anchor | None = None

    @classmethod
    def written_out(cls, word: str) -> object:
        return {"game": word}


class GrantsSection(Section):
    python: values.Text | None = None
    mounts: Several[values.Text] = []
    network: values.Truth = False
    env: Several[values.Variable] = []
    memory: values.Memory | None = None
    threads: Annotated[int, whole_number(1, 1024)] | None = None
    move_time: values.Duration | None = None
    time_bank: values.DurationOrZero | None = None
    start_time: values.Duration | None = None


class EntrySection(GrantsSection):
    where = "on an entry, under `bots`"

    name: values.Name | None = None
    builtin: values.BuiltinName | None = None
    path: values.Text | None = None
    remote: values.Truth = False
    effort: Annotated[int, whole_number(1, MOST_EFFORT)] | None = None
    games: Several[values.GameName] = []
    withdrawn: values.Withdrawal = None
    params: dict[str, Any] = {}

    @classmethod
    def written_out(cls, word: str) -> object:
        if word.startswith(BUILTIN_PREFIX):
            try:
                bot, params = split_values(word)
            except InputError as error:
                raise ValueError(str(error)) from None
            return {"builtin": bot.removeprefix(BUILTIN_PREFIX), "params": params}
        return {"path": word}


class ContestSection(Section):
    where = "under `contest`"

    roster: values.Text | None = None
    closes: values.Moment | None = None
    submissions_a_day: Annotated[int, whole_number(1, 10**6)] | None = None
    submission_size: values.FileSize | None = None


class LeagueSection(Section):
    where = "at the top level of the league file"

    @classmethod
    def with_implied_keys(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Lets `contest` stand without keys of its own, and without `bots`."""
        if "contest" not in given:
            return given
        contest, bots = given["contest"], given.get("bots")
        if values.is_null(contest) or values.typed(contest) is True:
            contest = {}
        elif values.typed(contest) is False:
            return {key: value for key, value in given.items() if key != "contest"}
        return given | {
            "contest": contest,
            "bots": [] if bots is None or values.is_null(bots) else bots,
        }

    games: Several[BoardSection]
    bots: Several[EntrySection]
    contest: ContestSection | None = None
    name: values.Name | None = None
    seed: values.Text | None = None
    move_time: values.Duration | None = None
    time_bank: values.DurationOrZero | None = None
    start_time: values.Duration | None = None
    remote_wait: values.DurationOrZero | None = None
    batch: Annotated[int, whole_number(1, MOST_BATCH)] | None = None
    paired: values.Truth | None = None
    lend_builtins: values.Truth | None = None
    memory: values.Memory | None = None
    sandbox: Annotated[Sandbox, one_of(*get_args(Sandbox))] | None = None
    anchor: Anchor | None = None


class BotSection(Section):
    where = "in the bot's own bot.yaml"

    command: values.Command
    name: values.Name | None = None
    games: Several[values.GameName] = []
    build: values.BuildCommand = ()
    include: Several[values.IncludePattern] = []
    protocol: Annotated[Literal["grpc", "stdio"], one_of("grpc", "stdio")] = "grpc"
    authors: Several[values.Line] = []
    description: values.Paragraph = ""
    url: values.WebAddress = ""
    params: dict[str, Any] = {}


Root = TypeVar("Root", LeagueSection, BotSection)
_SECTION_UNDER: dict[str | int, type[Section]] = {
    "games": BoardSection,
    "bots": EntrySection,
    "contest": ContestSection,
    "stages": StageSection,
}


def validated(document: Document, root: type[Root]) -> Root:
    """The document's values in their types, or an InputError with all that is wrong with them."""
    try:
        return root.model_validate(document.values)
    except ValidationError as error:
        problems = error.errors(include_url=False)
    unknown = [problem["loc"] for problem in problems if problem["type"] == "extra_forbidden"]
    misspelt = {(place[:-1], _unknown_key(root, place)) for place in unknown[:100]}
    for problem in problems[:1000]:
        place = tuple(step for step in problem["loc"] if step != "[key]")
        if problem["type"] == "extra_forbidden":
            document.complain(place, _unknown_key(root, place))
        elif problem["type"] == "missing":
            meant = f"unknown key; did you mean {quoted(place[-1])}?"
            if (place[:-1], meant) not in misspelt:
                document.complain(place, "this key is required")
        elif problem["type"] == "value_error":
            document.complain(place, str(problem["ctx"]["error"]))
        else:
            document.complain(place, _wrong_shape(problem["type"], problem["input"]))
    document.raise_problems()
    raise AssertionError("pydantic refused the document without a reason")


def _unknown_key(root: type[Section], place: Place) -> str:
    key = str(place[-1])
    above = [step for step in place[:-1] if step in _SECTION_UNDER]
    section = _SECTION_UNDER[above[-1]] if above else root
    if section is BotSection and key in GrantsSection.model_fields:
        return "only the league can give this: ask the organiser to set it on the bot's entry"
    sections: list[type[Section]] = [LeagueSection, *_SECTION_UNDER.values(), BotSection]
    homes = [other.where for other in sections if key in other.model_fields]
    hint = suggestion(key, section.model_fields)
    if homes and not {key + "s", key.removesuffix("s")} & section.model_fields.keys():
        return f"this key belongs {' or '.join(homes)}"
    if ":" in key:
        return "unknown key; put a space after the colon"
    return f"unknown key{hint}"


def _wrong_shape(kind: str, found: object) -> str:
    if isinstance(found, list | dict):
        shown = "a list" if isinstance(found, list) else "keys and values"
    else:
        shown = quoted(found)
    expected = "a list, each item after a dash" if kind == "list_type" else "`key: value` pairs"
    return f"expected {expected}, found {shown}"
