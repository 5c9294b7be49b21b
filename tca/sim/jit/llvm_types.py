"""The types of the values in the machine code that `assembly.py` writes."""

import struct


class LLVMType:
    """A type of LLVM's assembly language. Its `str` is how that language spells it."""

    lanes = 0
    """The length of a vector, or 0 for any other type."""
    is_float = False
    """Whether this is a floating-point number, or a vector of them."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LLVMType) and self.spelling == other.spelling

    def __hash__(self) -> int:
        return hash(self.spelling)

    def as_pointer(self) -> "PointerType":
        return PointerType(self)

    def spell_constant(self, number: float) -> str:
        raise TypeError(f"a number cannot have the type {self}")

    @property
    def intrinsic_suffix(self) -> str:
        """The ending that picks the version of an intrinsic for this type, such as `v4f32` in `llvm.sqrt.v4f32`."""
        return self.spelling


class IntegerType(LLVMType):
    """An integer of so many bits. It is each instruction, and not the type, that is signed or unsigned."""

    def __init__(self, bits: int) -> None:
        super().__init__(f"i{bits}")
        self.bits = bits

    def spell_constant(self, number: float) -> str:
        return str(int(number))


class FloatType(LLVMType):
    """A floating-point number of 32 or 64 bits."""

    is_float = True

    def __init__(self, spelling: str, bits: int) -> None:
        super().__init__(spelling)
        self.bits = bits

    def spell_constant(self, number: float) -> str:
        """Spell a number as the bits of a 64-bit float, as LLVM wants for either width. It must fit exactly."""
        return f"0x{struct.pack('>d', number).hex()}"

    @property
    def intrinsic_suffix(self) -> str:
        return f"f{self.bits}"


class VectorType(LLVMType):
    """Some numbers of one type that an instruction works on together. Each is in a *lane*."""

    def __init__(self, element: LLVMType, lanes: int) -> None:
        super().__init__(f"<{lanes} x {element}>")
        self.element = element
        self.lanes = lanes
        self.is_float = element.is_float

    def spell_constant(self, number: float) -> str:
        """Spell a vector that has the same number in every lane."""
        lane = f"{self.element} {self.element.spell_constant(number)}"
        return f"<{', '.join([lane] * self.lanes)}>"

    @property
    def intrinsic_suffix(self) -> str:
        return f"v{self.lanes}{self.element.intrinsic_suffix}"


class PointerType(LLVMType):
    """A pointer to some type. It is spelled with that type, which llvmlite 0.44 needs and later versions accept."""

    def __init__(self, pointee: LLVMType) -> None:
        super().__init__(f"{pointee}*")
        self.pointee = pointee


BOOL = IntegerType(1)
INT8 = IntegerType(8)
INT16 = IntegerType(16)
INT32 = IntegerType(32)
INT64 = IntegerType(64)
FLOAT = FloatType("float", 32)
DOUBLE = FloatType("double", 64)
VOID = LLVMType("void")
