from fractions import Fraction
from typing import Any, Literal, TypedDict, final, type_check_only

from ._data import Outcome
from ._options import Request

__all__ = ["VERSION", "Choice", "Game", "Output", "Report", "Rolls", "main", "odds", "roll"]

VERSION: str

@type_check_only
class Message(TypedDict):
    kind: Literal["mistake", "limit", "usage", "warning", "note"]
    text: str
    position: list[int] | None

@type_check_only
class Answer(TypedDict):
    outputs: list[Output]
    choices: list[Choice]
    has_choices: bool
    seed: int | None
    messages: list[Message]
    explanations: list[Message]

@type_check_only
class Facts(TypedDict):
    variables: dict[str, Outcome]
    rolls: int | None
    cut: float | None
    gap: float | None
    search: int | None
    players: list[tuple[str, float]]

@type_check_only
class Figures(TypedDict):
    mean: float | Fraction
    mean_interval: tuple[float, float] | None
    stddev: float

@type_check_only
class Grid(TypedDict):
    title: str
    notes: list[str]
    headings: list[str]
    wordy: list[bool]
    rows: list[list[str]]

@type_check_only
class Part(TypedDict):
    svg: str | None
    grid: Grid | None
    text: str | None

@type_check_only
class Standing(TypedDict):
    player: str | None
    name: str | None
    variables: dict[str, Outcome]
    bounds: list[tuple[str, str]]
    options: list[Outcome]
    result: Outcome | None
    gains: dict[str, int | Fraction]
    words: str
    messages: list[Message]

@final
class Output:
    def label(self) -> str: ...
    def outcomes(self) -> list[Outcome]: ...
    def weights(self, event: str) -> tuple[list[Any], int | None]: ...
    @staticmethod
    def interval(chance: float, rolls: int) -> tuple[float, float]: ...
    def quantile(self, share: Outcome) -> Outcome | None: ...
    def figures(self) -> Figures | None: ...
    def facts(self) -> Facts: ...
    def fields(self) -> list[Output]: ...
    def exact(self) -> Output | None: ...

@final
class Choice:
    def facts(self) -> dict[str, Any]: ...
    def situations(self, arguments: list[str]) -> list[dict[str, Any]]: ...

@final
class Report:
    def __new__(cls, outputs: list[Output], choices: list[Choice] | None) -> Report: ...
    def write(self, arguments: list[str]) -> tuple[bytes, str | None]: ...
    def flat(self, arguments: list[str]) -> tuple[list[str], list[list[object]]]: ...
    def glance(self, arguments: list[str]) -> list[Part]: ...

@final
class Rolls:
    @property
    def seed(self) -> int: ...
    def __len__(self) -> int: ...
    def roll(self, index: int) -> dict[str, Any]: ...
    def write(self, arguments: list[str]) -> tuple[bytes, str | None]: ...
    def flat(self, arguments: list[str]) -> tuple[list[str], list[list[object]]]: ...
    def glance(self, arguments: list[str]) -> list[Part]: ...

@final
class Game:
    def __new__(cls, request: Request) -> Game: ...
    @property
    def seed(self) -> int: ...
    def advance(self) -> Standing: ...
    def seen(self) -> list[dict[str, Any]]: ...
    def choose(self, option: int) -> None: ...
    def undo(self) -> bool: ...
    def restart(self, seed: int) -> None: ...
    def hint(self) -> tuple[list[dict[str, Any]], bool, int | None]: ...
    def mistakes(self) -> list[dict[str, Any]]: ...

def main(arguments: list[str]) -> int: ...
def odds(request: Request) -> tuple[Answer, BaseException | None]: ...
def roll(request: Request) -> tuple[tuple[Rolls, list[Message]], BaseException | None]: ...
