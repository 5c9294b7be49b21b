"""The .tca file: a zip of one JSON document and some .npy arrays. It holds data only."""
