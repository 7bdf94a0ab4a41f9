"""Errors and warnings, in the words of keywords."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._native import Message

OPTION = re.compile(
    r"""
    ^\ *\d+\ \|.*                                 # A line of the program stays as it is.
    | (?<=write:\ )--file\ (?P<path>.+)
    | (?<![\w-])--(?P<name>[a-z]{2}[a-z-]*)
      (\ <[\w.=]+>)?                              # What stands for its value.
      (((?<=view)|(?<=format)|(?<=notation)|(?=\ \d))\ (?P<value>\w+)(?P<more>(?=\ --))?)?
    """,
    re.MULTILINE | re.VERBOSE,
)


class Located(Exception):
    """A message that may point into a program. `line` and `column` count from 1."""

    def __init__(self, text: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(text)
        self.line, self.column = line, column

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.line, self.column)


class Error(Located):
    """Why a program didn't run to its end. `partial` has what it had finished, if it had begun."""

    partial: Any = None


class ProgramError(Error, ValueError):
    """A mistake in a program, or in the values that it was given."""


class LimitError(Error):
    """The work is past the limit of time or of memory, or one of the fixed ones."""


class ProgramWarning(Located, UserWarning):
    """A result may not be what was meant."""


def error(message: Message) -> Exception:
    """The exception for a message that ends the work."""
    if message["kind"] == "usage":
        return ValueError(reworded(message["text"]))
    kind = LimitError if message["kind"] == "limit" else ProgramError
    return kind(reworded(message["text"]), *message["position"] or ())


def warn(text: str, position: Iterable[int] | None = None) -> None:
    """Give a warning, on behalf of the nearest caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(ProgramWarning(reworded(text), *position or ()), stacklevel=level)


def notes(messages: Iterable[Message]) -> tuple[str, ...]:
    """Those of some `messages` that are only worth knowing."""
    return tuple(reworded(it["text"]) for it in messages if it["kind"] == "note")


def conclude(
    messages: Iterable[Message], interruption: BaseException | None, partial: object
) -> None:
    """Give the warnings, and raise whatever ended the work with the `partial` result."""
    ending = interruption
    for message in messages:
        if message["kind"] == "warning":
            warn(message["text"], message["position"])
        elif message["kind"] != "note":
            ending = ending or error(message)
    if ending:
        vars(ending)["partial"] = partial
        raise ending


def reworded(text: str) -> str:
    """Such as `simulate="1M"` for the command line's `--simulate 1M`."""

    def keyword(found: re.Match[str]) -> str:
        if not found["name"]:
            return f"file={found['path']!r}" if found["path"] else found[0]
        name, value = found["name"].replace("-", "_"), found["value"]
        if value:
            name += f"={value}" if value.isdigit() else f'="{value}"'
        return name if found["more"] is None else f"{name},"

    return OPTION.sub(keyword, text)
