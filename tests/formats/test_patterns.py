import gzip
import json
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca import create, formats
from tca import open as open_world
from tca.errors import TcaError
from tca.formats.patterns import macrocell, plaintext, rle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.geometry.region import Region
from tca.sim.notations import parse_rule
from tests import oracle
from tests.oracle import cropped, needs_bgolly
from tests.pseudo_terminal import TCA

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text())


def opened(text):
    return formats.read(text if isinstance(text, bytes) else text.encode()).recipes[0].create()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_gives_its_expected_result(tca, name):
    expected = EXPECTED[name]
    if "error" in expected:
        assert tca("run", CASES / name, "--json").refused(expected["error"], "line 1")
        return
    facts = tca("info", CASES / name, "--json").json
    facts |= dict(zip(("width", "height"), facts["size"], strict=False))
    if after := expected.get("after"):
        later = tca("run", CASES / name, "--steps", after["generations"], "--json").json
        facts["after"] = {"generations": later["generation"], "population": later["population"]}
    assert {key: facts[key] for key in expected} == expected


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" not in EXPECTED[name]])
def test_a_file_reads_the_same_however_it_was_saved(name):
    clean = (CASES / name).read_bytes().replace(b"\r\n", b"\n")
    world = opened(clean)
    for data in (
        clean.replace(b"\n", b"\r\n"),
        clean.replace(b" ", "\N{NO-BREAK SPACE}".encode()),
        clean.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + clean,
        b"\n \n" + clean.replace(b"\n", b" \t\n") + b"\n\n",
        clean.replace(b"x =", b"X =").replace(b"rule", b"Rule").replace(b"#Life", b"#LIFE").rstrip(),
        gzip.compress(clean),
    ):
        same = opened(data)
        assert (same.rule.name, same.bounds) == (world.rule.name, world.bounds)
        assert np.array_equal(cropped(same), cropped(world))


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3\nbo$2b\n#C within\no$3\no",
        "x=0,y=0\nbxb$bby$03o$!trailing notes 12o",
        "#N Glider\n#r 23/3\n.A$2.A$3A!",
        "!Name: Glider\n.O\n..O\nOOO",
        ".*\n..*\n***\n",
        "#Life 1.05\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***",
        "#P 0 0\n.*\n..*\n***",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#L .A$..A\n#L $3A",
        "[M2] (golly 2.0)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
        "[M2]\n.*$..*$***$",
    ],
)
def test_a_glider_in_every_format(text):
    world = opened(text)
    assert (world.rule.name, cropped(world).tolist()) == ("B3/S23", [[0, 1, 0], [0, 0, 1], [1, 1, 1]])


def test_positions_follow_each_formats_convention():
    assert opened("#CXRLE Pos=-4,7 Gen=12\nx=2,y=1\nbo!").bounds.origin == (-3, 7)
    assert opened("[M2]\n*$\n4 0 0 0 1").bounds.origin == (0, 1)
    assert opened("[M2]\n#O 10 -20\n*$\n4 0 0 0 1").bounds.origin == (10, 21)
    assert opened("[M2]\n#O Someone 2009\n*$\n4 0 0 0 1").bounds.origin == (0, 1)
    deep = opened("#CXRLE Pos=1,2,3,4,5,6,7 Gen=-3\nx=1,y=1,u=2\n2%U/$bo!")
    assert (deep.bounds.origin, deep.generation) == ((2, 3, 4, 4, 7), -3)
    assert cropped(opened("x=1,y=1,rule=//256\nApAyO!")).tolist() == [[1, 25, 255]]


@settings(max_examples=150)
@given(st.integers(1, 6), st.sampled_from([rle, macrocell, plaintext]), st.integers(0, 2**32), st.data())
def test_round_trips_keep_everything(ndim, writer, seed, data):
    rng = np.random.default_rng(seed)
    ndim = 2 if writer is plaintext else ndim
    texts = ["B36/S23", "mca:2 * 3/23 + 2b/", *["//256", "mca:2/ + 2/3, 3"] * (writer is not plaintext)]
    rule = parse_rule(data.draw(st.sampled_from(texts)) if ndim == 2 else f"{ndim}D1/2")
    shape = rng.integers(1, 40 if ndim < 3 else 5, ndim)
    cells = rng.integers(rule.states, size=shape) * (rng.random(shape) < rng.random())
    origin = tuple(data.draw(st.integers(-99, 99) | st.integers(-(10**30), 10**30)) for _ in range(ndim))
    about = data.draw(st.integers(-9, 10**30)), "Naïve [b]", "Someone 2009", ("one", "", "  x = 3 !", "Name: two")
    pattern = SavedPattern(Pattern.of(cells, origin), *about)
    (recipe,) = formats.read("\n".join(writer.write(pattern, rule)).encode()).recipes
    back = recipe.origin
    assert (recipe.rule, back.generation, back.name, back.author, back.comments) == (rule, *about)
    assert back.cells.population == np.count_nonzero(cells)
    assert np.array_equal(back.cells.within(Region(origin, tuple(shape[::-1].tolist()))), cells)


