"""How far long work has come, for somebody who is watching."""

from __future__ import annotations

import shutil
import sys
from html import escape
from typing import Any

from ._messages import reworded

BAR_WIDTH = 24


class Bar:
    """It is drawn in a notebook or on a terminal, and is gone once it is closed."""

    def __init__(self) -> None:
        ipython: Any = sys.modules.get("IPython")
        is_notebook = ipython and hasattr(ipython.get_ipython(), "kernel")
        self._cell = ipython.display.display({}, raw=True, display_id=True) if is_notebook else None
        self._is_terminal = not is_notebook and sys.stderr is not None and sys.stderr.isatty()
        self._advice = self._drawn = ""

    def show(
        self, seconds: int, share: float | None, outlook: str | None, advice: str | None
    ) -> None:
        words = f"working for {seconds} s" if share is None else f"{share:.0%}"
        words += f"; {outlook}" if outlook else ""
        if self._cell:
            self._advice = reworded(advice) if advice else self._advice
            value = "" if share is None else f' value="{share:.2f}"'
            self._display(f"<progress{value}></progress> {words}<br>{escape(self._advice)}")
        elif self._is_terminal:
            if advice:
                self._write("")
                print(f"note: {reworded(advice)}", file=sys.stderr)
            bar = "" if share is None else f"[{'#' * int(share * BAR_WIDTH):{BAR_WIDTH}}] "
            self._write(bar + words)

    def close(self) -> None:
        if self._cell:
            self._display("")
        elif self._is_terminal:
            self._write("")

    def _display(self, html: str) -> None:
        if self._cell and html != self._drawn:
            self._cell.update({"text/html": html, "text/plain": ""}, raw=True)
        self._drawn = html

    def _write(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        if line != self._drawn:
            print(f"\r{' ' * width}\r{line[:width]}", end="", file=sys.stderr, flush=True)
        self._drawn = line
