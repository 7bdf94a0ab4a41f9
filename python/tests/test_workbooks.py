import json
from pathlib import Path

import openpyxl
import pytest
from conftest import ROOT, command

from oddsmith import LimitError, odds

LABELS = ["=1+1", "épée", "1/6", "'[a]:*?'", "History", "ÉPÉE", "_x0041_", "a long label " * 9]


def read(*arguments):
    """Each sheet of what a command writes, and the JSON of the same."""
    assert command(*arguments, "--output", "odds.xlsx").returncode == 0
    sheets = openpyxl.load_workbook("odds.xlsx").worksheets
    return sheets, json.loads(command(*arguments, "--format", "json").stdout)


def columns(sheet):
    """The cells under each heading. The headings are the last of what is frozen."""
    all_columns = sheet.iter_cols(min_row=sheet[sheet.freeze_panes].row - 1)
    return {heading.value: cells for heading, *cells in all_columns}


def values(sheet):
    return {heading: [it.value for it in cells] for heading, cells in columns(sheet).items()}


def each(entries, key):
    return [it[key] for it in entries]


def test_a_workbook_equals_the_json():
    program = " ".join(f'output {n}d6 - 9 named "{it}"' for n, it in enumerate(LABELS, 5))
    sheets, document = read("odds", program, "--exact", "--digits=1")
    assert [it["A1"].value for it in sheets] == LABELS
    for sheet, output in zip(sheets, document["outputs"], strict=True):
        entries = output["distribution"]
        assert values(sheet) == {
            "value": each(entries, "value"),
            "chance": each(entries, "probability"),
            "fraction": each(entries, "fraction"),
        }
        assert all(it.number_format.endswith("0.0%") for it in columns(sheet)["chance"])
        assert sheet["A1"].data_type == columns(sheet)["fraction"][0].data_type == "s"
        [[series]] = [chart.series for chart in sheet._charts]
        assert series.val.numRef.f.endswith(f"$B$4:$B${len(entries) + 3}")


def test_outcomes_stay_what_they_are():
    [sheet], _ = read("odds", 'd{"=1+1", "007", exact(1/3), 2.5, 9007199254740993}')
    assert values(sheet)["value"] == ["=1+1", "007", "1/3", 2.5, "9007199254740993"]
    assert [it.data_type for it in columns(sheet)["value"]] == list("sssns")


def test_an_estimate_has_its_note_and_its_intervals_as_numbers():
    [sheet], document = read("odds", "2d6", "--simulate=500", "--seed=1", "--view=at-least")
    entries = document["outputs"][0]["distribution"]
    assert "An estimate from 500" in sheet["A3"].value
    assert values(sheet)["95% interval: low"] == each(entries, "at_least_low")
    assert values(sheet)["count"] == each(entries, "at_least_count")


def test_the_other_views_have_their_figures_unrounded():
    sweep = "odds", "Nd6kh1", "--set=N=1..12", "--exact", "--digits=0"
    for view, heading, fraction in (
        ("summary", "mean", "exact mean"),
        ("mean", "Nd6kh1", "Nd6kh1: fraction"),
    ):
        [sheet], document = read(*sweep, "--view", view)
        assert values(sheet)[heading] == each(document["outputs"], "mean")
        assert values(sheet)[fraction] == each(document["outputs"], "mean_fraction")
    [sheet], document = read(*sweep, "--transpose")
    ones = [it["distribution"][0] for it in document["outputs"]]
    assert values(sheet)["1"] == each(ones, "probability")
    assert values(sheet)["1: fraction"] == each(ones, "fraction")
    assert len(sheet._charts[0].series) == 12


def test_records_cards_rolls_and_the_games_have_sheets_too():
    sheets, _ = read("odds", "output (a: d2, b: d3)")
    assert [list(values(it)) for it in sheets] == [["a", "b", "chance"], *[["value", "chance"]] * 2]
    [_, card], _ = read("odds", "--file", ROOT / "examples/hold_or_roll.dice", "--choices")
    assert values(card)["best"][0] == "roll"
    [sheet], document = read("roll", "3d6", "--times=9", "--seed=1")
    assert values(sheet)["result"] == each(document["rolls"], "value")
    [sheet], document = read("yahtzee", "--seed=1")
    assert values(sheet)["exact"] == each(document["outcomes"], "exact")


def test_many_notes_do_not_freeze_the_whole_screen():
    [sheet], _ = read("odds", 'loop N over {1..50} { output d{"a", "b"} }', "--view=summary")
    assert sheet[sheet.freeze_panes].row <= 10
    assert sum("has no mean" in (it.value or "") for it in sheet["A"]) == 50


def test_save_writes_the_same_file_as_the_command():
    odds("3d6", exact=True).save("saved.xlsx")
    read("odds", "3d6", "--exact")
    assert Path("saved.xlsx").read_bytes() == Path("odds.xlsx").read_bytes()


@pytest.mark.parametrize(
    ("program", "keywords", "limit"),
    [
        ("d1048577", {}, "1,048,576 rows"),
        ("d1048574", {}, "1,048,576 rows"),
        ("d16384", {"transpose": True}, "16,384 columns"),
        (
            "20d(chance (1/3)^4000) = 0",
            {"exact": True},
            "32,767 characters",
        ),
        ("loop N over {0..2000} { output N }", {}, "2,000 tables"),
    ],
)
def test_what_a_sheet_cannot_hold_is_refused(program, keywords, limit):
    Path("odds.xlsx").write_text("old")
    with pytest.raises(LimitError, match=limit):
        odds(program, **keywords).save("odds.xlsx")
    assert Path("odds.xlsx").read_text() == "old"
