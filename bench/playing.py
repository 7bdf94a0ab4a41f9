"""Games that are played out: how well and how fast by search, and how fast by the best play."""

import json
import sys
from dataclasses import dataclass
from math import sqrt

import answers
import games
import random_play
from process import BENCH, Run, run
from scorecard import Scorecard

EXPECTED = games.EXPECTED | answers.expected_outputs("search")
PLAYOUTS = 1000
# For each: how many games are played, and the least percentage of the way to the best play.
STRENGTHS = {
    "tiles": (50_000, 90),
    "midnight": (2000, 90),
    "pig_turns": (1000, 90),
    "solitaire": (100, 70),
}
NAMES = [*STRENGTHS, "pig", "skirmish_large"]
PIG_GAMES = 10
SKIRMISHES = 16
SIMULATED = 1_000_000


@dataclass(frozen=True)
class Playing:
    oddsmith: str
    scorecard: Scorecard

    def time(self, names: list[str]) -> None:
        for name in (it for it in names if it in STRENGTHS):
            self.strength(name)
        if "pig" in names:
            self.playouts()
            self.following()
        if "skirmish_large" in names:
            self.size()

    def run(self, command: str, name: str, *options: str) -> Run:
        [program] = BENCH.glob(f"*/{name}.dice")
        return run([self.oddsmith, command, f"--file={program}", "--format=json", *options])

    def search(self, name: str, count: int, *options: str) -> Run:
        return self.run(
            "odds", name, f"--simulate={count}", f"--search={PLAYOUTS}", "--seed=1", *options
        )

    def strength(self, name: str) -> None:
        (count, target), best = STRENGTHS[name], EXPECTED[name][0]["mean"]
        [output], worst = (
            json.loads(self.search(name, count).stdout)["outputs"],
            random_play.mean(name),
        )
        share = 100 * (output["mean"] - worst) / (best - worst)
        margin = 200 * output["stddev"] / sqrt(count) / abs(best - worst)
        detail = f"give or take {margin:.0f}; {output['mean']:.4g}, from {worst:.4g} to {best:.4g}"
        self.scorecard.at_least(
            f"{name} by search, % of the way to the best", share, target, detail
        )

    def playouts(self) -> None:
        options = ["--watch", f"--search={PLAYOUTS}", "--threads=1"]
        runs = [self.run("play", "pig", f"--seed={seed}", *options) for seed in range(PIG_GAMES)]
        events = [event for it in runs for event in json.loads(it.stdout)["events"]]
        searches = sum(event["kind"] == "choice" for event in events)
        ours = searches * PLAYOUTS / sum(it.cpu_seconds for it in runs)
        peer = str(BENCH / "peers" / "mcts_peer.py")
        theirs = float(run([sys.executable, peer, str(PLAYOUTS), str(PIG_GAMES)]).stdout)
        detail = f"{ours:,.0f} and {theirs:,.0f} a second"
        self.scorecard.at_least("pig, playouts, times OpenSpiel", ours / theirs, 1, detail)

    def following(self) -> None:
        """A game's time leaves out what a run takes before its first, which is the solving."""

        def microseconds(name: str) -> float:
            one, many = (
                self.run("odds", name, f"--simulate={count}", "--seed=1", "--threads=1").cpu_seconds
                for count in (1, SIMULATED)
            )
            return (many - one) / SIMULATED * 1e6

        best, ruled = microseconds("pig"), microseconds("pig_by_rule")
        detail = f"{best:.1f} and {ruled:.1f} µs a game"
        self.scorecard.at_most("pig by the best play, times by a rule", best / ruled, 2, detail)

    def size(self) -> None:
        one, two = (self.search("skirmish_large", SKIRMISHES, f"--threads={it}") for it in (1, 2))
        if one.stdout != two.stdout:
            sys.exit("skirmish_large: two threads give another estimate than one")
        detail = f"{two.wall_seconds:.1f} and {one.wall_seconds:.1f} s by the clock"
        ratio = one.wall_seconds / two.wall_seconds
        self.scorecard.at_least("skirmish_large, two threads, times one", ratio, 1.7, detail)
        self.scorecard.at_most("skirmish_large, two threads, MB", two.megabytes, 200)
