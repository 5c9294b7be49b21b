"""The names of well-known discrete rules, and an example of each notation."""

from tca.sim.names import find, slug

KNOWN = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "highlife": "B36/S23",
    "day-and-night": "B3678/S34678",
    "day-&-night": "B3678/S34678",
    "diamoeba": "B35678/S5678",
    "seeds": "B2/S",
    "serviettes": "B234/S",
    "persian-rug": "B234/S",
    "longlife": "B345/S5",
    "antilife": "B0123478/S01234678",
    "just-friends": "B2-a/S12",
    "morley": "B368/S245",
    "2x2": "B36/S125",
    "34-life": "B34/S34",
    "anneal": "B4678/S35678",
    "coral": "B3/S45678",
    "maze": "B3/S12345",
    "replicator": "B1357/S1357",
    "life-without-death": "B3/S012345678",
    "brians-brain": "/2/3",
    "star-wars": "345/2/4",
    "frogs": "12/34/3",
    "fireworks": "2/13/21",
    "lava": "12345/45678/8",
    "bloomerang": "234/34678/24",
    "burst": "0235678/3468/9",
    "bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "majority": "R4,C0,M1,S41..81,B41..81,NM",
    "waffle": "R7,C0,M1,S100..200,B75..170,NM",
    "globe": "R8,C0,M0,S163..223,B74..252,NM",
    "bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "two-step-brain": "mca:2/ + 2/3, 3",
    "ghost-life": "mca:37/23 + 38/23",
    "busy-brain": "mca:n.00120.01202.12022.20222.02222.c.22210.22102.21022.10222.02222.n.00001.00012.00122.01221.12212",
}
"""The rule string that each name always means."""

ALIASES = {
    "conways-life": "B3/S23",
    "tlife": "B3/S2-i34q",
    "drylife": "B37/S23",
    "pedestrian-life": "B38/S23",
    "eightlife": "B3/S238",
    "honeylife": "B38/S238",
    "lowlife": "B3/S13",
    "dotlife": "B3/S023",
    "leaplife": "B2n3/S23-q",
    "pseudo-life": "B357/S238",
    "flock": "B3/S12",
    "mazectric": "B3/S1234",
    "move": "B368/S245",
    "amoeba": "B357/S1358",
    "assimilation": "B345/S4567",
    "coagulations": "B378/S235678",
    "gnarl": "B1/S1",
    "stains": "B3678/S235678",
    "walled-cities": "B45678/S2345",
    "live-free-or-die": "B2/S0",
    "faders": "2/2/25",
    "transers": "345/26/5",
    "swirl": "23/34/8",
    "sticks": "3456/2/6",
    "life-history": "LifeHistory",
    "life-super": "LifeSuper",
    "life-investigator": "LifeInvestigator",
    "jvn29": "JvN29",
    "nobili32": "Nobili32",
    "hutton32": "Hutton32",
    "313": "R1/T3/C3/NM",
    "cca": "R1/T1/C14/NN",
    "perfect-spirals": "R1/T3/C4/NM",
    "turbulent-phase": "R2/T5/C8/NM",
    "cyclic-spirals": "R3/T5/C8/NM",
    "greenberg-hastings": "R3/T5/C8/NM/GH",
    "gh": "R3/T5/C8/NM/GH",
    "billiard-balls": "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15",
    "bbm": "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15",
    "critters": "MS,D15;14;13;3;11;5;6;1;7;9;10;2;12;4;8;0",
    "hpp-gas": "MS,D0;8;4;12;2;10;9;14;1;6;5;13;3;11;7;15",
    "sand": "MS,D0;4;8;12;4;12;12;13;8;12;12;14;12;13;14;15",
    "tron": "MS,D15;1;2;3;4;5;6;7;8;9;10;11;12;13;14;0",
    "fredkin": "B1357/S02468",
    "vote": "B5678/S45678",
    "vote-4-5": "B4678/S35678",
    "fredkin2": "201101001100101101001011001101001",
    "banks": "C0,NN,S3babbabbabba3b,B7ab3aba3b",
    "bens-rule": "NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS3,RS5,RS8,RB4,RB6,RB8",
    "bricks": "NW5,NN2,NE5,WW2,ME0,EE2,SW5,SS2,SE5,HI3,RS10,RS12,RS14,RS16,RB7,RB13",
    "wg-rule031": "WeightedGen,C4,SW0;2;1;0,PW1;1;1;1;1;1;1;1,RS5;6;7,RB4",
    "pascals-triangle": "R1,C0,M1,B1",
}
"""More names for rule strings. In a pattern file, one of Golly's .rule files with the same name comes first."""

EXAMPLES = {
    "B36/S23": "Births and survivals. End with V for four neighbours, or H for six.",
    "B2-a/S12": "Hensel's letters, for particular arrangements.",
    "MAPb56eaA": "Any two-state rule, as a table in base64.",
    "W30": "One of Wolfram's even rules, drawn down the plane. rule-0 to rule-255 run in one dimension.",
    "345/2/4": "Generations: survivals, births and states.",
    "mca:2/ + 2/3, 3": "Modern CA: births first, with steps.",
    "R5,C0,M1,S34..58,B34..45,NM": "Larger than Life. NN is a diamond, and NC a circle.",
    "R2,C0,S2,4-5,B3,NN": "The same with lists of counts, as HROT spells it.",
    "B36/S23History": "Any two-state rule, with marking states. Also Super and Investigator.",
    "R2/T4/C5/NM/GH": "MCell's Cyclic: range, threshold, states, shape, and GH for Greenberg-Hastings.",
    "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15": "Margolus: what each 2x2 block becomes.",
    "NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS3,RS5,RS8,RB4,RB6,RB8": "Weighted Life.",
    "WeightedGen,C4,SW0;2;1;0,PW1;1;1;1;1;1;1;1,RS5;6;7,RB4": "Weighted Generations.",
    "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1": "A Rules table.",
    "C0,NN,S3babbabbabba3b,B7ab3aba3b": "General binary.",
    "201101001100101101001011001101001": "Neumann binary.",
    "R2,WBF8A5CD8": "1-D binary.",
    "R2,C10,M1,S0,S1,B0,B3": "1-D totalistic.",
    "3D5..7/6": "Survivals and births in one to six dimensions. End with F for faces only.",
    "B3/S23:T60,40": "Any of them on a bounded grid: T, P, K, C or S.",
}
"""A rule in each notation, with a line about the notation."""


def _run_together(name: str) -> str:
    """Return a name without the breaks between its words, so that DryLife and dry-life are the same."""
    return slug(name).replace("-", "")


SPECIAL_SOUPS: dict[str, dict[str, float]] = {"vote": {"density": 0.5}, "stains": {"bounds": 24}}
"""The start for each name that has no preset, and whose usual soup would all but empty or fill the screen."""

_RULE_STRINGS = KNOWN | ALIASES
# A name that is its own rule string, as LifeHistory is, needs no translation.
_RULE_STRING_BY_NAME = {
    _run_together(name): text for name, text in _RULE_STRINGS.items() if _run_together(name) != _run_together(text)
}


def spelling_of(name: str) -> str:
    """Return the rule string that a well-known name means, or "" if the name is not one."""
    return _RULE_STRING_BY_NAME.get(_run_together(name), "")


def is_alias(name: str) -> bool:
    return bool(spelling_of(name)) and not find(name, KNOWN)


def known_as(spelling: str) -> str:
    """Return the first name that a rule string is known by, or "" if it has none."""
    return next((name for name, text in _RULE_STRINGS.items() if text == spelling), "")
