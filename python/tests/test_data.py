import csv
import itertools
from collections import namedtuple
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from math import comb

import numpy
import pandas
import pytest

from oddsmith import LimitError, ProgramError, Record, odds

LANDS = 'HAND: draw 6 + TURN from DECK  output HAND.kind = "land" named "lands"'
CARDS = [{"cost": 1, "kind": "spell"}] * 3 + [{"cost": 0, "kind": "land"}] * 2


def comes_back(value):
    [outcome] = odds("output (it: X)", values={"X": value})[0]
    return outcome.it


def test_rows_become_a_deck():
    answer = odds(LANDS, values={"DECK": CARDS * 12}, sweep={"TURN": range(1, 8)}, exact=True)
    for turn, output in enumerate(answer["lands"], 1):
        cards = 6 + turn
        assert output.variables == {"TURN": turn}
        assert output[3] == Fraction(comb(24, 3) * comb(36, cards - 3), comb(60, cards))


@pytest.mark.parametrize(
    "text", ["3d6", "18", '"} output 1 \\', "“a”", "X", "", "a\nb", "1..3", "a,b", "épée", "\0"]
)
def test_a_string_is_never_program_text(text):
    assert comes_back(text) == text and comes_back([{"name": text}]) == (Record(name=text),)
    assert list(odds("X", values={"X": text})[0]) == [text]
    assert odds("X", sweep={"X": [text]})[0].variables == {"X": text}


def test_nor_is_a_key():
    assert comes_back({"a: 1), (b": 2}) == Record(**{"a:1),(b": 2})
    with pytest.raises(ProgramError, match="only the name of a variable"):
        odds("X", values={"X=1,2": 3})


@dataclass
class Card:
    cost: int


@pytest.mark.parametrize(
    ("value", "outcome"),
    [
        (-(2**62), -(2**62)),
        (True, 1),
        (3.0, 3),
        (0.1, Fraction(1, 10)),
        (Decimal("-2.50"), Fraction(-5, 2)),
        (Fraction(1, 3**100), Fraction(1, 3**100)),
        (numpy.arange(2), (0, 1)),
        (numpy.int8(3), 3),
        (iter([]), ()),
        ({"\ufeffMana Cost": 2, "hit_points": None}, Record(manacost=2)),
        ([Card(1), namedtuple("Row", "cost")(2)], (Record(cost=1), Record(cost=2))),
        (pandas.DataFrame({"Cost": [2, None], "N": 1}), (Record(cost=2, n=1), Record(n=1))),
    ],
)
def test_what_a_value_stands_for(value, outcome):
    assert comes_back(value) == outcome and type(comes_back(outcome)) is type(outcome)


def itself():
    endless = {}
    endless["next"] = endless
    return endless


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        (None, TypeError, "NoneType"),
        ({1, 2}, TypeError, "set"),
        ([{"day": date(2000, 1, 6)}], TypeError, r"values\['X'\]\[0\]\['day'\]"),
        ([[1], [2]], TypeError, "within a list"),
        ({1: 2}, TypeError, "the key 1"),
        ({"Cost": 1, "cost": 2}, ValueError, "two keys"),
        (float("inf"), ValueError, "inf"),
        (2**64, ProgramError, "64 bits"),
        (5 - 2**63, ProgramError, "64 bits"),
        (itself(), LimitError, "nested"),
        (itertools.repeat(""), LimitError, "1,000,000"),
    ],
)
def test_what_stands_for_nothing_is_refused(value, error, words):
    with pytest.raises(error, match=words):
        comes_back(value)


def test_cells_that_would_never_match_are_refused():
    rows = list(csv.DictReader(["cost,kind,name", "1,Land,lands", "2,land,bolt"]))
    with pytest.raises(ProgramError, match='no "Land"'):
        odds('output [hand of 1 from D].kind = "land"', values={"D": rows})
    with pytest.raises(ProgramError, match='the text "1"'):
        odds("output [hand of 1 from D].cost = 1", values={"D": rows})
    rows[0]["kind"] = "spell"
    assert odds('output [hand of 1 from D].kind = "land"', values={"D": rows})[0][1] == 0.5


@pytest.mark.parametrize(
    "values", [[4], [3, 1, 2], range(9, 0, -3), range(-5, 30_000, 2), [0.5, 1, 1.5], [1, 2, 4]]
)
def test_a_sweep_has_each_value_in_its_order(values):
    answer = odds("FACE: roll d1 output FACE * N", sweep={"N": values})
    assert [(it.variables["N"], it.max) for it in answer] == [(it, it) for it in values]


def test_a_dict_names_the_values_of_a_sweep():
    answer = odds("output dD + N", sweep={"D": {"low": [1, 2], "high": [5, 6]}, "N": [0, 10]})
    assert answer.to_pandas(view="mean")[["D", "N", "mean"]].to_numpy().tolist() == [
        ["low", 0, 1.5],
        ["low", 10, 11.5],
        ["high", 0, 5.5],
        ["high", 10, 15.5],
    ]


def test_one_value_is_not_taken_for_a_sweep_nor_a_sweep_for_one():
    with pytest.raises(ProgramError):
        odds("N: 3 output Nd6", values={"N": [1, 2]})
    with pytest.raises(ProgramError):
        odds("N: 3 output Nd6", sweep={"N": []})
    with pytest.raises(TypeError):
        odds("N: 3 output Nd6", sweep={"N": "1..3"})
