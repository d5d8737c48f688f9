"""The text of a file that a person saved."""

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(raw: bytes) -> str | None:
    """The first of the encodings that fits, or None."""
    # Not the library's own choice, which takes UTF-8's no-break spaces for cp1252.
    matches = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=100)
    return next((str(m) for name in ENCODINGS for m in matches if m.encoding == name), None)
