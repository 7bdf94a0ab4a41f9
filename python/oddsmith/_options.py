"""Keywords, as the command line's arguments. Its parser checks them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from ._data import Outcome, Reader

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = int | float | str
"""Such as `1_000_000`, `1e6` or `"1M"`."""
Names: TypeAlias = str | Iterable[str]
Notation: TypeAlias = Literal["roll20", "foundry"]
Color: TypeAlias = Literal["auto", "always", "never"]
Range: TypeAlias = tuple[int, int] | range | str
View: TypeAlias = Literal["normal", "at-least", "at_least", "at-most", "at_most", "summary", "mean"]
Format: TypeAlias = Literal[
    "text", "markdown", "md", "csv", "json", "svg", "png", "xlsx", "anydice-csv"
]

FLAGS = "exact", "compare", "choices", "explain", "transpose", "watch"
LIMITS = "threads", "time_limit", "memory_limit"


class Style(TypedDict, total=False):
    """The keywords that say how a result is shown."""

    view: View | None
    transpose: bool
    title: str | None
    x_label: str | None
    digits: int | None
    range: Range | None
    choices: bool
    format: Format | None
    color: Color | None


class Request(NamedTuple):
    text: str | None
    values: list[tuple[str, Outcome]]
    sweeps: list[tuple[str, list[tuple[str | None, Outcome]]]]
    arguments: list[str]


def request(keywords: Mapping[str, Any]) -> Request:
    """What the native half takes, for all the `keywords` of a call."""
    options, reader = dict(keywords), Reader()
    text, values, sweep = (options.pop(it, None) for it in ("program", "values", "sweep"))
    if isinstance(text, os.PathLike):
        options["file"], text = files(keywords), None
    if not isinstance(text, str) and (text is not None or not options["file"]):
        raise TypeError(f"a program is a string or a path, and not {type(text).__name__}")
    return Request(
        text,
        [
            (name, reader.outcome(it, f"values[{name!r}]"))
            for name, it in dict(values or {}).items()
        ],
        [(name, reader.sweep(it, f"sweep[{name!r}]")) for name, it in dict(sweep or {}).items()],
        arguments(options),
    )


def files(keywords: Mapping[str, Any]) -> list[Any]:
    """Those that a call's program is in."""
    program = keywords.get("program")
    return _each([keywords.get("file"), program if isinstance(program, os.PathLike) else None])


def arguments(options: Mapping[str, object]) -> list[str]:
    """One for each flag and each value."""
    found = []
    for name, given in options.items():
        if given is not None and given is not False:
            option = "--" + ("as" if name == "seats" else name.replace("_", "-"))
            if name in FLAGS:
                found += [option] if given else []
            else:
                found += [f"{option}={it}" for it in _words(name, given)]
    return found


def _words(name: str, given: object) -> Iterator[object]:
    match name, given:
        case "range", range(step=1):
            yield f"{given.start}..{given.stop - 1}"
        case "range", (low, high) if not isinstance(given, range):
            yield f"{low}..{high}"
        case "view" | "format", str():
            yield given.replace("_", "-")
        case "set", Mapping():
            yield from (f"{variable}={value}" for variable, value in given.items())
        case "set" | "file" | "by" | "seats", _:
            yield from _each(given)
        case _, float() if given.is_integer():
            yield int(given)
        case _:
            yield from [os.fspath(given) if isinstance(given, os.PathLike) else given]


def _each(given: object) -> list[object]:
    """One thing, or several."""
    if isinstance(given, os.PathLike):
        return [os.fspath(given)]
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [each for it in given for each in _each(it)]
    return [] if given is None else [given]
