"""Holding answers to those in answers.jsonl, which were worked out apart from oddsmith."""

import csv
import json
import math
import sys
from typing import Any

from process import BENCH

Output = dict[str, Any]
TOLERANCE = 1e-9


def expected_outputs(folder: str) -> dict[str, list[Output]]:
    """The outputs of each program in a folder, by its name."""
    lines = (BENCH / folder / "answers.jsonl").read_text(encoding="utf-8").splitlines()
    return {answer["id"]: answer["outputs"] for answer in map(json.loads, lines)}


def check(who: str, outputs: list[Output], expected: list[Output]) -> None:
    """Stop unless the outputs agree in every figure. Icepool's peer prints no distribution."""
    for got, wanted in zip(outputs, expected, strict=True):
        figures = {key: got[key] for key in ("label", "min", "max", "mean")}
        if "distribution" in got:
            figures |= {"outcomes": len(got["distribution"]), "stddev": got["stddev"]}
        for key, figure in figures.items():
            if key in ("mean", "stddev"):
                agrees = math.isclose(figure, wanted[key], rel_tol=TOLERANCE)
            else:
                agrees = figure == wanted[key]
            if not agrees:
                sys.exit(f"{who}, {wanted['label']}: {key} is {figure}, not {wanted[key]}")


def means(summary: str) -> dict[str, float]:
    """The mean of each output that has one, from a summary in CSV."""
    rows = csv.DictReader(summary.splitlines())
    return {row["label"]: float(row["mean"]) for row in rows if row["mean"]}


def standard_errors(sampled: Output, expected: Output) -> float:
    """How far a simulated mean is from the true one."""
    error = expected["stddev"] / math.sqrt(sampled["rolls"])
    return float(abs(sampled["mean"] - expected["mean"]) / error)
