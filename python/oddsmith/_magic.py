"""`%%odds`, for a cell that is a program."""

from __future__ import annotations

import inspect
import shlex
from typing import Any, NoReturn

from ._answer import Answer
from ._calls import odds
from ._messages import Error
from ._options import FLAGS


def load_ipython_extension(shell: Any) -> None:  # noqa: ANN401
    """What `%load_ext oddsmith` calls."""
    from IPython.core.error import UsageError
    from IPython.core.magic import no_var_expand

    @no_var_expand
    def magic(line: str, cell: str) -> Answer:
        """The odds of the program in this cell.

        After `%%odds` come the command line's options, as in `--view at-least --exact`, or else
        the keywords of `oddsmith.odds`, as in `exact=True, values={"DECK": cards}`.
        """
        is_flags = line.lstrip().startswith("-")
        keywords = _keywords(line, UsageError) if is_flags else shell.ev(f"dict({line})")
        try:
            return odds(cell, **keywords)
        except Error as error:
            # It points into the cell, and the calls that led there are only ours.
            vars(error)["_render_traceback_"] = f"{type(error).__name__}: {error}".splitlines
            raise

    shell.register_magic_function(magic, "cell", "odds")


def _keywords(line: str, refusal: type[Exception]) -> dict[str, Any]:
    from argparse import ArgumentParser

    class Parser(ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise refusal(message)

    parser = Parser(add_help=False, allow_abbrev=False)
    for name in inspect.signature(odds).parameters.keys() - {"program", "values", "sweep"}:
        action = "store_true" if name in FLAGS else "append" if name in ("set", "file") else "store"
        parser.add_argument("--" + name.replace("_", "-"), action=action)
    return vars(parser.parse_args(shlex.split(line)))
