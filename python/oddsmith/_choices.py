"""The play that was found."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native
from ._data import Outcome
from ._options import LIMITS, arguments


@dataclass(frozen=True)
class Situation:
    """What to do where some `variables` have these values."""

    variables: dict[str, Outcome]
    best: Outcome
    mean: float | None
    visits: float
    """How often a game gets here under the best play, on average."""
    options: list[tuple[Outcome, float | None]]
    """Where all are listed: each with its mean, best first."""
    mix: list[tuple[Outcome, float]]
    """In an equilibrium: each option that is taken, with its chance."""
    bounds: dict[str, str]
    """`"or more"` or `"or less"`, for a variable whose number stands for others too."""
    seen: list[tuple[str | None, Outcome]]
    """With secrets: one past that leads here."""
    marked: bool
    """With `by`: whether other options are better in some of what it stands for."""


@dataclass(frozen=True)
class Choice:
    """One `choose`, in one call of its function."""

    statement: str
    line: int
    call: str
    player: str | None
    complete: bool
    """Whether it has every situation."""
    truncated: bool
    """Whether the game has no last situation, so that it has those which play may well reach."""
    loss: float | None
    """With `by`: how much mean its card loses."""
    _list: Callable[[], list[dict[str, Any]]] = field(repr=False, compare=False)

    @classmethod
    def _of(cls, choice: _native.Choice, keywords: Mapping[str, Any]) -> Choice:
        limits = arguments({name: keywords.get(name) for name in LIMITS})
        return cls(**choice.facts(), _list=lambda: choice.situations(limits))

    @cached_property
    def situations(self) -> tuple[Situation, ...]:
        """The likeliest come first. There may be millions, so they are made when first wanted."""
        return tuple(Situation(**it) for it in self._list())
