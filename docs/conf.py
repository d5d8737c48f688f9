"""Sphinx settings. tools/build_site.py adds the notebooks and the generated pages."""

from typing import Any

project = html_title = "Stealing energy on a trampoline"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx_copybutton", "sphinx_design"]
exclude_patterns = ["_extra"]
default_role = "literal"

nb_execution_mode = "off"
myst_enable_extensions = ["attrs_block", "colon_fence", "dollarmath"]
myst_heading_anchors = 2
myst_dmath_double_inline = True
copybutton_exclude = ".gp, .go"  # an example's prompts and results
mathjax_path = "tex-svg-full.js"

autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
html_static_path = ["_static"]
html_extra_path = ["_extra"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_show_copyright = html_copy_source = False


def keep_bars(*event: Any) -> None:
    """|x| in a docstring is an absolute value, not reStructuredText's substitution."""
    lines = event[-1]
    lines[:] = [line.replace("|", r"\|") for line in lines]


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", keep_bars)
