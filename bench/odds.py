#!/usr/bin/env python3
"""Time `oddsmith odds` beside its peers, and print the figures beside their targets.

    pip install -r bench/requirements.txt -r bench/requirements-secrets.txt
    python3 bench/odds.py
    python3 bench/odds.py duel yahtzee --only default,exact
    python3 bench/odds.py pig --only choices

Our time is the CPU time of the whole process on one thread, with `--view summary`. Icepool's is
CPU time too, but without start-up, imports or the summary. Exits 1 if an answer is wrong or a
target is missed.
"""

import json
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from statistics import geometric_mean, median

import answers
import games
import hidden
import playing
import scaling
from process import BENCH, Run, argument_parser, build_release, icepool, run
from scorecard import Scorecard

EXPECTED = answers.expected_outputs("questions")
PARTS = ["default", "exact", "answers", "threads", "startup", "simulation"]
PARTS += ["loops", "choices", "secrets", "search", "scaling"]
ARITHMETICS = {"default": [], "exact": ["--exact"]}
STARTS = 200
TIMED_ROLLS = 100_000_000
# Enough that the rarest outcome in `opposed_table` is unlikely to pass five standard errors.
CHECKED_ROLLS = 100_000
# No two rolls agree until the end, so each has to be visited.
CHECKSUM = (
    "function: checksum ROLL:s { N: 0 loop I over {1..14} { N: N * 11 + I@ROLL - (15 - I)@ROLL }"
    " result: N - N / 7 * 7 } [checksum 14d10]"
)


@dataclass(frozen=True)
class Bench:
    oddsmith: str
    repeats: int
    questions: list[str]
    scorecard: Scorecard

    def ask(self, question: str, *options: str) -> Run:
        program = BENCH / "questions" / f"{question}.dice"
        return run([self.oddsmith, "odds", "--file", program, *options])

    def outputs(self, question: str, *options: str) -> list[answers.Output]:
        return list(json.loads(self.ask(question, "--format=json", *options).stdout)["outputs"])

    def peer_seconds(self, question: str) -> float:
        seconds, outputs = icepool(question, self.repeats)
        answers.check(f"Icepool, {question}", outputs, EXPECTED[question])
        return seconds

    def race(self, arithmetics: list[str]) -> None:
        """Time each question in each arithmetic, printing a row as it finishes."""
        print(f"Icepool {version('icepool')}")
        headings = (f"{name + ' ms':>12}{'times':>8}{'MB':>5}" for name in arithmetics)
        print(f"{'question':<20}{'Icepool ms':>12}", *headings)
        ratios: dict[str, dict[str, float]] = {name: {} for name in arithmetics}
        peaks = []
        for question in self.questions:
            theirs, cells = self.peer_seconds(question), []
            for name in arithmetics:
                options = [*ARITHMETICS[name], "--threads=1", "--view=summary"]
                runs = [self.ask(question, *options) for _ in range(self.repeats)]
                ours, peak = min(it.cpu_seconds for it in runs), max(it.megabytes for it in runs)
                ratios[name][question] = theirs / ours
                peaks.append((peak, f"{question}, {name}"))
                cells.append(f"{ours * 1e3:>12.1f}{theirs / ours:>8.1f}{peak:>5.0f}")
            print(f"{question:<20}{theirs * 1e3:>12.0f}", *cells, flush=True)
        print()
        if default := ratios.get("default"):
            self.score_ratios("default", default, mean=200, least=25)
        if exact := ratios.get("exact"):
            self.score_ratios("--exact", exact, mean=50, least=12)
        peak, where = max(peaks)
        self.scorecard.at_most("peak memory, MB", peak, 500, where)

    def check_answers(self) -> None:
        for question in self.questions:
            for name, options in ARITHMETICS.items():
                outputs = self.outputs(question, *options)
                answers.check(f"{name}, {question}", outputs, EXPECTED[question])
        print(f"{len(self.questions)} questions are answered rightly, with and without --exact")

    def score_ratios(self, name: str, ratios: dict[str, float], mean: int, least: int) -> None:
        what, count = f"{name}, times Icepool", f"{len(ratios)} of {len(EXPECTED)} questions"
        self.scorecard.at_least(
            f"{what}, geometric mean", geometric_mean(ratios.values()), mean, count
        )
        slowest = min(ratios, key=lambda question: ratios[question])
        self.scorecard.at_least(f"{what}, least", ratios[slowest], least, slowest)

    def threads(self) -> None:
        def milliseconds(threads: int) -> float:
            command = [self.oddsmith, "odds", CHECKSUM, f"--threads={threads}", "--view=summary"]
            return run(command).wall_seconds * 1e3

        pairs = [(milliseconds(1), milliseconds(2)) for _ in range(4 * self.repeats)]
        one, two = map(min, zip(*pairs, strict=True))
        detail = f"{two:.1f} and {one:.1f} ms by the clock"
        self.scorecard.at_least("enumeration, two threads, times one", one / two, 1.7, detail)

    def startup(self) -> None:
        commands = [[self.oddsmith, "odds", "3d6"], [shutil.which("true") or "/bin/true"]]
        pairs = [[run(command).wall_seconds * 1e3 for command in commands] for _ in range(STARTS)]
        ours, trivial = map(median, zip(*pairs, strict=True))
        detail = f"{ours:.2f} and {trivial:.2f} ms by the clock"
        self.scorecard.at_most(
            "odds 3d6, ms more than a trivial process", ours - trivial, 1, detail
        )

    def simulation(self) -> None:
        options = [f"--simulate={TIMED_ROLLS}", "--threads=1", "--view=summary"]
        runs = [run([self.oddsmith, "odds", "4d6kh3", *options]) for _ in range(self.repeats)]
        rate = TIMED_ROLLS / 1e6 / min(it.cpu_seconds for it in runs)
        self.scorecard.at_least("simulated 4d6kh3, million rolls a second", rate, 50)

        distances = []
        for question in self.questions:
            outputs = self.outputs(question, f"--simulate={CHECKED_ROLLS}", "--seed=1")
            for sampled, expected in zip(outputs, EXPECTED[question], strict=True):
                where = f"{question}, {expected['label']}"
                distances.append((answers.standard_errors(sampled, expected), where))
        worst, where = max(distances)
        detail = f"{where}; of {len(distances)} means"
        self.scorecard.at_most("simulated means, most standard errors off", worst, 5, detail)


