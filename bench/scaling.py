"""Timing kinds of program that could cost far more than their answers need, each at two sizes."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from process import run

HAS = (
    "function: has ROLL:s N:n {"
    " loop FACE over {1..20} { if (ROLL = FACE) = N { result: 1 } } result: 0 }"
    " function: both ROLL:s { result: [has ROLL 3] & [has ROLL 2] }"
)
HITS = (
    "function: check ROLL:s { HITS: ROLL >= 7"
    " if [largest set in ROLL] >= 3 { result: HITS + 100 } result: HITS }"
)


def functions(count: int) -> str:
    names = (
        "f" + str(n).translate(str.maketrans("0123456789", "efghijklmn")) for n in range(count)
    )
    return "\n".join(f"function: {it} N:n {{ result: N }} output [{it} d6]" for it in names)


# Each with its full size, and its program at any size.
KINDS: dict[str, tuple[int, Callable[[int], str]]] = {
    "appends": (200_000, lambda n: f"S: {{}} loop N over {{1..{n}}} {{ S: {{S, N}} }} #S"),
    "long argument": (
        100_000,
        lambda n: (
            f"function: at I:n of S:s {{ result: I@S }} S: {{1..{n}}} T: 0"
            " loop I over S { T: T + [at I of S] } T"
        ),
    ),
    "drop one": (2000, lambda n: f"{n}d6dl1"),
    "explode, drop one": (40, lambda n: f"{n}d6!dl1"),
    "mixed, keep one": (5, lambda n: f"({', '.join(f'd{4 + 2 * it}!' for it in range(n))})kh1"),
    "hits and sets": (7, lambda n: f"{HITS} [check {n}d12rr8rr9!]"),
    "two passes": (18, lambda n: f"{HAS} [both {n}d20]"),
    "explode depth": (10_000, lambda n: f'set "explode depth" to {n} output [explode d6]'),
    "functions": (15_000, functions),
    "large sums": (20, lambda n: f"{30 * n}d800 + {25 * n}d700 + {16 * n}d60"),
}


def time_kinds(oddsmith: str, repeats: int) -> None:
    print(f"{'kind':<20}{'size':>10}{'ms':>10}{'a tenth':>10}{'ms':>10}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.dice"
        command = [oddsmith, "odds", f"--file={path}", "--threads=1", "--view=summary"]
        for name, (full, program) in KINDS.items():
            cells = []
            for size in (full, -(-full // 10)):
                path.write_text(program(size), encoding="utf-8")
                seconds = min(run(command).cpu_seconds for _ in range(repeats))
                cells.append(f"{size:>10}{seconds * 1e3:>10.1f}")
            print(f"{name:<20}{''.join(cells)}", flush=True)
