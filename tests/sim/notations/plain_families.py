"""MCell's families and HROT's neighbourhoods on a torus, in plain numpy. The benchmarks use these too."""

import numpy as np

RING = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
"""Clockwise from the north."""


def at(cells, x, y):
    return np.roll(cells, (-y, -x), (0, 1))


def decayed(cells, is_born, survives, states):
    return np.where(cells == 0, is_born, np.where((cells == 1) & survives, 1, (cells + 1) % states))


def weighted(weights, births, survivals, states, state_weights=None):
    def step(cells, generation):
        counted = (cells == 1).astype(np.int16) if state_weights is None else np.int16(state_weights)[cells]
        reach = len(weights) // 2
        total = sum(
            w * at(counted, x - reach, y - reach) for y, row in enumerate(weights) for x, w in enumerate(row) if w
        )
        return decayed(cells, np.isin(total, births), np.isin(total, survivals), states)

    return step


def cyclic(reach, threshold, states, is_excitable):
    def step(cells, generation):
        following, around = (cells + 1) % states, range(-reach, reach + 1)
        count = sum((at(cells, x, y) == following).astype(np.uint8) for x in around for y in around)
        return np.where((count >= threshold) | (is_excitable & (cells > 0)), following, cells)

    return step


def margolus(results):
    def step(cells, generation):
        cells = at(cells, generation % 2, generation % 2)
        corners = [np.s_[y::2, x::2] for y in (0, 1) for x in (0, 1)]
        blocks = np.uint8(results)[sum(cells[corner] << bit for bit, corner in enumerate(corners))]
        for bit, corner in enumerate(corners):
            cells[corner] = blocks >> bit & 1
        return at(cells, -(generation % 2), -(generation % 2))

    return step


def rules_table(table):
    def step(cells, generation):
        odd = cells % 2
        return np.uint8(table)[cells, sum(at(odd, *way) for way in RING) + odd]

    return step


def general_binary(births, survivals, states):
    def step(cells, generation):
        alive = (cells == 1).astype(np.uint8)
        entry = sum(at(alive, *way) << bit for bit, way in enumerate(RING[::2]))
        return decayed(cells, np.array(births, bool)[entry], np.array(survivals, bool)[entry], states)

    return step


def neumann(results, states):
    def step(cells, generation):
        entry = cells
        for way in RING[::2]:
            entry = entry * states + at(cells, *way)
        return np.uint8(results)[entry]

    return step


def vote(totals):
    return lambda cells, generation: np.isin(cells + sum(at(cells, *way) for way in RING), totals)


def binary_line(reach, number):
    def step(cells, generation):
        return number >> sum(np.roll(cells.astype(int), by) << reach + by for by in range(-reach, reach + 1)) & 1

    return step


def totalistic_line(reach, births, survivals, states):
    def step(cells, generation):
        total = sum(np.roll(cells == 1, by).astype(int) for by in range(-reach, reach + 1))
        return decayed(cells, np.isin(total, births), np.isin(total, survivals), states)

    return step


TERNARY = [0, *np.random.default_rng(1).integers(3, size=242).tolist()]
TABLE = [[0, 0, 0, 1, 0, 0, 2, 0, 0, 0], [2, 2, 2, 1, 3, 2, 2, 2, 2, 2], [0] * 10, [0, 1, 3, 3, 0, 0, 0, 0, 2, 1]]
CRITTERS = [15, 14, 13, 3, 11, 5, 6, 1, 7, 9, 10, 2, 12, 4, 8, 0]
FAMILIES = {
    "Weighted Life": (
        "NW5,NN2,NE1,WW2,ME0,EE3,SW5,SS2,SE4,HI3,RS10,RS12,RS14,RB5,RB7,RB13",
        weighted([[5, 2, 1], [2, 0, 3], [5, 2, 4]], [5, 7, 13], [10, 12, 14], 3),
    ),
    "Weighted Generations": (
        "WeightedGen,C4,SW0;2;1;0,PW1;2;1;1;1;1;1;3,RS5;6;7,RB4",
        weighted([[1, 2, 1], [1, 0, 1], [1, 1, 3]], [4], [5, 6, 7], 4, [0, 2, 1, 0]),
    ),
    "Cyclic": ("R1/T3/C3/NM", cyclic(1, 3, 3, False)),
    "Greenberg-Hastings": ("R3/T5/C8/NM/GH", cyclic(3, 5, 8, True)),
    "Margolus": ("critters", margolus(CRITTERS)),
    "Rules table": (",".join(map(str, [1, 1, 1, *np.ravel(TABLE)])), rules_table(TABLE)),
    "General binary": (
        "C3,NN,S3babbabbabba3b,Ba2b4ab3aba3b",
        general_binary(list(map(int, "0110000100010111")), list(map(int, "1110110110110111")), 3),
    ),
    "Neumann binary": ("".join(map(str, [3, *TERNARY])), neumann(TERNARY, 3)),
    "Vote for Life": ("13579", vote([1, 3, 5, 7, 9])),
    "1-D binary": ("R2,WBF8A5CD8", binary_line(2, 0xBF8A5CD8)),
    "1-D totalistic": ("R2,C10,M1,S0,S1,B0,B3", totalistic_line(2, [0, 3], [0, 1], 10)),
    "HROT, a star": (
        "R2,C0,S3-5,B4,6,N*",
        weighted(
            [[1, 0, 1, 0, 1], [0, 1, 1, 1, 0], [1, 1, 0, 1, 1], [0, 1, 1, 1, 0], [1, 0, 1, 0, 1]], [4, 6], [3, 4, 5], 2
        ),
    ),
    "HROT, weighted": (
        "R1,C3,S4-9,B5-6,NW123401B23,021",
        weighted([[1, 2, 3], [4, 0, 1], [-3, 2, 3]], [5, 6], range(4, 10), 3, [0, 2, 1]),
    ),
}
"""A rule of each, and a function from its cells and their generation to the next cells."""
