"""Rules with wide neighbourhoods, in which soft creatures form.

docs/formulas.md explains the language of the formulas, and docs/functions.md their functions. The keywords of
`built_in`, such as `look` and `lively`, are explained where it is defined.
"""

from tca.sim.continuous.formulas.built_in import Refinement, built_in
from tca.sim.continuous.lenia.creature import built_in_creatures
from tca.sim.continuous.lenia.entries import rule_and_values
from tca.sim.continuous.lenia.rule import parse
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.recipe import FIT_ALL, Preset

smoothlife = built_in(
    "smoothlife",
    """
    next u = sigmoid(4/0.028*(around - low))*sigmoid(4/0.028*(high - around))
    low = birth_from + (life_from - birth_from)*alive
    high = birth_to + (life_to - birth_to)*alive
    alive = sigmoid(4/0.147*(disc(u, radius/3) - 0.5))
    around = ring(u, radius/3, radius)
    limit u = max_intensity

    birth_from = 0.278 from 0 to 1  # Empty space comes alive when the ring is fuller than this
    birth_to = 0.365 from 0 to 1  # And no fuller than this
    life_from = 0.267 from 0 to 1  # Life goes on when the ring is fuller than this
    life_to = 0.46 from 0 to 1  # And no fuller than this. At Rafler's 0.445 most starts die
    radius = 12 from 3 to 100  # Of the ring. The disc inside has a third of it
    """,
    description="Stephan Rafler's Life for continuous space, with gliders that go any way.",
    radius=Refinement(steady=True),
    max_intensity=intensity(1),
    start="patches",
    lively=False,
    is_never_nan=True,
    look={"palette": "glacier", "pace": 8, "detail": FIT_ALL, "range": "positive"},
)


multiple_neighbourhoods = built_in(
    "multiple-neighbourhoods",
    """
    next u = 0 if 0.12 <= far <= 0.15 else 1 if lives else 0 if dies else 1 if born else u
    lives = support <= near <= 0.55
    dies = 0.1 <= near <= 0.28 or crowding <= far <= 0.5 or 0.75 <= far <= 0.85
    born = abs(far - birth) <= 0.005
    far = hard_ring(u, 4.5, 7.5)
    near = hard_ring(u, 0.35, 3.5)
    limit u = max_intensity

    birth = 0.215 from 0 to 1  # A cell is born when the outer ring is within 0.005 of this full
    crowding = 0.35 from 0 to 1  # It dies when that ring is from this to half full
    support = 0.43 from 0 to 1  # It lives when the inner disc is from this to 0.55 full
    """,
    description="Cells that heed both a near and a far ring, after Slackermanz.",
    max_intensity=intensity(1),
    start="binary",
    lively=False,
    is_never_nan=True,
    look={"palette": "savanna", "pace": 15, "detail": 1, "head_start": 20},
)


def _creature_preset(code: str) -> Preset:
    """Make the preset for one entry of the built-in catalogue of Lenia's creatures."""
    entry = built_in_creatures()[code]
    rule, values = rule_and_values(entry["params"])
    count = 1 if code in ("shield", "skimmer") else 3  # These soon meet, and may then all die.
    return Preset(code, rule, entry["about"], values | {"start": code, "count": count}, {"palette": entry["palette"]})


lenia = parse("lenia:11")
CREATURES = [
    Preset(
        "lenia", lenia, "Bert Chan's soft creatures, which glide until they meet.", {"start": "skimmer", "count": 4}
    ),
    *map(_creature_preset, built_in_creatures()),
]
