"""All that came of running a program."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from . import _messages, _native
from ._choices import Choice
from ._options import Style
from ._output import Output
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_LABELS_NAMED = 10


class Answer(Result, Sequence[Output]):
    """A program's outputs, found by their places or by their labels."""

    def __init__(
        self, outputs: list[Output], found: _native.Answer, keywords: Mapping[str, Any]
    ) -> None:
        super().__init__(keywords, _messages.notes(found["messages"]))
        self._found, self._outputs = found, outputs
        self.explanations = _messages.notes(found["explanations"])
        """How each call was solved, if that was asked for."""
        self.seed = found["seed"]
        """What repeats a simulation."""

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        """The best play at each `choose`, if that was asked for."""
        return tuple(Choice._of(it, self._keywords) for it in self._found["choices"])

    def __len__(self) -> int:
        return len(self._outputs)

    def __iter__(self) -> Iterator[Output]:
        return iter(self._outputs)

    def __contains__(self, wanted: object) -> bool:
        return any(wanted in (it.label, it) for it in self)

    @overload
    def __getitem__(self, key: SupportsIndex) -> Output: ...
    @overload
    def __getitem__(self, key: slice) -> Answer: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...  # noqa: ANN401
    def __getitem__(self, key: SupportsIndex | slice | str) -> Output | Answer:
        """A label gives its output, or an answer of them all if several have it."""
        if isinstance(key, str):
            found = self.labelled(key)
            return found[0] if len(found) == 1 else found
        return self._part(self._outputs[key]) if isinstance(key, slice) else self._outputs[key]

    def labelled(self, label: str) -> Answer:
        """The outputs that have a `label`, however many they are."""
        if outputs := [it for it in self if it.label == label]:
            return self._part(outputs)
        labels = list(dict.fromkeys(it.label for it in self))[:MOST_LABELS_NAMED]
        raise KeyError(f"no output has the label {label!r}; the first labels are {labels}")

    def styled(self, **style: Unpack[Style]) -> Answer:
        """The same, to be shown in another way."""
        return Answer([it.styled(**style) for it in self], self._found, self._restyled(style))

    def _part(self, outputs: list[Output]) -> Answer:
        return Answer(outputs, self._found, self._keywords)

    def _remarks(self) -> tuple[str, ...]:
        return self.notes + self.explanations

    def _report(self, with_choices: bool) -> _native.Report:
        if with_choices and not self._found["has_choices"]:
            raise ValueError("the best play is only kept if `odds` is given choices=True")
        choices = self._found["choices"] if with_choices else None
        return _native.Report([it._odds for it in self], choices)
