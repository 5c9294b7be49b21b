"""A .rule file that follows the cells in a pattern file, so that one file holds all that is needed to run it.

    x = 3, y = 1, rule = Mine
    3A!
    @RULE Mine
    @TABLE
    ...

The rule runs to the end of the file. Only in RLE do other programs allow it outside comments, so in macrocell each
of its lines begins with `#C`, and in plaintext with `!`. `patterns/common.py` writes these lines.
"""

import re
from collections.abc import Callable
from itertools import islice

RULE_HEADING = re.compile(r"^[ \t]*(?P<comment_mark>#C|!|) ?@RULE[ \t]+(?P<name>\S.*)", re.IGNORECASE | re.MULTILINE)
RULE_BODY = re.compile(r"^[ \t]*@(TABLE|TREE)", re.IGNORECASE | re.MULTILINE)
MAX_HEADINGS_TRIED = 20
"""The limit on comments that are tried as the start of a rule, since each try may scan the rest of the file."""


def split_off_rule(text: str) -> tuple[str, dict[str, Callable[[], str]]]:
    """Return the text of the pattern alone, and the rule that follows it, if there is one.

    The rule is in the form that a resolver carries: a function that gives its text, under each name that it may go by.
    """
    if "@" not in text:
        return text, {}
    for heading in islice(RULE_HEADING.finditer(text), MAX_HEADINGS_TRIED):
        rule_text = _rule_text_from(heading, text)
        if rule_text:
            return text[: heading.start()], _under_each_name(heading["name"], rule_text)
    return text, {}


def _rule_text_from(heading: re.Match[str], text: str) -> str:
    """Return the rule that begins at this heading, or "" if the heading is a comment that only mentions a rule."""
    mark = heading["comment_mark"]
    if not mark:
        return text[heading.start() :]
    comments_to_the_end = re.compile(rf"(?:\s*{mark}.*)*+\s*").fullmatch(text, heading.start())
    if not comments_to_the_end:
        return ""
    rule_text = re.sub(rf"(?m)^\s*{mark} ?", "", comments_to_the_end[0])
    return rule_text if RULE_BODY.search(rule_text) else ""


def _under_each_name(name: str, rule_text: str) -> dict[str, Callable[[], str]]:
    first_word = name.split()[0]  # In Golly's files, what follows a space is a remark.
    without_spaces = "".join(name.split())  # A file's name may hold spaces, which a pattern's header drops.
    return dict.fromkeys((first_word, without_spaces, name.strip()), lambda: rule_text)
