"""Try it with: tca --rule examples/gray_scott.py"""

from tca.rules import Cell, Real, Values, laplace5, rule


@rule(
    "gray-scott",
    feed=Real(0.03, 0, 0.1, random=(0.02, 0.05), help="How fast food is added"),
    kill=Real(0.057, 0, 0.1, random=(0.055, 0.062), help="How fast the catalyst is removed"),
    start="letters",
    rest=(1,),
    look={"palette": "lagoon", "pace": 600},
)
def gray_scott(catalyst: Cell, food: Cell, p: Values) -> tuple[float, float]:
    """A catalyst eats food to make more of itself."""
    eaten = food.c * catalyst.c * catalyst.c
    return (
        catalyst.c + 0.08 * laplace5(catalyst) + eaten - (p.feed + p.kill) * catalyst.c,
        food.c + 0.16 * laplace5(food) - eaten + p.feed * (1 - food.c),
    )
