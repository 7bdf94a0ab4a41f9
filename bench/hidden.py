"""Timing games with secrets: beside OpenSpiel and LiteEFG, or beside native code."""

import json
import sys
from dataclasses import dataclass

import answers
from games import best_of, by_hand, native_peer
from process import BENCH, Run, run
from scorecard import Scorecard

EXPECTED = answers.expected_outputs("secrets")
# For each: the libraries that it is timed beside, and how many times faster than both it is to be.
RACES = {"leduc": (["liteefg", "openspiel"], 15), "liars": (["liteefg"], 30)}
PEER_SECONDS = 300
MOST_TIMES_SOLITAIRE = 10
MOST_MEGABYTES = {"liars": 500}


@dataclass(frozen=True)
class Hidden:
    oddsmith: str
    repeats: int
    scorecard: Scorecard

    def time(self, names: list[str]) -> None:
        solitaire = self.solitaire() if set(names) - set(RACES) else 0
        for name in names:
            ours = self.best_run(name)
            if name in RACES:
                self.race(name, ours.cpu_seconds)
            else:
                what, ratio = f"{name}, times solitaire by hand", ours.cpu_seconds / solitaire
                detail = f"{ours.cpu_seconds * 1e3:.0f} and {solitaire * 1e3:.0f} ms"
                detail += f", {ours.megabytes:.0f} MB"
                self.scorecard.at_most(what, ratio, MOST_TIMES_SOLITAIRE, detail)
            if name in MOST_MEGABYTES:
                self.scorecard.at_most(f"{name}, MB", ours.megabytes, MOST_MEGABYTES[name])

    def solitaire(self) -> float:
        with native_peer() as native:
            return by_hand(native, "solitaire", self.repeats)

    def best_run(self, name: str) -> Run:
        program = BENCH / "secrets" / f"{name}.dice"
        command = [self.oddsmith, "odds", f"--file={program}", "--threads=1", "--format=json"]
        best, expected = best_of(command, self.repeats), EXPECTED[name][0]
        output = json.loads(best.stdout)["outputs"][0]
        gap = output.get("gap", 0)
        if gap > expected.get("gap", 0):
            sys.exit(f"{name}: the gap is {gap}")
        if abs(output["mean"] - expected["mean"]) > gap + answers.TOLERANCE:
            sys.exit(f"{name}: the mean is {output['mean']}, not {expected['mean']}")
        return best

    def race(self, name: str, ours: float) -> None:
        (libraries, times), gap = RACES[name], EXPECTED[name][0]["gap"]
        for library in libraries:
            peer = str(BENCH / "peers" / "spiel_peer.py")
            command = [sys.executable, peer, name, library, str(gap), str(PEER_SECONDS)]
            report = json.loads(run(command).stdout)
            detail = f"{ours * 1e3:.0f} and {report['seconds'] * 1e3:.0f} ms"
            detail += f", which got only to {report['gap']:.1e}" * (report["gap"] > gap)
            ratio = report["seconds"] / ours
            self.scorecard.at_least(f"{name}, times {library}", ratio, times, detail)
