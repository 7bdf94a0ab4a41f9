#!/usr/bin/env python3
"""Time OpenSpiel's CFR+ or LiteEFG's discounted CFR, until a game is within a gap.

    spiel_peer.py leduc|liars openspiel|liteefg GAP SECONDS

Prints the CPU seconds on one thread, and the gap by then; it gives up after SECONDS. Building the
game and measuring the gap aren't counted. Both get Leduc without suits, as we do. LiteEFG writes a
copy of each game to ~/game_instances.
"""

import contextlib
import io
import json
import sys
import time
from collections.abc import Callable

import pyspiel

GAMES = {"leduc": "leduc_poker(suit_isomorphism=True)", "liars": "liars_dice"}
Solver = tuple[Callable[[], None], Callable[[], float]]


def openspiel(game: pyspiel.Game) -> Solver:
    solver = pyspiel.CFRPlusSolver(game)
    return solver.evaluate_and_update_policy, lambda: pyspiel.nash_conv(
        game, solver.average_policy()
    )


def liteefg(game: pyspiel.Game) -> Solver:
    import LiteEFG
    from LiteEFG.baselines import DCFR

    LiteEFG.set_threads(1)
    with contextlib.redirect_stdout(io.StringIO()):
        graph = DCFR.graph()
        table = LiteEFG.OpenSpielEnv(game, traverse_type="Enumerate", regenerate=False)
    table.set_graph(graph)

    def gap() -> float:
        play = graph.current_strategy("average-iterate")
        table.update_strategy(play)
        return sum(table.exploitability(play, "last-iterate"))

    return lambda: graph.update_graph(table), gap


def main() -> None:
    name, library, wanted, patience = sys.argv[1:]
    solver = {"openspiel": openspiel, "liteefg": liteefg}[library]
    iterate, measure = solver(pyspiel.load_game(GAMES[name]))
    seconds, rounds = 0.0, 0
    while True:
        start = time.process_time()
        for _ in range(25):
            iterate()
        seconds, rounds = seconds + time.process_time() - start, rounds + 25
        if (gap := measure()) <= float(wanted) or seconds > float(patience):
            print(json.dumps({"seconds": seconds, "rounds": rounds, "gap": gap}))
            return


if __name__ == "__main__":
    main()
