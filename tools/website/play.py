"""What the play page needs beside it: Pyodide, numpy and the library."""

from pathlib import Path


def assemble(served: Path) -> None:
    """Fill the folder that is served as play/."""
    served.mkdir(parents=True)
