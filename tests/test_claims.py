"""Verdicts, whose claim each is, and when it is scored at all."""

import csv
import json

import pytest

from trampoline_lib import report
from trampoline_lib.cli import notebooks, parameters
from trampoline_lib.report.parameters import PINNED

PASS, FAIL = report.holds("x", True), report.holds("y", False)


@pytest.fixture
def row(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAMPOLINE_OUTPUT", str(tmp_path))

    def state(*checks, name="demo", variables=None, **options):
        page = report.Page(name, variables or {})
        page.claim("demo.id", "Text.", *checks, **options)
        page.finish()
        with (tmp_path / f"{name}.claims.csv").open(encoding="utf-8") as file:
            return next(csv.DictReader(file))

    return state


def ran(*cells):
    """The variables of a kernel that has run these cells."""
    variables = {"In": ["", *cells]}
    for cell in cells:
        exec(cell, variables)
    return variables


def test_a_control_is_shown_but_never_lifts_a_verdict(row):
    lifted = row(FAIL, controls=[PASS])
    assert (lifted["verdict"], lifted["computed"]) == ("differs", "y: no; control: x: yes")
    assert row(PASS, controls=[PASS])["verdict"] == "reproduced"
    assert row(PASS, controls=[FAIL])["verdict"] == "partly"


def test_an_illustration_still_shows_a_failure(row):
    mixed = row(PASS, FAIL, illustrated=True)
    assert (mixed["verdict"], mixed["computed"]) == ("illustrated", "x: yes; y: no")
    assert row(FAIL, illustrated=True)["verdict"] == "differs"


def test_the_last_column_says_whose_claim_it_is(row):
    assert list(row(PASS).items())[-1] == ("origin", "paper")
    assert row(PASS, name="toy_top")["origin"] == "toy source"
    assert row(FAIL, name="toy_top", new=True)["origin"] == "ours"
    assert row(PASS, origin="toy source")["origin"] == "toy source"
    with pytest.raises(ValueError, match="origin"):
        row(PASS, origin="theirs")


def test_an_edited_cell_is_not_scored(row):
    name = "fig05_energy_transfer"
    assert row(PASS, name=name, variables=ran("mass_2 = 70"))["verdict"] == "reproduced"
    assert row(PASS, name=name, variables=ran("mass_2 = 25"))["verdict"] == "not scored"


def test_an_injected_value_is_not_scored_in_a_readers_notebook(row):
    for value, verdict in [(2, "reproduced"), (3, "not scored")]:
        variables = ran("depth = 2.0", f"# Parameters\ndepth = {value}\n")
        assert row(PASS, variables=variables)["verdict"] == verdict


@pytest.mark.parametrize("value", ["9.99", "201", "[70, 5]"])
def test_a_value_outside_its_range_is_refused_by_name(value):
    cell = "mass_2 = 70.0  # kg [10 to 2e2]"
    report.Page("demo", ran(cell, "mass_2 = 200"))
    with pytest.raises(ValueError, match="mass_2 = .* is outside 10 to 200"):
        report.Page("demo", ran(cell, f"mass_2 = {value}"))
    report.Page("demo", ran(cell, f"mass_2 = {value}  # kg [1 to 500]"))


def test_the_pinned_values_are_the_notebooks_own():
    pinned = {path.stem: json.loads(path.read_text("utf-8")) for path in PINNED.iterdir()}
    declared = {
        path.stem: {name: p.default for name, p in parameters.declared(path).items()}
        for path in notebooks.find(notebooks.home())
    }
    assert pinned == json.loads(json.dumps(declared)), "if the change is meant, run `make pin`"
