#!/usr/bin/env python3
"""Play OpenSpiel's Pig by its MCTSBot on one thread, and print its playouts a CPU second.

mcts_peer.py PLAYOUTS GAMES
"""

import random
import sys
import time

import pyspiel


def main() -> None:
    playouts, games = map(int, sys.argv[1:])
    game, searches = pyspiel.load_game("pig"), 0
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 1), 2, playouts, 1000, False, 1, False
    )
    random.seed(1)
    start = time.process_time()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node() or len(state.legal_actions()) == 1:
                state.apply_action(random.choice(state.legal_actions()))
            else:
                state.apply_action(bot.step(state))
                searches += 1
    print(searches * playouts / (time.process_time() - start))


if __name__ == "__main__":
    main()
