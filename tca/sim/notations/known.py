"""Well-known rules, by name."""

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

EXAMPLES = {
    "B36/S23": "Births and survivals. End with V for four neighbours, or H for six.",
    "B2-a/S12": "Hensel's letters, for particular arrangements.",
    "MAPb56eaA": "Any two-state rule, as a table in base64.",
    "W30": "One of Wolfram's even rules, drawn down the plane. rule-0 to rule-255 run in one dimension.",
    "345/2/4": "Generations: survivals, births and states.",
    "mca:2/ + 2/3, 3": "Modern CA: births first, with steps.",
    "R5,C0,M1,S34..58,B34..45,NM": "Larger than Life. NN is a diamond, and NC a circle.",
    "R2,C0,S2,4-5,B3,NN": "The same with lists of counts, as HROT spells it.",
    "3D5..7/6": "Survivals and births in one to six dimensions. End with F for faces only.",
    "B3/S23:T60,40": "Any of them on a bounded grid: T, P, K, C or S.",
}


def known_as(spelling: str) -> str:
    return next((name for name, text in KNOWN.items() if text == spelling), "")
