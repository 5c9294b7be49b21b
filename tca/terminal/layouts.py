"""Makes ctrl and alt with a letter mean the same under any keyboard layout, in kitty's keyboard protocol.

That protocol reports the letter of the present layout, so ctrl+c is ctrl+с in Russian. If it is asked to, it adds the
*base key*, which is the letter in the same place on a US keyboard: see
https://sw.kovidgoyal.net/kitty/keyboard-protocol/.
"""

import re

PROTOCOL_REQUEST = re.compile(r"\x1b\[>(?P<flags>\d+)u")
ALTERNATE_KEYS_FLAG = 4
"""The flag that asks for each key's base key."""
KEY_REPORT = re.compile(
    r"""
    \x1b\[ (?P<code>\d{1,7})
    (?: :\d* (?: :(?P<base_key>\d{1,7}) )? )?     # The shifted key, which may be blank, and then the base key.
    (?P<rest> ;(?P<modifiers>\d{0,3}) [\d:;]* )?  # The modifiers, plus one, and then any further fields.
    u
    """,
    re.VERBOSE,
)
ALT = 2
CTRL = 4
RUSSIAN_BASE_KEYS = {
    ord(russian): ord(latin)
    for russian, latin in zip("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm", strict=True)
}
"""The base keys of the Russian layout, for terminals that do not report them."""
MAX_ASCII = 127


def asking_for_base_keys(output: str) -> str:
    """Make a request for the protocol ask for base keys too. Any other output is left as it is."""
    request = PROTOCOL_REQUEST.fullmatch(output)
    if not request:
        return output
    return f"\x1b[>{int(request['flags']) | ALTERNATE_KEYS_FLAG}u"


def with_latin_shortcuts(keys: str) -> str:
    """Give each reported key just one code again, which for a shortcut with a foreign letter is its base key."""

    def simplify(report: re.Match[str]) -> str:
        code = int(report["code"])
        modifiers = int(report["modifiers"] or 1) - 1
        if modifiers & (ALT | CTRL) and code > MAX_ASCII:
            code = int(report["base_key"] or RUSSIAN_BASE_KEYS.get(code, code))
        return f"\x1b[{code}{report['rest'] or ''}u"

    return KEY_REPORT.sub(simplify, keys)
