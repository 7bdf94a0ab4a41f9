"""One game, a move at a time."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from . import _messages, _native
from ._data import Outcome, plain
from ._options import Count, Names, Notation, Path, request

MOST_OPTIONS_NAMED = 20
MOST_EVENTS_SHOWN = 30


@dataclass(frozen=True)
class Event:
    """Something that has happened at the table. `str` gives it in words."""

    kind: Literal["roll", "draw", "choice", "show", "change"]
    name: str
    """Its variable, or else its text."""
    value: Outcome
    player: str | None
    """Whose choice it was."""
    line: int
    secret: bool
    """Whether it came out only at the end."""
    words: str = field(repr=False)

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Rating:
    """What one option is worth."""

    option: Outcome
    mean: float | None
    """It has none if the game may then never end, or if a search didn't try it."""
    margin: float
    """For a search: two standard errors."""
    chance: float | None
    """How often an equilibrium takes it."""


@dataclass(frozen=True)
class Hint:
    """What each option is worth, on what its player knows."""

    ratings: tuple[Rating, ...]
    """From the best to the worst."""
    absolute: bool
    """Whether the means are of the whole result, and not just how far each is from the best."""
    playouts: int | None
    """Those of the search, if it is an estimate."""

    @property
    def best(self) -> Outcome:
        """The best option. Of those that an equilibrium mixes, it is the likeliest."""
        return self.ratings[0].option


@dataclass(frozen=True)
class Mistake:
    """An option that wasn't the best."""

    number: int
    """Which of your choices it was, from 1."""
    line: int
    taken: Outcome
    best: Outcome
    cost: float
    """How much of your mean it gave away."""
    margin: float


class Game:
    """A game in which you make the choices of some `seats`, and the best play makes the others.

    The keywords are as for `odds` and `oddsmith play`, whose `--as` is `seats`.
    """

    def __init__(
        self,
        program: Path | None = None,
        *,
        seed: int | None = None,
        seats: Names | None = None,
        watch: bool = False,
        label: str | None = None,
        search: Count | None = None,
        values: Mapping[str, object] | None = None,
        file: Path | Iterable[Path] | None = None,
        set: Names | Mapping[str, str] | None = None,
        notation: Notation | None = None,
        threads: int | None = None,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
    ) -> None:
        keywords = {name: it for name, it in locals().items() if name != "self"}
        self._game = _native.Game(request(keywords))
        self._standing: _native.Standing | None = None
        self._now()

    @property
    def seed(self) -> int:
        """The same seed and the same choices give the same game."""
        return self._game.seed

    @property
    def over(self) -> bool:
        """Whether it has come to its result."""
        return self.player is None

    @property
    def player(self) -> str | None:
        """Who is to choose: one of the `players`, or else `"first"` or `"second"`."""
        return self._now()["player"]

    @property
    def name(self) -> str | None:
        """The variable that they choose."""
        return self._now()["name"]

    @property
    def options(self) -> tuple[Outcome, ...]:
        """What they may take."""
        return tuple(self._now()["options"])

    @property
    def variables(self) -> dict[str, Outcome]:
        """Those that matter here, and that they can work out."""
        return dict(self._now()["variables"])

    @property
    def bounds(self) -> dict[str, str]:
        """With secrets, any others that are only known as far as they matter, as `"3 or more"`."""
        return dict(self._now()["bounds"])

    @property
    def seen(self) -> list[Event]:
        """All that they have seen so far. Once it is over, that is everything."""
        self._now()
        return [Event(**it) for it in self._game.seen()]

    @property
    def result(self) -> Outcome | None:
        """What it has come to."""
        return self._now()["result"]

    @property
    def gains(self) -> dict[str, int | Fraction]:
        """What that is worth to each of its `players`."""
        return dict(self._now()["gains"])

    def choose(self, option: object) -> None:
        """Take one of the `options`, and let the others move. A part may be in any order."""
        self._game.choose(self._place(plain(option, "an option")))
        self._moved()

    def hint(self) -> Hint:
        """Rate the `options`."""
        options = self._asked()
        rated, absolute, playouts = self._game.hint()
        ratings = tuple(Rating(**it | {"option": options[it["option"]]}) for it in rated)
        return Hint(ratings, absolute, playouts)

    def mistakes(self) -> list[Mistake]:
        """What your choices have given away, the worst first."""
        self._now()
        return [Mistake(**it) for it in self._game.mistakes()]

    def undo(self) -> None:
        """Take back your last choice."""
        if not self._game.undo():
            raise ValueError("there is no move to take back")
        self._moved()

    def restart(self, seed: int | None = None) -> None:
        """Start another game. Unlike a new `Game`, it needn't be solved again."""
        self._game.restart(random.SystemRandom().getrandbits(64) if seed is None else seed)
        self._moved()

    def __repr__(self) -> str:
        events = [it.words for it in self.seen if not it.secret]
        earlier = ["…"] if len(events) > MOST_EVENTS_SHOWN else []
        return "\n".join([*earlier, *events[-MOST_EVENTS_SHOWN:], self._now()["words"]])

    def _moved(self) -> None:
        self._standing = None
        self._now()

    def _now(self) -> _native.Standing:
        """If the computer was interrupted as it moved, it starts on that again."""
        if self._standing is None:
            self._standing = self._game.advance()
            _messages.conclude(self._standing["messages"], None, None)
        return self._standing

    def _asked(self) -> tuple[Outcome, ...]:
        if self.over:
            raise ValueError("the game is over; `restart` begins another")
        return self.options

    def _place(self, option: Outcome) -> int:
        options = self._asked()
        if option in options:
            return options.index(option)
        for place, it in enumerate(options):
            if (
                isinstance(it, tuple)
                and isinstance(option, tuple)
                and Counter(it) == Counter(option)
            ):
                return place
        named = ", ".join(map(repr, options[:MOST_OPTIONS_NAMED]))
        more = ", …" if len(options) > MOST_OPTIONS_NAMED else ""
        raise ValueError(f"{option!r} isn't an option for {self.name}; they are {named}{more}")
