"""`tca.identify`, against published facts, plain statements and bgolly."""

import csv
import os
import re
from pathlib import Path

import numpy as np
import pytest

import tca
from tca.files.library import built_in_pattern, kind_of, library_paths
from tca.objects.cycles.names import COMMON_NAMES
from tca.objects.cycles.separation import Splitter
from tca.objects.pause import GivenUpError
from tca.sim.discrete.pattern import apgcodes
from tca.sim.notations import parse_rule
from tca.sim.notations.lifelike import LifeRule
from tests import oracle, plain
from tests.oracle import GOLLY, needs_bgolly, needs_library
from tests.outside import LIBRARIES, ROOT, needs_libraries
from tests.plain import life, live

pytestmark = pytest.mark.sweep

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


def drawn(picture, rule="B3/S23", **settings):
    return tca.create(rule, cells=[[int(cell) for cell in row] for row in picture.split()], **settings)


def test_the_glider_in_full(tca):
    assert tca("identify", "glider", "--json").json == {
        "mod": 2,
        "bounding_box": [3, 3],
        "kind": "spaceship",
        "period": 4,
        "displacement": [1, 1],
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "name": "glider",
        "heat": 4,
        "min_rule": "B3aijn/S2ae3jnr",
        "max_rule": "B2ikn34-r5-n678/S0234-k5678",
    }


@pytest.mark.parametrize(
    ("name", "generation", "leaves"),
    [
        ("r-pentomino", 1103, "8 block, 6 glider, 4 beehive, 4 blinker, 1 boat, 1 loaf, 1 ship"),
        (
            "acorn",
            5206,
            "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 pond, 2 barge, 1 mango",
        ),
    ],
)
def test_methuselahs_leave_what_is_published(name, generation, leaves):
    world = tca.open(name).step(7)
    found = tca.identify(world)
    assert (found.kind, found.settled_at, world.generation) == ("settles", generation, 7)
    assert {f"{count} {COMMON_NAMES[code]}" for code, count in found.census.items()} == set(leaves.split(", "))


def test_diehard_dies_and_a_replicator_is_not_guessed_at(tca):
    assert tca("identify", "diehard", "--json").json == {"kind": "dies", "settled_at": 130}
    unknown = tca("identify", "replicator", "--seconds", 0.3, "--json").json
    assert (unknown["kind"], list(unknown)) == ("unknown", ["kind", "looked_to"])
    assert "unknown, as far as generation" in tca("identify", "replicator", "--seconds", 0.1).out


@pytest.mark.parametrize("code", COMMON_NAMES)
def test_an_apgcode_opens_and_is_found_again_from_any_phase_and_orientation(code):
    world, number = tca.open(code), int(re.search(r"\d+", code)[0])
    period, cells = 1 if code[1] == "s" else number, live(world.simulation.world)
    then = life(cells, period)
    (x, y), (to_x, to_y) = min(cells), min(then)
    assert {(a + to_x - x, b + to_y - y) for a, b in cells} == then
    assert len(cells) == number or code[1] != "s"
    found = tca.identify(tca.create("life", cells=np.rot90(world.step(3).to_numpy(), len(code))[::-1]))
    assert (found.apgcode, found.period, found.census) == (code, period, None)


