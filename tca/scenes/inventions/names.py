"""Makes up names for inventions, such as Skondella."""

from tca.sim.arrays import Random, one_of

FIRST_CONSONANTS = "b br c cl d dr fl g gl h k l m n p pl qu r s sk st t th tr v z".split()  # noqa: SIM905
VOWELS = "aeio"
MIDDLE_CONSONANTS = "b d l ll m mb n nd nt r rn rv s st th v z".split()  # noqa: SIM905
ENDINGS = "a ia is on um or ine ara ella yx us ium ora ette an ix".split()  # noqa: SIM905
MIDDLE_SYLLABLE_COUNTS = (1, 2, 2)
"""The syllables that come before the ending. Two are twice as likely as one."""


def invent_name(rng: Random) -> str:
    """Make up a name that can be said aloud."""
    syllable_count = one_of(MIDDLE_SYLLABLE_COUNTS, rng)
    name = one_of(FIRST_CONSONANTS, rng)
    for _ in range(syllable_count):
        name += one_of(VOWELS, rng) + one_of(MIDDLE_CONSONANTS, rng)
    return (name + one_of(ENDINGS, rng)).title()
