"""The 3D views' machinery: mesh.py makes shapes, scene.py places the eye, and raster.py draws what that sees."""
