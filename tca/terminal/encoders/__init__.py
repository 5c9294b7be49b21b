"""The encoders, with one module for each way of showing pixels on a terminal."""
