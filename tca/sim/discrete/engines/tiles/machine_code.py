"""Compiles a circuit to a function that takes some tiles through one generation, 128 cells at a time."""

from functools import cache

from tca.sim.discrete.engines.tiles.logic import Circuit

VECTOR = "<4 x i32>"
VECTORS = 8
"""In a plane."""
LOOP = """
define void @step({vector}* noalias %all_cells, {vector}* noalias %all_next, i64 %count) {{
start:
  %end = mul i64 %count, {size}
  br label %test
test:
  %first = phi i64 [0, %start], [%following, %tile]
  %is_done = icmp eq i64 %first, %end
  br i1 %is_done, label %done, label %tile
tile:
  %cells = getelementptr {vector}, {vector}* %all_cells, i64 %first
  %next = getelementptr {vector}, {vector}* %all_next, i64 %first
  {body}
  %following = add i64 %first, {size}
  br label %test
done:
  ret void
}}
"""


def _all(number: int) -> str:
    return f"<{', '.join([f'i32 {number}'] * 4)}>"


def source_of(circuit: Circuit) -> str:
    """LLVM's assembly language for `step(cells, next_cells, count)`. The outermost cells of a result are not valid."""
    lines: list[str] = []

    @cache  # So that the sum of a row is worked out once, for all three rows that use it.
    def emit(text: str) -> str:
        lines.append(f"%v{len(lines)} = {text}")
        return f"%v{len(lines) - 1}"

    def apply(operation: str, a: str, b: str) -> str:
        return emit(f"{operation} {VECTOR} {a}, {b}")

    def address(cells: str, plane: int, index: int) -> str:
        return emit(f"getelementptr {VECTOR}, {VECTOR}* {cells}, i64 {plane * VECTORS + index}")

    @cache
    def value(signal: int, index: int) -> str:
        operation, *inputs = circuit.gates[signal]
        if operation == "zero":
            return _all(0)
        if operation == "state":
            return emit(f"load {VECTOR}, {VECTOR}* {address('%cells', inputs[0], index)}, align 4")
        if operation == "shift":
            source, x, y = inputs
            rows = value(source, (index + y) % VECTORS)
            if not 0 <= index + y < VECTORS:  # These rows are in the vector at the other end, one lane along.
                lanes = ", ".join(f"i32 {(lane + y) % 4}" for lane in range(4))
                rows = emit(f"shufflevector {VECTOR} {rows}, {VECTOR} undef, {VECTOR} <{lanes}>")
            return apply("shl" if x < 0 else "lshr", rows, _all(1)) if x else rows
        a, *others = (value(each, index) for each in inputs)
        if operation == "choose":
            return apply("or", apply("and", a, others[0]), apply("and", apply("xor", a, _all(-1)), others[1]))
        if operation == "not":
            return apply("xor", a, _all(-1))
        name, _, negation = operation.partition(" ")
        return apply(name, a, apply("xor", others[0], _all(-1)) if negation else others[0])

    for index in range(VECTORS):
        for plane, output in enumerate(circuit.outputs):
            result = value(output, index)
            place = address("%next", plane, index)
            lines.append(f"store {VECTOR} {result}, {VECTOR}* {place}, align 4")
    return LOOP.format(vector=VECTOR, size=VECTORS * len(circuit.outputs), body="\n".join(lines))
