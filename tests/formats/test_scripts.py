"""LifeViewer's scripts and labels."""

import re
from pathlib import Path

import pytest

import tca as library

POST = """#C A glider. [[ ZOOM 4 ]]
#C [[ AUTOSTART
#C LABEL 12 3 8 "the \\"end\\" ]]" THEME Blues ]]
x = 13, y = 5, rule = B3/S23
2$3bo$4bo7bo$2b3o!
[[ label -6 3 8 FIXED "start\x1b[2J" ]]
"""


def labels(path):
    return [(x, y, lines[0]) for x, y, lines in library.open(path).simulation.world.labels]


@pytest.mark.parametrize("extension", [".rle", ".tca", ".mc"])
def test_labels_stay_where_they_belong_and_the_script_is_kept_but_not_shown(tca, extension):
    Path("post.rle").write_text(POST)
    (end, start) = labels("post.rle")
    assert (end, start[:2]) == ((12, 3, 'the "end" ]]'), (-6, 3))
    assert tca("info", "post.rle", "--json").json["comments"] == ["A glider."]
    tca("run", "post.rle", "--steps", 40, "-o", f"later{extension}")
    assert labels(f"later{extension}") == [end, start]
    assert "THEME Blues" in tca("run", f"later{extension}", "-o", "-").out


def test_a_preview_writes_each_label_at_its_cell(tca):
    Path("post.rle").write_text(POST)
    out = tca("preview", "post.rle", "--size", "120x20", "--colors", "mono", "--graphics", "blocks").out
    rows = re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()[:-1]
    row = next(row for row in rows if "the" in row)
    glider = min(len(row) - len(row.lstrip()) for row in rows if "█" in row and "the" not in row)
    assert "\x1b" not in row
    assert row.index("start") < glider < row.index("the")
    assert len(set(map(len, rows))) == 1


def test_on_a_bounded_grid_labels_count_from_the_middle(tca):
    Path("a.rle").write_text(POST.replace("B3/S23", "B3/S23:T40,30"))
    assert [label[:2] for label in labels("a.rle")] == [(12, 3), (-6, 3)]
    assert "LABEL 12 3 " in tca("run", "a.rle", "--steps", 8, "-o", "-").out


def test_labels_go_with_cells_that_are_moved_onto_a_grid():
    Path("a.rle").write_text(f"#CXRLE Pos=500,500\n{POST}")
    world = library.open("a.rle", size=(40, 30))
    left, top = world.describe()["position"]
    assert world.simulation.world.labels[0][:2] == (left + 10, top + 1)


def test_a_label_may_name_the_pattern_its_rule_and_its_author():
    Path("a.rle").write_text('#N Dot\n#O Anon\nx = 1, y = 1, rule = B36/S23\no!\n[[ LABEL 0 0 8 "#N, #O, #R, #A #1" ]]')
    assert labels("a.rle") == [(0, 0, "Dot, Anon, B36/S23, HighLife #1")]
