"""A notebook's parameters, and reading new values for them as people type and save them.

Values stay data: text is matched against the kind of the default, and is never evaluated.
"""

import codecs
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .._parameters import Parameter, read_cell
from . import notebooks
from .notebooks import Refusal

RECORD = ".parameters.yaml"
NUMBER = re.compile(r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LOOK_ALIKES = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\t": " ", "\x1a": None})


@dataclass(frozen=True)
class Setting:
    """A value as it was typed, and where, for messages."""

    name: str
    text: str | list[str]
    origin: str
    recorded_by: str = ""  # the notebook whose run wrote the file


def declared(notebook: Path) -> dict[str, Parameter]:
    """The plain assignments in the cell tagged `parameters`."""
    found: dict[str, Parameter] = {}
    for cell in notebooks.read(notebook)["cells"]:
        if "parameters" not in cell.get("metadata", {}).get("tags", []):
            continue
        try:
            found |= read_cell(cell["source"])
        except SyntaxError as error:
            raise Refusal(
                f"the parameters cell of {notebook.stem} is not Python: {error}"
            ) from None
    return found


def read_file(path: Path) -> list[Setting]:
    """The settings in a YAML or JSON file, with every scalar still as text."""
    try:
        root = yaml.compose(_decode(path.read_bytes()).translate(LOOK_ALIKES), yaml.BaseLoader)
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Refusal(f"{path}{line}: {error.problem}; write one `name: value` a line") from None
    except (yaml.YAMLError, UnicodeError, RecursionError):
        raise Refusal(f"{path} is not a text file of `name: value` lines") from None
    if root is None or root.value == "":
        return []
    if not isinstance(root, yaml.MappingNode):
        raise Refusal(f"{path} must hold `name: value` lines, with a space after each colon")
    settings: dict[str, Setting] = {}
    owner = path.name.removesuffix(RECORD) if path.name.endswith(RECORD) else ""
    for key, value in root.value:
        origin = f"{path}, line {key.start_mark.line + 1}"
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not all(isinstance(node, yaml.ScalarNode) for node in [key, *items]):
            raise Refusal(f"{origin}: write `name: value` or `name: [a, b]`, with no nesting")
        if key.value in settings:
            raise Refusal(f"{origin}: {key.value!r} is set twice")
        text = (
            [item.value for item in items] if isinstance(value, yaml.SequenceNode) else value.value
        )
        settings[key.value] = Setting(key.value, text, origin, owner)
    return list(settings.values())


def assign(paths: Sequence[Path], settings: Sequence[Setting]) -> dict[str, dict[str, Any]]:
    """For each notebook, the values that differ from its defaults. A later setting wins.

    A setting goes to every notebook that has its name, but a notebook's own record only to it.
    """
    tables = {path.stem: declared(path) for path in paths}
    values: dict[str, dict[str, Any]] = {stem: {} for stem in tables}
    for setting in settings:
        stems = [setting.recorded_by] if setting.recorded_by in tables else list(tables)
        name, known = setting.name, sorted({name for stem in stems for name in tables[stem]})
        if name not in known:
            owner = f"{stems[0]} has no" if len(stems) == 1 else "no chosen notebook has a"
            hint = f"; did you mean {notebooks.nearest(name, known)}?" if known else ""
            raise Refusal(f"{setting.origin}: {owner} parameter {name!r}{hint}")
        for stem in stems:
            if name in tables[stem]:
                values[stem][name] = _convert(setting, tables[stem][name].default)
    return {
        stem: {name: v for name, v in values[stem].items() if v != table[name].default}
        for stem, table in tables.items()
    }


def written(value: Any) -> str:
    """A value on one line, in a form that `read_file` and papermill both read back."""
    plain = list(value) if isinstance(value, tuple) else value
    return yaml.safe_dump([plain], default_flow_style=True, width=math.inf).strip()[1:-1]


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252")  # as older Windows editors save an accent in a comment


def _convert(setting: Setting, default: Any) -> Any:
    try:
        if isinstance(default, list | tuple):
            return type(default)(_list(setting.text, default))
        if isinstance(setting.text, list):
            raise ValueError("it takes one value, not a list")
        return _scalar(setting.text, default)
    except ValueError as error:
        fault = f"{setting.name} cannot be {setting.text!r}: {error}"
        raise Refusal(f"{setting.origin}: {fault}") from None


def _list(text: str | list[str], default: Sequence[Any]) -> list[Any]:
    if isinstance(text, str):
        if re.fullmatch(r"\s*[+-]?\d+,(\d+|\d{3}\.\d*)\s*", text):
            raise ValueError(
                "that may be one number with a comma; put a list in brackets: [1, 0.9]"
            )
        inner = text.strip().removeprefix("[").removesuffix("]").removeprefix("(").removesuffix(")")
        text = re.split(r",\s*|\s+", inner.strip().rstrip(",")) if inner.strip() else []
    if len(text) != len(default):
        hint = "; a comma separates values, so use a decimal point" * (len(text) > len(default))
        raise ValueError(f"it takes a list of {len(default)}, such as {written(default)}{hint}")
    return [_scalar(item, like) for item, like in zip(text, default)]


def _scalar(text: str, default: Any) -> Any:
    if isinstance(default, str):
        return text
    text = text.translate(LOOK_ALIKES).strip()
    if isinstance(default, bool):
        if text.lower() not in TRUTH:
            raise ValueError("it takes true or false")
        return TRUTH[text.lower()]
    if default is None and text.lower() in ("null", "none"):
        return None
    if re.fullmatch(r"[+-]?[\d.]*,[\d.,]*([eE][+-]?\d+)?", text):
        raise ValueError("a comma is ambiguous; use a decimal point, and no thousands separator")
    if not NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError(f"it takes a plain finite number with no unit, such as {written(default)}")
    if not isinstance(default, int):
        return float(text)
    if not float(text).is_integer():
        raise ValueError("it takes a whole number")
    return int(text) if text.lstrip("+-").isdigit() else int(float(text))
