"""Building oddsmith, and measuring one run of a program."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
# Icepool's runs stop repeating once they have taken this long, when noise no longer matters.
PEER_SECONDS = 3


@dataclass(frozen=True)
class Run:
    """What a whole process printed, and what it cost from start to exit."""

    stdout: bytes
    cpu_seconds: float
    wall_seconds: float
    # An upper bound: on Linux a child's peak starts from its parent's.
    megabytes: float


def run(command: Sequence[str | Path]) -> Run:
    """Run a command to its end. If it fails, stop the benchmark with what it said."""
    with tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr) as process:
            assert process.stdout is not None
            stdout = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            wall_seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            stderr.seek(0)
            sys.exit(f"{stderr.read()}failed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss * MAXRSS_BYTES / 1e6
    return Run(stdout, usage.ru_utime + usage.ru_stime, wall_seconds, megabytes)


def icepool(question: str, repeats: int) -> tuple[float, list[dict[str, Any]]]:
    """Icepool's best time for a question, and its outputs."""
    command: list[str | Path] = [sys.executable, BENCH / "peers" / "icepool_peer.py", question]
    reports = [json.loads(run(command).stdout)]
    while len(reports) < repeats and sum(it["seconds"] for it in reports) < PEER_SECONDS:
        reports.append(json.loads(run(command).stdout))
    return min(it["seconds"] for it in reports), reports[0]["outputs"]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """The options that every benchmark has."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=description, formatter_class=layout)
    parser.add_argument("--oddsmith", metavar="PATH", help="a binary to time, instead of building")
    parser.add_argument("--repeats", metavar="N", type=int, default=5, help="the best run counts")
    return parser


def build_release() -> str:
    """Build the release binary, and return its path."""
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=BENCH.parent, check=True)
    return str(BENCH.parent / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "oddsmith")
