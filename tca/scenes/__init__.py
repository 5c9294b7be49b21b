"""Finds scenes for the screensaver, and for the lab's autorandomize. A scene is a world for each pane.

    inventions/     random rules that nobody has seen      --+
    classics.py     the tuned recipes of `kinds.py`        --+-- sources.py --> spares --> picker.py --> scene
    tour.py         pattern files from Golly or the user   --+                                ^
    favourites.py   the user's favourites, and their children -------------------------------+

Each recipe is first run off-screen through the trial of `tca.evolution`, by `audition.py` or `inventions/staging.py`.
One that passes becomes a candidate. The picker holds a few spare candidates, and shows the one that is least like the
recent scenes (`novelty.py`). The spares and the recent scenes are remembered between launches (`memory.py`).

*Autorandomize* is the lab's way of moving on to a new scene by itself. A *spare* is a candidate that has not been
shown.
"""
