import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_tournament.text.spreadsheet import original_text, spreadsheet_text


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@SUM(A1)", "\ta", " =1", "＝1", "'=1"])
def test_a_formula_becomes_text(name):
    assert spreadsheet_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["ada", "a=b", "'tis", "007", ""])
def test_other_names_stay_as_they_are(name):
    assert spreadsheet_text(name) == original_text(name) == name


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("'=-@ \ta", max_size=5))
def test_every_name_can_be_had_back(name):
    assert original_text(spreadsheet_text(name)) == name


def test_a_terminal_is_given_nothing_to_obey():
    assert spreadsheet_text("a\x1b[2J\x9b\r\u202eb") == r"a\x1b[2J\x9b\r\u202eb"
