from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca.errors import RuleError
from tca.sim.known_rules import EXAMPLES, KNOWN
from tca.sim.notations import parse_rule
from tca.sim.notations.hensel import LETTERS
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve
from tests.oracle import cropped

LIFE_MAP = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
CANONICAL_LIFE = "n.00010.00100.01000.10.c.00110.01100.11000.10"
CANONICAL_BRAIN = "n.00100.01000.10.c.2.n.0"
TWO_STEP_BRAIN = f"{CANONICAL_BRAIN} + n.00100.01000.10.c.22212.22122.21222.12.n.0"

SPELLINGS = {
    "B3/S23": "23/3 b3/s23 S23/B3 B3S23 b3s23 S23B3 B3/23 3/S23 23/B3 S23/3 B33/S32 Life CONWAY B3/S23: B3/S23:T0,0",
    "B2/S": "/2 B2 seeds",
    "B/S23": "S23",
    "B/S": "/ B/S",
    "B2ac/S": "B2a2c/S",
    "B23/S": "B2-3/S B2aceikn3/S",
    "B3/S": "B2-aceikn3/S",
    "B3/S23-a": "B3_S23-a b3/S23-A",
    "B3/S2a34": "B3/2a34",
    "B2-a/S12": "B2cekin/S12 just_friends",
    "B2cin/S": "B2nic/S",
    "B2-a/S": "B2ceikn/S",
    "B4aceikny/S": "B4-qjrtwz/S",
    "B13/S012V": "b13/s012v",
    "B245/S3H": "3/245h",
    "W30": "w30",
    LIFE_MAP: f"{LIFE_MAP}== map{LIFE_MAP[3:]}",
    "345/2/4": "B2/S345/4 B2/S345/C4 B2/S345/G4 g4b2s345",
    "12/34/3V": "B34/S12/3v",
    "B3/S23:T20,20": "B3/S23:t20 life:T20,20",
    "B3/S23:K10,8*": "B3/S23:K10,8",
    "B3/S23:K10*+1,8": "B3/S23:K10*+5,8",
    "B3/S23:K9*,8": "B3/S23:K9*+1,8",
    "B3/S23:T9+2,7": "B3/S23:T9+11,7",
    "3D5..7/6": "3d5,6,7/6",
    "4D1,2/3F": "4D1..2/3V",
    "mca:3/23": "mca:3abcd/2abc3abcd mca:3abcd/2abc3 mca:3abcd/23abcd mca:3abcd/23 mca:3/2abc3abcd mca:3/2abc3 "
    f"mca:3/23abcd MCA:1*3/23 mca:{CANONICAL_LIFE}",
    "mca:2/, 3": f"mca:{CANONICAL_BRAIN} mca:n.00100.01000.10000.00000.00000.c.2.n.0",
    "mca:2/ + 2/3, 3": f"mca:{TWO_STEP_BRAIN.replace(' ', '')}",
    "mca:5 * 3/23": "mca:3/23+3/23+3/23+3/23+3/23 mca:2*(3/23+3/23)+3/23",
}


@pytest.mark.parametrize("canonical", SPELLINGS)
def test_every_spelling_gives_the_canonical_one(canonical):
    for text in (canonical, f" {canonical}\n", *SPELLINGS[canonical].split()):
        assert parse_rule(text).name == canonical, text


@pytest.mark.parametrize(
    ("a", "b"), [("B3/S23", LIFE_MAP), ("B13/S012V", "MAPb56eaA"), ("B2/S34H", "MAPFgFoF2gXgH5oF4B+gH4A6A")]
)
def test_maps_equal_their_counts(a, b):
    assert parse_rule(a).entries == parse_rule(b).entries


def test_the_letters_cover_every_ring_once():
    rules = [parse_rule(f"B{count}{letter}/S") for count, letters in LETTERS.items() for letter in letters]
    assert len(rules) == 49
    assert np.bincount(sum(rule.table.astype(int) for rule in rules)).tolist() == [258, 254]


@pytest.mark.parametrize(
    ("rule", "steps"),
    [
        ("B03/S23", ["B1245678/S0145678", "B56/S58"]),
        ("B0123478/S01234678", ["B3/S23"]),
        ("B0124-k/S1c25", ["B34k5678/S01-c34678", "B367c/S4-k678"]),
    ],
)
def test_birth_on_zero_becomes_rules_that_leave_space_empty(rule, steps):
    assert [table.tobytes() for table in parse_rule(rule).transition.steps] == [parse_rule(s).entries for s in steps]


def test_four_neighbour_letters_swap_when_inverted():
    for letter, inverse in zip("cekainyqjrtwz", "eckatrjwyniqz", strict=True):
        assert parse_rule(f"B0/S4{letter}").transition.steps[1].tobytes() == parse_rule(f"B4{inverse}/S8").entries


@pytest.mark.parametrize(
    ("rule", "expanded"),
    [
        ("3/23", CANONICAL_LIFE),
        ("2/, 3", CANONICAL_BRAIN),
        ("2/ + 2/3, 3", TWO_STEP_BRAIN),
        ("2 * 3/23", f"{CANONICAL_LIFE} + {CANONICAL_LIFE}"),
        ("2c/", "n.00000.00000.10.c.0"),
    ],
)
def test_modern_rules_convert_to_canonical(rule, expanded):
    assert parse_rule(f"mca:{rule}").expanded == expanded


