import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sysconfig.get_path("scripts")) / "oddsmith"
# Months of work.
ENDLESS = {"program": "3d6", "simulate": 10**15}


def command(*arguments, **options):
    """Run the command that the wheel has installed."""
    return subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8", **options)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
