"""Parses Golly's spellings of two-state and Generations rules. Case does not matter, except in a MAP's base64.

    B3/S23  S23/B3  b3s23  23/3     births and survivals; without their letters, the survivals come first
    B2ae/S3-k                       Hensel's letters, for some arrangements of a count, or for all but some
    B2/S34H  B2/S013V               on hexagons, or with von Neumann's four neighbours
    345/2/4  B2/S345/C4  g4b2s345   Generations, with four states
    MAPARYXfhZo...                  a whole table in base64, perhaps with /4 after it for Generations
    W110                            one of Wolfram's rules
    Vote46789                       MCell's Vote for Life: the totals, with the cell itself, at which a cell is alive

Each gives a `LifeRule`, and `lifelike.py` says how that is kept.
"""

import base64
import re

import numpy as np

from tca.errors import RuleError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.transitions import BLOCKS, NEIGHBOURHOODS
from tca.sim.notations.hensel import letters_of
from tca.sim.notations.lifelike import IS_CENTRE_ALIVE, TOP_ROW_OF_BLOCK, LifeRule, blocks_of, map_index_of_blocks

MAX_STATES = 256
MAX_WOLFRAM_NUMBER = 255
SHAPE_OF_MAP_LENGTH = {86: "", 22: "H", 6: "V"}
"""The neighbourhood of a MAP, by its number of characters of base64."""
MAP_PREFIX_LENGTH = len("MAP")
BASE64_CHARACTER = "[A-Za-z0-9+/]"
GENERATIONS_PREFIX = re.compile(r"g(?P<states>\d+)/?")
TWO_LISTS = re.compile(
    r"""
    (?P<first_letter> [bs]? ) (?P<first_counts> [^bs/_]* )
    (?P<separator> [/_]? )
    (?P<second_letter> [bs]? ) (?P<second_counts> [^bs/_]* )
    """,
    re.VERBOSE,
)
"""Births and survivals, in either order. This always matches, so that what is wrong can be said exactly."""
COUNT_WITH_LETTERS = re.compile(r"(?P<count>.)(?P<minus>-?)(?P<letters>\D*)", re.DOTALL)


def parse(text: str) -> LifeRule:
    if not text.isascii():
        offset = next(offset for offset, char in enumerate(text) if not char.isascii())
        raise RuleError(offset, f"{excerpt(text[offset])} has no meaning in a rule")
    lower = text.lower()
    if lower.startswith("vote") or _is_bare_vote(text):
        return _parse_vote(lower)
    if lower.startswith("map"):
        rule = _parse_map(text)
    elif lower.startswith("w"):
        rule = _parse_wolfram(lower)
    else:
        rule = _parse_births_and_survivals(lower)
    if rule.is_generations and rule.fills_empty_space:
        raise RuleError(max(0, text.find("0")), "Generations rules cannot have birth on 0 neighbours")
    return rule


def _is_bare_vote(text: str) -> bool:
    """Tell whether text is only rising digits. A number up to 255 is more likely to be meant as one of Wolfram's."""
    return text.isdigit() and list(text) == sorted(set(text)) and int(text) > MAX_WOLFRAM_NUMBER


def _parse_state_count(digits: str, offset: int) -> int:
    if not (digits.isdigit() and len(digits) < 9 and 2 <= int(digits) <= MAX_STATES):
        raise RuleError(offset, "the number of states must be from 2 to 256")
    return int(digits)


def _parse_vote(text: str) -> LifeRule:
    if not re.fullmatch(r"(vote)?\d+", text):
        raise RuleError(len("vote"), "after Vote come the totals, with the cell itself, at which a cell is alive")
    totals = [int(digit) for digit in text.removeprefix("vote")]
    return LifeRule(entries=np.isin(np.bitwise_count(BLOCKS), totals).tobytes())


def _parse_wolfram(text: str) -> LifeRule:
    if not re.fullmatch(r"w\d{1,3}", text) or int(text[1:]) > MAX_WOLFRAM_NUMBER:
        raise RuleError(1, "after W comes an even number from 0 to 254")
    number = int(text[1:])
    if number % 2:
        raise RuleError(1, f"an odd rule would fill the plane at once; rule-{number} runs it in one dimension")
    # The number has a bit for each row of three cells. No cell dies, so the earlier rows stay as a history.
    is_born = ((number >> TOP_ROW_OF_BLOCK) & 1) > 0
    return LifeRule(entries=(IS_CENTRE_ALIVE | is_born).tobytes(), style="wolfram")


