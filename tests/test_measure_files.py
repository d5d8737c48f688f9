"""Sounds and tables in the forms that people save them."""

import subprocess
import sys
import zipfile

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal

from trampoline_lib import measure
from trampoline_lib.measure import files

CLEAN = "t,y\n0,1.5\n0.1,-0.25\n0.2,0.001\n"
EXPECTED = {"t": [0, 0.1, 0.2], "y": [1.5, -0.25, 0.001]}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(tmp_path, content, name="mine.csv", sheet=None):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return measure.read_table(tmp_path / name, sheet)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        EUROPEAN,
        "mass_A\n" + EUROPEAN.replace(";", "\t"),
        '"t";"y"\r\n0E0;1.5E0\r\n1.0E-1;-2.5E-1\r\n2E-1;1E-3',
        "\n" + CLEAN.replace("\n", ",\n\n"),
        CLEAN.replace("y\n", "y\nTracks 1 to 1\n"),
        CLEAN.replace("y\n", "y\ns,[m]\n"),
        CLEAN.replace(",", " "),
        CLEAN.replace("-", "\u2212").replace(",", ", "),
        "t,note,y\n0,up,1.5\n0.1,,-0.25\n0.2,down,0.001\n",
        *(("# Zoë's drop\n" + CLEAN).encode(e) for e in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_every_form_gives_the_same_table(tmp_path, content):
    assert {key: list(values) for key, values in read(tmp_path, content).items()} == EXPECTED


def test_tracks_side_by_side_with_ragged_rows(tmp_path):
    table = read(tmp_path, "mass_A;;mass_B;\nt;y;t;y\n0;1,5;0;NaN\n0,1;1,4;0,1;2\n0,2;1,3\n")
    assert list(table) == ["t", "y", "t (2)", "y (2)"]
    assert_array_equal(table["y (2)"], [np.nan, 2, np.nan])
    with pytest.raises(KeyError, match=r"no column 'x'.*'t \(2\)'"):
        table["x"]


def test_a_zip_and_a_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("Raw Data.csv", CLEAN)
        archive.writestr("meta/time.csv", "a\n1\n2\n")
    assert_array_equal(measure.read_table(tmp_path / "a.zip")["y"], EXPECTED["y"])
    assert list(measure.read_table(tmp_path / "a.zip", "meta/time.csv")) == ["a"]

    heading = '<table:table-cell office:value-type="string"><text:p>t</text:p></table:table-cell>'
    cells = [f'<table:table-cell office:value-type="float" office:value="{t}"/>' for t in (0.5, 2)]
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in [heading, *cells])
    sheets = "".join(f'<table:table table:name="{n}">{rows}</table:table>' for n in ("One", "All"))
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    assert_array_equal(measure.read_table(tmp_path / "a.ods", "All")["t"], [0.5, 2])
    with pytest.raises(ValueError, match=r"sheet must be one of \['One', 'All'\]"):
        measure.read_table(tmp_path / "a.ods")


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("t,y\n", "a.csv", "no two rows of plain numbers"),
        (CLEAN[4:], "a.csv", "no row above line 1 has a heading"),
        ("t,y\n0,1,1,5\n0,2,1,4\n", "a.csv", "decimal mark"),
        (CLEAN + "Total,1.251\n", "a.csv", "line 5 has 'Total' among the numbers of 't'"),
        ('t,y\n"1,200",3\n"1,300",4\n', "a.csv", "thousands"),
        ("t;y\n0.1;1,5\n0.2;1,4\n", "a.csv", "thousands"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "a.png", "not text"),
        (b"PK\3\4 cut", "a.zip", "cut off"),
        (CLEAN, "a.xls", "not a table"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, name)


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3"])
def test_a_sound_whole_and_cut_off(tmp_path, suffix):
    path, tone = tmp_path / f"my drop.{suffix}", 0.5 * np.sin(np.arange(44_100) / 10)
    soundfile.write(path, np.column_stack([tone, 0 * tone]), 44_100)
    t, sound = measure.read_sound(path)
    assert t[441] == 0.01
    assert_allclose(sound.std(axis=0), [tone.std(), 0], atol=0.02)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match="cut off|damaged"):
        measure.read_sound(path)


def test_an_unknown_sound_gets_the_command_that_converts_it(tmp_path):
    (tmp_path / "a.m4a").write_bytes(b"\0\0\0\x20ftypM4A " + bytes(100))
    with pytest.raises(ValueError, match="ffmpeg -i"):
        measure.read_sound(tmp_path / "a.m4a")


def test_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_SAMPLES", 99)
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    soundfile.write(tmp_path / "a.wav", np.zeros(100), 8000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "0\n" * 1000)
    for reader, name in [(measure.read_sound, "a.wav"), (measure.read_table, "a.zip")]:
        with pytest.raises(ValueError, match="over the limit"):
            reader(tmp_path / name)


def test_the_physics_loads_no_reader():
    code = "import sys, trampoline_lib; assert not {'soundfile', 'clevercsv'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
