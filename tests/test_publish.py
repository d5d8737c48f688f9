"""Building figures, on tiny notebooks."""

import re

import nbformat
import numpy as np
import pytest

from trampoline_lib.cli.__main__ import main

WRITES = """import os, pathlib
out = pathlib.Path(os.environ["TRAMPOLINE_OUTPUT"])
(out / "{name}.csv").write_text("{text}")
(out / "{name}.claims.csv").write_text("header\\n{name}.id,{name},{text},,,new\\n")
print("a", flush=True); print("b")"""


def write(folder, name, text, last="pass"):
    cells = [
        nbformat.v4.new_code_cell(code) for code in (WRITES.format(name=name, text=text), last)
    ]
    kernel = {"name": "someone-elses", "language": "python", "display_name": "x"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / f"{name}.ipynb")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "my {notebooks}"
    folder.mkdir()
    write(folder, "one", "1")
    write(folder, "two", "2")
    return folder


def test_only_what_is_stale_is_rebuilt_and_a_failure_changes_nothing(source, tmp_path, capsys):
    out = tmp_path / "my figures"

    def build():
        status = main(["figures", "--notebooks", str(source), "--out", str(out)])
        return status, "".join(capsys.readouterr())

    originals = contents(source)
    assert "2 rebuilt" in build()[1]
    built = contents(out)
    assert built["claims.csv"].endswith(b"one.id,one,1,,,new,ours\ntwo.id,two,2,,,new,ours\n")
    assert contents(source) == originals
    assert "0 rebuilt" in build()[1]

    (out / "two.csv").write_text("tampered")
    assert "1 rebuilt" in build()[1]
    assert (out / "two.csv.yours-1").read_text() == "tampered"
    (out / "two.csv.yours-1").unlink()
    assert contents(out) == built

    write(source, "one", "changed")
    write(source, "two", "changed", last="1 / 0")
    status, message = build()
    assert status == 1 and "two failed in cell [2], which begins `1 / 0`: ZeroDivision" in message
    assert contents(out) == built


def test_your_own_values_are_recorded_and_read_back(source, tmp_path, monkeypatch, capsys):
    notebook = nbformat.read(source / "one.ipynb", 4)
    cell = "mass = 70.0  # kg\nheights = [1.0, 0.9]\nlabel = 'a'\nloud = True"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(cell, metadata={"tags": ["parameters"]}))
    notebook.cells[-1].source = "(out / 'seen.txt').write_text(repr([mass, heights, label, loud]))"
    nbformat.write(notebook, source / "one.ipynb")
    monkeypatch.chdir(tmp_path)

    label = "\"); raise SystemExit('x') # {y} $(z)\\"
    common = ["figures", "on", "--notebooks", str(source)]
    values = [
        "-p",
        "mass",
        "-1e-7",
        "-p",
        "heights",
        "[2,3]",
        "-p",
        "label",
        label,
        "-p",
        "loud",
        "false",
    ]
    assert main([*common, *values]) == 0
    out = tmp_path / "output"
    assert (out / "seen.txt").read_text() == repr([-1e-7, [2.0, 3.0], label, False])
    assert (out / "one.executed.ipynb").exists() and not (tmp_path / "figures").exists()
    assert f"numpy {np.__version__}" in (out / "one.parameters.yaml").read_text()

    capsys.readouterr()
    assert main([*common, "-f", "output/one.parameters.yaml"]) == 0
    assert "0 rebuilt" in capsys.readouterr().out


def test_a_shared_folder_loses_nothing(source, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "one.csv").write_text("mine")
    (out / "claims.csv").write_text("header\nold.id,old,text,,,new\n")
    (source / "helper.py").write_text("TEXT = 'helped'")
    nested = "import helper; (out / 'sub').mkdir(); (out / 'sub' / 'a').write_text(helper.TEXT)"
    write(source, "one", "1", last=nested)
    assert main(["figures", "one", "--notebooks", str(source), "--out", str(out)]) == 0
    assert [(out / name).read_text() for name in ("one.csv.yours-1", "one.csv", "sub/a")] == [
        "mine",
        "1",
        "helped",
    ]
    assert "old.id" in (out / "claims.csv").read_text()


@pytest.mark.parametrize("code", ["import sys; sys.exit(0)", "os._exit(1)"])
def test_stopping_early_is_a_failure(source, tmp_path, capsys, code):
    write(source, "one", "1", last=code)
    assert main(["figures", "one", "--notebooks", str(source), "--out", str(tmp_path / "out")]) == 1
    assert re.search(r"one failed in cell \[?2", capsys.readouterr().err)
    assert not contents(tmp_path / "out")


def test_a_kernel_that_fails_to_start_is_tried_again(source, tmp_path):
    (source / "sitecustomize.py").write_text(
        "import os, sys\n"
        "if 'ipykernel_launcher' in sys.orig_argv and not os.path.exists(__file__ + '.died'):\n"
        "    open(__file__ + '.died', 'w').close()\n"
        "    os._exit(1)\n"
    )
    assert main(["figures", "one", "--notebooks", str(source), "--out", str(tmp_path / "out")]) == 0
    assert (source / "sitecustomize.py.died").exists()


def test_refreshing_gives_the_same_bytes_twice(source):
    arguments = ["refresh", "one", "--notebooks", str(source)]
    assert main(arguments) == 0
    first = contents(source)
    assert main(arguments) == 0
    assert contents(source) == first
    assert [out.text for out in nbformat.read(source / "one.ipynb", 4).cells[0].outputs] == [
        "a\nb\n"
    ]
