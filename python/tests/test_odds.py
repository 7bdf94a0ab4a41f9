import inspect
import json
import pickle
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from conftest import ROOT, command

import oddsmith
from oddsmith import Record, odds, roll

STATS = Counter(sum(sorted(dice)[1:]) for dice in product(range(1, 7), repeat=4))


@pytest.mark.parametrize("exact", [True, False])
def test_an_output_has_the_figures_that_counting_gives(exact):
    def same(ways):
        return Fraction(ways, 1296) if exact else pytest.approx(ways / 1296, abs=1e-12)

    stats = odds("4d6kh3", exact=exact)[0]
    totals = sorted(STATS.elements())
    assert isinstance(stats, Mapping) and list(stats) == sorted(STATS)
    assert {type(it) for it in stats.values()} == {Fraction if exact else float}
    assert dict(stats) == {total: same(ways) for total, ways in STATS.items()}
    assert stats.mean == same(sum(totals))
    assert (stats.min, stats.median, stats.max) == (3, totals[647], 18)
    assert stats.quantile(0.9) == totals[1166]
    for target in -1, 3, 9.5, Fraction(31, 3), 18, 10**30:
        assert stats.at_least(target) == same(sum(it >= target for it in totals))
        assert stats.at_most(target) == same(sum(it <= target for it in totals))
        assert stats.exactly(target) == same(STATS[target])


def test_an_output_is_read_only_and_lacks_what_cannot_occur():
    die = odds("d6")[0]
    assert 7 not in die and None not in die and die.get(7, 0) == 0
    with pytest.raises(KeyError):
        die[7]
    with pytest.raises(TypeError):
        die[7] = 0.5


def test_a_float_is_the_decimal_that_was_typed():
    tenths = odds("d10 * 0.1", exact=True)[0]
    assert tenths[0.3] == Fraction(1, 10) and tenths.at_least(0.1) == 1
    assert tenths.quantile(0.9) == Fraction(9, 10) and tenths.max == 1


def test_fractions_may_be_longer_than_python_reads_in_decimal():
    assert odds("6000d6 = 6000", exact=True)[0][1] == Fraction(1, 6**6000)


def test_outputs_are_found_by_place_and_by_label():
    answer = odds('output d4 named "one" loop N over {1..3} { output Nd6 named "pool" }')
    assert isinstance(answer, Sequence) and len(answer) == 4 and "pool" in answer
    assert answer["one"].max == 4 and answer[-1].max == 18 and len(answer.labelled("one")) == 1
    assert [(it.variables, it.max) for it in answer["pool"][1:]] == [({"N": 2}, 12), ({"N": 3}, 18)]
    assert "one" not in str(answer["pool"])
    with pytest.raises(KeyError, match="'one', 'pool'"):
        answer["two"]


def test_names_keep_the_order_of_their_program_and_have_no_mean():
    move = odds('d{"miss":3, "partial":2, "hit"}', exact=True)[0]
    assert list(move) == ["miss", "partial", "hit"]
    assert move.at_least("partial") == Fraction(1, 2) and move.at_most("partial") == Fraction(5, 6)
    for question in lambda: move.mean, lambda: move.at_least("crit"):
        with pytest.raises(ValueError):
            question()


def test_records_are_hashable_and_have_attributes():
    output = odds("output (hits: d2 - 1, class: d2, bag: {1, 2})", exact=True)[0]
    first = output.min
    assert (first.hits, getattr(first, "class"), first.bag) == (0, 1, (1, 2))
    assert output[{"bag": [1, 2], "class": 1}] == output[first] == Fraction(1, 4)
    assert pickle.loads(pickle.dumps(first)) in set(output)
    assert output.fields["hits"].mean == Fraction(1, 2)
    assert Record(a=1) != Record(b=1)
    with pytest.raises(AttributeError):
        first.hits = 1


