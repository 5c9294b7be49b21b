"""The lab's own colours: quiet, so that the automata are the brightest thing on screen."""

from rich.style import Style
from textual.theme import Theme

# Colours of text, from the strongest to the faintest, and then those that draw the eye.
INK = "#d7dae3"
MUTED = "#8b91a5"
FAINT = "#3c4256"
ACCENT = "#ffb454"
ERROR = "#ff7b72"

# Colours behind text: of the board, of a dialog, and of a box to type in or a notification.
BACKGROUND = "#0b0d14"
PANEL = "#141826"
RAISED = "#262c42"

PLAIN = Style(color=INK)
DIM = Style(color=MUTED)
LINE = Style(color=FAINT)
"""The style of drawn lines, such as those of headings, axes and sliders."""
UNAVAILABLE = Style(color="#5d6378")
"""The style of a command that cannot be used just now."""
KEY = Style(color=ACCENT, bold=True)
"""The style of the names of keys, and of anything else that should stand out."""
WRONG = Style(color=ERROR)
"""The style of error messages."""
CHOSEN = Style(color=ACCENT, bgcolor=BACKGROUND, reverse=True, bold=True)
"""The style of the highlighted row, tab or pane. It is reverse video, so it shows on a terminal with no colours."""
VERDICT_STYLES = {
    "dies": DIM,
    "settles": Style(color="#7ee0a3"),
    "chaotic": Style(color="#8cb8ff"),
    "explodes": WRONG,
    "stopped": WRONG,
}
"""The style of each word for how a rule's soups behave, and of the word for a pane that has failed."""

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
