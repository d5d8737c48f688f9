"""pytest's options, and the names that the docstrings' examples use."""

import gc
import importlib.util
import os
import re
import sys
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run on every core
os.environ.setdefault("MPLBACKEND", "Agg")
os.environ["MATPLOTLIBRC"] = os.devnull
gc.set_threshold(100_000)  # compiling and drawing make many objects, and little garbage
# If it can, jsonschema imports this, and spends a second on a grammar that we never use.
# nbval would import it first, so the Makefile turns that plugin off: each notebook's test loads it.
sys.modules["rfc3987_syntax"] = None

HAS_FLINT = importlib.util.find_spec("flint") is not None
collect_ignore = [] if HAS_FLINT else ["trampoline_lib/rigorous.py", "tests/core/test_rigorous.py"]


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One worker more than there are cores, since a worker often waits for a kernel."""
    return 1 + (yield)


def pytest_terminal_summary(terminalreporter):
    if not HAS_FLINT:
        terminalreporter.line(
            "python-flint is not installed, so the proofs and trampoline_lib.rigorous are left out"
        )


def pytest_addoption(parser):
    parser.addoption("--soak", action="store_true", help="run only the stress tests, at full size")
    parser.addoption("--only", default="", help="run only the tests of these notebooks or groups")


def pytest_collection_modifyitems(config, items):
    from trampoline_lib.cli import notebooks

    slow = {item for item in items if item.get_closest_marker("soak")}
    sized = {item for item in items if "size" in getattr(item, "fixturenames", ())}
    wanted = slow | sized if config.getoption("--soak") else set(items) - slow
    items[:] = [item for item in items if item in wanted]
    if names := config.getoption("--only").split():
        chosen = "|".join(path.stem for path in notebooks.find(notebooks.home(), names))
        items[:] = [item for item in items if re.search(rf"(\[|/test_)({chosen})", item.nodeid)]


def pytest_configure(config):
    from trampoline_lib.cli import notebooks

    try:
        notebooks.find(notebooks.home(), config.getoption("--only").split())
    except notebooks.Refusal as error:
        raise pytest.UsageError(error) from None


@pytest.fixture
def size(request):
    """Picks the first of two sizes for `make test`, and the second for `make soak`."""
    return lambda quick, full: full if request.config.getoption("--soak") else quick


@pytest.fixture(autouse=True)
def example_setting(request):
    """An example runs in an empty folder, after the imports that docs/api.md shows."""
    if isinstance(request.node, pytest.DoctestItem):
        page = (Path(__file__).parent / "docs" / "api.md").read_text("utf-8")
        imports = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
        exec(imports, request.getfixturevalue("doctest_namespace"))
        monkeypatch = request.getfixturevalue("monkeypatch")
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
        monkeypatch.delenv("TRAMPOLINE_OUTPUT", raising=False)