def test_an_estimate_says_how_good_it_is_and_can_be_repeated():
    answer = odds("2d6", simulate=1e4, compare=True, exact=True)
    estimate = answer[0]
    entry = json.loads(answer.render(format="json"))["outputs"][0]["distribution"][5]
    assert estimate.rolls == 10_000 and estimate.exact[7] == Fraction(1, 6)
    assert estimate.interval(7) == (entry["low"], entry["high"])
    assert estimate.interval(7, "at_least") == (entry["at_least_low"], entry["at_least_high"])
    assert estimate.mean_interval[0] < estimate.mean < estimate.mean_interval[1]
    assert odds("2d6", simulate="10k", seed=answer.seed)[0] == estimate
    assert "An estimate" in repr(estimate) and odds("2d6")[0].interval(7) is None


def test_the_best_play_comes_as_data_and_as_cards():
    answer = odds(ROOT / "examples/hold_or_roll.dice", choices=True)
    best = {it.variables["POINTS"]: it.best for it in answer.choices[0].situations}
    # One more roll gains 20/6 and loses POINTS/6.
    assert {best[it] for it in range(2, 20)} == {"roll"} and best[21] == "hold"
    assert "MOVE: choose" in repr(answer) and "MOVE: choose" not in answer.render(choices=False)
    assert set(answer.to_pandas(choices=True)["option"]) == {"hold", "roll"}
    assert odds(ROOT / "examples/hold_or_roll.dice", by=["POINTS"]).choices[0].loss == 0
    with pytest.raises(ValueError, match="choices=True"):
        odds("d6").render(choices=True)


def test_rolls_have_their_dice():
    rolls = roll("4d6dl1", times=50, seed=1)
    assert len(rolls) == 50 and rolls[-1] == rolls[49:][0] == roll("4d6dl1", times=50, seed=1)[49]
    for it in rolls:
        faces = sorted(die.face for die in it.dice)
        assert it.value == sum(faces[1:])
        assert [die.face for die in it.dice if die.fate == "dropped"] == faces[:1]


@pytest.mark.parametrize(
    ("call", "name"), [(odds, "odds"), (roll, "roll"), (oddsmith.Game, "play")]
)
def test_every_option_is_a_keyword(call, name):
    options = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command(name, "--help").stdout, re.M))
    keywords = {
        it.replace("_", "-").replace("seats", "as") for it in inspect.signature(call).parameters
    }
    assert "seed" in options
    assert options - keywords == ({"help", "format", "color"} if name == "play" else {"help"})


@pytest.mark.parametrize(
    ("name", "keywords", "options"),
    [
        ("odds", {"view": "at_most", "range": range(-2, 6)}, "--view=at-most --range=-2..5"),
        (
            "odds",
            {"transpose": True, "digits": 0, "title": "--x"},
            "--transpose --digits=0 --title=--x",
        ),
        (
            "odds",
            {"simulate": 99, "seed": 0, "format": "json"},
            "--simulate=99 --seed=0 --format=json",
        ),
        ("odds", {"set": {"N": "d2, d4"}, "format": "csv"}, "--set=N=d2,d4 --format=csv"),
        ("odds", {"color": "always", "x_label": "hp"}, "--color=always --x-label=hp"),
        ("roll", {"times": 3, "seed": 7, "format": "json"}, "--times=3 --seed=7 --format=json"),
    ],
)
def test_keywords_print_what_options_do(name, keywords, options):
    program = "N: 1 output 2d6 + N"
    printed = getattr(oddsmith, name)(program, **keywords).render()
    assert printed == command(name, program, *options.split()).stdout


def test_files_are_read_as_the_command_reads_them():
    Path("dice.dice").write_text("#! set: N=1..3\nD: d4", encoding="utf-16")
    Path("main.dice").write_text("output NdD")
    answer = odds(Path("main.dice"), file="dice.dice")
    assert [it.max for it in answer] == [4, 8, 12]
    assert odds("output NdD", file=["dice.dice"], values={"N": 5})[0].max == 20
    with pytest.raises(ValueError, match="holds the program"):
        answer.styled(view="mean").save("./main.dice")
    with pytest.raises(oddsmith.ProgramError, match=r"file='main\.dice'"):
        odds("main.dice")
