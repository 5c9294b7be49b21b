"""Access to the processor that numba does not offer: vectors, atomic counters, and code that is made at run time.

The functions here that have no bodies are *primitives*. They work only in a kernel, which is a function that numba
compiles, and there each becomes an instruction or a few. `primitives.py` tells numba which. None of them checks an
index. Called from plain Python, they do nothing and return None.

A vector in a kernel is `WORDS` words of 32 bits. Vectors have `+`, `&`, `|` and `^`, and can be shifted by a number.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from functools import cache
from typing import Any

from tca.sim.arrays import Array

WORDS = 32
"""The number of 32-bit words in a kernel's vector."""


def load_vector(words: Array, first: Any) -> Any:
    """Read a vector from an array of 32-bit words, from the index `first` on."""


def store_vector(words: Array, first: Any, vector: Any) -> Any:
    """Write a vector into an array of 32-bit words, from the index `first` on."""


def word_at(vector: Any, index: Any) -> Any:
    """Return one word of a vector, as a number that is never negative."""


def or_of_words(vector: Any) -> Any:
    """Return the `|` of all the words of a vector."""


def count_vector_bits(vector: Any) -> Any:
    """Count the bits that are set in a whole vector."""


def count_bits(bits: Any) -> Any:
    """Count the bits that are set in a 64-bit integer."""


def lowest_set_bit(bits: Any) -> Any:
    """Return the position of the lowest bit that is set in a 64-bit integer, which must not be 0."""


def highest_set_bit(bits: Any) -> Any:
    """Return the position of the highest bit that is set in a 64-bit integer, which must not be 0."""


def load_eight_bytes(cells: Array, first: Any) -> Any:
    """Read eight bytes as one number, with the first byte in its lowest bits."""


def store_eight_bytes(cells: Array, first: Any, eight: Any) -> Any:
    """Write a number as eight bytes, with its lowest bits in the first byte."""


def copy_bytes(target: Array, first: Any, address: Any, count: Any) -> Any:
    """Copy so many bytes from an address into an array, from the index `first` on."""


def prefetch(words: Array, index: Any) -> Any:
    """Begin to fetch a word into the cache. The index counts through the whole array, as if it were flat."""


def atomic_add(counters: Array, index: int, amount: Any) -> Any:
    """Add to a counter that threads share, and return what it was before."""


def atomic_increment_from(counters: Array, index: int, expected: Any) -> Any:
    """Add one to a counter that threads share if it is still as expected. Return 1 if it was, and otherwise 0."""


def atomic_load(counters: Array, index: int) -> Any:
    """Read a counter that threads share."""


def call_machine_code(address: Any, source: Array, target: Array, job: Array | int) -> Any:
    """Run the `MachineCode` at an address. Each array is passed as a pointer to its data, and an integer as it is."""


def floats_at(address: Any) -> Any:
    """Treat an address as an array of 32-bit floats, with no bounds. Something else must keep the memory alive."""


def doubles_at(address: Any) -> Any:
    """Treat an address as an array of 64-bit floats, with no bounds. Something else must keep the memory alive."""


def integers_at(address: Any) -> Any:
    """Treat an address as an array of 64-bit integers, with no bounds. Something else must keep the memory alive."""


def clamp_to_limit(x: Any, limit: Any) -> Any:
    """Clamp a 32-bit float between minus the limit and the limit. NaN gives minus the limit."""


@cache
def vector_bits() -> int:
    """Return how many bits this processor can work on in one instruction."""
    from llvmlite import binding

    features = binding.get_host_cpu_features()
    if features.get("avx512f"):
        return 512
    if features.get("avx2"):
        return 256
    return 128


class MachineCode:
    """One function, compiled from LLVM's assembly language. That takes milliseconds, where numba takes a second."""

    def __init__(self, source: str, name: str, optimises: bool = True) -> None:
        from llvmlite import binding

        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        target_machine = binding.Target.from_default_triple().create_target_machine(
            cpu=binding.get_host_cpu_name(),
            features=binding.get_host_cpu_features().flatten(),
            opt=2 if optimises else 0,
            jit=True,
        )
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(source), target_machine)
        self._engine.finalize_object()
        self.address = int(self._engine.get_function_address(name))
        """The address of the function, which is valid for as long as this object lives."""
