"""Soups, the objects that they leave, and mutants."""

import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tca
from tca.experiment.family import DEFAULT_MUTATION_RATES, draw_family
from tca.objects.cycles.groups import groups_of
from tca.objects.settling.soup_runners import soup_runner_for
from tca.objects.soups.run import THOROUGH_LIMITS, Soups, run_soups
from tca.objects.soups.tally import verdict_of
from tca.sim.arrays import random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.notations import parse_rule
from tca.sim.recipe import Recipe
from tests import oracle
from tests.oracle import needs_bgolly
from tests.plain import life


@given(st.sets(st.tuples(*[st.integers(-9, 9)] * 3), min_size=1, max_size=60), st.tuples(*[st.integers(1, 4)] * 3))
def test_groups_are_those_of_a_plain_search(cells, distances):
    cells = list(cells)
    owner = {cell: frozenset([cell]) for cell in cells}
    for a, b in combinations(cells, 2):
        if (np.abs(np.subtract(a, b)) <= distances).all():
            owner |= dict.fromkeys(both := owner[a] | owner[b], both)
    labels = groups_of(np.array(cells), np.ones(len(cells), np.uint8), distances).labels
    found = {frozenset(cell for cell, own in zip(cells, labels, strict=True) if own == label) for label in labels}
    assert found == set(owner.values())


@needs_bgolly
@pytest.mark.parametrize(
    ("name", "algorithm"),
    [
        ("B3/S23", "QuickLife"),
        ("B36c/S234w", "QuickLife"),
        ("B2/S34H", "QuickLife"),
        ("12/34/3", "Generations"),
        ("R1,C0,M0,S2..3,B3..3,NM", "Larger than Life"),
    ],
)
def test_the_objects_of_a_soup_add_up_to_what_bgolly_has_much_later(name, algorithm, tmp_path):
    """A cycle of 840 generations takes in every period here, so the sums over it do not depend on phase."""
    rule, path, checked = parse_rule(name), tmp_path / "soup.rle", 0
    for number, fate, specimens, _ in run_soups(rule, Soups(3), range(6), THOROUGH_LIMITS):
        if fate in ("settles", "dies") and all(840 % specimen.period == 0 for specimen in specimens):
            path.write_text(oracle.encode(Soups(3).cells(rule, number), name))
            start = 12_000 if algorithm == "QuickLife" else 1200
            printed = oracle.bgolly(algorithm, "--exec", "-", path, script=f"step {start}\n" + "step 1\nshow\n" * 840)
            theirs = sum(map(int, re.findall(r"> [\d]+: (\d+)", printed.stdout.replace(",", ""))[-840:]))
            films = ((tca.open(each.apgcode, rule=rule), each.period) for each in specimens)
            assert sum(np.count_nonzero(world.record(period)) * 840 // period for world, period in films) == theirs
            checked += 1
    assert checked > 3


@pytest.mark.parametrize(
    ("name", "behaviour"),
    [
        ("life", "settles"),
        ("highlife", "settles"),
        ("bosco", "settles"),
        ("B/S", "dies"),
        ("B3/S", "dies"),
        ("seeds", "explodes"),
        ("34-life", "explodes"),
        ("maze", "explodes"),
        ("brians-brain", "explodes"),
        ("6D1/9", "explodes"),
    ],
)
def test_well_known_rules_get_their_verdicts(name, behaviour):
    assert verdict_of(parse_rule(name)).behaviour == behaviour


@pytest.mark.parametrize(
    ("mutant", "master", "title"),
    [
        ("B34c/S23-q", "B3/S23", "+B4c −S3q"),
        ("B36/S2", "B3-a/S23", "+B3a6 −S3"),
        ("345/26/4", "34/2/4", "+B6 +S5"),
        ("mca:34c/23abd", "mca:3/23", "+B4c −S3c"),
        ("mca:2/ + 28/3, 3", "mca:2/ + 2/3, 3", "#2 +B8"),
        ("R5,C0,M1,S34..55,B33..45,NM", "bosco", "+B33 −S56..58"),
    ],
)
def test_a_mutant_is_titled_by_what_changed(mutant, master, title):
    assert parse_rule(mutant).difference(parse_rule(master)) == title


@pytest.mark.long
@needs_bgolly
def test_lifes_mutants_use_letters_and_counts_and_seldom_die_or_explode(tmp_path):
    """The judge is bgolly, on a larger soup than the screening uses."""
    master, soup = Recipe.of(parse_rule("life")), (random_from(0).random((48, 48)) < 0.4).astype(int)
    names = [
        each.rule.name
        for seed in range(3)
        for each in draw_family(master, DEFAULT_MUTATION_RATES, random_from(seed), True)[1:]
    ]
    fates = Counter()
    for name in names:
        (tmp_path / "soup.rle").write_text(oracle.encode(soup, name))
        population = oracle.population_at(tmp_path / "soup.rle", "QuickLife", 2000)
        fates["dead" if not population else "exploded" if population > 5000 else "fine"] += 1
    assert fates["fine"] >= 22, fates
    assert sum(any(letter in name for letter in "aceijknqrtwyz") for name in names) > 12
    rng = random_from(0)
    assert "B36/S23" in {master.rule.mutated(rng, 0).name for _ in range(600)}


@pytest.mark.parametrize("name", ["life", "highlife", "B3/S238"])
def test_a_soup_runner_that_leaves_escaped_gliders_out_ends_with_the_same_cells(name):
    rule = parse_rule(name)
    runner = soup_runner_for(rule)
    for number in range(60):
        runner.fill(soup := Soups(5).cells(rule, number))
        runner.run(10**9, 1500)
        world = rule.endless_world(Pattern.of(soup))
        world.step(runner.generation)
        assert runner.pattern().moved_to((0, 0)) == world.pattern.moved_to((0, 0))


@pytest.mark.parametrize("lane", range(-12, 13, 3))
def test_a_spaceship_that_catches_up_with_an_escaped_glider_hits_it(lane):
    glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    lightweight = {(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)}
    cells = {(x + 150, y + 10) for x, y in glider} | {(x, y + 160 + lane) for x, y in lightweight}
    runner = soup_runner_for(parse_rule("life"), Pattern.from_places(np.array(sorted(cells))))
    runner.run(10**9, 720)
    assert set(map(tuple, runner.pattern().places.tolist())) == life(cells, 720)


def test_a_soup_can_have_all_of_256_states():
    class Rule:
        ndim, reach, states, starts_mixed = 2, 1, 256, True

    assert len(np.unique(Soups(side=64).cells(Rule(), 0))) == 256
