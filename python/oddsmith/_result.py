"""What every result can do: show itself, be saved, and become a data frame."""

from __future__ import annotations

import pathlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _html, _messages, _native
from ._options import LIMITS, Path, Style, arguments, files

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

BINARY_FORMATS = "png", "xlsx"


class Result(ABC):
    """Each method takes the keywords of a `Style`, in place of those that it was asked for with."""

    def __init__(self, keywords: Mapping[str, Any], notes: tuple[str, ...] = ()) -> None:
        self._keywords = keywords
        self.notes = notes
        """What is worth knowing about it."""

    @abstractmethod
    def _report(self, with_choices: bool) -> _native.Report | _native.Rolls: ...

    def save(self, path: Path, **style: Unpack[Style]) -> None:
        """Write it to a file, in the format that the name ends in unless `format` is given."""
        target = pathlib.Path(path)
        sources = [it for it in map(pathlib.Path, files(self._keywords)) if it.exists()]
        if target.exists() and any(map(target.samefile, sources)):
            raise ValueError(f"{target} holds the program, which the results would replace")
        # To the command line, `-` is no file.
        self._write({"format": None, **style}, output="./-" if str(target) == "-" else target)

    def render(self, **style: Unpack[Style]) -> str:
        """All of it, as text or in another `format`."""
        if (self._restyled(style).get("format") or "").lower() in BINARY_FORMATS:
            raise ValueError("png and xlsx aren't text; write them to a file with `save`")
        return self._write(style).decode()

    def to_pandas(self, **style: Unpack[Style]) -> pandas.DataFrame:
        """The table of its CSV, or with `choices=True` that of its best play."""
        import pandas

        report, options = self._prepared({"choices": False, **style})
        headings, rows = report.flat(options)
        return pandas.DataFrame(rows, columns=headings)

    def __str__(self) -> str:
        is_binary = self._keywords.get("format") in BINARY_FORMATS
        return (self.render(format="text") if is_binary else self.render()).removesuffix("\n")

    def __repr__(self) -> str:
        tables = [part["text"] for part in self._glance if part["text"]]
        return "\n".join(tables + [f"note: {it}\n" for it in self._remarks()]).removesuffix("\n")

    def _repr_html_(self) -> str:
        return _html.page(self._glance, self._remarks())

    def _repr_svg_(self) -> str | None:
        """For where a notebook has no HTML, as in a PDF."""
        return next((part["svg"] for part in self._glance if part["svg"]), None)

    def _remarks(self) -> tuple[str, ...]:
        return self.notes

    @cached_property
    def _glance(self) -> list[_native.Part]:
        report, options = self._prepared({})
        return report.glance(options)

    def _write(self, style: Style, output: Path | None = None) -> bytes:
        report, options = self._prepared(style)
        written, warning = report.write(options + arguments({"output": output}))
        if warning:
            _messages.warn(warning)
        return written

    def _prepared(self, style: Style) -> tuple[_native.Report | _native.Rolls, list[str]]:
        kept = (*Style.__optional_keys__, *LIMITS)
        options = {name: it for name, it in self._restyled(style).items() if name in kept}
        return self._report(options.pop("choices", False)), arguments(options)

    def _restyled(self, style: Style) -> dict[str, Any]:
        if unknown := style.keys() - Style.__optional_keys__:
            known = ", ".join(Style.__annotations__)
            raise TypeError(f"{min(unknown)} doesn't say how to show a result; these do: {known}")
        return {**self._keywords, **style}