@needs_bgolly
@pytest.mark.parametrize("suffix", [".rle", ".mc", ".rle.gz"])
@pytest.mark.parametrize(("rule", "algorithm"), [("B36/S23", "HashLife"), ("345/2/4", "Generations")])
@pytest.mark.parametrize("edge", ["endless", "wrap"])
def test_bgolly_carries_on_from_what_tca_writes(tca, suffix, rule, algorithm, edge):
    arguments = ["run", "--rule", rule, "--size", "41x30", "--seed", 1, "--set", f"edge={edge}"]
    tca(*arguments, "--steps", 7, "-o", f"out{suffix}")
    world = formats.load(f"out{suffix}").recipes[0].create()
    assert oracle.survey(f"out{suffix}", algorithm) == (world.population, world.bounds)
    tca(*arguments, "--steps", 30, "-o", "later.rle")
    assert np.array_equal(
        oracle.result(f"out{suffix}", algorithm, 30)[1], oracle.decode(Path("later.rle").read_text())[1]
    )
    assert max(map(len, Path("later.rle").read_text().splitlines())) <= 70


@pytest.mark.parametrize(
    ("source", "target", "lost"),
    [("generations-states.rle", "a.cells", "states"), ("nd-3d-offset.mc", "a.cells", "3 dimensions")],
)
def test_a_conversion_that_would_lose_something_is_refused(tca, source, target, lost):
    assert tca("run", CASES / source, "-o", target).refused(lost)
    assert tca("run", CASES / source, "--rule", "life").refused()
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\n<!DOCTYPE html>\n<p>bo$2bo$3o!", "line 2|web page"),
        (gzip.compress(b"x = 1, y = 1\n" + b"bo$2bo$3o" * 999)[:-30], "cut off"),
        (gzip.compress(b"x = 1, y = 1\n" + b"b" * 2**26, 9), "unpacks to more"),
        (b"[M2]\n*$\n4 1 0 0 3\n4 1 1 1 1", "line 3|forward"),
        (b"[M2]\n*$\n5 1 0 0 0", "line 3|one level below"),
        (b"[M2]\n#R B3/S23\n1 0 2 0 0", "line 3|state 2"),
        (b"[M2]\n#R B3/S23\n1 0 1 0 0 0 0 0 0", "3 dimensions"),
        (b"[M2]\n#R B3/S23\n", "before any cells"),
        (b"x = 2, y = 2, rule = B3/S23\n2o$\noB!", "line 3|state 2"),
        (b"x = 2, y = 2, rule = B3/S23\n2o/o!", "line 2|z axis"),
        (b"x = 2, y = 2\n2o$\no?o!", "line 3|'?'"),
        (b"x = 2, y = 2\n", "before any cells"),
        (b"#C only a comment\n", "before any cells"),
        (b"x = two, y = 2\no!", "line 1|whole number"),
        (b"x = 1, y = 1\n1000000000000000o!", "line 2|limit"),
        (b"x = 1, y = 1\n" + b"9" * 40 + b"bo!", "line 2|limit"),
        (b"x = 1, y = 1, rule = B3/S23:T99999,99999\no!", "limit"),
        (b"#Life 1.06\n1 2\n3\n", "line 3"),
        (b"!Name\n.O.\n.%.", "line 3|'%'"),
        ("x = 1, y = 1\no!".encode("utf-16"), "UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_line_and_cause(tca, data, words):
    Path("bad.rle").write_bytes(data)
    assert tca("info", "bad.rle").refused("bad.rle", *words.split("|"))


def test_vast_gaps_and_vast_macrocells_are_never_expanded():
    assert opened("x = 1, y = 1\no1000000000000000bo!").statistics() == {
        "size": [10**15 + 2, 1],
        "population": 2,
        "position": [0, 0],
    }
    full = "[M2]\n" + "********$" * 8 + "".join(f"\n{level}" + f" {level - 3}" * 4 for level in range(4, 101))
    world = opened(full)
    assert (world.bounds.size, world.population) == ((2**100,) * 2, 2**200)
    world.step(1)
    assert world.population == 4 * (2**100 - 2) + 4


SAMPLES = [path.read_bytes() for path in sorted(CASES.iterdir()) if path.stat().st_size < 400]
SAMPLES += [
    b"#MCell\n#GAME Generations\n#RULE 1/2/30\n#BOARD 9x9\n#L aA2B$",
    b"[M2]\n#G 3\n.*$\n4 1 0 0 1",
    b"#Life 1.05\n#P 1 2\n.*",
]


@settings(max_examples=1200)
@given(
    st.sampled_from(SAMPLES),
    st.lists(
        st.tuples(
            st.integers(0, 300),
            st.integers(0, 3),
            st.binary(max_size=2) | st.sampled_from([bytes([c]) for c in b"0123456789$/%!#\n .*ApW-,=:"]),
        ),
        max_size=4,
    ),
)
def test_a_damaged_file_opens_or_is_refused(sample, edits):
    data = bytearray(sample)
    for place, length, junk in edits:
        data[place % len(sample) : place % len(sample) + length] = junk
    with suppress(TcaError):
        world = opened(bytes(data))
        assert world.population <= world.bounds.volume


def test_standard_input_and_text_that_stays_text(tca):
    text = "#N \x1b]0;owned\x07[red]x\n#C \x1b[2J\x9b\nx = 3, y = 1\n3o!"
    piped = subprocess.run([*TCA, "info", "-", "--json"], input=text, capture_output=True, text=True, check=True)
    assert json.loads(piped.stdout)["population"] == 3
    Path("a\x1b[31m.rle").write_text(text)
    for command in (["info"], ["preview", "--colors", "mono"]):
        out = tca(*command, "a\x1b[31m.rle").out
        assert "[red]x" in out
        assert not {"\x1b", "\x07", "\x9b"} & set(out)
    assert tca("info", "b\x1b[31m.rle").refused("No such file")


OLDER = CASES.with_name("older")


OLDER_FACTS = json.loads((OLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", [name for name, facts in OLDER_FACTS.items() if "population" in facts])
def test_older_files_run_as_in_golly(tca, name):
    facts = tca("run", OLDER / name, "--steps", OLDER_FACTS[name]["steps"], "--json").json
    assert (facts["ndim"], facts["population"]) == (2, OLDER_FACTS[name]["population"])


@pytest.mark.parametrize(
    "text",
    [
        ".X.\n..X\nXXX",
        "#C\n#R\n  1 0\n  2 1\n  0 2\n  1 2\n  2 2",
        "#Life 1.05\n.*\n..*\n***\n\x1a\x00junk",
        "! a\n3k@!\n.O\n2.O\n3O\n",
        "x = 3, y = 3, rule = Conway's Life\nbo$2bo$3o!",
    ],
)
def test_a_glider_in_older_formats(text):
    assert cropped(opened(text)).tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_bound_variables_expand_in_gollys_order(tca):
    tca("run", OLDER / "bound-order.rle", "--steps", 1, "-o", "a.npy")
    assert np.load("a.npy").tolist() == [[0, 1, 0], [2, 2, 2], [0, 1, 0]]


def test_spaces_are_dead_cells_or_an_indent_and_never_a_guess():
    for text in (" O\n  O\nOOO", "    O\n     O\n   OOO", "  .O\n  ..O\n  OOO", "!Name: a\n *\n  *\n***"):
        assert cropped(opened(text)).tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert cropped(opened("O O\n O")).tolist() == [[1, 0, 1], [0, 1, 0]]
    with pytest.raises(TcaError, match=r"line 2.*indented"):
        opened(".O\n .O\nOOO")


@pytest.mark.parametrize(
    ("rule", "shape", "density"),
    [("B3/S23", (90, 70), 0.4), ("B3/S23", (3, 900), 0.1), ("/2/200", (40, 50), 0.5), ("3D5/6", (9, 8, 7), 0.3)],
)
def test_a_file_gives_the_same_cells_wherever_its_pieces_end(monkeypatch, rule, shape, density):
    rng = np.random.default_rng(0)
    cells = (rng.random(shape) < density) * rng.integers(1, parse_rule(rule).states, shape)
    cells.flat[0] = cells.flat[-1] = 1
    create(rule, cells=cells).save("a.rle")
    monkeypatch.setattr("tca.sim.discrete.pattern.tree_stream.MIN_NODES_PER_BATCH", 2)
    monkeypatch.setattr("tca.formats.patterns.runs.CELLS_AT_A_TIME", 3)
    for piece in (1, 7, 200):
        monkeypatch.setattr("tca.formats.patterns.runs.PIECE_CHARACTERS", piece)
        assert np.array_equal(open_world("a.rle").to_numpy(), cells)
