import json

import pytest
from conftest import ROOT, command

from oddsmith import Game

POKER = ROOT / "examples/poker.dice"


def test_a_game_is_the_one_that_the_command_plays():
    for seed in range(5):
        game, moves = Game(POKER, seed=seed, seats="bob"), []
        while not game.over:
            moves.append(game.options[0])
            game.choose(moves[-1])
        arguments = "play", "--file", POKER, f"--seed={seed}", "--as=bob", "--format=json"
        told = json.loads(command(*arguments, input="\n".join(moves)).stdout)
        assert game.result == told["result"] == game.gains["ann"] == -game.gains["bob"]
        assert [it.value for it in game.seen if not it.secret] == [
            it["value"] for it in told["events"]
        ]
        assert [it.cost for it in game.mistakes()] == [it["cost"] for it in told["mistakes"]]


def test_a_bot_that_always_bets_loses_what_arithmetic_says():
    # Bob calls with a 3, and with every third 2. So Ann's 1, 2 and 3 get -1, -1/2 and 7/6.
    game, total, games = Game(POKER), 0, 4000
    for seed in range(games):
        game.restart(seed)
        game.choose("bet")
        total += game.result
    assert total / games == pytest.approx(-1 / 9, abs=0.07)


def test_each_seat_sees_only_its_own_secrets():
    rules = """function: game {
        players {"ann", "bob"}
        secret CARD: roll d{101, 102}  show CARD to "ann"
        secret HIDDEN: choose one of {201, 202} as "ann"
        GUESS: choose one of {201, 202} as "bob"
        result: (GUESS != HIDDEN) * CARD
    } output [game]"""
    game = Game(rules, seats=["ann", "bob"], seed=1)
    [card] = game.seen
    game.choose(202)
    assert (game.player, game.seen, game.variables) == ("bob", [], {})
    assert "202." not in repr(game) and "10" not in repr(game)
    game.choose(201)
    assert game.result == card.value and 202 in [it.value for it in game.seen]


def test_a_hint_rates_each_option_and_a_move_can_be_taken_back():
    rules = "function: f { N: choose one of {4, 6} result: roll dN } output [f]"
    game = Game(rules, seed=1)
    assert [(it.option, it.mean) for it in game.hint().ratings] == [(6, 3.5), (4, 2.5)]
    with pytest.raises(ValueError, match="they are 4, 6"):
        game.choose(5)
    game.choose(4)
    assert game.over and game.player is None and [it.cost for it in game.mistakes()] == [1]
    with pytest.raises(ValueError):
        game.choose(4)
    game.undo()
    assert (game.name, game.options) == ("N", (4, 6))
    with pytest.raises(ValueError):
        game.undo()


def test_a_part_may_be_chosen_in_any_order_and_a_card_has_its_zeros():
    cards = [{"cost": 0, "kind": "land"}, {"cost": 2, "kind": "spell"}]
    rules = "function: f { KEPT: choose 2 of HAND result: KEPT.cost + 0 } output [f]"
    for order in cards, cards[::-1]:
        game = Game(rules, values={"HAND": [*cards, cards[1]]})
        assert {card.cost for option in game.options for card in option} == {0, 2}
        game.choose(order)
        assert game.result == 2


def test_a_variable_that_is_only_roughly_known_is_not_given_as_a_number():
    rules = """function: f {
        secret COIN: roll d2
        HIGH: 1 + roll d{10, 20}
        GUESS: choose one of {1, 2}
        if HIGH >= 3 { result: GUESS = COIN }
        result: 0
    } output [f]"""
    game = Game(rules)
    assert (game.variables, game.bounds) == ({}, {"HIGH": "3 or more"})
