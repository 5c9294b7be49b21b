"""Writes machine code with Python's own operators and loops, by way of LLVM's assembly language.

A `Value` stands for a number, a vector or a pointer that will exist when the machine code runs. Arithmetic on it
computes nothing now: it adds an instruction to the function that is being written. In the same way, the body of a
`for` over `FunctionWriter.range` runs just once in Python, to write the body of the machine's loop. For example:

    code = FunctionWriter("double", FLOAT.as_pointer(), INT64)
    numbers, count = code.arguments
    for index in code.range(0, count):
        numbers[index] = numbers[index] * 2
    doubler = MachineCode(code.finish(count), "double")

`Value` and `FunctionWriter` write all the machine code that numba does not. They write the text directly, because
building it from the objects of `llvmlite.ir` makes a rule take 15 to 30% longer to compile, and the user waits for that
after each edit. The one use of `llvmlite.ir` is in `primitives.py`, to add instructions to functions that numba is
building.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from tca.sim.jit.llvm_types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT8,
    INT16,
    INT32,
    INT64,
    VOID,
    IntegerType,
    LLVMType,
    PointerType,
    VectorType,
)

ATOMIC_ORDERING = "seq_cst"
"""The strictest ordering, under which all threads see atomic operations happen in the same order."""
UNSIGNED_COMPARISONS = {"<": "ult", "<=": "ule", ">": "ugt", ">=": "uge"}


class Value:
    """A number, a vector or a pointer in the function that is being written.

    Operators work lane by lane on vectors. The right operand may be a Python number, which takes the type of the left.
    Integers are signed, except in `>>` and in the methods that say otherwise. A pointer is indexed like an array.
    """

    __slots__ = ("code", "name", "type")

    def __init__(self, code: "FunctionWriter", type: LLVMType, name: str) -> None:
        self.code = code
        self.type = type
        self.name = name
        """How the assembly language refers to the value: by a register such as `%v7`, or as a constant."""

    def __str__(self) -> str:
        return f"{self.type.spelling} {self.name}"

    @property
    def lanes(self) -> int:
        """The length of a vector, or 0 for any other value."""
        return self.type.lanes

    def type_with(self, element: LLVMType) -> LLVMType:
        """Return the type that has as many lanes as this value, each of the given type."""
        return VectorType(element, self.lanes) if self.lanes else element

    def _operand(self, other: "Value | float") -> "Value":
        return other if isinstance(other, Value) else self.code.constant(self.type, other)

    def _binary(self, instruction: str, other: "Value | float") -> "Value":
        return self.code.emit(self.type, f"{instruction} {self}, {self._operand(other).name}")

    # Arithmetic

    def __add__(self, other: "Value | float") -> "Value":
        return self._binary("fadd" if self.type.is_float else "add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self._binary("fsub" if self.type.is_float else "sub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self._binary("fmul" if self.type.is_float else "mul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self._binary("fdiv", other)

    def __neg__(self) -> "Value":
        return self.code.emit(self.type, f"fneg {self}") if self.type.is_float else self * -1

    def __floordiv__(self, other: "Value | int") -> "Value":
        """Divide integers, rounding toward zero as C does, and not down as Python does."""
        return self._binary("sdiv", other)

    def __mod__(self, other: "Value | float") -> "Value":
        """Take the remainder, which has the sign of the left operand as in C."""
        return self._binary("frem" if self.type.is_float else "srem", other)

    def at_most(self, limit: "Value | int") -> "Value":
        return (self < limit).choose(self, self._operand(limit))

    # Bits

    def __and__(self, other: "Value | int") -> "Value":
        return self._binary("and", other)

    def __or__(self, other: "Value | int") -> "Value":
        return self._binary("or", other)

    def __xor__(self, other: "Value | int") -> "Value":
        return self._binary("xor", other)

    def __invert__(self) -> "Value":
        return self ^ -1

    def __lshift__(self, bits: "Value | int") -> "Value":
        return self._binary("shl", bits)

    def __rshift__(self, bits: "Value | int") -> "Value":
        """Shift right, and fill with zeros."""
        return self._binary("lshr", bits)

    def shift_right_signed(self, bits: "Value | int") -> "Value":
        return self._binary("ashr", bits)

    # Comparisons. As in Python, every comparison with NaN is false, except `differs_from`.

    def _compare(self, instruction: str, other: "Value | float") -> "Value":
        return self.code.emit(self.type_with(BOOL), f"{instruction} {self}, {self._operand(other).name}")

    def __lt__(self, other: "Value | float") -> "Value":
        return self._compare("fcmp olt" if self.type.is_float else "icmp slt", other)

    def __le__(self, other: "Value | float") -> "Value":
        return self._compare("fcmp ole" if self.type.is_float else "icmp sle", other)

    def __gt__(self, other: "Value | float") -> "Value":
        return self._compare("fcmp ogt" if self.type.is_float else "icmp sgt", other)

    def __ge__(self, other: "Value | float") -> "Value":
        return self._compare("fcmp oge" if self.type.is_float else "icmp sge", other)

    def equals(self, other: "Value | float") -> "Value":
        return self._compare("fcmp oeq" if self.type.is_float else "icmp eq", other)

    def differs_from(self, other: "Value | float") -> "Value":
        return self._compare("fcmp une" if self.type.is_float else "icmp ne", other)

    def compare_unsigned(self, symbol: str, other: "Value | int") -> "Value":
        """Compare integers as if they had no sign. The symbol is one of `<`, `<=`, `>` and `>=`."""
        return self._compare(f"icmp {UNSIGNED_COMPARISONS[symbol]}", other)

    def is_nan(self) -> "Value":
        return self._compare("fcmp uno", 0)

    def choose(self, if_true: "Value", if_false: "Value") -> "Value":
        """Pick one of two values by this truth value, lane by lane and without a branch."""
        return self.code.emit(if_true.type, f"select {self}, {if_true}, {if_false}")

    def any(self) -> "Value":
        """Test whether any lane of this vector of truth values is true."""
        return self.reinterpret(IntegerType(self.lanes)).differs_from(0)

    # Conversions. Those that take the type of an element keep the number of lanes.

    def _convert(self, instruction: str, type: LLVMType) -> "Value":
        return self if type == self.type else self.code.emit(type, f"{instruction} {self} to {type}")

    def zero_extend(self, element: IntegerType) -> "Value":
        return self._convert("zext", self.type_with(element))

    def sign_extend(self, element: IntegerType) -> "Value":
        """Widen a signed integer. A truth value becomes a mask of all ones or all zeros."""
        return self._convert("sext", self.type_with(element))

    def truncate(self, element: IntegerType) -> "Value":
        return self._convert("trunc", self.type_with(element))

    def integer_to_float(self) -> "Value":
        return self._convert("sitofp", self.type_with(FLOAT))

    def float_to_double(self) -> "Value":
        return self._convert("fpext", self.type_with(DOUBLE))

    def double_to_float(self) -> "Value":
        return self._convert("fptrunc", self.type_with(FLOAT))

    def reinterpret(self, type: LLVMType) -> "Value":
        """Take the same bits as another type of the same size."""
        return self._convert("bitcast", type)

    def as_pointer_to(self, type: LLVMType) -> "Value":
        """Turn an address, or a pointer to something else, into a pointer to the given type."""
        return self._convert("bitcast" if isinstance(self.type, PointerType) else "inttoptr", type.as_pointer())

    # Vectors

    def broadcast(self, lanes: int) -> "Value":
        """Make a vector that has this number in every lane."""
        vector = VectorType(self.type, lanes)
        in_first_lane = self.code.emit(vector, f"insertelement {vector} undef, {self}, i32 0")
        all_from_first_lane = f"{VectorType(INT32, lanes)} zeroinitializer"
        return self.code.emit(vector, f"shufflevector {in_first_lane}, {vector} undef, {all_from_first_lane}")

    def shuffle(self, other: "Value", lanes: Sequence[int]) -> "Value":
        """Make a vector from some lanes of this one and another. The other's lanes are numbered after this one's."""
        assert isinstance(self.type, VectorType)
        mask = self.code.vector(INT32, lanes)
        return self.code.emit(VectorType(self.type.element, len(lanes)), f"shufflevector {self}, {other}, {mask}")

    # Pointers

    @property
    def _pointee(self) -> LLVMType:
        assert isinstance(self.type, PointerType)
        return self.type.pointee

    @property
    def _alignment(self) -> int:
        """The bytes to which this pointer is sure to be aligned.

        A pointer to 16 bits may be at an odd address, since it may be used to read two one-byte cells at once.
        """
        return 1 if self._pointee in (INT8, INT16) else 4

    def at(self, index: "Value | int") -> "Value":
        """Return a pointer to the element that is so many further on."""
        return self.code.emit(self.type, f"getelementptr {self._pointee}, {self}, {self.code.as_int64(index)}")

    def load(self, lanes: int = 0) -> "Value":
        """Read the element that this points to, or a vector of so many elements from there on."""
        type = VectorType(self._pointee, lanes) if lanes else self._pointee
        return self.code.emit(type, f"load {type}, {self.as_pointer_to(type)}, align {self._alignment}")

    def store(self, value: "Value") -> None:
        """Write an element, or a vector of them, where this points."""
        self.code.emit_statement(f"store {value}, {self.as_pointer_to(value.type)}, align {self._alignment}")

    def __getitem__(self, index: "Value | int") -> "Value":
        return self.at(index).load()

    def __setitem__(self, index: "Value | int", value: "Value") -> None:
        self.at(index).store(value)

    # Pointers to 64-bit counters that threads share

    def atomic_load(self) -> "Value":
        return self.code.emit(INT64, f"load atomic i64, {self} {ATOMIC_ORDERING}, align 8")

    def atomic_add(self, amount: "Value | int") -> "Value":
        """Add to the counter that this points to, and return what it was before."""
        return self.code.emit(INT64, f"atomicrmw add {self}, {self.code.as_int64(amount)} {ATOMIC_ORDERING}")

    def atomic_or(self, bits: "Value") -> "Value":
        """Set some bits of the counter that this points to, and return what it was before."""
        return self.code.emit(INT64, f"atomicrmw or {self}, {bits} {ATOMIC_ORDERING}")

    def atomic_increment_from(self, expected: "Value") -> "Value":
        """Add one to the counter that this points to if it is still as expected, and return whether it was."""
        exchange = f"cmpxchg {self}, {expected}, {expected + 1} {ATOMIC_ORDERING} {ATOMIC_ORDERING}"
        old_value_and_success = self.code.emit(LLVMType("{i64, i1}"), exchange)
        return self.code.emit(BOOL, f"extractvalue {old_value_and_success}, 1")


class FunctionWriter:
    """Writes one function that returns a 64-bit integer, in a module of its own."""

    def __init__(self, name: str, *argument_types: LLVMType) -> None:
        self.arguments = [Value(self, type, f"%a{index}") for index, type in enumerate(argument_types)]
        self._block = "start"
        """The label of the basic block that instructions are now added to."""
        self._lines = [f"define i64 @{name}({_listed(self.arguments)}) {{", f"{self._block}:"]
        self._declarations: set[str] = set()
        """The lines that come before the function, to declare what it calls and the tables that it reads."""
        self._serial_numbers = count()
        self._results: dict[str, Value] | None = None
        """The result of each instruction so far, while `reusing_results` is in force."""

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def finish(self, result: Value) -> str:
        """End the function by returning a value, and give its whole module in LLVM's assembly language."""
        return "\n".join([*sorted(self._declarations), *self._lines, f"ret {result}", "}"])

    def emit(self, type: LLVMType, instruction: str) -> Value:
        """Add an instruction that has a result of the given type, and return that result."""
        if self._results is not None and instruction in self._results:
            return self._results[instruction]
        result = self._new_register(type)
        self._lines.append(f"{result.name} = {instruction}")
        if self._results is not None:
            self._results[instruction] = result
        return result

    def emit_statement(self, instruction: str) -> None:
        """Add an instruction that has no result."""
        self._lines.append(instruction)

    def _new_register(self, type: LLVMType) -> Value:
        return Value(self, type, f"%v{next(self._serial_numbers)}")

    @contextmanager
    def reusing_results(self) -> Iterator[None]:
        """Write each repeated instruction only once. The code inside must not branch, nor read what it writes."""
        self._results = {}
        yield
        self._results = None

    # Constants and variables

    def constant(self, type: LLVMType, number: float) -> Value:
        """Make a constant. A vector has the number in every lane, and a 32-bit float must be able to hold it."""
        return Value(self, type, type.spell_constant(number))

    def as_int64(self, number: Value | int) -> Value:
        """Turn a Python integer into a constant of 64 bits. A `Value` is returned as it is."""
        return number if isinstance(number, Value) else self.constant(INT64, number)

    def vector(self, element: IntegerType, numbers: Sequence[int]) -> Value:
        """Make a constant vector that has its own number in each lane."""
        lanes = ", ".join(f"{element.spelling} {number}" for number in numbers)
        return Value(self, VectorType(element, len(numbers)), f"<{lanes}>")

    def table(self, entries: bytes) -> Value:
        """Store some constant bytes with the code, and return a pointer to the first."""
        name = f"@table{next(self._serial_numbers)}"
        array = LLVMType(f"[{len(entries)} x i8]")
        contents = ", ".join(f"i8 {entry}" for entry in entries)
        self._declarations.add(f"{name} = private constant {array} [{contents}]")
        return Value(self, array.as_pointer(), name).as_pointer_to(INT8)

    def variable(self, initial: Value) -> Value:
        """Make a variable on the stack, and return a pointer to it.

        Call this outside any loop of the machine code, where it would take more of the stack at every turn.
        """
        pointer = self.emit(initial.type.as_pointer(), f"alloca {initial.type}")
        pointer.store(initial)
        return pointer

    # Calls

    def _declare(self, result_type: LLVMType, name: str, arguments: Sequence[Value]) -> None:
        self._declarations.add(f"declare {result_type} @{name}({_listed_types(arguments)})")

    def call_procedure(self, name: str, *arguments: Value) -> None:
        """Call a function that returns nothing, such as some of LLVM's intrinsics, by its name."""
        self._declare(VOID, name, arguments)
        self.emit_statement(f"call void @{name}({_listed(arguments)})")

    def maths(self, function: str, *arguments: Value) -> Value:
        """Call one of LLVM's functions of floats, such as `sqrt` or `fmuladd`, on numbers or vectors of one type."""
        type = arguments[0].type
        name = f"llvm.{function}.{type.intrinsic_suffix}"
        self._declare(type, name, arguments)
        return self.emit(type, f"call {type} @{name}({_listed(arguments)})")

    def call_address(self, address: Value, *arguments: Value) -> Value:
        """Call the machine code at an address. That code must return a 64-bit integer."""
        function = address.as_pointer_to(LLVMType(f"i64 ({_listed_types(arguments)})"))
        return self.emit(INT64, f"call i64 {function.name}({_listed(arguments)})")

    # Branches and loops

    def _new_label(self) -> str:
        return f"b{next(self._serial_numbers)}"

    def _begin_block(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self._block = label

    def _jump(self, label: str) -> None:
        self.emit_statement(f"br label %{label}")

    def _branch(self, condition: Value, if_true: str, if_false: str) -> None:
        self.emit_statement(f"br {condition}, label %{if_true}, label %{if_false}")

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """Write an `if` round the code inside."""
        body, after = self._new_label(), self._new_label()
        self._branch(condition, body, after)
        self._begin_block(body)
        yield
        self._jump(after)
        self._begin_block(after)

    @contextmanager
    def repeat_while(self, condition: Callable[[], Value]) -> Iterator[None]:
        """Write a `while` loop round the code inside. `condition` writes the test that comes before each turn."""
        test, body, after = self._new_label(), self._new_label(), self._new_label()
        self._jump(test)
        self._begin_block(test)
        self._branch(condition(), body, after)
        self._begin_block(body)
        yield
        self._jump(test)
        self._begin_block(after)

    def range(self, start: Value | int, stop: Value | int, step: int = 1) -> Iterator[Value]:
        """Write a counting loop. The body of a Python `for` over this runs once, and writes the machine's body."""
        start = self.as_int64(start)
        before, body, after = self._block, self._new_label(), self._new_label()
        self._branch(start < stop, body, after)
        self._begin_block(body)
        index = _LoopVariable(self, start, before)
        yield index.value
        next_index = index.value + step
        index.carry_to_next_turn(next_index)
        self._branch(next_index < stop, body, after)
        self._begin_block(after)

    def reduce(
        self, add_term: Callable[[Value, Value], Value], start: int, stop: Value | int, step: int, initial: Value
    ) -> Value:
        """Write a counting loop that keeps a running total in registers, and return the final total.

        `add_term(total, index)` writes the body, and returns the new total. The loop always takes at least one turn.
        """
        before, body, after = self._block, self._new_label(), self._new_label()
        self._jump(body)
        self._begin_block(body)
        index = _LoopVariable(self, self.as_int64(start), before)
        total = _LoopVariable(self, initial, before)
        new_total = add_term(total.value, index.value)
        next_index = index.value + step
        total.carry_to_next_turn(new_total)
        index.carry_to_next_turn(next_index)
        self._branch(next_index < stop, body, after)
        self._begin_block(after)
        return new_total


class _LoopVariable:
    """A value that changes at each turn of a loop. LLVM calls this a phi node.

    Its instruction, at the top of the loop, names both the value on entering and the value from the turn before.
    The second is not known until the body has been written, so the instruction is completed then.
    """

    def __init__(self, code: FunctionWriter, initial: Value, block_before_loop: str) -> None:
        self._code = code
        self._line = code.line_count
        self.value = code.emit(initial.type, f"phi {initial.type} [{initial.name}, %{block_before_loop}]")

    def carry_to_next_turn(self, value: Value) -> None:
        """Complete the instruction. Call this in the block that branches back to the top of the loop."""
        self._code._lines[self._line] += f", [{value.name}, %{self._code._block}]"


def _listed(values: Sequence[Value]) -> str:
    return ", ".join(map(str, values))


def _listed_types(values: Sequence[Value]) -> str:
    return ", ".join([value.type.spelling for value in values])
