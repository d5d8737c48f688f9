"""The README's example runs, and its account of the claims is that of figures/claims.csv."""

import csv
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
with (ROOT / "figures" / "claims.csv").open(encoding="utf-8", newline="") as file:
    CLAIMS = list(csv.DictReader(file))


def test_the_example_prints_what_it_says(capsys):
    code = re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(
        r"^print.*  # (.*)", code, re.MULTILINE
    )


def test_the_count_of_claims():
    assert len({claim["id"] for claim in CLAIMS}) == len(CLAIMS)
    tally = Counter((claim["origin"], claim["verdict"]) for claim in CLAIMS)
    verdicts = ("reproduced", "partly", "differs", "illustrated", "new")
    assert " | ".join(verdicts) in README
    for origin in ("paper", "toy source", "ours"):
        assert f"| {origin} | {' | '.join(str(tally[origin, v]) for v in verdicts)} |" in README
    assert all(f"`{claim['id']}`" in README for claim in CLAIMS if claim["verdict"] == "differs")


def test_the_manuals_strategy_plays():
    page, names = (ROOT / "docs" / "conventions.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["match"].over and names["match"].choices


def test_the_teachers_slide_and_movie(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    with Image.open("transfer.png") as slide, Image.open("theft.gif") as movie:
        assert slide.size == (1920, 960) and movie.n_frames > 50
    run = names["run"]
    assert run.bed.energy_height(run.y, run.v)[-1, 1] > 1.9


def test_links_lead_somewhere_and_every_notebook_has_one():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            generated = page.name == "index.md" and link == "claims.md"
            assert generated or (page.parent / link).exists(), f"{page.name}: {link}"
    contents = (ROOT / "docs" / "contents.md").read_text(encoding="utf-8")
    assert all(
        f"notebooks/{path.name}" in contents for path in (ROOT / "notebooks").glob("*.ipynb")
    )


def test_the_physics_imports_no_plotting():
    code = "import sys, trampoline_lib; assert not {'matplotlib', 'IPython'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
