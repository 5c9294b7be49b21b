"""The writer of machine code, by running what it writes."""

import ctypes

import numpy as np
import pytest

from tca.sim.continuous.stepping.job import PackedJob, SweepJob
from tca.sim.jit.assembly import FunctionWriter
from tca.sim.jit.llvm_types import FLOAT, INT64
from tca.sim.jit.machine import MachineCode


def run(code, result, array):
    compiled = MachineCode(code.finish(result), "test")
    function = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)(compiled.address)
    return function(array.ctypes.data, len(array))


@pytest.mark.parametrize("length", [0, 1, 5])
def test_a_loop_takes_one_turn_for_each_index(length):
    code = FunctionWriter("test", FLOAT.as_pointer(), INT64)
    numbers, count = code.arguments
    for index in code.range(0, count):
        numbers[index] = numbers[index] * 2
    values = np.ones(6, np.float32)
    assert run(code, count, values[:length]) == length
    assert values.tolist() == [2] * length + [1] * (6 - length)


def test_a_running_total_is_carried_past_a_branch_in_its_loop():
    code = FunctionWriter("test", INT64.as_pointer(), INT64)
    numbers, count = code.arguments

    def add_if_positive(total, index):
        with code.when(numbers[index] < 0):
            numbers[index] = code.as_int64(0)
        return total + numbers[index]

    total = code.reduce(add_if_positive, 0, count, step=1, initial=code.as_int64(100))
    assert run(code, total, np.array([1, -20, 3], np.int64)) == 104


def test_a_job_is_packed_in_the_order_of_its_declaration_and_refuses_unknown_fields():
    job = PackedJob(**{name: place for place, name in enumerate(SweepJob._fields)})
    assert np.frombuffer(job, np.int64).tolist() == list(range(len(SweepJob._fields)))
    with pytest.raises(AttributeError):
        job.stepz = 1
