"""The odds of one output."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._data import Outcome, plain
from ._options import Style
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Chance: TypeAlias = float | Fraction
"""A `Fraction` if the odds are exact."""
Event: TypeAlias = Literal["exactly", "at_least", "at_most"]


class Output(Result, Mapping[Outcome, Chance]):
    """The chance of each outcome that can occur, from the lowest up."""

    def __init__(self, odds: _native.Output, keywords: Mapping[str, Any]) -> None:
        super().__init__(keywords)
        self._odds = odds
        self._weights: dict[Event, tuple[list[Any], int | None]] = {}

    def __len__(self) -> int:
        return len(self._outcomes)

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._outcomes)

    def __getitem__(self, outcome: object) -> Chance:
        try:
            return self._chance("exactly", self._places[_key(outcome)])
        except (TypeError, ValueError):
            raise KeyError(outcome) from None

    @property
    def label(self) -> str:
        """What the program calls it."""
        return self._odds.label()

    @property
    def variables(self) -> dict[str, Outcome]:
        """The values of the sweeps and loops that it was made in."""
        return dict(self._facts["variables"])

    @cached_property
    def fields(self) -> dict[str, Output]:
        """If its outcomes are records, the odds of each field."""
        return {it.label(): Output(it, self._keywords) for it in self._odds.fields()}

    def exactly(self, outcome: object) -> Chance:
        """The chance of an `outcome`, which is 0 if it can't occur."""
        return self._chance("exactly", self._places.get(_key(outcome), -1))

    def at_least(self, outcome: object) -> Chance:
        """The chance of an `outcome` or a higher one."""
        return self._chance("at_least", self._rank(_key(outcome)))

    def at_most(self, outcome: object) -> Chance:
        """The chance of an `outcome` or a lower one."""
        key = _key(outcome)
        return self._chance("at_most", self._rank(key) - (key not in self._places))

    def quantile(self, share: float | Fraction) -> Outcome:
        """The lowest outcome whose chance of `at_most` reaches a `share` from 0 to 1."""
        if not 0 <= share <= 1:
            raise ValueError(f"a quantile is from 0 to 1, and not {share}")
        if (outcome := self._odds.quantile(plain(share, "a quantile"))) is None:
            raise ValueError(f"{self.label!r} has no outcomes")
        return outcome

    @property
    def min(self) -> Outcome:
        """The lowest outcome."""
        return self.quantile(0)

    @property
    def median(self) -> Outcome:
        """The quantile of one half."""
        return self.quantile(0.5)

    @property
    def max(self) -> Outcome:
        """The highest outcome."""
        return self.quantile(1)

    @property
    def mean(self) -> float | Fraction:
        """Only numbers have one."""
        return self._figures["mean"]

    @property
    def stddev(self) -> float:
        """The standard deviation."""
        return self._figures["stddev"]

    @property
    def rolls(self) -> int | None:
        """If it is an estimate, how many rolls that rests on."""
        return self._facts["rolls"]

    @property
    def mean_interval(self) -> tuple[float, float] | None:
        """If it is an estimate, the 95% interval of its mean."""
        return self._figures["mean_interval"]

    def interval(self, outcome: object, event: Event = "exactly") -> tuple[float, float] | None:
        """If it is an estimate, the 95% interval of a chance."""
        chance = float(getattr(self, event)(outcome))
        return None if self.rolls is None else self._odds.interval(chance, self.rolls)

    @cached_property
    def exact(self) -> Output | None:
        """The exact odds that an estimate is compared with."""
        exact = self._odds.exact()
        return exact and Output(exact, self._keywords)

    @property
    def cut(self) -> float | None:
        """A bound on the chance that a run was cut short, if any was."""
        return self._facts["cut"]

    @property
    def gap(self) -> float | None:
        """If it rests on an equilibrium, how far the play may be from one."""
        return self._facts["gap"]

    @property
    def search(self) -> int | None:
        """If its choices were made by search, the playouts of each."""
        return self._facts["search"]

    @property
    def players(self) -> dict[str, float]:
        """If it is the result of a game with `players`, the mean of each."""
        return dict(self._facts["players"])

    def styled(self, **style: Unpack[Style]) -> Output:
        """The same, to be shown in another way."""
        return Output(self._odds, self._restyled(style))

    def _report(self, with_choices: bool) -> _native.Report:
        return _native.Report([self._odds], None)

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return self._odds.outcomes()

    @cached_property
    def _places(self) -> dict[Outcome, int]:
        return {outcome: place for place, outcome in enumerate(self._outcomes)}

    @cached_property
    def _facts(self) -> _native.Facts:
        return self._odds.facts()

    @cached_property
    def _figures(self) -> _native.Figures:
        if figures := self._odds.figures():
            return figures
        advice = f"; ask one of its `fields`: {', '.join(self.fields)}" if self.fields else ""
        raise ValueError(f"only numbers have a mean and a spread, and not {self.label!r}{advice}")

    def _rank(self, outcome: Outcome) -> int:
        """How many outcomes are lower."""
        if outcome in self._places:
            return self._places[outcome]
        if not isinstance(outcome, int | Fraction) or self.fields:
            raise ValueError(f"{outcome!r} can't occur in {self.label!r}, so it has no place there")
        return bisect_left(self._outcomes, _among_numbers(outcome), key=_among_numbers)

    def _chance(self, event: Event, place: int) -> Chance:
        """It is 0 at a `place` beyond either end."""
        if event not in self._weights:
            self._weights[event] = self._odds.weights(event)
        weights, whole = self._weights[event]
        weight = weights[place] if 0 <= place < len(weights) else 0
        return float(weight) if whole is None else Fraction(weight, whole)


def _key(outcome: object) -> Outcome:
    return outcome if isinstance(outcome, int | str) else plain(outcome, "an outcome")


def _among_numbers(outcome: Outcome) -> float | Fraction:
    """Names come before numbers, and records after."""
    if isinstance(outcome, int | Fraction):
        return outcome
    return -math.inf if isinstance(outcome, str) else math.inf