def test_long_gaps_in_an_apgcode():
    """Two blocks, 2, 3, 4, 39 and 41 columns apart."""
    for gap, text in ((2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (41, "yzw")):
        world = tca.create("life", cells=np.pad(np.zeros((2, gap), int), [(0, 0), (2, 2)], constant_values=1))
        assert apgcodes.encode(world.to_numpy()) == f"33{text}33"
        assert np.array_equal(tca.open(f"XS8_33{text.upper()}33").to_numpy(), world.to_numpy())


@pytest.mark.parametrize("code", ["xs4_", "xq4_15y", "xs0_0", "xs4" + "_3" * 11])
def test_a_bad_apgcode_is_refused(tca, code):
    assert tca("info", code).refused("apgcode")


@pytest.mark.parametrize(
    ("picture", "census"),
    [
        ("11011 11011", {"xs4_33": 2}),
        ("001110000 000000000 100000100 100000100 100000100 000000000 001110000", {"xp2_7": 4}),
        ("1001 1111 0000 1111 1001", None),  # Neither table stands alone.
    ],
)
def test_parts_are_counted_apart_only_if_they_run_the_same_alone(picture, census):
    assert tca.identify(drawn(picture)).census == census


def test_a_glider_that_will_hit_a_far_block_has_not_settled():
    cells = np.zeros((403, 403), int)
    cells[:3, :3], cells[400:402, 401:403] = GLIDER, 1
    world = tca.create("life", cells=cells)
    found = tca.identify(world)
    assert found.settled_at > 1500
    assert "xq4_153" not in (found.census or {})
    cells[400:402, 401:403], cells[400:402, 385:387] = 0, 1
    missed = tca.identify(tca.create("life", cells=cells))
    assert (missed.kind, missed.settled_at, missed.census) == ("settles", 0, {"xq4_153": 1, "xs4_33": 1})


@pytest.mark.parametrize("name", ["pulsar", "lightweight-spaceship"])
def test_it_runs_alike_just_between_its_minimum_and_maximum_rule(name):
    found, cells = tca.identify(tca.open(name)), np.pad(tca.open(name).to_numpy(), 8)

    def film(rule):
        return tca.create(rule, cells=cells, edge="fixed").record(found.period).tobytes()

    least, most, own = parse_rule(found.min_rule), parse_rule(found.max_rule), film("life")
    assert film(least) == own == film(most)
    for blocks in parse_rule("B3-a/S23").block_groups()[::3]:
        is_free = most.table[blocks].all() and not least.table[blocks].any()
        assert (film(parse_rule("life").toggled(blocks)) == own) == is_free


def test_guns_and_puffers_among_the_parts_have_their_periods():
    periods = {"gosper-gun": 30, "simkin-gun": 120, "puffer-train": 140, "blinker-puffer": 8, "space-rake": 20}
    assert periods.keys() == {name for name in library_paths() if kind_of(name) in ("guns", "puffers")}
    for name, period in periods.items():
        found = tca.identify(tca.create("life", cells=built_in_pattern(name).cells.array))
        speed = None if kind_of(name) == "guns" else "c/2 orthogonal"
        assert (found.kind, found.speed) == (kind_of(name)[:-1], speed)
        assert found.period == period
    switch_engine = tca.identify(tca.open("infinite-growth"))
    assert (switch_engine.kind, switch_engine.period, switch_engine.speed) == ("puffer", 288, "c/12 diagonal")


@pytest.mark.parametrize(
    ("world", "kind", "period", "speed"),
    [
        (lambda: drawn("11 22", "brians-brain"), "spaceship", 1, "c orthogonal"),
        (lambda: drawn("010 001 111", "B0123478/S01234678"), "spaceship", 4, "c/4 diagonal"),
        (lambda: drawn("11 11", "mca:3/23 + 36/23"), "still-life", 1, None),
        (lambda: drawn("010 001 111", "R1,C0,M0,S2..3,B3..3,NM"), "spaceship", 4, "c/4 diagonal"),
        # Under Life 5766, a pattern of Life's runs the same when it is two cells thick.
        (lambda: tca.create("3D5..7/6", cells=[GLIDER, GLIDER]), "spaceship", 4, "c/4 diagonal"),
        (lambda: drawn("01230 30003 03330", "wireworld"), "oscillator", 8, None),
        (
            lambda: tca.create("life", cells=np.roll(np.pad(GLIDER, 5), 7, 0), edge="wrap"),
            "spaceship",
            4,
            "c/4 diagonal",
        ),
        (lambda: drawn("1111 0000 1111 0000", edge="wrap"), "still-life", 1, None),
        (lambda: tca.create("rule-184", cells=[0, 1, 0, 1, 0, 0, 0, 0, 0]), "spaceship", 1, "c orthogonal"),
        (lambda: tca.create("rule-51", cells=[0, 1, 1, 0, 0, 0, 0, 0, 0]), "oscillator", 2, None),
    ],
)
def test_period_and_speed_in_every_kind_of_discrete_rule(world, kind, period, speed):
    found = tca.identify(world())
    assert (found.kind, found.period, found.speed) == (kind, period, speed)


def test_a_glider_ends_as_a_block_in_a_corner():
    cells = np.pad(GLIDER, (0, 9))
    frames = tca.create("life", cells=cells, edge="fixed").record(60)
    still_from = 1 + next(step for step in range(60) if (frames[step] == frames[-1]).all())
    found = tca.identify(tca.create("life", cells=cells, edge="fixed"))
    assert (found.kind, found.settled_at, found.census) == ("settles", still_from, {"xs4_33": 1})


def test_a_soup_on_a_torus_is_counted_across_its_edges():
    world = tca.create("life", size=(40, 30), seed=5)
    found = tca.identify(world)
    cells = world.step(found.settled_at).to_numpy()
    assert cells[0].any() or cells[:, 0].any()
    assert np.array_equal(world.step(found.period).to_numpy(), cells)
    assert sum(tca.open(code).population * count for code, count in found.census.items()) == cells.sum()


def test_a_rule_with_less_symmetry_keeps_its_orientations_apart():
    """Here cells only slide to the right, so no two orientations are one object."""
    table = np.arange(512) >> 5 & 1
    rule = LifeRule(entries=table.astype(bool).tobytes(), style="map")
    codes = {tca.identify(tca.create(rule, cells=np.rot90([[1, 1], [1, 0]], turns))).apgcode for turns in range(4)}
    assert len(codes) == 2  # It can still be turned upside down.


def test_a_hexagonal_object_has_one_code_in_all_its_orientations():
    pairs = ("11", "1 1", "10 01")
    assert len({tca.identify(drawn(pair, "B/S1H")).apgcode for pair in pairs}) == 1


def from_rle(rule, cells, position="0,0"):
    Path("p.rle").write_text(f"#CXRLE Pos={position}\nx = 0, y = 0, rule = {rule}\n{cells}!")
    return tca.identify(tca.open("p.rle"))


def test_a_gun_is_no_gun_if_a_far_ship_will_wreck_it():
    gun, ship = tca.open("gosper-gun").to_numpy(), tca.open("xq4_6frc").to_numpy()
    cells = np.zeros((9, 1040), int)
    cells[:, :36], cells[2:6, -5:] = gun, ship.T[:, ::-1]
    world = tca.create("life", cells=cells)
    assert tca.identify(world).kind == "settles"
    assert world.step(6000).population == world.step(3000).population


def test_a_line_that_grows_at_its_tip_is_no_gun():
    found = tca.identify(tca.open("xs1_1", rule="W2"))
    assert (found.kind, found.displacement) == ("puffer", (-1, 1))


def test_on_a_strip_a_ship_flies_only_along_it():
    assert from_rle("B3/S23:P0,20", "bo$2bo$3o").kind == "settles"
    for position in ("-10,0", "-2,0"):
        found = from_rle("B3/S23:T20,0", "bo2bo$o$o3bo$4o", position)
        assert (found.period, found.displacement, found.apgcode) == (4, (-2, 0), "xq4_6frc")


def test_no_range_of_rules_is_given_for_a_pattern_that_sees_round_its_torus():
    assert [from_rle(f"B3/S23:T{side},9", "2o$2o", "-1,0").max_rule is None for side in (3, 4)] == [True, False]


@pytest.mark.parametrize("grid", ["", ":T20,20"])
def test_the_steps_of_a_rule_are_no_part_of_a_period(grid):
    found = from_rle(f"mca:3/23+36/23+37/23{grid}", "3o6$2o$o")
    assert (found.kind, found.settled_at, found.period) == ("settles", 1, 2)


def test_hexagonal_cells_touch_only_their_six_neighbours():
    assert from_rle("B3/S0H", "bo$o").census == from_rle("B3/S0H", "o$2bo").census == {"xs1_1": 2}


def test_thousands_of_objects_are_counted():
    field = np.tile(np.pad(np.ones((2, 2), int), (0, 3)), (120, 120))
    assert tca.identify(tca.create("life", cells=field)).census == {"xs4_33": 14_400}


def test_what_cannot_be_identified_is_refused():
    with pytest.raises(tca.TcaError, match="continuous"):
        tca.identify(tca.create("wave"))
    with pytest.raises(tca.TcaError, match=r"tca\.open"):
        tca.identify("glider")


FOLDERS = ("Life/Oscillators", "Life/Spaceships")
NEVER_REPEAT = ("DRH-oscillators", "glider-stream-crystal", "p103079214841", "smallest-low-period")
"""In the time allowed."""
PERIODIC = [
    path
    for folder in FOLDERS
    for path in sorted((GOLLY / "Patterns" / folder).glob("*.rle"))
    if path.stem not in NEVER_REPEAT
]


def motion_in_bgolly(path, period):
    """How far the pattern has moved after `period`, or None if it has changed."""
    text = oracle.bgolly("QuickLife", "--exec", "-", path, script=f"edges\nstep {period}\nedges\n").stdout
    (left, top), (new_left, new_top) = re.findall(r"box (\S+) (\S+) \.\.", text.replace(",", ""))
    is_same = np.array_equal(*(oracle.result(path, "QuickLife", steps)[1] for steps in (0, period)))
    return (int(new_left) - int(left), int(new_top) - int(top)) if is_same else None


def check_in_bgolly(path, period, displacement):
    assert motion_in_bgolly(path, period) == tuple(displacement or (0, 0))
    primes = (n for n in range(2, period + 1) if period % n == 0 and all(n % m for m in range(2, n)))
    assert all(motion_in_bgolly(path, period // prime) is None for prime in primes)


@pytest.mark.long
@needs_bgolly
@needs_library
@pytest.mark.parametrize(
    "path", PERIODIC if os.environ.get("TCA_CONFORMANCE") else PERIODIC[:1], ids=lambda path: path.name
)
def test_gollys_oscillators_and_spaceships_agree_with_bgolly(path):
    """Most of the files are collections. Each object in them is checked by itself."""
    found = tca.identify(tca.open(path), seconds=100)
    assert found.kind in ("oscillator", "spaceship", "settles")
    if found.kind != "settles" and found.period < 10_000:
        check_in_bgolly(path, found.period, found.displacement)
    for code in [code for code in found.census or () if code[:2] in ("xp", "xq")]:
        tca.open(code).save("object.rle", overwrite=True)
        alone = tca.identify(tca.open("object.rle"))
        assert alone.apgcode == code
        check_in_bgolly(Path("object.rle"), alone.period, alone.displacement)


@pytest.mark.sweep(sample=1)
@needs_library
@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("Guns/gun-p165mwss", "gun", 165),
        ("Guns/period-52-glider-gun", "gun", 52),
        ("Rakes/c3-forward-rake-p159", "puffer", 159),
        ("Puffers/c4-diagonal-puffer", "puffer", 4284),  # Most of its engine repeats every 4 generations.
    ],
)
def test_gollys_guns_and_puffers_have_the_periods_that_their_files_state(name, kind, period):
    found = tca.identify(tca.open(GOLLY / "Patterns" / "Life" / f"{name}.rle"), seconds=100)
    assert (found.kind, found.period) == (kind, period)


def ships_of(table):
    path = LIBRARIES / "samples" / f"{table}.tsv"
    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []
    return rows if os.environ.get("TCA_CONFORMANCE") else rows[1::25]


def outer_totalistic(rule, whole):
    """The counts that have any of their letters or, if `whole`, all of them."""
    halves = (re.findall(r"(\d)([-a-z]*)", half) for half in rule.split("/")[:2])
    return ["".join(count for count, letters in half if not (whole and letters)) for half in halves]


@pytest.mark.long
@needs_libraries
@pytest.mark.parametrize("row", [*ships_of("glider-db"), *ships_of("smallest-ships")], ids=lambda row: row["file"])
def test_the_ships_of_the_databases(row):
    rule = row.get("rule") or row["min_rule"]
    found = from_rle(rule, row["rle"].rstrip("!"))
    assert found.period == int(row["period"])
    assert sorted(map(abs, found.displacement or (0, 0))) == sorted(abs(int(row[axis])) for axis in ("dx", "dy"))
    for end in filter(None, (found.min_rule, found.max_rule)):
        same = from_rle(end, row["rle"].rstrip("!"))
        assert (same.period, same.displacement) == (found.period, found.displacement)
    if rule.startswith("R") and found.min_rule:
        ends = [parse_rule(row[name]).as_hrot.name for name in ("min_rule", "max_rule")]
        assert [found.min_rule, found.max_rule] == ends
    elif found.min_rule and "max_rule" in row:
        for name, is_max in (("min_rule", False), ("max_rule", True)):
            expected = outer_totalistic(parse_rule(row[name]).name, False)
            assert outer_totalistic(getattr(found, name), is_max) == expected


@needs_libraries
def test_lifewikis_objects_have_their_apgcodes():
    rows = list(csv.reader((LIBRARIES / "samples" / "periodic.tsv").read_text().splitlines(), delimiter="\t"))
    assert [from_rle("B3/S23", row[2].rstrip("!")).apgcode for row in rows] == [row[6] for row in rows]


@pytest.mark.long
def test_a_long_cycle_has_the_heat_of_a_plain_count_and_settles_beside_other_things():
    bar = tca.create("B36/S125", cells=np.ones((2, 36), int))
    found, frames = tca.identify(bar), bar.record(1022)
    assert (found.period, found.heat) == (1022, pytest.approx((frames != np.roll(frames, 1, 0)).sum() / 1022))
    with_a_spark = from_rle("B36/S125", "56o$56o90$o")
    assert (with_a_spark.settled_at, with_a_spark.period, with_a_spark.census) == (1, 32_766, {"ov_p32766": 1})


@pytest.mark.parametrize("grid", ["", ":T12,12"])
def test_a_period_is_kept_when_the_time_runs_out_in_the_details(monkeypatch, grid):
    def give_up(*_):
        raise GivenUpError

    monkeypatch.setattr(Splitter, "objects_in", give_up)
    found = from_rle(f"B3/S23{grid}", "bo$2bo$3o")
    assert (found.kind, found.period, found.apgcode) == ("spaceship", 4, None)


def test_the_minimum_rule_keeps_birth_on_0():
    found = from_rle("B0123478/S01234678", "bo$2bo$3o")
    assert from_rle(found.min_rule, "bo$2bo$3o").apgcode == "xq4_153"


@pytest.mark.parametrize("grid", ["", ":T12,12"])
def test_a_strobing_background_is_part_of_a_period(grid):
    assert from_rle(f"B018/S{grid}", "o").period == 2


def test_a_billiard_ball_moves_at_every_step():
    found = from_rle("billiard-balls", "o")
    assert (found.kind, found.period, found.speed) == ("spaceship", 1, "c diagonal")


def test_a_line_that_grows_at_both_ends_is_no_puffer():
    assert tca.identify(tca.create("1D0..2/1", cells=[1]), seconds=0.5).kind == "unknown"


def test_walls_count_only_where_they_kill():
    glider = ".A$2.A$3A"
    for rule in ("LifeHistory", "LifeSuper"):
        assert from_rle(rule, f"{glider}9$F").apgcode == "xq4_153"
        assert from_rle(rule, "2A$2A6$3A9$F").census == {"xp2_7": 1, "xs4_33": 1}
        found = from_rle(rule, f"{glider}9$30F")
        world = tca.open("p.rle")
        frames = [(world.step().to_numpy() % 2).sum() for _ in range(80)]
        assert (found.kind, found.settled_at) == ("dies", 1 + frames.index(0))


def test_generations_codes_are_catagolues():
    photon = drawn("11 22 33", "star-wars")
    assert tca.identify(photon).apgcode == "xq1_11_66_22"
    assert np.array_equal(tca.open("xq1_11_66_22", rule="star-wars").to_numpy(), photon.to_numpy())


@pytest.mark.parametrize("rule", ["345/2/4", "2/2/25", "/2/256"])
def test_a_generations_code_opens_as_it_is_now_and_as_it_was(rule):
    """tca 0.3 layered the bits of the states themselves."""
    photon = tca.create(rule, cells=np.arange(1, parse_rule(rule).states)[:, None].repeat(2, axis=1))
    code = tca.identify(photon).apgcode
    for each in (code, f"xq1_{apgcodes.encode(photon.to_numpy())}"):
        assert tca.identify(tca.open(each, rule=rule)).apgcode == code


@pytest.mark.parametrize(
    ("name", "mod", "volatility", "box"),
    [
        ("blinker", 1, 0.8, (3, 3)),
        ("toad", 2, 0.8, (4, 4)),
        ("beacon", 2, 0.25, (4, 4)),
        ("pulsar", 3, 0.73, (15, 15)),
        ("tumbler", 7, 1, (9, 7)),
        ("glider", 2, None, (3, 3)),
        ("lightweight-spaceship", 2, None, (5, 4)),
    ],
)
def test_mod_volatility_and_box_are_those_of_a_plain_run(name, mod, volatility, box):
    found = tca.identify(tca.open(name))
    phases = [plain.life(plain.live(tca.open(name).simulation.world), steps) for steps in range(found.period)]
    ever, always = set.union(*phases), set.intersection(*phases)
    assert found.volatility == (volatility and pytest.approx(len(ever - always) / len(ever)))
    assert sorted(found.bounding_box) == sorted(box)
    assert found.mod == mod


@pytest.mark.parametrize(("name", "ships"), [("gosper-gun", 1), ("simkin-gun", 1), ("space-rake", 1)])
def test_what_an_engine_emits_accounts_for_its_growth(name, ships):
    found = tca.identify(tca.open(name))
    late = tca.open(name).step(1200)
    assert found.emits == {"xq4_153": ships}
    assert -late.population + late.step(found.period).population == 5 * ships


@pytest.mark.parametrize("start", range(0, 60, 7))
def test_a_boat_that_comes_and_goes_doubles_a_guns_period_and_is_not_emitted(start):
    found = tca.identify(tca.open(ROOT / "tests" / "faults" / "gun-with-boat-bit.rle").step(start))
    assert (found.kind, found.period, found.emits) == ("gun", 60, {"xq4_153": 2})


@pytest.mark.sweep(sample=1)
@needs_libraries
@pytest.mark.parametrize(
    "name",
    [
        "Generations/StarWars/4p4gun.mcl",
        "Generations/StarWars/AdjGun1.mcl",
        "Generations/TransersII/Super Gun 2.mcl",
        "Generations/Brain 6/P18 Gun 2.mcl",
        "Life/Day & Night/daynightgun.rle",
    ],
)
def test_what_a_dense_stream_emits_accounts_for_all_its_growth(name):
    world = tca.open(LIBRARIES / "mcell" / "patterns" / name, edge="endless")
    found = tca.identify(world)
    steps = 20 * found.period
    gain = -np.mean([world.step(1).population for _ in range(10 * steps)][-steps:])
    gain += np.mean([world.step(1).population for _ in range(steps)])
    made = 0
    for code, count in found.emits.items():
        ship = tca.open(code, rule=world.rule)
        made += 20 * count * np.mean([ship.step(1).population for _ in range(steps)])
    assert made == pytest.approx(gain)


def test_a_pattern_with_no_apgcode_is_told_why():
    far_apart = tca.pattern("blinker") | tca.pattern("blinker").shifted(10**5, 10**5)
    assert "too large" in tca.identify(far_apart).why_no_apgcode
    cube = tca.create("3D7/", cells=np.ones((2, 2, 2)))
    assert (tca.identify(cube).kind, "two dimensions" in tca.identify(cube).why_no_apgcode) == ("still-life", True)
