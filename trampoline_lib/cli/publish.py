"""Rebuilding figures and stored outputs. Nothing is replaced until every notebook has run."""

import csv
import hashlib
import itertools
import json
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from .._files import CLAIM_COLUMNS, csv_bytes, usual_origin, write_whole
from . import notebooks, parameters
from .runner import Job, run_all

# Timestamps mean nothing in a fresh clone, so this file, which git ignores, says what is current.
STAMPS = ".stamps.json"
TABLE = "/claims"  # the stamp of claims.csv, under a name that no notebook can have
PACKAGES = ("trampoline-lib", "numpy", "scipy", "numba", "matplotlib", "papermill")


def build_figures(
    paths: Sequence[Path], out: Path, known: Sequence[str], changes: Mapping[str, dict[str, Any]]
) -> None:
    """Bring the files in `out` up to date. `changes` holds each notebook's new parameter values.

    The table of claims follows the order of the `known` notebooks.
    """
    make_folder(out)
    stamps, claims = _read_stamps(out), _read_claims(out / "claims.csv")
    library = _library_digest()
    inputs = {path.stem: _inputs_digest(path, library, changes[path.stem]) for path in paths}

    def stamp(name: str, files: Iterable[str]) -> dict[str, Any]:
        present = {f: _digest((out / f).read_bytes()) for f in files if (out / f).is_file()}
        return {"inputs": inputs[name], "files": present, "claims": _digest(claims.get(name, []))}

    def built(name: str) -> dict[str, str]:
        return stamps.get(name, {}).get("files", {})

    stale = [path for path in paths if stamps.get(path.stem) != stamp(path.stem, built(path.stem))]
    results = {}
    with tempfile.TemporaryDirectory(prefix="trampoline-") as staging:
        for job in run_all(stale, Path(staging), changes):
            name = job.notebook.stem
            claims[name] = _read_claims(job.output / f"{name}.claims.csv").get(name, [])
            results[name] = _results(job, changes[name])

    for name, files in results.items():
        for file in sorted({*files, *built(name)}):
            _replace(out, file, files.get(file), built(name).get(file))
        stamps[name] = stamp(name, files)
    order = known if is_published(out) else [*known, *sorted(claims.keys() - known)]
    table = csv_bytes([CLAIM_COLUMNS, *(row for name in order for row in claims.get(name, []))])
    _replace(out, "claims.csv", table, built(TABLE).get("claims.csv"))
    stamps[TABLE] = {"files": {"claims.csv": _digest(table)}}
    _update(out / STAMPS, json.dumps(stamps, indent=1).encode())
    print(f"{len(stale)} rebuilt, {len(paths) - len(stale)} already up to date, in {out}")


def is_published(out: Path) -> bool:
    """Is this the figures/ of a checkout, whether or not the library is running from it?"""
    out = out.resolve()
    return out.name == "figures" and (out.parent / "trampoline_lib" / "cli").is_dir()


def make_folder(folder: Path) -> None:
    """Fail now, and not after the work, if the folder cannot be written to."""
    if folder.is_file():
        raise notebooks.Refusal(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def _results(job: Job, changes: dict[str, Any]) -> dict[str, bytes]:
    """Everything of a run that is to be kept, by file name."""
    name = job.notebook.stem
    written = (path for path in job.output.rglob("*") if path.is_file())
    files = {path.relative_to(job.output).as_posix(): path.read_bytes() for path in written}
    files.pop(f"{name}.claims.csv", None)
    files[name + parameters.RECORD] = _record(job.notebook, changes).encode()
    if changes:
        files[name + notebooks.EXECUTED] = notebooks.tidied(job.executed)
    return files


def _replace(out: Path, file: str, content: bytes | None, built_digest: str | None) -> None:
    """Write or remove a file, setting aside one that we did not write. Git guards figures/."""
    path = out / file
    if path.is_file() and not is_published(out):
        old = path.read_bytes()
        if old != content and _digest(old) != built_digest:
            names = (path.with_name(f"{path.name}.yours-{n}") for n in itertools.count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            print(f"{path} was yours, or had been edited, and is now {kept.name}")
    if content is None:
        path.unlink(missing_ok=True)
    else:
        _update(path, content)


def refresh_notebooks(paths: Sequence[Path]) -> None:
    """Run the notebooks and store their new outputs in them."""
    before = {path.resolve(): path.read_bytes() for path in paths}
    with tempfile.TemporaryDirectory(prefix="trampoline-") as staging:
        for job in run_all(paths, Path(staging)):
            if job.notebook.read_bytes() == before[job.notebook]:
                _update(job.notebook, notebooks.tidied(job.executed))
            else:
                print(f"{job.notebook.name} was edited while it ran, and is left as it is")


def _versions() -> list[str]:
    installed = (f"{name} {metadata.version(name)}" for name in PACKAGES)
    return [f"python {sys.version.split()[0]}", *installed]


def _record(notebook: Path, changes: dict[str, Any]) -> str:
    """Every parameter of a run, in a form that -f reads back, under the versions that ran it."""
    lines = [
        f"# Parameters of {notebook.stem}, which was run with:",
        *(f"#   {v}" for v in _versions()),
    ]
    for name, parameter in parameters.declared(notebook).items():
        value = parameters.written(changes.get(name, parameter.default))
        lines.append(f"{name}: {value}" + f"  # {parameter.comment}" * bool(parameter.comment))
    return "\n".join(lines) + "\n"


def _update(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def _digest(content: object) -> str:
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return hashlib.sha256(data).hexdigest()


def _library_digest() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return _digest([_versions(), *(_digest(path.read_bytes()) for path in sources)])


def _inputs_digest(notebook: Path, library: str, changes: dict[str, Any]) -> str:
    code = [
        cell["source"] for cell in notebooks.read(notebook)["cells"] if cell["cell_type"] == "code"
    ]
    modules = [_digest(path.read_bytes()) for path in sorted(notebook.parent.glob("*.py"))]
    return _digest([library, code, modules, sorted(changes.items())])


def _read_stamps(out: Path) -> dict[str, Any]:
    try:
        stamps = json.loads((out / STAMPS).read_text(encoding="utf-8"))
        return {
            name: stamp
            for name, stamp in stamps.items()
            if all(
                (out / file).resolve().is_relative_to(out.resolve()) for file in {**stamp["files"]}
            )
        }
    except (OSError, ValueError, AttributeError, KeyError, TypeError):
        return {}  # at worst, everything is rebuilt


def _read_claims(path: Path) -> dict[str, list[list[str]]]:
    """The rows of a claims table, by notebook."""
    claims: dict[str, list[list[str]]] = {}
    if path.is_file():
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            for row in list(csv.reader(file))[1:]:
                if len(row) == len(CLAIM_COLUMNS) - 1:  # version 0.1 wrote no origin
                    row.append(usual_origin(row[1], row[5] == "new" or not row[3]))
                if len(row) == len(CLAIM_COLUMNS):
                    claims.setdefault(row[1], []).append(row)
    return claims
