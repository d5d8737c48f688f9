"""Time this checkout beside an earlier commit, in one run: `python benchmarks/against.py COMMIT`.

Each side builds a few notebooks alone, and then all that it has, with its kernels already compiled.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
SHORT_CALLS = """
import time, trampoline_lib as tl
bed, best = tl.Trampoline(), {4: 1e9, 50_000: 1e9}
for events in [4] * 3000 + [50_000] * 60:
    began = time.perf_counter()
    tl.simulate(bed, [1, 0.9], max_events=events)
    best[events] = min(best[events], time.perf_counter() - began)
print(best[4], best[50_000] / 50_000)
"""
WARM_UP = """
import trampoline_lib as tl
from trampoline_lib.toys import bird, stick, table
run = tl.simulate(tl.Trampoline(), [1, 0.9], t_end=1)
run.sample(1), run.bed.forces([0, 0])
table.drop(table.Table(), 1, 1), bird.simulate(bird.Bird(), 1)
stick.simulate(stick.Stick(), 0.1, 1), stick.simulate(stick.Stick(), 0.1, 1, noise=stick.Noise())
if hasattr(run, "apexes"):
    run.apexes(0), run.peak_forces(), tl.lyapunov_spectrum(run)
"""


def python(tree: Path, *arguments: str) -> str:
    environment = os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=tree, env=environment, text=True
    )


def build(tree: Path, names: list[str]) -> tuple[float, float]:
    """The seconds of the clock and of the processor."""
    with tempfile.TemporaryDirectory() as out:
        began, before = time.perf_counter(), sum(os.times()[2:4])
        python(tree, "-m", "trampoline_lib.cli", "figures", *names, "--out", out)
        return time.perf_counter() - began, sum(os.times()[2:4]) - before


def row(work: str, then: float, now: float) -> None:
    print(f"| {work} | {then:.3g} | {now:.3g} | {now / then:.2f} |", flush=True)


def main(commit: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        trees = Path(folder), ROOT
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
        for tree in trees:
            python(tree, "-c", WARM_UP)
        print(f"| Work | At {commit} (s) | Now (s) | Ratio |\n|---|--:|--:|--:|")
        turns = [[python(tree, "-c", SHORT_CALLS).split() for tree in trees] for _ in range(3)]
        calls = np.array(turns, float).min(axis=0)
        for work, then, now in zip(["A run of four events", "An event, recorded"], *calls):
            row(work, then, now)
        for names in (["fig05"], ["fig06"], ["fig07"], ["fig10"], []):
            work = names[0] if names else "Every notebook"
            for kind, then, now in zip(["clock", "processor"], *(build(t, names) for t in trees)):
                row(f"{work}, {kind}", then, now)


if __name__ == "__main__":
    main(*sys.argv[1:])
