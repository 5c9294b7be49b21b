"""Draws worlds as pictures, which are arrays of pixels. `tca.terminal` and `tca.formats` take those further.

`views.draw` is the way in. A world's recipe has a *look*: the settings that never affect the cells. `draw` reads that
as a `Style` (the colours) and a `Camera` (the view), and calls one of the functions in `views/`:

    world --- viewport.py -------- which cells land on which pixels
          |-- cell_colours.py ---- the colours of discrete cells, or density.py where many share a pixel
          |-- shades.py ---------- the colours of continuous values, over the range that meter.py measures
          `-- three_d/ ----------- meshes and a rasteriser, for the sheet, the torus and voxels
                      |
                      v
                   picture --- monitors.py, if it is to look as it would have in the 1980s

stills.py and films.py frame and size pictures for files.
"""
