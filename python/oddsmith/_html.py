"""A result in a notebook."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Grid, Part

# A label's dollar signs aren't mathematics.
OPENING = '<div class="tex2jax_ignore mathjax_ignore">'
TABLE = "display: inline-block; vertical-align: top; max-width: 100%; margin: 0 2em 1em 0"


def page(parts: Iterable[Part], notes: Iterable[str]) -> str:
    """Pictures and tables, and then any notes."""
    body = [_picture(it["svg"]) if it["svg"] else _table(it["grid"]) for it in parts]
    return "".join([OPENING, *body, *(f"<pre>note: {escape(it)}</pre>" for it in notes), "</div>"])


def _picture(svg: str) -> str:
    # As an image, it is still shown in a notebook that its reader hasn't chosen to trust.
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<div><img alt="chart" style="max-width: 100%" src="{source}"></div>'


def _table(grid: Grid | None) -> str:
    if grid is None:
        return ""

    def row(tag: str, cells: list[str]) -> str:
        entries = (
            f'<{tag} style="text-align: {"left" if is_wordy else "right"}">{escape(cell)}</{tag}>'
            for cell, is_wordy in zip(cells, grid["wordy"], strict=True)
        )
        return f"<tr>{''.join(entries)}</tr>"

    lines = [f"<b>{escape(grid['title'])}</b>"] if grid["title"] else []
    heading = f"<div>{'<br>'.join(lines + [escape(it) for it in grid['notes']])}</div>"
    if not grid["rows"]:
        return heading
    body = "".join(row("td", cells) for cells in grid["rows"])
    table = f"<table><thead>{row('th', grid['headings'])}</thead><tbody>{body}</tbody></table>"
    scroller = f'<div style="max-height: 42em; overflow: auto">{table}</div>'
    return f'<div style="{TABLE}">{heading}{scroller}</div>'
