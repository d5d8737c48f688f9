"""A stored notebook, made into a page: its answer and main figure first, and its code folded."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

from trampoline_lib.cli import notebooks

from . import claims, figures

ACTIONS = (
    '<p class="actions"><a href="{name}" download>Download this notebook</a> '
    '<a href="../index.html#take-the-code">How to run it</a> '
    '<button type="button" class="unfold" hidden>Show all code</button></p>'
)
CONTROLS = "Controls, in JupyterLab"  # how a stored notebook stands in for its widgets
STILL = (
    '<p class="still">This is a still picture. For sliders, <a href="../play/index.html">play in '
    "your browser</a>, or run the notebook.</p>"
)


def page(path: Path) -> str:
    notebook, shown = notebooks.read(path), figures.of_notebook(path)
    first, *cells = notebook["cells"]
    title, answer, *rest = first["source"].split("\n\n")
    main = next(iter(shown.values()))
    opening = [f'<div class="figure">{main.picture("../")}</div>', "{.caption}\n" + main.caption]
    opening[-1] += f" {main.links('../')}"
    if CONTROLS in json.dumps(cells):
        opening.insert(0, STILL)
    actions = ACTIONS.format(name=path.name)
    first["source"] = "\n\n".join([title, _search_terms(path), answer, *opening, actions, *rest])
    for cell in cells:
        if cell["cell_type"] == "code":
            what = "parameters" if "parameters" in notebooks.tags(cell) else "code"
            prompts = {
                "code_prompt_show": f"Show the {what}",
                "code_prompt_hide": f"Hide the {what}",
            }
            cell["metadata"] = {"tags": ["hide-input"], "mystnb": prompts}
            contents = filter(None, (_content(output, shown) for output in cell["outputs"]))
            cell["outputs"] = [
                {"output_type": "display_data", "metadata": {}, "data": data} for data in contents
            ]
    return json.dumps(notebook)


def _content(output: dict[str, Any], shown: dict[str, figures.Figure]) -> dict[str, str] | None:
    """What the site shows for one of a cell's outputs."""
    data = {kind: "".join(text) for kind, text in output.get("data", {}).items()}
    if name := figures.name_of(output):
        picture, links = shown[name].picture("../"), shown[name].links("../")
        return {"text/html": f'<div class="figure">{picture}<p class="caption">{links}</p></div>'}
    if claim := re.match(r"\*\*(.+?)\*\* · (`(\S+)`.*)", data.get("text/markdown", ""), re.DOTALL):
        badge = claims.badge(claim[1].lower())
        return {"text/markdown": f'<span id="{claims.anchor(claim[3])}"></span>{badge} {claim[2]}'}
    if data.get("text/html", "").startswith("<details><summary>The numbers behind"):
        return None
    if data.get("text/plain", "").startswith(CONTROLS):
        return {"text/html": STILL}
    if set(data) <= {"text/plain"}:
        return {"text/html": _printed("".join(output.get("text", "")) or data["text/plain"])}
    return data


def _printed(text: str) -> str:
    """Sentences wrap on a narrow screen. A table's type shrinks instead, to keep its columns."""
    rows = [len(line) for line in text.splitlines() if re.search(r"\S  +\S", line)]
    width = f' style="--columns: {max(rows)}"' if len(rows) > 1 else ""
    return f'<pre class="printed"{width}>{escape(text.rstrip())}</pre>'


def _search_terms(path: Path) -> str:
    """Sphinx's search drops bare numbers, so "Fig 5" needs an entry of its own."""
    terms = [path.stem]
    if number := re.match(r"fig0?(\d+)", path.stem):
        terms += [number[0], *(word + number[1] for word in ("Fig ", "Fig. ", "Figure ", "Fig"))]
    return "```{index} " + ", ".join(f"! {term}" for term in terms) + "\n```"
