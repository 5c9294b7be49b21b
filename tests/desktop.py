"""A real xterm or kitty, on a virtual screen."""

import os
import subprocess
from contextlib import contextmanager

from PIL import ImageGrab

TERMINALS = {
    "xterm": "xterm -ti vt340 -tn xterm-256color -fa Mono -fs 10 -bg black -fg white -b 0 -bw 0 -geometry {0}x{1}+0+0"
    " -xrm *numColorRegisters:256 -xrm *forceBoxChars:true -e",
    "kitty": "kitty --config NONE -o font_size=10 -o remember_window_size=no -o cursor_blink_interval=0"
    " -o initial_window_width={0}c -o initial_window_height={1}c",
}


class Desktop:
    window = ""

    def __init__(self, display):
        self.env = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8", "LIBGL_ALWAYS_SOFTWARE": "1", "PS1": ""}

    def xdotool(self, *arguments):
        return subprocess.check_output(["xdotool", *arguments], env=self.env, text=True, timeout=60)

    def photograph(self):
        """Of the terminal's window."""
        geometry = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.window).split())
        left, top, width, height = (int(geometry[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((left, top, left + width, top + height), xdisplay=self.env["DISPLAY"])


@contextmanager
def desktop_with(terminal, command, columns=80, rows=24):
    number, writer = os.pipe()
    server = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1000x640x24", "-nolisten", "tcp"]
    with subprocess.Popen(server, pass_fds=[writer], stderr=subprocess.DEVNULL) as screen:
        os.close(writer)
        with os.fdopen(number) as reply:
            desktop = Desktop(f":{reply.readline().strip()}")
        window = subprocess.Popen(
            [*TERMINALS[terminal].format(columns, rows).split(), *command], env=desktop.env, stderr=subprocess.DEVNULL
        )
        try:
            found = desktop.xdotool("search", "--sync", "--onlyvisible", "--class", terminal).split()[0]
            desktop.xdotool("windowfocus", found, "mousemove", "999", "639")
            desktop.window = found
            yield desktop
        finally:
            window.kill()
            window.wait()
            screen.terminate()
