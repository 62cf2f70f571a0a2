import re

import pytest

from arena_tournament.launch import snapshot_files
from arena_tournament.league import (
    boards,
    bot_file,
    document,
    entries,
    league_file,
    schema,
    spelling,
    values,
)
from arena_tournament.model.errors import InputError
from support.reference import CHECKOUT

PAGE = (CHECKOUT / "docs/league-file.md").read_text()


def examples(file_name):
    return re.findall(rf"```yaml\n# {file_name}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("text", examples("league.yaml"), ids=lambda text: str(len(text)))
def test_each_example_is_a_league(tmp_path, text):
    (bot,) = examples("bot.yaml")
    files = {"league.yaml": text, "entries/ada/bot.yaml": bot, "weights/net.pt": ""}
    for name in ("class-of-2027/cy.py", "environments/torch/bin/python", *files):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(files.get(name, ""))
        (tmp_path / name).chmod(0o755)
    league = league_file.read_league(tmp_path / "league.yaml")
    assert "ada" in league.boards[0].bots
    assert not any(entry.defect for entry in league.entries)


def test_no_example_goes_unread():
    assert PAGE.count("```yaml") == len(examples("league.yaml")) + 1


def test_every_key_has_a_row():
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", PAGE, re.MULTILINE))
    for section in (
        schema.LeagueSection,
        schema.BoardSection,
        schema.ContestSection,
        schema.EntrySection,
        schema.BotSection,
    ):
        assert [key for key in section.model_fields if f"`{key}`" not in first_cells] == []


def test_the_message_is_the_real_one(tmp_path):
    (tmp_path / "league.yaml").write_text("move-time: 1\ngames:\n- game: hanamikoj\nbots: []")
    with pytest.raises(InputError) as caught:
        league_file.read_league(tmp_path / "league.yaml")
    assert str(caught.value).replace(f"{tmp_path}/", "") in PAGE


def test_the_limits_are_the_real_ones():
    stated = re.findall(r"\| ([\d,]+)[^|]* \|$", PAGE.partition("## Limits")[2], re.MULTILINE)
    assert [int(number.replace(",", "")) for number in stated] == [
        league_file.MOST_BYTES >> 10,
        bot_file.MOST_BYTES >> 10,
        document.MOST_ALIASES,
        document.MOST_VALUES,
        document.MOST_DEPTH,
        entries.MOST_BOTS,
        boards.MOST_BOARDS,
        boards.MOST_SEATS,
        schema.MOST_TABLES,
        boards.MOST_MATCHES,
        spelling.MOST_NAME_LENGTH,
        snapshot_files.MOST_BYTES >> 20,
        snapshot_files.MOST_FILES,
        snapshot_files.MOST_DEPTH,
        values.MOST_SECONDS,
        schema.MOST_BATCH,
    ]
