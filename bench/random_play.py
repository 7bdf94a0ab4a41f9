"""The mean of each game when every choice is made at random, among its different options."""

import random
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from statistics import fmean

GAMES = 40_000


def roll(count: int) -> list[int]:
    return random.choices(range(1, 7), k=count)


def any_part(dice: list[int]) -> list[int]:
    return [face for face, count in Counter(dice).items() for _ in range(random.randint(0, count))]


def tiles() -> int:
    up = set(range(1, 7))
    while up:
        [rolled] = roll(1)
        parts = [it for size in (1, 2, 3) for it in combinations(up, size) if sum(it) == rolled]
        if not parts:
            return 0
        up -= set(random.choice(parts))
    return 1


def midnight() -> int:
    held: list[int] = []
    while len(held) < 6:
        dice = roll(6 - len(held))
        while not (kept := any_part(dice)):
            pass
        held += kept
    return sum(held) if {1, 4} <= set(held) else 0


def pig_turns() -> int:
    score = turns = 0
    while score < 100:
        turns, points = turns + 1, 0
        while score + points < 100 and (points == 0 or random.random() < 0.5):
            [face] = roll(1)
            points = 0 if face == 1 else points + face
            if face == 1:
                break
        score += points
    return turns


def solitaire() -> int:
    upper = lower = 0
    for box in range(1, 14):
        dice = roll(5)
        for _ in range(2):
            dice = any_part(dice)
            dice += roll(5 - len(dice))
        sets = sorted(Counter(dice).values())
        has_run = [any(set(range(it, it + n)) <= set(dice) for it in (1, 2, 3)) for n in (4, 5)]
        points = [box * dice.count(box)] * 6
        points += [sum(dice) * (sets[-1] >= 3), sum(dice) * (sets[-1] >= 4), 25 * (sets == [2, 3])]
        points += [30 * has_run[0], 40 * has_run[1], 50 * (sets == [5]), sum(dice)]
        upper, lower = (
            (upper + points[box - 1], lower) if box <= 6 else (upper, lower + points[box - 1])
        )
    return upper + lower + 35 * (upper >= 63)


PLAYS: dict[str, Callable[[], int]] = {
    it.__name__: it for it in (tiles, midnight, pig_turns, solitaire)
}


def mean(name: str) -> float:
    random.seed(1)
    return fmean(PLAYS[name]() for _ in range(GAMES))
