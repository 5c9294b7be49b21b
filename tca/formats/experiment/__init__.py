"""The .tca file: a zip of one JSON document and some .npy arrays. It holds data only."""

from tca.formats.experiment.reading import read

__all__ = ["read"]
