"""Text for a terminal whose locale is not UTF-8."""

import codecs
import sys

STAND_INS = dict(zip("░▀▄█▁▂▃▅▆▇━─═│┤║╔╗╚╝┌┐└┘●·…×‹›▸↵←→↑↓★", '.",#__.o##=-=|||++++++++o..x<>><<>^v*', strict=True))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    chars = error.object[error.start : error.end]
    return "".join(STAND_INS.get(char, "." if "⠀" <= char <= "⣿" else "?") for char in chars), error.end


codecs.register_error(STAND_IN := "tca", _stand_in)


def has_half_blocks() -> bool:
    return encoded("▀") != b'"'


def encoded(text: str) -> bytes:
    return text.encode(sys.__stdout__.encoding if sys.__stdout__ else "utf-8", STAND_IN)
