"""Every public name has a true example in its docstring, and every field a description."""

import ast
import doctest
import inspect
import re
from itertools import pairwise
from pathlib import Path

import pytest

import trampoline_lib as tl
from trampoline_lib import jumpers, measure, report
from trampoline_lib.toys import bird, stick, table

DOCS = Path(__file__).parents[1] / "docs"
IMPORTS = re.search(r"```python\n(.*?)```", (DOCS / "api.md").read_text("utf-8"), re.DOTALL)[1]
PUBLIC = {}
for module in (tl, jumpers, measure, report, bird, stick, table):
    for name in module.__all__:
        thing = getattr(module, name)
        if callable(thing):
            PUBLIC[f"{module.__name__}.{name}"] = thing
        for key in vars(thing) if inspect.isclass(thing) else []:
            member = getattr(thing, key)
            if key[0] != "_" and (inspect.isroutine(member) or isinstance(member, property)):
                PUBLIC[f"{module.__name__}.{name}.{key}"] = member


@pytest.mark.parametrize("name", PUBLIC)
def test_example(name, tmp_path, monkeypatch):
    monkeypatch.delenv("TRAMPOLINE_OUTPUT", raising=False)
    monkeypatch.chdir(tmp_path)
    thing, names = PUBLIC[name], {}
    exec(IMPORTS, names)
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing) or "", names, name, None, 0)
    assert test.examples, "give it an example"
    assert not doctest.DocTestRunner().run(test).failed


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isclass(PUBLIC[name])])
def test_every_field_is_described(name):
    """By a string under it, since the API reference shows no comment and no field without one."""
    body = ast.parse(inspect.getsource(PUBLIC[name])).body[0].body
    for line, after in pairwise([*body, None]):
        if isinstance(line, ast.AnnAssign) and (field := line.target.id)[0] != "_":
            assert isinstance(after, ast.Expr), f"describe {field}, with its unit"
            if re.search("Floats|Bools|NDArray", ast.unparse(line.annotation)):
                assert "shape" in after.value.value, f"give the shape of {field}"


def test_the_trampolines_page_lists_every_name():
    page = (DOCS / "api" / "trampoline.md").read_text("utf-8")
    assert sorted(re.findall(r"auto(?:class|exception|function):: (\w+)", page)) == tl.__all__
