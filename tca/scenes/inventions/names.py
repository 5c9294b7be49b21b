"""Names that can be said aloud."""

from tca.sim.arrays import Random, one_of

OPENINGS = "b br c cl d dr fl g gl h k l m n p pl qu r s sk st t th tr v z".split()  # noqa: SIM905
MIDDLES = "b d l ll m mb n nd nt r rn rv s st th v z".split()  # noqa: SIM905
ENDINGS = "a ia is on um or ine ara ella yx us ium ora ette an ix".split()  # noqa: SIM905


def new_name(rng: Random) -> str:
    syllables = (one_of("aeio", rng) + one_of(MIDDLES, rng) for _ in range(one_of((1, 2, 2), rng)))
    return "".join([one_of(OPENINGS, rng), *syllables, one_of(ENDINGS, rng)]).title()
