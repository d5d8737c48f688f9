"""Record the values in the notebooks' parameter cells as those that their claims are about."""

import json
import sys

from trampoline_lib.cli import notebooks, parameters
from trampoline_lib.report.parameters import PINNED

if __name__ == "__main__":
    PINNED.mkdir(exist_ok=True)
    for path in notebooks.find(notebooks.home(), sys.argv[1:]):
        values = {name: p.default for name, p in parameters.declared(path).items()}
        (PINNED / f"{path.stem}.json").write_text(json.dumps(values) + "\n", encoding="utf-8")
