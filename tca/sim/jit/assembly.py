"""Writes functions in LLVM's assembly language, with Python's operators and loops standing for the machine's."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count


def vector_of(element: str, lanes: int) -> str:
    return f"<{lanes} x {element}>"


@dataclass(frozen=True, eq=False)
class Value:
    """The operators are for integers. A pointer is indexed like an array."""

    code: "Function"
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def lanes(self) -> int:
        """0 unless it is a vector."""
        return int(self.type[1:].split()[0]) if self.type[0] == "<" else 0

    def like(self, element: str) -> str:
        """The type with as many lanes as this has."""
        return vector_of(element, self.lanes) if self.lanes else element

    def _operand(self, other: "Value | float") -> str:
        return (other if isinstance(other, Value) else self.code.constant(self.type, other)).name

    def apply(self, operation: str, other: "Value | float") -> "Value":
        return self.code.emit(self.type, f"{operation} {self}, {self._operand(other)}")

    def compare(self, test: str, other: "Value | float") -> "Value":
        return self.code.emit(self.like("i1"), f"{test} {self}, {self._operand(other)}")

    def cast(self, operation: str, type: str) -> "Value":
        return self.code.emit(type, f"{operation} {self} to {type}")

    def choose(self, yes: "Value", no: "Value") -> "Value":
        return self.code.emit(yes.type, f"select {self}, {yes}, {no}")

    def any(self) -> "Value":
        """For a vector of truths, whether any is true."""
        return self.cast("bitcast", f"i{self.lanes}").compare("icmp ne", 0)

    def spread(self, lanes: int) -> "Value":
        vector = vector_of(self.type, lanes)
        first = self.code.emit(vector, f"insertelement {vector} undef, {self}, i32 0")
        return self.code.emit(vector, f"shufflevector {first}, {vector} undef, <{lanes} x i32> zeroinitializer")

    def shuffled(self, other: "Value", lanes: Sequence[int]) -> "Value":
        """Some lanes of two vectors that are laid end to end."""
        chosen = f"{vector_of('i32', len(lanes))} <{', '.join(f'i32 {lane}' for lane in lanes)}>"
        element = self.type[:-1].split()[-1]
        return self.code.emit(vector_of(element, len(lanes)), f"shufflevector {self}, {other}, {chosen}")

    def __and__(self, other: "Value | int") -> "Value":
        return self.apply("and", other)

    def __or__(self, other: "Value | int") -> "Value":
        return self.apply("or", other)

    def __xor__(self, other: "Value | int") -> "Value":
        return self.apply("xor", other)

    def __invert__(self) -> "Value":
        return self ^ -1

    def __lshift__(self, other: "Value | int") -> "Value":
        return self.apply("shl", other)

    def __rshift__(self, other: "Value | int") -> "Value":
        return self.apply("lshr", other)

    def __add__(self, other: "Value | int") -> "Value":
        return self.apply("add", other)

    def __sub__(self, other: "Value | int") -> "Value":
        return self.apply("sub", other)

    def __mul__(self, other: "Value | int") -> "Value":
        return self.apply("mul", other)

    def __floordiv__(self, other: "Value | int") -> "Value":
        return self.apply("sdiv", other)

    def __mod__(self, other: "Value | int") -> "Value":
        return self.apply("srem", other)

    def __lt__(self, other: "Value | int") -> "Value":
        return self.compare("icmp slt", other)

    def __gt__(self, other: "Value | int") -> "Value":
        return self.compare("icmp sgt", other)

    def __ge__(self, other: "Value | int") -> "Value":
        return self.compare("icmp sge", other)

    def equals(self, other: "Value | int") -> "Value":
        return self.compare("icmp eq", other)

    def at_most(self, other: "Value") -> "Value":
        return (self < other).choose(self, other)

    def at(self, index: "Value | int") -> "Value":
        place = index if isinstance(index, Value) else f"i64 {index}"
        return self.code.emit(self.type, f"getelementptr {self.type[:-1]}, {self}, {place}")

    @property
    def _alignment(self) -> int:
        return 1 if self.type in ("i8*", "i16*") else 4

    def load(self, lanes: int = 0) -> "Value":
        type = vector_of(self.type[:-1], lanes) if lanes else self.type[:-1]
        return self.code.emit(type, f"load {type}, {self.cast('bitcast', f'{type}*')}, align {self._alignment}")

    def store(self, value: "Value") -> None:
        self.code.do(f"store {value}, {self.cast('bitcast', f'{value.type}*')}, align {self._alignment}")

    def __getitem__(self, index: "Value | int") -> "Value":
        return self.at(index).load()

    def __setitem__(self, index: "Value | int", value: "Value") -> None:
        self.at(index).store(value)

    def atomic(self, operation: str, value: "Value | int") -> "Value":
        """On the counter that this points to. It gives what the counter was before."""
        operand = value if isinstance(value, Value) else f"i64 {value}"
        return self.code.emit("i64", f"atomicrmw {operation} {self}, {operand} seq_cst")

    def atomic_count_on(self, expected: "Value") -> "Value":
        """Add one to the counter that this points to if it is still as expected, and give whether it was."""
        outcome = self.code.emit("{i64, i1}", f"cmpxchg {self}, {expected}, {expected + 1} seq_cst seq_cst")
        return self.code.emit("i1", f"extractvalue {outcome}, 1")

    def atomic_load(self) -> "Value":
        return self.code.emit("i64", f"load atomic i64, {self} seq_cst, align 8")


class Function:
    """It returns an i64. Its `str` is a whole module."""

    def __init__(self, name: str, *types: str) -> None:
        self.arguments = [Value(self, type, f"%a{number}") for number, type in enumerate(types)]
        self._lines = [f"define i64 @{name}({', '.join(map(str, self.arguments))}) {{", "start:"]
        self._block = "start"
        self._declarations: set[str] = set()
        self._numbers = count()
        self._emitted: dict[str, Value] | None = None

    def __str__(self) -> str:
        return "\n".join([*sorted(self._declarations), *self._lines, "}"])

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def emit(self, type: str, instruction: str) -> Value:
        if self._emitted is not None and instruction in self._emitted:
            return self._emitted[instruction]
        value = Value(self, type, f"%v{next(self._numbers)}")
        self.do(f"{value.name} = {instruction}")
        if self._emitted is not None:
            self._emitted[instruction] = value
        return value

    @contextmanager
    def without_repeats(self) -> Iterator[None]:
        """For code with no branches, that reads nothing that it writes."""
        self._emitted = {}
        yield
        self._emitted = None

    def constant(self, type: str, number: float) -> Value:
        """For a vector, the same in every lane. A float must be one that 32 bits can hold."""
        if type[0] == "<":
            lanes, _, element = type[1:-1].split()
            return Value(self, type, f"<{', '.join([str(self.constant(element, number))] * int(lanes))}>")
        return Value(self, type, str(int(number)) if type[0] == "i" else f"0x{struct.pack('>d', number).hex()}")

    def lane_numbers(self, element: str, lanes: int) -> Value:
        return Value(self, vector_of(element, lanes), f"<{', '.join(f'{element} {lane}' for lane in range(lanes))}>")

    def table(self, entries: bytes) -> Value:
        """A pointer to the first."""
        name, type = f"@t{next(self._numbers)}", f"[{len(entries)} x i8]"
        self._declarations.add(f"{name} = private constant {type} [{', '.join(f'i8 {entry}' for entry in entries)}]")
        return Value(self, f"{type}*", name).cast("bitcast", "i8*")

    def variable(self, first: Value) -> Value:
        """A pointer to it. Make it outside any loop."""
        pointer = self.emit(f"{first.type}*", f"alloca {first.type}")
        pointer.store(first)
        return pointer

    def call(self, result: str, name: str, *arguments: Value) -> Value:
        self._declarations.add(f"declare {result} @{name}({', '.join(each.type for each in arguments)})")
        call = f"call {result} @{name}({', '.join(map(str, arguments))})"
        if result != "void":
            return self.emit(result, call)
        self.do(call)
        return Value(self, result, "")

    def maths(self, name: str, *vectors: Value) -> Value:
        """One of LLVM's own functions of floats."""
        bits = 64 if "double" in vectors[0].type else 32
        return self.call(vectors[0].type, f"llvm.{name}.v{vectors[0].lanes}f{bits}", *vectors)

    def call_address(self, address: Value, *arguments: Value) -> Value:
        function = address.cast("inttoptr", f"i64 ({', '.join(each.type for each in arguments)})*")
        return self.emit("i64", f"call i64 {function.name}({', '.join(map(str, arguments))})")

    def _labels(self, how_many: int) -> list[str]:
        return [f"b{next(self._numbers)}" for _ in range(how_many)]

    def _begin(self, label: str, after: str) -> None:
        """End the present block with an instruction, and begin the next."""
        self._lines += [after, f"{label}:"]
        self._block = label

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        body, end = self._labels(2)
        self._begin(body, f"br {condition}, label %{body}, label %{end}")
        yield
        self._begin(end, f"br label %{end}")

    @contextmanager
    def repeat_while(self, condition: Callable[[], Value]) -> Iterator[None]:
        test, body, end = self._labels(3)
        self._begin(test, f"br label %{test}")
        self._begin(body, f"br {condition()}, label %{body}, label %{end}")
        yield
        self._begin(end, f"br label %{test}")

    def range(self, start: Value | int, stop: Value, step: int = 1) -> Iterator[Value]:
        """The body of a Python loop over this becomes that of the machine's loop."""
        first = start if isinstance(start, Value) else self.constant("i64", start)
        before, (body, last, end) = self._block, self._labels(3)
        self._begin(body, f"br {first < stop}, label %{body}, label %{end}")
        following = Value(self, "i64", f"%{last}.next")
        index = self.emit("i64", f"phi i64 [{first.name}, %{before}], [{following.name}, %{last}]")
        yield index
        self._begin(last, f"br label %{last}")
        self.do(f"{following.name} = add {index}, {step}")
        self._begin(end, f"br {following < stop}, label %{body}, label %{end}")

    def reduce(self, body: Callable[[Value, Value], Value], start: int, stop: Value, step: int, first: Value) -> Value:
        """A loop of at least one turn, which keeps a value in registers. The body gets that and the index."""
        before, (top, last, end) = self._block, self._labels(3)
        self._begin(top, f"br label %{top}")
        index = self.emit("i64", f"phi i64 [{start}, %{before}], [%{last}.next, %{last}]")
        kept = self.emit(first.type, f"phi {first.type} [{first.name}, %{before}], [%{last}.kept, %{last}]")
        result = body(kept, index)
        self._begin(last, f"br label %{last}")
        self.do(f"%{last}.kept = bitcast {result} to {result.type}")
        self.do(f"%{last}.next = add {index}, {step}")
        self._begin(end, f"br {Value(self, 'i64', f'%{last}.next') < stop}, label %{top}, label %{end}")
        return result

    def finish(self, result: Value) -> "Function":
        self.do(f"ret {result}")
        return self
