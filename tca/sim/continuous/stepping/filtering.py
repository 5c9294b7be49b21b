"""Convolves a world with some weights by Fourier transform, and takes the rounding noise out of the results.

A transform spreads its rounding error over the whole world, so a mean of zeros comes out a little above or below 0.
To prevent that, each result is rounded to a step that is far larger than that error. If the transform is done in 64
bits, the step is still far smaller than a 32-bit cell can show. Zeros and whole numbers then come out exactly.

The rounding is done by adding a large number and taking it away again, which pushes the unwanted bits off the end of
a float. That number is 1.5 times a power of two, so that the sum has the same exponent for results of either sign.
For example, 32-bit floats near 1.5·2²³ are 1 apart, so adding that to 2.9999 and taking it away again leaves 3.

scipy's transform takes 0.6 of the time of numpy's. It is imported only when a world needs it.
"""

import math
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.thread_count import run_in_parts

MAX_CELLS_AT_ONCE = 400**2
"""A larger world is transformed a few lines at a time, which suits both caches and threads."""
LINES_AT_ONCE = 64
UNTRUSTED_BITS = {"float64": 8, "float32": 3}
"""How many of the last bits of a transform's results are rounded away, at the size of the world's largest cell."""
WHOLE_ROUNDER = np.float32(1.5 * 2**23)
"""The number that rounds a 32-bit float to a whole number, when it is added and taken away."""

NoiseRemover: TypeAlias = Callable[[Array], Array]
"""A function that turns a transform's raw results into 32-bit floats without the noise. It may change the raw ones."""

_scratch = threading.local()
"""Each thread's arrays for a large world. They are kept, since new memory takes a third as long as the transforms."""


class SpectralFilter(NamedTuple):
    """A ring's weights, ready to be multiplied by the transform of a world."""

    variable: int
    """The channel that it is applied to."""
    spectrum: Array
    """The transform of the weights. It is real, since a ring is symmetric."""
    gain: float
    """The sum of the sizes of the weights. No result is more than this times the largest cell."""
    is_plain_mean: bool
    """Whether the weights add up to 1 and none is negative, so that results lie within the range of the cells."""

    @classmethod
    def from_weights(cls, weights: Array, variable: int, is_mean: bool, dtype: type) -> "SpectralFilter":
        """Make a filter from weights that are laid on a torus of the world's size, round its first cell."""
        from scipy import fft

        return cls(
            variable=variable,
            spectrum=fft.rfft2(weights).real.astype(dtype),
            gain=float(np.abs(weights).sum()),
            is_plain_mean=is_mean and bool(weights.min() >= 0),
        )


def keep_noise(raw: Array) -> Array:
    return raw


def round_to_whole(raw: Array) -> Array:
    raw += WHOLE_ROUNDER
    raw -= WHOLE_ROUNDER
    return raw


def noise_remover_for(spectral: SpectralFilter, lowest: float, highest: float) -> NoiseRemover:
    """Make the function that rounds a filter's results, when all the cells lie between two values."""
    _, top_bit = math.frexp(spectral.gain * float(max(-lowest, highest)))
    rounder = math.ldexp(1.5, top_bit + UNTRUSTED_BITS[spectral.spectrum.dtype.name])

    def remove_noise(raw: Array) -> Array:
        raw += rounder
        results = raw if raw.dtype == np.float32 else np.empty(raw.shape, np.float32)
        np.subtract(raw, rounder, out=results, casting="same_kind")
        if spectral.is_plain_mean:
            results.clip(lowest, highest, out=results)
        return results

    return remove_noise


def apply_filters(
    channels: Array, filters: Sequence[SpectralFilter], noise_removers: Sequence[NoiseRemover], threads: int
) -> Sequence[Array]:
    """Return a plane of results for each filter, with the world as a torus. The next call may write over them."""
    from scipy import fft

    height, width = channels.shape[1:]
    if height * width > MAX_CELLS_AT_ONCE:
        return _apply_filters_in_parts(channels, filters, noise_removers, threads)
    dtype = filters[0].spectrum.dtype
    variables = {spectral.variable for spectral in filters}
    transforms = {variable: fft.rfft2(channels[variable].astype(dtype, copy=False)) for variable in variables}
    results = []
    for spectral, remove_noise in zip(filters, noise_removers, strict=True):
        # Taken one axis at a time, the inverse transform can work in place.
        row_spectra = fft.ifft(transforms[spectral.variable] * spectral.spectrum, axis=0, overwrite_x=True)
        results.append(remove_noise(fft.irfft(row_spectra, width, overwrite_x=True)))
    return results


def _apply_filters_in_parts(
    channels: Array, filters: Sequence[SpectralFilter], noise_removers: Sequence[NoiseRemover], threads: int
) -> Sequence[Array]:
    """Filter a large world in three passes: by groups of rows, of columns, and of rows again.

    The groups are the same however many threads there are, so the rounding is too.
    """
    from scipy import fft

    height, width = channels.shape[1:]
    dtype = filters[0].spectrum.dtype
    variables = list(dict.fromkeys(spectral.variable for spectral in filters))
    row_spectra, filtered_row_spectra, results = _scratch_arrays(len(variables), len(filters), height, width, dtype)

    def transform_rows(rows: slice) -> None:
        for spectra, variable in zip(row_spectra, variables, strict=True):
            spectra[rows] = fft.rfft(channels[variable, rows].astype(dtype, copy=False))

    def filter_columns(columns: slice) -> None:
        transforms = fft.fft(row_spectra[:, :, columns], axis=1, overwrite_x=True)
        for spectral, product in zip(filters, filtered_row_spectra[:, :, columns], strict=True):
            np.multiply(transforms[variables.index(spectral.variable)], spectral.spectrum[:, columns], out=product)
            product[:] = fft.ifft(product, axis=0, overwrite_x=True)

    def invert_rows(rows: slice) -> None:
        for result, spectra, remove_noise in zip(results, filtered_row_spectra, noise_removers, strict=True):
            result[rows] = remove_noise(fft.irfft(spectra[rows], width))

    run_in_parts(transform_rows, _groups_of_lines(height), threads)
    run_in_parts(filter_columns, _groups_of_lines(row_spectra.shape[-1]), threads)
    run_in_parts(invert_rows, _groups_of_lines(height), threads)
    return list(results)


def _groups_of_lines(count: int) -> list[slice]:
    return [slice(start, start + LINES_AT_ONCE) for start in range(0, count, LINES_AT_ONCE)]


def _scratch_arrays(variables: int, filters: int, height: int, width: int, dtype: np.dtype) -> tuple[Array, ...]:
    """Return this thread's arrays for the spectra of the rows, for those spectra when filtered, and for the results."""
    sizes = variables, filters, height, width, dtype
    if getattr(_scratch, "sizes", None) != sizes:
        spectrum_shape = height, width // 2 + 1
        complex_type = np.result_type(dtype, np.complex64)
        row_spectra = np.empty((variables, *spectrum_shape), complex_type)
        # A lone filter can write over the spectra that it reads.
        filtered_row_spectra = row_spectra if filters == 1 else np.empty((filters, *spectrum_shape), complex_type)
        _scratch.arrays = row_spectra, filtered_row_spectra, np.empty((filters, height, width), np.float32)
        _scratch.sizes = sizes
    arrays: tuple[Array, ...] = _scratch.arrays
    return arrays
