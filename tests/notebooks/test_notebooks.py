"""Every notebook against its stored outputs and the published claims."""

import ast
import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import comparison
import trampoline_lib
from places import FIGURES, ROOT
from trampoline_lib.cli import notebooks, parameters
from trampoline_lib.cli.parameters import RECORD
from trampoline_lib.cli.runner import MAX_STARTS
from trampoline_lib.report.claims import PROJECT_ORIGINS

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
QUICK_PROFILE = """import gc, sys
c.HistoryManager.hist_file = ":memory:"
gc.set_threshold(100_000)
sys.modules["debugpy"] = None
"""
NBVAL = ["--nbval", "--nbval-current-env", "-q", "-x"]
# This plugin spends a second on this process's garbage, and cannot see the notebook's kernel.
NBVAL += ["-p", "no:unraisableexception"]
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def committed_files(start="[!.]"):
    return sorted(file.name for file in FIGURES.glob(f"{start}*"))


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Calls a function that runs a notebook in an empty folder, and returns an exit status."""
    monkeypatch.chdir(tmp_path)
    profile = tmp_path / "ipython" / "profile_default"
    profile.mkdir(parents=True)
    (profile / "ipython_config.py").write_text(QUICK_PROFILE)
    monkeypatch.delenv("TRAMPOLINE_OUTPUT", raising=False)
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("IPYTHONDIR", str(profile.parent))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(trampoline_lib.__file__).parents[1]))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def run(command, arguments):
        for _ in range(MAX_STARTS):
            status = command(arguments)
            printed = "".join(capfd.readouterr())
            if not re.search("Kernel (died before replying|didn't respond)", printed):
                break
        assert status == 0, printed[-9000:]

    return run


@each_notebook
def test_outputs_verdicts_and_figures_are_the_committed_ones(path, tmp_path, run):
    if path.stem in notebooks.PROOFS:
        pytest.importorskip("flint")
    shutil.copy(path, tmp_path)
    # In this process, since starting pytest afresh would add a second to each notebook.
    run(pytest.main, [*NBVAL, path.name])

    output = tmp_path / "output"
    outcomes = comparison.compare(path, output, FIGURES)
    faults = [f"{outcome.name}: {fault}" for outcome in outcomes for fault in outcome.faults]
    assert not faults, "\n".join(faults)
    assert all(row["verdict"] != "not scored" for row in rows(output / f"{path.stem}.claims.csv"))
    written = {file.name for file in output.glob("[!.]*")}
    committed = {name for name in committed_files(path.stem) if comparison.owner(name) == path.stem}
    assert written | {path.stem + RECORD} == committed, "run `make figures`, and delete strays"


@each_notebook
def test_the_claims_hold_for_the_notebooks_own_parameters(path):
    tree = ast.parse("\n".join(notebooks.code(notebooks.read(path))))
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    [page] = [call for call in calls if ast.unparse(call.func) == "report.Page"]
    given = {keyword.arg: ast.literal_eval(keyword.value) for keyword in page.keywords}
    assert page.args[0].value == path.stem and given["origin"] in PROJECT_ORIGINS
    assert given["holds_for"] == {name: p.default for name, p in parameters.declared(path).items()}


def test_only_the_proofs_are_missed_without_flint(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "flint", None)
    proofs = [p for p in NOTEBOOKS if re.search("from flint|lib.rigorous", p.read_text("utf-8"))]
    assert set(NOTEBOOKS) - set(notebooks.runnable(NOTEBOOKS)) == set(proofs)
    printed = capsys.readouterr().out
    for proof in proofs:
        assert f"{proof.stem} needs python-flint" in printed
        with pytest.raises(notebooks.Refusal, match=f"{proof.stem} needs python-flint"):
            notebooks.runnable([proof])


def test_every_committed_figure_has_a_notebook():
    assert [name for name in committed_files() if not comparison.owner(name)] == [
        "README.md",
        "claims.csv",
    ]


@each_notebook
def test_shape(path):
    """What nbval lets through: an unexecuted notebook, warnings, and cells that escape it."""
    cells = nbformat.read(path, as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert re.match(r"# .*\?\n", cells[0].source), "the title is a question"
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any(out.get("name") == "stderr" for cell in code for out in cell.outputs)
    assert path.stat().st_size < 620_000
    for cell in code:
        tags = cell.metadata.get("tags", [])
        assert ("parameters" in tags) == (cell is code[0])
        assert ("nbval-ignore-output" in tags) == (cell.source == "page.finish()")
        for node in ast.walk(ast.parse(cell.source)):
            assert not (isinstance(node, ast.Attribute) and node.attr.startswith("_")), (
                "private name"
            )
    for cell in cells:
        for link in re.findall(r"\]\((\w+\.ipynb)\)", cell.source):
            assert (path.parent / link).exists()


def test_papermill_with_other_parameters(tmp_path, run):
    notebook = ROOT / "notebooks" / "fig05_energy_transfer.ipynb"
    values = ["-p", "mass_2", "25", "-p", "n_lags", "201"]
    run(subprocess.call, [sys.executable, "-m", "papermill", notebook, "mine.ipynb", *values])

    output = tmp_path / "output"
    assert {row["verdict"] for row in rows(output / f"{notebook.stem}.claims.csv")} == {
        "not scored"
    }
    table = rows(output / f"{notebook.stem}.csv")
    lag, gain = (key for key in table[0] if key.startswith("panel a | ball 2"))
    [plotted] = [float(row[gain]) for row in table if row[lag] == "0.25"]
    bed = trampoline_lib.Trampoline((70, 25))
    assert plotted == pytest.approx(
        trampoline_lib.energy_transfer(bed, 0.25, heights=(1, 2.8))[0, 1]
    )
