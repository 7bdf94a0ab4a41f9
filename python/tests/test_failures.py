import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings

import pytest
from conftest import COMMAND, ENDLESS, command

from oddsmith import LimitError, ProgramError, ProgramWarning, odds, roll

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or a terminal")


def test_a_mistake_has_its_place_and_what_was_finished():
    with pytest.raises(ProgramError, match="`X` has no value") as caught:
        odds('output 1\r\noutput "é" = X \\ --exact \\')
    error = caught.value
    assert (error.line, error.column) == (2, 14) and len(error.partial) == 1
    assert '2 | output "é" = X \\ --exact \\' in str(error) and "\x1b" not in str(error)
    assert pickle.loads(pickle.dumps(error)).column == 14


def test_a_limit_is_another_kind_and_speaks_of_keywords():
    with pytest.raises(LimitError, match="raise it with time_limit") as caught:
        odds(**ENDLESS, time_limit=0.2)
    assert not isinstance(caught.value, ProgramError) and caught.value.partial[0].rolls > 0
    with pytest.raises(LimitError):
        odds("d100000000")
    with pytest.raises(LimitError):
        roll("(" * 1000 + "1" + ")" * 1000)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"view": "tall"}, "'tall' for 'view'"),
        ({"simulate": 0}, "from 1 to"),
        ({"compare": True}, "simulate"),
        ({"format": "anydice-csv", "view": "mean"}, 'try format="csv"'),
        ({"output": "odds.pdf"}, r"can't write \.pdf"),
    ],
)
def test_a_bad_keyword_is_a_value_error(keywords, words):
    with pytest.raises(ValueError, match=words) as caught:
        odds("d6", **keywords)
    assert "--" not in str(caught.value)


def test_a_file_fails_as_files_do():
    with pytest.raises(FileNotFoundError):
        odds(file="none.dice")
    with pytest.raises(FileNotFoundError):
        odds(**ENDLESS, output="none/odds.csv")


def test_a_warning_goes_through_warnings_and_names_its_caller():
    with pytest.warns(ProgramWarning, match="stands for its sum") as caught:
        odds("output 2d6 = {7, 11}")
    assert caught[0].filename == __file__ and caught[0].message.column == 8
    with pytest.warns(ProgramWarning, match="font"):
        odds("d6", title="骰子", output="odds.png")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "no last round" in odds("N: 0 while roll d2 = 1 { N: N + 1 } output N").notes[0]


def test_the_memory_limit_counts_our_work_and_not_pythons():
    hoard, is_over = [b"x" * 200_000_000], threading.Event()

    def grow():
        while not is_over.wait(0.01) and len(hoard) < 30:
            hoard.append(b"x" * 10_000_000)

    threading.Thread(target=grow).start()
    with pytest.raises(LimitError, match="time limit"):
        odds(**ENDLESS, memory_limit="20MB", time_limit=0.5)
    is_over.set()
    # That it has grown shows that the interpreter's lock was let go.
    assert len(hoard) > 3
    with pytest.raises(LimitError, match="memory_limit"):
        odds("d5000000", memory_limit="20MB")


def test_a_deep_program_needs_no_stack_of_its_callers():
    deep = """set "maximum function depth" to 5000
        function: down N:n { if N = 0 { result: 0 } result: 1 + [down N - 1] } output [down 4000]"""
    found, usual = [], threading.stack_size(128 << 10)
    thread = threading.Thread(target=lambda: found.extend(odds(deep)[0]))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert found == [4000]


@posix
def test_ctrl_c_stops_the_work_even_after_a_file_was_saved():
    odds("d6").save("odds.csv")
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        odds(**ENDLESS)
    assert caught.value.partial[0].rolls > 0 and odds("d2")[0][1] == 0.5


@posix
def test_long_work_shows_its_progress_on_a_terminal_only():
    code = f"import oddsmith; oddsmith.odds(**{ENDLESS}, time_limit=2)"
    ours, theirs = os.openpty()
    watched = subprocess.Popen([sys.executable, "-c", code], stderr=theirs)
    piped = subprocess.run([sys.executable, "-c", code], capture_output=True)
    watched.wait()
    assert b"0%; about" in os.read(ours, 9999) and piped.stderr.startswith(b"Traceback")


def test_the_command_has_its_exit_codes():
    assert [command("odds", it).returncode for it in ("d6", "d6 +", "--no", "d100000000")] == [
        0,
        1,
        2,
        3,
    ]


@posix
def test_the_command_dies_of_ctrl_c():
    with subprocess.Popen([COMMAND, "guess"], stdin=-1, stdout=-1, stderr=-1) as game:
        game.stdout.readline()
        game.send_signal(signal.SIGINT)
        assert game.wait(60) == -signal.SIGINT and b"Traceback" not in game.stderr.read()
