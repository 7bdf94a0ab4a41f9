"""Timing whole games: those without choices beside Icepool, and the others beside native code."""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import answers
from process import BENCH, Run, icepool, run
from scorecard import Scorecard

EXPECTED = answers.expected_outputs("games")
# For each: the hand-written program that it is timed beside, the most times that it may take as
# long, and the most megabytes.
CHOICES = {
    "pig": ("pig", 40, 100),
    "pig_scores": ("pig", 60, 100),
    "pig_list": ("pig", 60, 100),
    "pig_steps": ("pig", 60, 100),
    "skirmish": ("solitaire", 10, 300),
    "solitaire_short": ("solitaire_short", 30, 400),
    "solitaire_bits": ("solitaire_short", 60, 400),
    "solitaire_greedy": ("solitaire_short", 60, 400),
    "solitaire": ("solitaire", 20, 400),
    "stone": ("solitaire", 10, 500),
}
# For each: another of our games, and the most times that it may take as long as that.
TWINS = {"pig_turns": ("pig", 1.0), "pig_steps": ("pig_list", 1.5)}
LOOPS = [name for name in EXPECTED if name not in CHOICES and name not in TWINS]
# Our runs stop repeating once they have taken this long.
OWN_SECONDS = 10


@dataclass(frozen=True)
class Games:
    oddsmith: str
    repeats: int
    scorecard: Scorecard

    def best_run(self, name: str, threads: int = 1) -> Run:
        program = BENCH / "games" / f"{name}.dice"
        command = [self.oddsmith, "odds", f"--file={program}", f"--threads={threads}"]
        best = best_of([*command, "--view=summary", "--format=csv"], self.repeats)
        means = answers.means(best.stdout.decode())
        for output in EXPECTED[name]:
            check_mean(name, means.get(output["label"]), output["mean"])
        return best

    def loops(self, names: list[str]) -> None:
        print(f"{'game':<20}{'Icepool ms':>12}{'ms':>12}{'times':>8}")
        ratios = {}
        for name in names:
            theirs, outputs = icepool(name, self.repeats)
            for output, expected in zip(outputs, EXPECTED[name], strict=True):
                check_mean(f"Icepool, {name}", output["mean"], expected["mean"])
            ours = self.best_run(name).cpu_seconds
            ratios[name] = theirs / ours
            print(f"{name:<20}{theirs * 1e3:>12.0f}{ours * 1e3:>12.1f}{ratios[name]:>8.1f}")
        slowest, mean = min(ratios, key=lambda name: ratios[name]), geometric_mean(ratios.values())
        self.scorecard.at_least("games, times Icepool, geometric mean", mean, 40)
        self.scorecard.at_least("games, times Icepool, least", ratios[slowest], 5, slowest)

    def choices(self, names: list[str]) -> None:
        with native_peer() as native:
            for name in (it for it in names if it in CHOICES):
                self.race(name, by_hand(native, CHOICES[name][0], self.repeats))
        for name in (it for it in names if it in TWINS):
            twin, most_times = TWINS[name]
            ours, theirs = (self.best_run(it).cpu_seconds for it in (name, twin))
            detail = f"{ours * 1e3:.0f} and {theirs * 1e3:.0f} ms"
            self.scorecard.at_most(f"{name}, times {twin}", ours / theirs, most_times, detail)

    def race(self, name: str, theirs: float) -> None:
        one, (peer, most_times, most_megabytes) = self.best_run(name), CHOICES[name]
        what, ratio = f"{name}, times {peer} by hand", one.cpu_seconds / theirs
        detail = f"{one.cpu_seconds * 1e3:.0f} and {theirs * 1e3:.1f} ms"
        self.scorecard.at_most(what, ratio, most_times, detail)
        self.scorecard.at_most(f"{name}, MB", one.megabytes, most_megabytes)
        if name == "solitaire":
            two = self.best_run(name, threads=2)
            detail = f"{two.wall_seconds:.1f} and {one.wall_seconds:.1f} s by the clock"
            ratio = one.wall_seconds / two.wall_seconds
            self.scorecard.at_least("solitaire, two threads, times one", ratio, 1.6, detail)
            self.scorecard.at_most("solitaire, two threads, MB", two.megabytes, most_megabytes)


def best_of(command: list[str], repeats: int) -> Run:
    runs: list[Run] = []
    while len(runs) < repeats and sum(it.wall_seconds for it in runs) < OWN_SECONDS:
        runs.append(run(command))
    return min(runs, key=lambda it: it.cpu_seconds)


@contextmanager
def native_peer() -> Iterator[Path]:
    """Builds the hand-written programs."""
    with tempfile.TemporaryDirectory() as folder:
        native, source = Path(folder) / "native_peer", BENCH / "peers" / "native_peer.rs"
        subprocess.run(["rustc", "--edition=2024", "-O", source, "-o", native], check=True)
        yield native


def by_hand(native: Path, game: str, repeats: int) -> float:
    """The best time of the hand-written program for a game."""
    reports = [json.loads(run([native, game]).stdout) for _ in range(repeats)]
    check_mean(f"by hand, {game}", reports[0]["mean"], EXPECTED[game][0]["mean"])
    return float(min(report["seconds"] for report in reports))


def check_mean(who: str, mean: float | None, expected: float | None) -> None:
    if expected is not None and not math.isclose(mean or 0, expected, rel_tol=answers.TOLERANCE):
        sys.exit(f"{who}: the mean is {mean}, not {expected}")
