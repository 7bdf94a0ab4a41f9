"""`odds` and `roll`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from . import _messages, _native
from ._answer import Answer
from ._options import Color, Count, Format, Names, Notation, Path, Range, View, request
from ._output import Output
from ._rolls import Rolls


def odds(
    program: Path | None = None,
    *,
    values: Mapping[str, object] | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    file: Path | Iterable[Path] | None = None,
    set: Names | Mapping[str, str] | None = None,
    notation: Notation | None = None,
    exact: bool = False,
    simulate: Count | None = None,
    seed: int | None = None,
    compare: bool = False,
    search: Count | None = None,
    choices: bool = False,
    by: Names | None = None,
    explain: bool = False,
    view: View | None = None,
    transpose: bool = False,
    title: str | None = None,
    x_label: str | None = None,
    digits: int | None = None,
    range: Range | None = None,
    format: Format | None = None,
    color: Color | None = None,
    output: Path | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Answer:
    """Work out the odds of a `program`, which is its text or a `pathlib.Path`.

    `values` gives its variables numbers, strings, lists and dicts, as data. `sweep` runs it once
    for each of several such values. The other keywords are the options of `oddsmith odds`.

    Raises `ProgramError` for a mistake, and `LimitError` for work that is too large.
    """
    keywords = dict(locals())
    found, interruption = _native.odds(request(keywords))
    keywords["choices"] = found["has_choices"]
    answer = Answer([Output(it, keywords) for it in found["outputs"]], found, keywords)
    _messages.conclude(found["messages"], interruption, answer)
    if output is not None:
        answer.save(output, format=format)
    return answer


def roll(
    program: Path | None = None,
    *,
    values: Mapping[str, object] | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    file: Path | Iterable[Path] | None = None,
    set: Names | Mapping[str, str] | None = None,
    notation: Notation | None = None,
    times: Count = 1,
    seed: int | None = None,
    format: Format | None = None,
    color: Color | None = None,
    output: Path | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Rolls:
    """Roll each output of a `program` so many `times`, and keep what each die and card showed.

    The keywords are as for `odds`.
    """
    keywords = dict(locals())
    (made, messages), interruption = _native.roll(request(keywords))
    rolls = Rolls(made, keywords, _messages.notes(messages))
    _messages.conclude(messages, interruption, rolls)
    if output is not None:
        rolls.save(output, format=format)
    return rolls
