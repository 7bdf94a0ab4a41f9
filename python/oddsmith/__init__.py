"""The exact odds and the best play of any dice or card rule.

>>> import oddsmith
>>> oddsmith.odds("4d6kh3", exact=True)[0][18]
Fraction(7, 432)
"""

from ._answer import Answer
from ._calls import odds, roll
from ._choices import Choice, Situation
from ._data import Outcome, Record
from ._game import Event, Game, Hint, Mistake, Rating
from ._magic import load_ipython_extension
from ._messages import Error, LimitError, ProgramError, ProgramWarning
from ._native import VERSION
from ._output import Chance, Output
from ._rolls import Die, Roll, Rolls

__version__ = VERSION

__all__ = [
    "Answer",
    "Chance",
    "Choice",
    "Die",
    "Error",
    "Event",
    "Game",
    "Hint",
    "LimitError",
    "Mistake",
    "Outcome",
    "Output",
    "ProgramError",
    "ProgramWarning",
    "Rating",
    "Record",
    "Roll",
    "Rolls",
    "Situation",
    "load_ipython_extension",
    "odds",
    "roll",
]

# Tracebacks and help should name what can be imported.
for _class in Error, LimitError, ProgramError, ProgramWarning, Record:
    _class.__module__ = __name__
