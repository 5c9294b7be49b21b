"""The notations of Catagolue and LifeViewer, each beside a plain statement of it."""

import zipfile
from itertools import product

import numpy as np
import pytest

import tca
from tca.errors import RuleError
from tca.sim.notations import parse_rule

SIDE = 24
HEXAGON = [(-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)]
CRITTERS = [15, 14, 13, 3, 11, 5, 6, 1, 7, 9, 10, 2, 12, 4, 8, 0]
BILLIARDS = [0, 8, 4, 3, 2, 5, 9, 7, 1, 6, 10, 11, 12, 13, 14, 15]
TURNING = [0, 2, 8, 12, 1, 10, 9, 11, 4, 6, 5, 14, 3, 7, 13, 15]


def soup(side=SIDE):
    return (np.random.default_rng(5).random((side, side)) < 0.4).astype(np.uint8)


def counted_step(cells, reach, births, survivals, states=2, itself=False):
    offsets = [each for each in product(range(-reach, reach + 1), repeat=2) if itself or any(each)]
    counts = sum(np.roll(cells == 1, each, (0, 1)).astype(int) for each in offsets)
    lives = (cells == 0) & np.isin(counts, list(births)) | (cells == 1) & np.isin(counts, list(survivals))
    return np.where(lives, 1, np.where(cells > 0, (cells + 1) % states, 0))


