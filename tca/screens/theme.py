"""The lab's own colours: quiet, so that the automata are the brightest thing on screen."""

from rich.style import Style
from textual.theme import Theme

INK, MUTED, FAINT, ACCENT, ERROR = "#d7dae3", "#8b91a5", "#3c4256", "#ffb454", "#ff7b72"
BACKGROUND, PANEL, RAISED = "#0b0d14", "#141826", "#262c42"

PLAIN = Style(color=INK)
DIM = Style(color=MUTED)
RULE = Style(color=FAINT)
UNAVAILABLE = Style(color="#5d6378")
KEY = Style(color=ACCENT, bold=True)
WRONG = Style(color=ERROR)
# Reverse video, so that what is chosen still shows on a terminal with no colours.
CHOSEN = Style(color=ACCENT, bgcolor=BACKGROUND, reverse=True, bold=True)
VERDICT_STYLES = {
    "dies": DIM,
    "settles": Style(color="#7ee0a3"),
    "chaotic": Style(color="#8cb8ff"),
    "explodes": WRONG,
    "stopped": WRONG,
}

THEME = Theme(
    "tca",
    primary=ACCENT,
    accent=ACCENT,
    error=ERROR,
    foreground=INK,
    background=BACKGROUND,
    surface=RAISED,
    panel=PANEL,
    variables={
        "text-muted": MUTED,
        "scrollbar": FAINT,
        "scrollbar-hover": MUTED,
        "scrollbar-active": ACCENT,
        "scrollbar-background": PANEL,
        "scrollbar-background-hover": PANEL,
        "scrollbar-background-active": PANEL,
    },
)
