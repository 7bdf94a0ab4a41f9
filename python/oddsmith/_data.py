"""Outcomes, and turning anybody's data into them."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any, NoReturn, TypeAlias

from ._messages import LimitError

MOST_PARTS = 1_000_000
MOST_DEPTH = 32
# In the power of ten of a decimal. The language has no room for more.
MOST_DIGITS = 2000


class Record:
    """Several values at once, such as `Record(hits=2, banes=1)`. `vars` gives them as a dict.

    As in a program, their order doesn't count, and a field that is 0 is as good as left out.
    """

    __slots__ = ("__dict__", "_zeros")

    def __init__(self, /, **fields: Outcome) -> None:
        vars(self).update(fields)

    @classmethod
    def _of(cls, fields: dict[str, Outcome], zeros: list[str]) -> Record:
        record = cls(**fields)
        object.__setattr__(record, "_zeros", zeros)
        return record

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        if not name.startswith("_") and name in getattr(self, "_zeros", ()):
            return 0
        raise AttributeError(f"this record has no field {name!r}")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a record can't be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a record can't be changed")

    def _key(self) -> frozenset[tuple[str, Outcome]]:
        return frozenset(field for field in vars(self).items() if field[1] != 0)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Record):
            return self._key() == other._key()
        return other == 0 and not self._key() if isinstance(other, int) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key() or 0)

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (vars(self), getattr(self, "_zeros", []))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"Record({fields})"


Outcome: TypeAlias = int | Fraction | str | Record | tuple["Outcome", ...]
"""What a game can come to. A tuple is a sequence, which a field or an option may be."""


class Reader:
    """Turns data into outcomes, up to a limit on all of them together."""

    def __init__(self) -> None:
        self._room = MOST_PARTS

    def outcome(self, value: object, place: str, depth: int = 0) -> Outcome:
        """That of a `value`, which messages say is at a `place`."""
        self._room -= 1
        if self._room < 0:
            raise LimitError(f"the data is past the limit of {MOST_PARTS:,} parts")
        if depth > MOST_DEPTH:
            raise LimitError(f"the data is nested deeper than the limit of {MOST_DEPTH}")
        if isinstance(value, str) or type(value) is int:
            return value
        match value := _unwrapped(value):
            case Rational():
                return _simplest(Fraction(value))
            case float() | Decimal():
                return _simplest(_decimal(value, place))
            case Mapping():
                return self._record(value, place, depth)
            case Iterable() if not isinstance(value, Set | bytes):
                return tuple(
                    self._member(it, f"{place}[{at}]", depth) for at, it in enumerate(value)
                )
        kinds = "a number, a string, a list or a dict"
        raise TypeError(f"{place} has to be {kinds}, and not {type(value).__name__}")

    def sweep(self, values: object, place: str) -> list[tuple[str | None, Outcome]]:
        """Each of some `values`, with its key if they are a dict."""
        match values := _unwrapped(values):
            case Mapping():
                return [
                    (str(key), self.outcome(it, f"{place}[{key!r}]")) for key, it in values.items()
                ]
            case Iterable() if not isinstance(values, Set | str | bytes):
                return [(None, self.outcome(it, f"{place}[{at}]")) for at, it in enumerate(values)]
        kinds = "a list, a range or a dict of values"
        raise TypeError(f"{place} has to be {kinds}, and not {type(values).__name__}")

    def _member(self, value: object, place: str, depth: int) -> Outcome:
        member = self.outcome(value, place, depth + 1)
        if isinstance(member, tuple):
            raise TypeError(f"{place} is a list within a list; join them, or put it in a dict")
        return member

    def _record(self, row: Mapping[object, object], place: str, depth: int) -> Record:
        fields: dict[str, Outcome] = {}
        for heading, cell in row.items():
            if not isinstance(heading, str):
                raise TypeError(f"{place} has the key {heading!r}, but a field's is a string")
            # A field is one lower-case word, and a spreadsheet's heading seldom is.
            field = re.sub(r"[\s_\ufeff-]", "", heading).lower()
            if field in fields:
                raise ValueError(f"{place} has two keys for the field {field!r}")
            is_blank = cell is None or (isinstance(cell, float) and cell != cell)
            fields[field] = self.outcome(
                0 if is_blank else cell, f"{place}[{heading!r}]", depth + 1
            )
        return Record(**fields)


def plain(value: object, place: str) -> Outcome:
    """The outcome that one `value` stands for."""
    return Reader().outcome(value, place)


def _unwrapped(value: Any) -> object:  # noqa: ANN401
    """What pandas, numpy or a class holds, in Python's own types."""
    if isinstance(value, Record):
        return vars(value)
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.to_dict("records")
    if hasattr(value, "_asdict"):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.tolist() if hasattr(value, "tolist") else value


def _decimal(number: float | Decimal, place: str) -> Fraction:
    """A float is the decimal that it prints as, so 0.1 is one tenth."""
    written = Decimal(str(number))
    if not written.is_finite() or abs(written.adjusted()) > MOST_DIGITS:
        raise ValueError(f"{place} is {number}, which no fraction stands for")
    return Fraction(written)


def _simplest(number: Fraction) -> int | Fraction:
    return int(number) if number.denominator == 1 else number
