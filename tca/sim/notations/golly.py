"""Reads Golly's spellings: B/S and S/B, Hensel's letters, Generations, MAP and Wolfram's numbers.

MCell's Vote for Life is here too, since it is another way to write births and survivals.
"""

import base64
import re

import numpy as np

from tca.errors import RuleError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.transitions import BLOCKS, NEIGHBOURHOODS
from tca.sim.notations.hensel import letters_of
from tca.sim.notations.lifelike import IS_ALIVE, LifeRule, blocks_of, index_by, map_order

MAP_SHAPES = {86: "", 22: "H", 6: "V"}


def parse(text: str) -> LifeRule:
    if not text.isascii():
        place = next(place for place, char in enumerate(text) if not char.isascii())
        raise RuleError(place, f"{excerpt(text[place])} has no meaning in a rule")
    lower = text.lower()
    # A lone number up to 255 is more likely to be meant as one of Wolfram's.
    if lower.startswith("vote") or (text.isdigit() and list(text) == sorted(set(text)) and int(text) > 255):
        return _vote(lower)
    rule = _map(text) if lower.startswith("map") else _wolfram(lower) if lower.startswith("w") else _counts(lower)
    if rule.is_generations and rule.entries[0]:
        raise RuleError(max(0, text.find("0")), "Generations rules cannot have birth on 0 neighbours")
    return rule


def _states(digits: str, place: int) -> int:
    if not (digits.isdigit() and len(digits) < 9 and 2 <= int(digits) <= 256):
        raise RuleError(place, "the number of states must be from 2 to 256")
    return int(digits)


def _vote(text: str) -> LifeRule:
    if not re.fullmatch(r"(vote)?\d+", text):
        raise RuleError(4, "after Vote come the totals, with the cell itself, at which a cell is alive")
    return LifeRule(entries=np.isin(np.bitwise_count(BLOCKS), list(map(int, text.removeprefix("vote")))).tobytes())


def _wolfram(text: str) -> LifeRule:
    if not re.fullmatch(r"w\d{1,3}", text) or int(text[1:]) > 255:
        raise RuleError(1, "after W comes an even number from 0 to 254")
    if (number := int(text[1:])) % 2:
        raise RuleError(1, f"an odd rule would fill the plane at once; rule-{number} runs it in one dimension")
    return LifeRule(entries=(IS_ALIVE | (number >> (BLOCKS >> 6) & 1 > 0)).tobytes(), style="wolfram")


def _map(text: str) -> LifeRule:
    for length, shape in MAP_SHAPES.items():
        if found := re.fullmatch(rf"...([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/(\d+))?", text):
            bits = np.unpackbits(np.frombuffer(base64.b64decode(f"{found[1]}=="), np.uint8)).astype(bool)
            is_generations = found[2] is not None
            states = _states(found[2], found.start(2)) if is_generations else 2
            entries = bits[index_by(map_order(shape, is_generations))].tobytes()
            return LifeRule(entries=entries, shape=shape, style="map", states=states, is_generations=is_generations)
    data = re.match("...[A-Za-z0-9+/]*", text, re.DOTALL)
    end = data.end() if data else 3
    raise RuleError(min(end, 89), f"MAP takes 86, 22 or 6 characters of base64, and this has {end - 3}")


def _counts(text: str) -> LifeRule:
    shape = text[-1].upper() if text.endswith(("h", "v")) else ""
    body = text[: len(text) - len(shape)]
    start = 0
    states = None
    if found := re.match(r"g(\d+)/?", body):
        start = found.end()
        states = _states(found[1], 1)
    halves = re.compile(r"([bs]?)([^bs/_]*)(?:([/_]?)([bs]?)([^bs/_]*))?").match(body, start)
    assert halves
    if rest := body[halves.end() :]:
        if rest[0] != "/" or states:
            raise RuleError(halves.end(), "a rule has one list of births and one of survivals, as in B3/S23")
        states = _states(rest[1:].lstrip("cg"), halves.end() + 1)
    first = halves[1]
    second = halves[4] or ""
    if first and first == second:
        raise RuleError(halves.start(4), f"{first.upper()} comes twice; write births, then survivals, as in B3/S23")
    if not (first or second or halves[3]):
        raise RuleError(len(body), "a rule needs births and survivals, as in B3/S23")
    first_is_survival = first == "s" or (not first and second != "s")
    table = _half(body, *halves.span(2), shape, first_is_survival) | _half(
        body, *halves.span(5), shape, not first_is_survival
    )
    return LifeRule(entries=table.tobytes(), shape=shape, states=states or 2, is_generations=states is not None)


def _half(text: str, start: int, end: int, shape: str, alive: bool) -> Array:
    table = np.zeros(512, bool)
    most = NEIGHBOURHOODS[shape].bit_count()
    for group in re.compile(r"(?s)(.)(-?)(\D*)").finditer(text, start, end):
        digit, minus, letters = group.groups()
        if not digit.isdigit():
            raise RuleError(group.start(), f"a count from 0 to {most} belongs here, not {excerpt(digit)}")
        if (count := int(digit)) > most:
            raise RuleError(group.start(), f"a cell has only {most} neighbours here, so counts go from 0 to {most}")
        if minus and shape == "V":
            raise RuleError(group.start(2), "von Neumann rules take no letters")
        named = np.zeros(512, bool)
        for place, letter in enumerate(letters, group.start(3)):
            if letter not in letters_of(shape, count):
                raise RuleError(place, _why_not(letter, count, shape))
            named |= blocks_of(shape, alive, count, letter)
        table |= named if letters and not minus else blocks_of(shape, alive, count) & ~named
    return table


def _why_not(letter: str, count: int, shape: str) -> str:
    if letter in "hv":
        return f"{letter.upper()} goes at the very end of the rule"
    if not letter.isalpha():
        return f"{excerpt(letter)} has no meaning here; a count or a letter belongs here"
    if shape == "V":
        return "von Neumann rules take no letters"
    if letter in "omp" and not shape:
        return f"{letter} is a letter of hexagonal rules, which end with H"
    return f"{count} has no letter {excerpt(letter)}; it has {' '.join(letters_of(shape, count)) or 'none'}"
