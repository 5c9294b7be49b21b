"""Reads everything in an RLE file but its cells.

    #CXRLE Pos=-1,-1 Gen=40         Golly's position and generation
    #N Glider                       the name
    #O Richard Guy                  the author
    #C A comment                    #D is a comment too
    #P -1 -1                        the position, as older programs give it, with #P or #R
    #r 23/3                         the rule, as older programs give it
    x = 3, y = 3, rule = B3/S23     the size and the rule; NDCell adds z, w, u and v
    bo$2bo$3o! Whatever follows the ! is a comment.

Golly's 3D script begins its files with a line such as `3D version=1 size=30 pos=13,13,13 gen=0`.
"""

import re

from tca.errors import TcaError
from tca.formats.patterns.common import line_at, parse_whole_number
from tca.sim.geometry.region import AXES

NOT_CELLS = re.compile(
    r"""
    ^ [ \t]* (?:
        \# (?P<key> .? ) (?P<value> .* )
        | (?P<size_line> x [ \t]* = .* )
        | (?P<golly_3d_line> 3d [ \t]+ version .* )
    )
    | ! (?P<after_end> [\s\S]* )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
COMMENT_MARK = re.compile(r"^[ \t]*#[CcDdNnOo]? ?")
GOLLY_SETTING = re.compile(r"\b(pos|gen|size)\s*=\s*(\S+)", re.IGNORECASE)
SIZE_SETTING = re.compile(r"(\w+)\s*=\s*([^\s,;]*)")
CORNER = re.compile(r"\s*(?P<x>[-+]?\d{1,99})\s+(?P<y>[-+]?\d{1,99})\s*")
END_OF_RULE = re.compile(
    r"""
    (?<! ,[Nn] ) \s* \#     # a comment, but not the hash neighbourhood of Larger than Life
    | , \s+ [a-z]+ \s* =    # a further setting
    | \s+ \[\[              # a script for LifeViewer
    """,
    re.VERBOSE,
)
"""What ends the rule on the size line.

Golly's rules end at a space, but Modern CA's hold spaces, and people type names with them.
"""


def keep_only_cells(text: str) -> str:
    """Remove everything but the cells and the newlines, so that the cells stay on their lines."""
    return NOT_CELLS.sub(lambda removed: "\n" * removed[0].count("\n"), text)


class RleHeader:
    """What an RLE file says about its pattern."""

    def __init__(self, text: str) -> None:
        self.name = ""
        self.author = ""
        self.comments: list[str] = []
        self.rule_text = ""
        self.rule_location = ""
        self.sizes: dict[int, int] = {}
        """The pattern's stated size along each axis, by the index of the axis."""
        self.position: list[int] | None = None
        self.generation = 0
        self.cube_side = 0
        """The side of the universe in a file from Golly's 3D script, and otherwise 0."""
        self.has_end_mark = False
        self._text = text
        for part in NOT_CELLS.finditer(text):
            try:
                self._read_part(part)
            except TcaError as error:
                raise TcaError(f"{self._location_of(part)}: {error}") from None

    def _location_of(self, part: re.Match[str]) -> str:
        """Name the line of a part. This counts the newlines before it, so it is too slow to do for every comment."""
        return line_at(self._text, part.start())

    def _read_part(self, part: re.Match[str]) -> None:
        if part["after_end"] is not None:
            self.has_end_mark = True
            self.comments += [COMMENT_MARK.sub("", line) for line in part["after_end"].strip().splitlines()]
        elif part["size_line"]:
            self._read_size_line(part["size_line"], self._location_of(part))
        elif part["golly_3d_line"]:
            self._read_golly_settings(part["golly_3d_line"], is_3d=True)
        elif (part["key"] + part["value"][:4]).upper() == "CXRLE":
            self._read_golly_settings(part["value"], is_3d=False)
        else:
            self._read_hash_line(part)

    def _read_hash_line(self, line: re.Match[str]) -> None:
        key = line["key"].upper()
        value = line["value"]
        if key in ("P", "R") and (corner := CORNER.fullmatch(value)):
            self.position = self.position or [int(corner["x"]), int(corner["y"])]
        elif key == "R" and len(value.split()) == 1 and value[0].isspace():
            if not self.rule_location:
                self.rule_location = self._location_of(line)
            self.rule_text = self.rule_text or value.strip()
        elif key == "N" and not self.name:
            self.name = value.strip()
        elif key == "O" and not self.author:
            self.author = value.strip()
        else:
            comment = value if key in ("C", "D", " ") else line["key"] + value
            self.comments.append(comment.removeprefix(" ").rstrip())

    def _read_golly_settings(self, line: str, is_3d: bool) -> None:
        without_spaces_at_commas = re.sub(r"\s*,\s*", ",", line)
        for key, value in GOLLY_SETTING.findall(without_spaces_at_commas):
            if key.lower() == "pos":
                self.position = [parse_whole_number(coordinate, "Pos") for coordinate in value.split(",")]
            elif key.lower() == "size":
                self.cube_side = parse_whole_number(value, "size") if is_3d else 0
            else:
                self.generation = parse_whole_number(value, "Gen")

    def _read_size_line(self, line: str, location: str) -> None:
        if self.sizes:
            raise TcaError("this is a second header; a file holds one pattern")
        before_rule, *after_rule = re.split(r"(?i)\brule\s*=\s*", line, maxsplit=1)
        settings = dict(SIZE_SETTING.findall(before_rule.lower()))
        # Older programs write horizontal and vertical offsets as h and v. Such a v is not NDCell's sixth axis.
        if "h" in settings or re.fullmatch(r"-\d+|0", settings.get("v", "")):
            settings.pop("v", None)
        self.sizes = {axis: parse_whole_number(settings[key], key) for axis, key in enumerate(AXES) if key in settings}
        rule_onward = after_rule[0].strip() if after_rule else ""
        if rule_onward:
            self.rule_text = END_OF_RULE.split(rule_onward)[0].rstrip(", \t")
            self.rule_location = location
