"""Other people's files that the site serves itself. Each is fetched once, and checked."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import BUILD

CACHE = BUILD / "downloads"


def fetched(name: str, sha256: str, command: Sequence[str]) -> Path:
    """The file of this name, which `command` downloads into the folder that it runs in."""
    path = CACHE / name
    if not path.exists():
        if not (program := shutil.which(command[0])):
            sys.exit(f"{command[0]} is needed once, to fetch {name}. Or put that file in {CACHE}")
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            if subprocess.run(
                [program, *command[1:]], cwd=folder, stdout=subprocess.PIPE
            ).returncode:
                sys.exit(f"{name} could not be fetched. Try again, or put that file in {CACHE}")
            Path(folder, name).replace(path)
    if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        sys.exit(f"{path} is not the file that was pinned. Delete it, and try again")
    return path


def from_npm(package: str, version: str, sha256: str, members: Sequence[str], to: Path) -> None:
    """Copy some files of an npm package into a folder."""
    command = ["npm", "pack", "--silent", f"{package}@{version}"]
    to.mkdir(parents=True, exist_ok=True)
    with tarfile.open(fetched(f"{package}-{version}.tgz", sha256, command)) as archive:
        for member in members:
            (to / Path(member).name).write_bytes(archive.extractfile(f"package/{member}").read())
