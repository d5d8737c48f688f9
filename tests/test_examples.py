"""Every public name has an example in its docstring, and every example is true."""

import doctest
import inspect

import numpy as np
import pytest

import trampoline_lib as tl
from trampoline_lib import jumpers, measure, report
from trampoline_lib.toys import bird, stick, table

PUBLIC = {}
for module in (tl, jumpers, measure, report, bird, stick, table):
    for name in module.__all__:
        thing = getattr(module, name)
        if callable(thing):
            PUBLIC[f"{module.__name__}.{name}"] = thing, module
        for key in vars(thing) if inspect.isclass(thing) else []:
            member = getattr(thing, key)
            if key[0] != "_" and (inspect.isroutine(member) or isinstance(member, property)):
                PUBLIC[f"{module.__name__}.{name}.{key}"] = member, module


@pytest.mark.parametrize("name", PUBLIC)
def test_example(name, tmp_path, monkeypatch):
    monkeypatch.delenv("TRAMPOLINE_OUTPUT", raising=False)
    monkeypatch.chdir(tmp_path)
    thing, module = PUBLIC[name]
    names = vars(inspect.getmodule(thing) or module) | {
        k: getattr(module, k) for k in module.__all__
    }
    names |= {"np": np, "tl": tl, module.__name__.rpartition(".")[2]: module}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing) or "", names, name, None, 0)
    assert test.examples, "give it an example"
    assert not doctest.DocTestRunner().run(test).failed
