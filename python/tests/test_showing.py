import doctest
import re
import subprocess
import sys
from base64 import b64decode
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
from conftest import ENDLESS, ROOT
from nbclient import NotebookClient

from oddsmith import odds, roll


def pictures(html):
    return [b64decode(it).decode() for it in re.findall(r'base64,([^"]*)"', html)]


def run_cells(*sources):
    cells = [nbformat.v4.new_code_cell(it) for it in ["%load_ext oddsmith", *sources]]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), allow_errors=True).execute()
    return [cell.outputs for cell in notebook.cells[1:]]


def test_a_result_shows_as_its_chart_and_its_table():
    answer = odds('output 2d6 named "<script>$a$"')
    for result in answer, answer[0]:
        html = result._repr_html_()
        [picture] = pictures(html)
        assert picture.startswith("<svg") and "16.67%</td>" in html
        assert "&lt;script&gt;" in html and "<script>" not in html + picture
    assert "<td" in roll("d6")._repr_html_()


def test_a_large_answer_shows_its_start_and_says_so():
    answer = odds("loop N over {1..150} { output d300 + N }")
    for shown in repr(answer), answer._repr_html_():
        assert shown.count("The first 200 of 300 rows.") == 30 and "more tables" in shown
    assert "The first 100 of 150 outputs" in answer._repr_html_()
    assert str(answer).count("0.33%") == 150 * 300


def test_a_file_has_the_format_of_its_name():
    answer = odds("3d6", format="csv")
    for name, start in {"a.png": b"\x89PNG", "a.svg": b"<svg", "a.md": b"###", "-": b"3d6"}.items():
        answer.save(name)
        assert Path(name).read_bytes().startswith(start)
    with pytest.raises(ValueError):
        answer.render(format="png")


def test_a_data_frame_is_the_csv_with_its_types():
    frame = odds('output d2 + N named "=1+1"', sweep={"N": [0, 5]}, exact=True).to_pandas()
    assert frame.to_dict("list") == {
        "label": ["=1+1"] * 4,
        "value": [1, 2, 6, 7],
        "probability": [0.5] * 4,
        "fraction": [Fraction(1, 2)] * 4,
        "N": [0, 0, 5, 5],
    }


def test_nothing_optional_is_imported_until_it_is_asked_for():
    code = "import oddsmith, sys; oddsmith.odds('d6')._repr_html_(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "oddsmith" in modules and not {"pandas", "numpy", "IPython"} & set(modules)


def test_the_magic_takes_options_or_keywords():
    _, [by_options], [by_keywords], [mistake], [usage] = run_cells(
        "faces = [7, 9]",
        "%%odds --exact --view at-least --set N=2 --title 'Two dice'\nNd6",
        '%%odds values={"FACES": faces}, view="summary"\ndFACES',
        "%%odds\noutput 1\noutput X",
        "%%odds --no-such\nd6",
    )
    assert re.search(r"Two dice.* 7 +58\.33% +7/12", by_options.data["text/plain"], re.S)
    assert ">8.00<" in by_keywords.data["text/html"]
    assert mistake.ename == "ProgramError" and mistake.traceback[3] == "2 | output X"
    assert "--no-such" in usage.text


def test_long_work_shows_its_progress_in_a_notebook_and_clears_it():
    cell = f"import oddsmith; oddsmith.odds(**{ENDLESS}, time_limit=2)"
    notebook, shown = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)]), []

    class Client(NotebookClient):
        def process_message(self, message, *place):
            shown.append(message["content"].get("data", {}).get("text/html"))
            return super().process_message(message, *place)

    Client(notebook, allow_errors=True).execute()
    *bars, last = [it for it in shown if it is not None]
    assert "<progress value" in bars[-1] and last == ""


def test_the_lesson_runs_and_draws_its_charts():
    notebook = NotebookClient(nbformat.read(ROOT / "examples/lesson.ipynb", 4)).execute()
    outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
    assert not [it for it in outputs if it.get("name") == "stderr"]
    shown = [it.data["text/html"] for it in outputs if "data" in it]
    assert len(shown) == 6 and all(map(pictures, shown)) and "1/11" in shown[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_are_true(page):
    Path("examples").symlink_to(ROOT / "examples")
    results = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0 and results.failed == 0
