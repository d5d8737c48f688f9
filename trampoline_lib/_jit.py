"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

# Divide the work in one kernel call by this, so that Ctrl-C gets through in plain Python too.
SLOWDOWN = 100 if numba.config.DISABLE_JIT else 1

# numpy's error model makes x/0 infinite, which the step formulas rely on. Kernels allocate
# nothing, so numba's reference counting (_nrt) is off: that is faster to compile and to run.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _fingerprint() -> str:
    sources = [Path(__file__), *sorted(Path(__file__).with_name("_kernels").glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    # numba notices edits to this function's file only, not to its callees'. It names the cache
    # after the function, so a name that depends on all of _kernels/ can never be stale.
    function.__qualname__ += "_" + _fingerprint()
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable cache folder
        return numba.njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. Calling it from Python would crash."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
