"""Try it with: tca --rule examples/logistic_lattice.py"""

from tca.rules import LineCell, Real, Values, rule


def logistic(x: float, p: Values) -> float:
    return 1 - p.steepness * x * x


@rule(
    "logistic-lattice",
    steepness=Real(1.72, 1, 2, random=(1.6, 1.9), help="Above 1.4, a lone cell is chaotic"),
    coupling=Real(0.4, 0, 1, help="How much each cell follows its neighbours"),
    start="random",
    look={"view": "scroll", "palette": "sunset", "detail": 2},
)
def logistic_lattice(u: LineCell, p: Values) -> float:
    """Kaneko's row of chaotic maps, each tugged by the next."""
    return (1 - p.coupling) * logistic(u.c, p) + p.coupling * (logistic(u.l, p) + logistic(u.r, p)) / 2
