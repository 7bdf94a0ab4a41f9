"""Outputs that were rolled for real, with their dice."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

from . import _native
from ._data import Outcome
from ._result import Result


@dataclass(frozen=True)
class Die:
    """One die, thrown once, or one card."""

    die: str
    """Such as `d6`, or `cards`."""
    face: Outcome
    counts_as: Outcome
    fate: Literal["kept", "dropped", "rerolled"]
    exploded: bool


@dataclass(frozen=True)
class Roll:
    """One output, rolled once."""

    label: str
    value: Outcome | None
    """The empty die has none."""
    dice: tuple[Die, ...]
    unlisted: int
    """How many dice there were after the first thousand."""


class Rolls(Result, Sequence[Roll]):
    """Each roll of each output."""

    def __init__(
        self, rolls: _native.Rolls, keywords: Mapping[str, Any], notes: tuple[str, ...]
    ) -> None:
        super().__init__(keywords, notes)
        self._rolls = rolls
        self.seed = rolls.seed
        """What repeats them."""

    def __len__(self) -> int:
        return len(self._rolls)

    @overload
    def __getitem__(self, key: int) -> Roll: ...
    @overload
    def __getitem__(self, key: slice) -> list[Roll]: ...
    def __getitem__(self, key: int | slice) -> Roll | list[Roll]:
        places = range(len(self))[key]
        if isinstance(places, range):
            return [self[place] for place in places]
        roll = self._rolls.roll(places)
        return Roll(dice=tuple(Die(**it) for it in roll.pop("dice")), **roll)

    def _report(self, with_choices: bool) -> _native.Rolls:
        return self._rolls
