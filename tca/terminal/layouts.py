"""Makes ctrl and alt with a letter mean the same under any keyboard layout, in kitty's keyboard protocol.

That protocol reports the letter of the present layout, so ctrl+c is ctrl+с in Russian. If it is asked to, it adds the
key's place on a US keyboard: see https://sw.kovidgoyal.net/kitty/keyboard-protocol/.
"""

import re

ASKS_FOR_KEYS = re.compile(r"\x1b\[>(\d+)u")
ALTERNATE_KEYS = 4
"""The flag that asks for each key's place."""
KEY = re.compile(r"\x1b\[(?P<code>\d{1,7})(?::\d*(?::(?P<place>\d{1,7}))?)?(?P<rest>;(?P<modifiers>\d{0,3})[\d:;]*)?u")
ALT, CTRL = 2, 4
RUSSIAN_PLACES = dict(zip(map(ord, "йцукенгшщзфывапролдячсмить"), map(ord, "qwertyuiopasdfghjklzxcvbnm"), strict=True))
"""For terminals that do not say."""


def asking_for_places(output: str) -> str:
    """Add the flag to a request for the protocol. Any other output is left as it is."""
    request = ASKS_FOR_KEYS.fullmatch(output)
    return f"\x1b[>{int(request[1]) | ALTERNATE_KEYS}u" if request else output


def with_latin_shortcuts(keys: str) -> str:
    """Each key has just one code again, as if the places had not been asked for."""

    def plain(key: re.Match[str]) -> str:
        code = int(key["code"])
        is_shortcut = (int(key["modifiers"] or 1) - 1) & (ALT | CTRL)
        if is_shortcut and code > 127:
            code = int(key["place"] or RUSSIAN_PLACES.get(code, code))
        return f"\x1b[{code}{key['rest'] or ''}u"

    return KEY.sub(plain, keys)
