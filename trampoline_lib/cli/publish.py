"""Rebuilding figures and stored outputs. Nothing is replaced until every notebook has run."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from .._files import write_whole
from . import folder, notebooks, parameters

PACKAGES = ("trampoline-lib", "numpy", "scipy", "numba", "matplotlib", "papermill")


def build_figures(
    paths: Sequence[Path], out: Path, changes: Mapping[str, dict[str, Any]], at_once: int
) -> None:
    """Bring the files in `out` up to date. `changes` holds each notebook's new parameter values."""
    staging = out / f".staging-{uuid.uuid4().hex}"
    staging.mkdir(parents=True)  # so a folder that cannot be written to fails before the work
    try:
        stamps, stale = folder.read_stamps(out), {}
        sources = sorted(
            p for p in Path(__file__).parents[1].rglob("*") if p.suffix in (".py", ".json")
        )
        library = [_versions(), *(folder.digest(path.read_bytes()) for path in sources)]
        for path in paths:
            values = changes[path.stem]
            notebook = parameters.injected(notebooks.read(path), values)
            code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
            inputs, old = folder.digest([library, code]), stamps.get(path.stem, {"files": ()})
            files = {f: (out / f).read_bytes() for f in old["files"] if (out / f).is_file()}
            # We cannot know what another's notebook reads, or what a given file now holds.
            known = path.resolve().parent == notebooks.home()
            known &= not any(isinstance(v, str) and os.path.exists(v) for v in values.values())
            if not known or old != folder.stamp(inputs, files):
                stale[path] = notebook, inputs, _record(path, values)

        results = {}
        for job in _run({path: entry[0] for path, entry in stale.items()}, staging, at_once):
            (_, inputs, record), name = stale[job.path], job.path.stem
            written = (path for path in job.output.rglob("*") if path.is_file())
            files = {path.relative_to(job.output).as_posix(): path.read_bytes() for path in written}
            files[name + parameters.RECORD] = record.encode()
            if changes[name]:
                files[name + notebooks.EXECUTED] = job.executed()
            results[name] = inputs, files
        folder.store(out, staging, results, [p.stem for p in notebooks.find(paths[0].parent)])
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    rows = folder.read_rows((out / "claims.csv").read_bytes())
    if found := [f"{id}: {computed}" for id, name, _, _, computed, *_ in rows if changes.get(name)]:
        print("The claims are about the original values. With yours, their tests give:")
        print(*found, sep="\n")
    print(f"{len(stale)} rebuilt, {len(paths) - len(stale)} already up to date, in {out}")


def refresh_notebooks(paths: Sequence[Path], at_once: int) -> None:
    """Run the notebooks and store their new outputs in them. Nothing else in them changes."""
    before = {path: path.read_bytes() for path in paths}
    with tempfile.TemporaryDirectory(prefix="trampoline-") as staging:
        for job in _run({path: notebooks.read(path) for path in paths}, Path(staging), at_once):
            if job.path.read_bytes() != before[job.path]:
                print(f"{job.path.name} was edited while it ran, and is left as it is")
            elif job.executed() != before[job.path]:
                write_whole(job.path.resolve(), job.executed())


def _run(chosen: Mapping[Path, dict[str, Any]], staging: Path, at_once: int) -> list[Any]:
    if not chosen:
        return []
    print(f"running {', '.join(path.stem for path in chosen)}", flush=True)
    from .runner import Job, run_all  # papermill is slow to import

    jobs = [Job(path, notebook, staging / "runs" / path.stem) for path, notebook in chosen.items()]
    run_all(jobs, at_once)
    return jobs


def _versions() -> list[str]:
    versions = [f"python {sys.version.split()[0]}"]
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):  # numba is optional
            versions.append(f"{name} {metadata.version(name)}")
    return versions


def _record(notebook: Path, changes: dict[str, Any]) -> str:
    """Every parameter of a run, in a form that -f reads back, under the versions that ran it."""
    lines = [f"# Parameters of {notebook.stem}, which was run with:"]
    lines += [f"#   {version}" for version in _versions()]
    for name, parameter in parameters.declared(notebook).items():
        value = parameters.written(changes.get(name, parameter.default))
        lines.append(f"{name}: {value}" + f"  # {parameter.comment}" * bool(parameter.comment))
    return "\n".join(lines) + "\n"