def test_a_corner_adds_one_to_the_index_and_a_side_five():
    assert parse_rule("mca:2a/") == parse_rule("mca:n.00100.0.c.0") != parse_rule("mca:2c/")


def test_modern_letters_are_sets_of_hensels():
    pairs = "1a=c 1b=e 2a=cn 2b=ak 2c=ei 3a=c 3b=inqy 3c=akjr 3d=e 4a=c 4b=ny 4c=aikqtwz 4d=jr 4e=e 5e=c 6c=ei 7d=e"
    for modern, letters in (pair.split("=") for pair in pairs.split()):
        assert (
            parse_rule(f"mca:{modern}/").transition.steps[0].tobytes() == parse_rule(f"B{modern[0]}{letters}/S").entries
        )


def run(rule, formation, steps):
    world = Recipe.of(parse_rule(rule), formation=formation).create()
    before = world.bounds.origin
    world.step(steps)
    return ".".join("".join(map(str, row)) for row in cropped(world)), tuple(np.subtract(world.bounds.origin, before))


def test_formations_run_as_documented():
    assert run("mca:3/23", "010.001.111", 4) == ("010.001.111", (1, 1))
    assert run("mca:3/23", "111", 1)[0] == "1.1.1"
    assert run("mca:2/ + 2/3, 3", "11.11", 1)[0] == "0110.1221.1221.0110"
    assert [run("W30", "1", steps)[0].count("1") for steps in range(3)] == [1, 4, 7]


def test_all_elementary_rules_run_in_one_dimension():
    for number in range(256):
        world = resolve(f"Rule {number}").with_values({"start": "random"}).create()
        row = world.cells().astype(int)
        world.step()
        assert np.array_equal(world.cells(), number >> 4 * np.roll(row, 1) + 2 * row + np.roll(row, -1) & 1)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("B39/S23", 3, "0 to 8"),
        ("B1a/S", 3, "it has c e"),
        ("B5z/S", 3, "no letter"),
        ("B5/S2V", 2, "0 to 4"),
        ("B2H/S34", 3, "very end"),
        ("B2e/S234V", 3, "no letters"),
        ("B3/B2", 4, "twice"),
        ("W31", 2, "rule-31"),
        ("MAPabc", 7, "86, 22 or 6"),
        ("23/3/999", 6, "2 to 256"),
        ("B03/S2/4", 2, "birth on 0"),
        ("B3/S23:X4", 8, "P, T, K, C or S"),
        ("B3/S23:T8+1,8+1", 8, "one side"),
        ("B3/S23:K0,8", 8, "endless"),
        ("mca:1c/", 6, "it has a b"),
        ("0 * 3/23", 1, "not 0"),
        ("2/, 10", 5, "2 to 9"),
        ("mca:" + "n.0." * 10, 41, "at most 9 states"),
        ("(3/23 + 2/", 1, "never closed"),
        ("3/23 + 2/)", 10, "closes nothing"),
        ("(" * 5000 + "3/23" + ")" * 5000, 34, "32 deep"),
        ("999999999 * 3/23", 1, "256 steps"),
        ("200 * (200 * 3/23)", 1, "256 steps"),
        ("3D27/6", 3, "0 to 26"),
        ("7D1/1", 1, "one to six"),
        ("3D1/0", 5, "birth on 0"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_rule_gets_its_place_and_cause(tca, text, place, cause):
    assert tca("run", "--rule", text).refused(f"character {place}:", cause)


def test_a_typed_rule_with_two_meanings_is_never_guessed(tca):
    assert tca("run", "--rule", "3/23").refused("B23/S3", "mca:3/23")
    for typed, meant in (("23/23", "B23/S23"), ("2/, 3", "mca:2/, 3"), ("3b/", "mca:3b/"), ("2k/3", "B3/S2k")):
        assert tca("run", "--rule", typed, "--json").json["rule"] == meant


PIECES = [
    *"0123456789/BSbs-aceiknHVWD.,:TPKCS*+()_ R",
    "mca:",
    "MAP",
    "..",
    "n.",
    "c.",
    "23/3",
    "b56eaA",
    "R2,C0,",
    ",B3",
    "²",
    "İ",
    "\n",
]


@settings(max_examples=2500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12), st.booleans())
def test_any_text_is_a_rule_or_a_rule_error(text, typed):
    with suppress(RuleError):
        rule = parse_rule(text, typed)
        assert parse_rule(rule.name, typed=True) == rule


@pytest.mark.parametrize(
    "text", [*KNOWN.values(), *EXAMPLES, LIFE_MAP, "MAPFgFoF2gXgH5oF4B+gH4A6A/5", "mca:a.12.d.201"]
)
def test_mutants_differ_keep_their_kind_and_can_be_spelled(text):
    rule, rng = parse_rule(text), np.random.default_rng(0)
    for mutant in (rule.mutated(rng, 0.1), rule.randomized(rng)):
        assert parse_rule(mutant.name) == mutant
        assert (mutant.states, mutant.grid) == (rule.states, rule.grid) or "/T" in text
        assert [step.codes for step in getattr(mutant, "steps", ())] == [
            step.codes for step in getattr(rule, "steps", ())
        ]
    assert any(rule.mutated(rng, 0.01) != rule for _ in range(3))