def block_step(cells, table, generation):
    shifted = np.roll(cells, (-generation % 2,) * 2, (0, 1))
    blocks = np.take(
        table, shifted[::2, ::2] + 2 * shifted[::2, 1::2] + 4 * shifted[1::2, ::2] + 8 * shifted[1::2, 1::2]
    )
    for bit in range(4):
        shifted[bit // 2 :: 2, bit % 2 :: 2] = blocks >> bit & 1
    return np.roll(shifted, (-(generation % 2),) * 2, (0, 1))


def margolus(table):
    return "M" + ",".join(map(str, table))


def agrees(rule, step, steps=9):
    cells = soup()
    world = tca.create(rule, cells=cells, edge="wrap")
    for generation in range(steps):
        cells = step(cells, generation)
        assert (world.step().to_numpy() == cells).all(), generation
    assert cells.any()
    assert parse_rule(str(world.rule)) == world.rule


@pytest.mark.parametrize(
    ("rule", "turns"),
    [
        ("r2b5t8s4t9", [(2, range(5, 9), range(4, 10), 2, True)]),
        ("G4R2B5T8S4T9", [(2, range(5, 9), range(4, 10), 4, True)]),
        ("r2b000160s0001a8", [(2, [6, 7, 9], [4, 6, 8, 9])]),
        ("g3r2b000160s0001a8z", [(2, [6, 7, 9], [0, 4, 6, 8, 9], 3)]),
        ("B3/S23|B2/S14", [(1, [3], [2, 3]), (1, [2], [1, 4])]),
        ("seeds | life", [(1, [2], []), (1, [3], [2, 3])]),
        ("345/2/4|23/34/4", [(1, [2], [3, 4, 5], 4), (1, [3, 4], [2, 3], 4)]),
        ("R2,C0,S5-9,B6-8|R2,C0,S3-9,B5", [(2, range(6, 9), range(5, 10)), (2, [5], range(3, 10))]),
    ],
)
def test_rules_of_counts(rule, turns):
    agrees(rule, lambda cells, generation: counted_step(cells, *turns[generation % len(turns)]))


@pytest.mark.filterwarnings("ignore:.*Golly")
def test_rules_that_take_turns_keep_their_turn_through_a_leap_and_a_file(tmp_path):
    cells = np.pad(soup(8), 70)
    world = tca.create("B3/S23|B36/S234", cells=cells).step(31)
    world.save(tmp_path / "odd.rle")
    for generation in range(64):
        cells = counted_step(cells, 1, *[([3], [2, 3]), ([3, 6], [2, 3, 4])][generation % 2])
    assert tca.open(tmp_path / "odd.rle").step(33).population == cells.sum() > 0


@pytest.mark.parametrize("tables", [[BILLIARDS], [BILLIARDS, TURNING]])
def test_margolus(tables):
    rule = "|".join(map(margolus, tables))
    agrees(rule, lambda cells, generation: block_step(cells, tables[generation % len(tables)], generation))


def test_a_strobing_margolus_rule_is_kept_as_its_difference_from_the_background():
    def step(cells, generation):
        return block_step(cells ^ generation % 2, CRITTERS, generation) ^ (generation + 1) % 2

    agrees(margolus(CRITTERS), step)
    assert tca.create(margolus(CRITTERS), cells=soup()).step(100).population == soup().sum()


@pytest.mark.parametrize("grid", ["", ":T10,8", ":T6,6", ":P12,10"])
def test_lifeviewer_begins_a_block_at_the_corner_of_a_file(tmp_path, grid):
    """Under this table a block's top left cell goes to its top right, and a pair along its top goes down."""
    (tmp_path / "a.rle").write_text(f"x = 3, y = 1, rule = {margolus(TURNING)}{grid}\n3o!")
    cells = tca.open(tmp_path / "a.rle").step().to_numpy()
    places = np.argwhere(cells)
    assert (places - places.min(axis=0)).tolist() == [[0, 3], [1, 0], [1, 1]]


def hexagonal_name(ring):
    count = sum(ring)
    if count not in (2, 3, 4):
        return str(count)
    fewer = [place for place in range(6) if ring[place] == (count < 4)]
    gaps = sorted((b - a) % 6 for a, b in zip(fewer, fewer[1:] + fewer[:1], strict=True))
    letters = {(1, 5): "o", (2, 4): "m", (3, 3): "p", (1, 1, 4): "o", (1, 2, 3): "m", (2, 2, 2): "p"}
    return f"{count}{letters[tuple(gaps)]}"


@pytest.mark.parametrize(
    ("rule", "births", "survivals"),
    [
        ("B2o3m4p/S2-m35H", "2o 3m 4p", "2o 2p 3o 3m 3p 5"),
        ("b2m3p4os12m3o4mh", "2m 3p 4o", "1 2m 3o 4m"),
        ("B2p3o4m6/S03-o4-mH", "2p 3o 4m 6", "0 3m 3p 4o 4p"),
    ],
)
def test_isotropic_hexagons(rule, births, survivals):
    def step(cells, generation):
        after = np.zeros_like(cells)
        for y, x in np.ndindex(cells.shape):
            ring = [cells[(y + dy) % SIDE, (x + dx) % SIDE] for dx, dy in HEXAGON]
            after[y, x] = hexagonal_name(ring) in (survivals if cells[y, x] else births).split()
        return after

    agrees(rule, step, 3)


@pytest.mark.parametrize(("code", "colours", "reach"), [(777, 3, 1), (20, 2, 2), (1599, 3, 1), (10**14 + 7, 5, 3)])
def test_totalistic_codes(code, colours, reach):
    row = np.random.default_rng(1).integers(colours, size=50)
    world = tca.create(f"c{code}k{colours}r{reach}", cells=row)
    for _ in range(10):
        sums = sum(np.roll(row, by) for by in range(-reach, reach + 1))
        row = np.array([code // colours ** int(total) % colours for total in sums])
        assert (world.step().to_numpy() == row).all()
    assert str(world.rule) == f"C{code}K{colours}R{reach}"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("B3/S23|B0/S8", "birth on 0"),
        ("B3/S23|B2/S34H", "one neighbourhood"),
        ("B3/S23|345/2/4", "number of states"),
        ("B3/S23|B3/S2|B3/S", "only two"),
        ("B3/S23|B9/S", "only 8 neighbours"),
        ("B2o/S23", "end with H"),
        ("B2a/S2H", "it has o m p"),
        ("r2b60s78", "6 hexadecimal digits"),
        ("r2b5t60s4t7", "from 0 to 25"),
        ("M0,8,4", "comma"),
        ("C2187K3", r"less than 3\^7"),
    ],
)
def test_mistakes(rule, cause):
    with pytest.raises(RuleError, match=cause):
        parse_rule(rule, typed=True)


def test_birth_on_0_means_nothing_where_empty_cells_have_weight():
    dot = np.pad([[1]], 10)
    assert tca.create("R1,C2,S2-3,B0,NW111101111,21", cells=dot, edge="wrap").step().population == 0


OLD_TABLE = "# Golly 2\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={0,1}\n0,1,0,0,0,1\n"
OLD_TREE = "num_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 0\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


@pytest.mark.parametrize(("name", "text", "population"), [("Old.table", OLD_TABLE, 5), ("OLD.TREE", OLD_TREE, 0)])
def test_gollys_older_files_of_rules(tmp_path, name, text, population):
    (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    (tmp_path / "dot.rle").write_text("x = 1, y = 1, rule = Old\no!")
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as both:
        both.write(tmp_path / name, name)
        both.write(tmp_path / "dot.rle", "dot.rle")
    (tmp_path / "elsewhere").mkdir()
    tca.open(tmp_path / "dot.rle").save(copy := tmp_path / "elsewhere/dot.rle")
    worlds = [
        *map(tca.open, (tmp_path / "dot.rle", tmp_path / "both.zip", copy)),
        tca.create(tmp_path / name, cells=[[1]]),
    ]
    assert [world.step().population for world in worlds] == [population] * 4


def test_an_older_table_counts_its_own_lines(tmp_path):
    (tmp_path / "Old.table").write_text(OLD_TABLE + "0,1,1\n")
    with pytest.raises(tca.TcaError, match="line 7"):
        tca.create(tmp_path / "Old.table")
