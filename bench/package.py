#!/usr/bin/env python3
"""Time the Python package beside Icepool in one process, and beside the command line.

    pip install . -r bench/requirements.txt
    python3 bench/package.py

Each time is CPU time on one thread. Ours includes taking every output's mean, and the command's is
that of its whole process with `--view summary`. Icepool keeps its results, so it runs only once.
Exits 1 if an answer is wrong or a target is missed.
"""

import runpy
import sys
import time
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from statistics import geometric_mean, median
from typing import TypeVar

import answers
import oddsmith
from process import BENCH, argument_parser, build_release, run
from scorecard import Scorecard

EXPECTED = answers.expected_outputs("questions")
PEER = runpy.run_path(str(BENCH / "peers" / "icepool_peer.py"))
CALLS = 2000
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def ask(question: str, exact: bool) -> list[answers.Output]:
    answer = oddsmith.odds(BENCH / "questions" / f"{question}.dice", exact=exact, threads=1)
    return [
        {"label": it.label, "mean": float(it.mean), "min": it.min, "max": it.max} for it in answer
    ]


def race(command: str, question: str, exact: bool, repeats: int) -> tuple[float, float]:
    """The best times of the package and of the command, which take turns."""
    answers.check(question, ask(question, exact), EXPECTED[question])
    program = BENCH / "questions" / f"{question}.dice"
    options = ["--threads=1", "--view=summary", *["--exact"] * exact]

    def means() -> list[object]:
        return [it.mean for it in oddsmith.odds(program, exact=exact, threads=1)]

    pairs = [
        (timed(means)[0], run([command, "odds", "--file", program, *options]).cpu_seconds)
        for _ in range(repeats)
    ]
    ours, commands = map(min, zip(*pairs, strict=True))
    return ours, commands


def main() -> int:
    args = argument_parser(__doc__).parse_args()
    # One of the questions stops at AnyDice's depth, as its peer does.
    warnings.simplefilter("ignore", oddsmith.ProgramWarning)
    command, scorecard = args.oddsmith or build_release(), Scorecard()
    print(f"Python {sys.version.split()[0]}, Icepool {version('icepool')}; times in ms")
    print(f"{'question':<20}{'Icepool':>9}{'package':>9}{'command':>9}{'exact':>9}{'command':>9}")
    rows = {}
    for question in EXPECTED:
        theirs, dice = timed(PEER["WORKLOADS"][question])
        answers.check(question, [PEER["summary"](*it) for it in dice], EXPECTED[question])
        races = [race(command, question, exact, args.repeats) for exact in (False, True)]
        rows[question] = theirs, races
        times = [theirs, *races[0], *races[1]]
        print(f"{question:<20}" + "".join(f"{it * 1e3:>9.1f}" for it in times), flush=True)
    print()
    for index, name in enumerate(["floating point", "exact"]):
        lead = geometric_mean(theirs / races[index][0] for theirs, races in rows.values())
        print(f"{name}: {lead:.0f} times as fast as Icepool, as a geometric mean")
        worst, where = max((it[index][0] / it[index][1], key) for key, (_, it) in rows.items())
        scorecard.at_most(f"{name}, most times the command", worst, 1, where)
    calls = timeit.repeat(partial(oddsmith.odds, "3d6"), number=1, repeat=CALLS)
    scorecard.at_most("a call for 3d6, median µs by the clock", median(calls) * 1e6, 200)
    return scorecard.exit_code


if __name__ == "__main__":
    sys.exit(main())
