#!/usr/bin/env python3
"""Time `oddsmith yahtzee` beside NumPy, and print the figures beside their targets.

    pip install -r bench/requirements.txt
    python3 bench/yahtzee.py

ODDSMITH_KERNEL chooses the kernel. Exits 1 if a count is wrong or a target is missed.
"""

import json
import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from process import BENCH, MAXRSS_BYTES, argument_parser, build_release, run
from scorecard import Scorecard

# Dice, sides, the rolls that take NumPy about half a second, and the ratio to reach.
POOLS = [(5, 6, 80_000_000, 15), (7, 10, 25_000_000, 10), (5, 20, 20_000_000, 10)]
OUR_ROLLS_PER_PEER_ROLL = 20
LONG_RUN = 4_000_000_000


@dataclass(frozen=True)
class Rates:
    """Millions of rolls a second in one run of ours, and the exact odds that it reported."""

    by_cpu: float
    by_clock: float
    exact: dict[str, float]


def check(who: str, counts: dict[str, int], rolls: int, exact: dict[str, float]) -> None:
    """Stop unless every count is within six standard errors of what is expected."""
    for name, chance in exact.items():
        expected = rolls * chance
        if abs(counts[name] - expected) > 6 * math.sqrt(expected * (1 - chance)) + 1:
            sys.exit(f"{who} counted {counts[name]} for {name}, not about {expected:.0f}")


def our_rates(oddsmith: str, rolls: int, dice: int, sides: int, threads: int = 1) -> Rates:
    options = {"rolls": rolls, "dice": dice, "sides": sides, "threads": threads, "format": "json"}
    ours = run([oddsmith, "yahtzee", *(f"--{name}={value}" for name, value in options.items())])
    outcomes = json.loads(ours.stdout)["outcomes"]
    exact = {outcome["name"]: outcome["exact"] for outcome in outcomes}
    check("oddsmith", {outcome["name"]: outcome["count"] for outcome in outcomes}, rolls, exact)
    return Rates(rolls / 1e6 / ours.cpu_seconds, rolls / 1e6 / ours.wall_seconds, exact)


def peer_rate(rolls: int, dice: int, sides: int, exact: dict[str, float]) -> float:
    peer = [sys.executable, str(BENCH / "peers" / "numpy_peer.py")]
    report = json.loads(run([*peer, str(rolls), str(dice), str(sides)]).stdout)
    check("NumPy", report["counts"], rolls, exact)
    return rolls / 1e6 / float(report["seconds"])


def peak_megabytes(oddsmith: str) -> float:
    """The peak memory of two seconds of the largest run, on every core.

    Python's own peak would hide ours on Linux, so there it is read from /proc during the run.
    """
    command = [oddsmith, "yahtzee", "--rolls=1e15", "--time-limit=2.5"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        if sys.platform != "linux":
            return os.wait4(process.pid, 0)[2].ru_maxrss * MAXRSS_BYTES / 1e6
        time.sleep(2)
        status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def main() -> int:
    args = argument_parser(__doc__).parse_args()
    oddsmith = args.oddsmith or build_release()
    scorecard = Scorecard()

    for dice, sides, rolls, target in POOLS:
        ours = theirs = 0.0
        for _ in range(args.repeats):
            rates = our_rates(oddsmith, rolls * OUR_ROLLS_PER_PEER_ROLL, dice, sides)
            ours = max(ours, rates.by_cpu)
            theirs = max(theirs, peer_rate(rolls, dice, sides, rates.exact))
        detail = f"{ours:.0f} and {theirs:.0f} million rolls a second"
        scorecard.at_least(f"{dice}d{sides}, times NumPy", ours / theirs, target, detail)

    one = two = 0.0
    for _ in range(args.repeats):
        one = max(one, our_rates(oddsmith, LONG_RUN, 5, 6, threads=1).by_clock)
        two = max(two, our_rates(oddsmith, LONG_RUN, 5, 6, threads=2).by_clock)
    detail = f"{two:.0f} and {one:.0f} million rolls a second"
    scorecard.at_least("5d6, two threads, times one", two / one, 1.8, detail)

    scorecard.at_most("peak memory, MB", peak_megabytes(oddsmith), 20)
    return scorecard.exit_code


if __name__ == "__main__":
    sys.exit(main())
