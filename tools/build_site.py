"""Build the web site from docs/, the stored notebooks and figures/. Nothing is run."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image
from website import BUILD, ROOT, fetch, play

from trampoline_lib.cli import notebooks

MATHJAX = "3.2.2", "1b9c0a1c44df864e915690558e72adb9cc5203360daefd385084ced3b6c64c09"
CLAIM_ROW = (
    '<tr><td><a href="notebooks/{notebook}.html#{anchor}">{label}</a><br>'
    '<span class="verdict {verdict}">{verdict}</span></td>'
    "<td>{claim}<details><summary>Source and result</summary>"
    "<p><b>Source:</b> {source_value}</p><p><b>Computed:</b> {computed}</p></details></td></tr>"
)


def anchor(claim_id: str) -> str:
    return "claim-" + re.sub(r"\W", "-", claim_id)


def for_the_web(path: Path) -> str:
    """The notebook with an anchor at each claim, and the full-sized copy of each figure."""
    notebook = notebooks.read(path)
    for cell in notebook["cells"]:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            text = "".join(data.get("text/markdown", ""))
            if claim := re.search(r"`(\w+\.\w+)`", text):
                data["text/markdown"] = f'<span id="{anchor(claim[1])}"></span>{text}'
            if data.pop("image/png", None):
                name = "".join(data["text/plain"])
                data["text/html"] = f'<img src="../figures/{name}.png" alt="The figure {name}">'
    return json.dumps(notebook)


def gallery(paths: list[Path], extra: Path) -> str:
    lines = [
        "# Gallery",
        "",
        "Each picture leads to its notebook. The links under it are its files.",
        "",
    ]
    for path in paths:
        cards = []
        outputs = (
            out.get("data", {})
            for cell in notebooks.read(path)["cells"]
            for out in cell.get("outputs", [])
        )
        for name in ("".join(data["text/plain"]) for data in outputs if "image/png" in data):
            with Image.open(ROOT / "figures" / f"{name}.png") as image:
                image.thumbnail((640, 640))
                image.save(extra / "figures" / f"{name}.small.png")
            links = (
                f'<a href="figures/{name}.{kind}">{kind.upper()}</a>'
                for kind in ("png", "pdf", "csv")
            )
            picture = f'<img src="figures/{name}.small.png" alt="The figure {name}" loading="lazy">'
            cards.append(
                f'<div><a href="notebooks/{path.stem}.html">{picture}</a>{" · ".join(links)}</div>'
            )
        lines += [
            f"## {notebooks.title(path)}",
            "",
            f'<div class="gallery">{"".join(cards)}</div>',
            "",
        ]
    return "\n".join(lines)


def claims() -> str:
    with (ROOT / "figures" / "claims.csv").open(encoding="utf-8", newline="") as file:
        rows = [
            {key: html.escape(text or "none") for key, text in row.items()}
            for row in csv.DictReader(file)
        ]
    tally = ", ".join(
        f"{n} *{verdict}*" for verdict, n in Counter(row["verdict"] for row in rows).items()
    )
    table = "".join(
        CLAIM_ROW.format(
            anchor=anchor(row["id"]), label=re.sub(r"[._]", r"\g<0><wbr>", row["id"]), **row
        )
        for row in rows
    )
    return (
        f"# Claims\n\nOf {len(rows)} claims: {tally}. "
        "[Conventions](conventions.md) defines the verdicts. "
        'The same table is in <a href="figures/claims.csv">claims.csv</a>.\n\n'
        f'<table class="claims"><tr><th>Claim</th><th>What it says</th></tr>{table}</table>\n'
    )


def assemble(source: Path) -> None:
    paths = notebooks.find(ROOT / "notebooks")
    shutil.copytree(ROOT / "docs", source)
    shutil.copytree(
        ROOT / "figures", source / "_extra" / "figures", ignore=shutil.ignore_patterns(".*")
    )
    fetch.from_npm("mathjax", *MATHJAX, ["es5/tex-svg-full.js"], source / "_static")
    play.assemble(source / "_extra" / "play")
    (source / "notebooks").mkdir()
    contents = "".join(f"notebooks/{path.stem}\n" for path in paths)
    pages = {f"notebooks/{path.name}": for_the_web(path) for path in paths} | {
        "gallery.md": gallery(paths, source / "_extra"),
        "claims.md": claims(),
        "index.md": (source / "index.md").read_text("utf-8").replace("NOTEBOOKS\n", contents),
    }
    for name, text in pages.items():
        (source / name).write_text(text, "utf-8")


if __name__ == "__main__":
    BUILD.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as temporary:
        source, site = Path(temporary, "source"), Path(temporary, "site")
        assemble(source)
        options = ["--fail-on-warning", "--quiet", "--doctree-dir", Path(temporary, "doctrees")]
        if subprocess.run([sys.executable, "-m", "sphinx", *options, source, site]).returncode:
            sys.exit("the site did not build cleanly; the last one is left as it was")
        shutil.rmtree(BUILD / "site", ignore_errors=True)
        site.rename(BUILD / "site")
    print("Open build/site/index.html")
