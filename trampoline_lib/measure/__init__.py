"""Reading a recording, and fitting a model to it. The fits take plain arrays in SI units."""

from .files import read_sound, read_table

__all__ = [
    "read_sound",
    "read_table",
]
