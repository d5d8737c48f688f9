"""The parts of the web site that are generated. tools/build_site.py puts them together."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
