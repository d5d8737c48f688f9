"""An output folder: who wrote each file, the table of claims, and replacing all or nothing."""

import csv
import hashlib
import io
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from .._files import CLAIM_COLUMNS, csv_bytes, usual_origin
from .notebooks import Refusal

# Timestamps mean nothing in a fresh clone, so this file, which git ignores, says what is current.
STAMPS = ".stamps.json"
TABLE = "/claims"  # the stamp of claims.csv, under a name that no notebook can have
CLAIMS = ".claims.csv"
Files = dict[str, bytes]


def digest(content: object) -> str:
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return hashlib.sha256(data).hexdigest()


def is_published(out: Path) -> bool:
    """Is this the figures/ of a checkout, whether or not the library is running from it?"""
    out = out.resolve()
    return out.name == "figures" and (out.parent / "trampoline_lib" / "cli").is_dir()


def stamp(inputs: str, files: Files) -> dict[str, Any]:
    return {"inputs": inputs, "files": {name: digest(files[name]) for name in sorted(files)}}


def read_stamps(out: Path) -> dict[str, Any]:
    try:
        stamps = json.loads((out / STAMPS).read_bytes())
        paths = [(out / file).resolve() for s in stamps.values() for file in {**s["files"]}]
        return stamps if all(path.is_relative_to(out.resolve()) for path in paths) else {}
    except (OSError, ValueError, AttributeError, KeyError, TypeError):
        return {}  # at worst, everything is rebuilt


def read_rows(table: bytes) -> list[list[str]]:
    _, *rows = [*csv.reader(io.StringIO(table.decode("utf-8-sig", "replace"), newline=""))] or [[]]
    return [row for row in rows if len(row) in (len(CLAIM_COLUMNS) - 1, len(CLAIM_COLUMNS))]


def store(
    out: Path, staging: Path, results: Mapping[str, tuple[str, Files]], order: Sequence[str]
) -> None:
    """Put in each notebook's new files, with the digest of its inputs, and remake the table."""
    with FileLock(out / ".stamps.lock"):
        stamps = read_stamps(out)
        ours = {file: mark for s in stamps.values() for file, mark in s["files"].items()}
        gone = {file for name in results for file in stamps.pop(name, {"files": ()})["files"]}
        new = _claims_of_version_1(out, stamps, set(results))
        owners = {f: name for name, s in stamps.items() for f in s["files"] if (out / f).exists()}
        for name, (inputs, files) in results.items():
            for file in files:
                if owners.setdefault(file, name) != name:
                    raise Refusal(
                        f"{name} and {owners[file]} both write {file}; give each its own name in "
                        "report.Page(...), or use another --out"
                    )
            stamps[name] = stamp(inputs, files)
            new |= files

        tables = {path.name: path.read_bytes() for path in out.glob(f"*{CLAIMS}") if path.is_file()}
        rows = []
        for file, table in sorted((tables | new).items()):
            if file not in new and ours.get(file, digest(table)) != digest(table):
                print(f"{file} has changed since it was built, so claims.csv leaves it out")
            elif file.endswith(CLAIMS) and (file in new or file not in gone):
                rows += read_rows(table)
        rows = [[*row, usual_origin(row[1], row[5] == "new" or not row[3])][:7] for row in rows]
        rows.sort(key=lambda row: [*order, row[1]].index(row[1]))
        new["claims.csv"] = csv_bytes([CLAIM_COLUMNS, *rows])
        stamps[TABLE] = stamp("", {"claims.csv": new["claims.csv"]})
        new[STAMPS] = json.dumps(stamps, indent=1, sort_keys=True).encode()
        _replace(out, staging, dict.fromkeys(sorted(gone)) | new, ours)


def _claims_of_version_1(out: Path, stamps: dict[str, Any], rebuilt: set[str]) -> Files:
    """Version 0.1 kept claims only in the table. Those that it computed get files of their own."""
    table, files = out / "claims.csv", {}
    rows = (
        [row for row in read_rows(table.read_bytes()) if len(row) == 6] if table.is_file() else []
    )
    for name in {row[1] for row in rows if Path(row[1]).name == row[1]} - rebuilt:
        own, record = [row for row in rows if row[1] == name], stamps.get(name, {"files": {}})
        if record.pop("claims", digest(own)) != digest(own):
            print(f"The claims of {name} were edited, and are left out until it runs again")
        elif not (out / (name + CLAIMS)).exists():
            files[name + CLAIMS] = csv_bytes([CLAIM_COLUMNS[:6], *own])
            record["files"][name + CLAIMS] = digest(files[name + CLAIMS])
    return files


def _replace(
    out: Path, staging: Path, files: Mapping[str, bytes | None], ours: Mapping[str, str]
) -> None:
    """Write or remove files, setting aside any that we did not write. Git guards figures/."""
    moves, notes, done = [], [], []
    for number, (file, content) in enumerate(files.items()):
        path = out / file
        old = path.read_bytes() if path.exists() else None  # a folder in the way fails here
        if old is not None and old != content:
            aside = staging / f"old-{number}"
            if digest(old) != ours.get(file) and file != STAMPS and not is_published(out):
                names = (path.with_name(f"{path.name}.yours-{n}") for n in itertools.count(1))
                aside = next(name for name in names if not name.exists())
                notes.append(f"{path} was yours, or had been edited, and is now {aside.name}\n")
            moves.append((path, aside))
        if content is not None and old != content:
            (staging / f"new-{number}").write_bytes(content)
            moves.append((staging / f"new-{number}", path))
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            done.append((source.replace(target), source))
    except BaseException:
        for target, source in reversed(done):
            target.replace(source)
        raise
    print(*notes, sep="", end="")