def main() -> int:
    names = list(dict.fromkeys([*EXPECTED, *games.EXPECTED, *hidden.EXPECTED, *playing.NAMES]))
    parser = argument_parser(__doc__)
    parser.add_argument("questions", nargs="*", metavar="QUESTION", help=", ".join(names))
    parser.add_argument("--only", metavar="PARTS", default=",".join(PARTS), help="of %(default)s")
    args = parser.parse_args()
    parts = args.only.split(",")
    if unknown := (set(args.questions) - set(names)) | (set(parts) - set(PARTS)):
        parser.error(f"no such question or part: {', '.join(sorted(unknown))}")

    def asked(among: Iterable[str]) -> list[str]:
        return [name for name in among if name in (args.questions or names)]

    oddsmith = args.oddsmith or build_release()
    bench = Bench(oddsmith, args.repeats, asked(EXPECTED), Scorecard())
    whole_games = games.Games(oddsmith, args.repeats, bench.scorecard)
    arithmetics = [name for name in ARITHMETICS if name in parts and bench.questions]
    if arithmetics:
        bench.race(arithmetics)
    if "loops" in parts and asked(games.LOOPS):
        whole_games.loops(asked(games.LOOPS))
    if "choices" in parts and asked(games.CHOICES | games.TWINS):
        whole_games.choices(asked(games.CHOICES | games.TWINS))
    if "secrets" in parts:
        hidden.Hidden(oddsmith, args.repeats, bench.scorecard).time(asked(hidden.EXPECTED))
    if "search" in parts:
        playing.Playing(oddsmith, bench.scorecard).time(asked(playing.NAMES))
    if "scaling" in parts:
        scaling.time_kinds(oddsmith, args.repeats)
    # After the races, as reading large answers raises this process's peak, and so its children's.
    if arithmetics or "answers" in parts:
        bench.check_answers()
    if "threads" in parts:
        bench.threads()
    if "startup" in parts:
        bench.startup()
    if "simulation" in parts and bench.questions:
        bench.simulation()
    return bench.scorecard.exit_code


if __name__ == "__main__":
    sys.exit(main())
