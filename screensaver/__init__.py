"""The screensaver. It writes straight to the terminal, and does not import Textual.

`command.py` puts the parts together. The `Player` runs the frame loop: it asks the `SceneSequence` for a picture,
encodes it, and sends it through the `Console`, which also watches for the key that ends it all. The scenes themselves
are found by `tca.scenes`.
"""