def _parse_map(text: str) -> LifeRule:
    # Base64 may hold a slash, so only its length tells where it ends and the number of states begins.
    for length, shape in SHAPE_OF_MAP_LENGTH.items():
        pattern = re.compile(rf"(?P<base64>{BASE64_CHARACTER}{{{length}}})(?:==)?(?:/(?P<states>\d+))?")
        if fields := pattern.fullmatch(text, MAP_PREFIX_LENGTH):
            is_generations = fields["states"] is not None
            states = _parse_state_count(fields["states"], fields.start("states")) if is_generations else 2
            packed_bits = np.frombuffer(base64.b64decode(fields["base64"] + "=="), np.uint8)
            table = np.unpackbits(packed_bits).astype(bool)[map_index_of_blocks(shape, is_generations)]
            return LifeRule(
                entries=table.tobytes(), shape=shape, style="map", states=states, is_generations=is_generations
            )
    valid_part = re.compile(f"{BASE64_CHARACTER}*").match(text, MAP_PREFIX_LENGTH)
    length = len(valid_part[0]) if valid_part else 0
    offset = MAP_PREFIX_LENGTH + min(length, max(SHAPE_OF_MAP_LENGTH))
    raise RuleError(offset, f"MAP takes 86, 22 or 6 characters of base64, and this has {length}")


def _parse_births_and_survivals(text: str) -> LifeRule:
    shape = text[-1].upper() if text.endswith(("h", "v")) else ""
    body = text.removesuffix(shape.lower())
    prefix = GENERATIONS_PREFIX.match(body)
    states = _parse_state_count(prefix["states"], prefix.start("states")) if prefix else None
    lists = TWO_LISTS.match(body, prefix.end() if prefix else 0)
    assert lists
    if suffix := body[lists.end() :]:  # That can only be the number of states: /4, /C4 or /G4.
        if suffix[0] != "/" or prefix:
            raise RuleError(lists.end(), "a rule has one list of births and one of survivals, as in B3/S23")
        states = _parse_state_count(suffix[1:].lstrip("cg"), lists.end() + 1)

    first_letter = lists["first_letter"]
    second_letter = lists["second_letter"]
    if first_letter and first_letter == second_letter:
        cause = f"{first_letter.upper()} comes twice; write births, then survivals, as in B3/S23"
        raise RuleError(lists.start("second_letter"), cause)
    if not (first_letter or second_letter or lists["separator"]):
        raise RuleError(len(body), "a rule needs births and survivals, as in B3/S23")
    survivals_come_first = first_letter == "s" if first_letter else second_letter != "s"
    first_blocks = _parse_list(body, *lists.span("first_counts"), shape, alive=survivals_come_first)
    second_blocks = _parse_list(body, *lists.span("second_counts"), shape, alive=not survivals_come_first)
    entries = (first_blocks | second_blocks).tobytes()
    return LifeRule(entries=entries, shape=shape, states=states or 2, is_generations=states is not None)


def _parse_list(text: str, start: int, end: int, shape: str, alive: bool) -> Array:
    """Parse the survivals, or the births, in `text[start:end]`. Return which of the 512 blocks they stand for."""
    blocks = np.zeros(len(BLOCKS), bool)
    max_count = NEIGHBOURHOODS[shape].bit_count()
    for item in COUNT_WITH_LETTERS.finditer(text, start, end):
        if not item["count"].isdigit():
            raise RuleError(item.start(), f"a count from 0 to {max_count} belongs here, not {excerpt(item['count'])}")
        count = int(item["count"])
        if count > max_count:
            cause = f"a cell has only {max_count} neighbours here, so counts go from 0 to {max_count}"
            raise RuleError(item.start(), cause)
        if item["minus"] and shape == "V":
            raise RuleError(item.start("minus"), "von Neumann rules take no letters")
        lettered_blocks = np.zeros(len(BLOCKS), bool)
        for offset, letter in enumerate(item["letters"], item.start("letters")):
            if letter not in letters_of(shape, count):
                raise RuleError(offset, _explain_bad_letter(letter, count, shape))
            lettered_blocks |= blocks_of(shape, alive, count, letter)
        if item["letters"] and not item["minus"]:
            blocks |= lettered_blocks
        else:
            blocks |= blocks_of(shape, alive, count) & ~lettered_blocks
    return blocks


def _explain_bad_letter(letter: str, count: int, shape: str) -> str:
    if letter in "hv":
        return f"{letter.upper()} goes at the very end of the rule"
    if not letter.isalpha():
        return f"{excerpt(letter)} has no meaning here; a count or a letter belongs here"
    if shape == "V":
        return "von Neumann rules take no letters"
    if letter in "omp" and not shape:
        return f"{letter} is a letter of hexagonal rules, which end with H"
    return f"{count} has no letter {excerpt(letter)}; it has {' '.join(letters_of(shape, count)) or 'none'}"
