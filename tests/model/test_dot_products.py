import os
import subprocess
import sys

import pytest
from llvmlite import binding as llvm

SCRIPT = """
import numba
import numpy as np
from ner_features.model.dot_products import add_products, as_floats, in_reading_order
from ner_features.model.lanes import store, zeros

@numba.njit
def products(inputs, weights, sums):
    store(sums, 0, as_floats(add_products(zeros(), inputs, 0, weights, 0), inputs))

inputs, sums = np.array([255, 254, 1, 128], np.uint8), np.zeros(32, np.float32)
weights = np.random.default_rng(0).integers(-127, 128, (4, 32), np.int8)
weights[:, :2] = 127, -127
products(inputs, np.ascontiguousarray(in_reading_order(weights)), sums)
np.testing.assert_array_equal(sums, inputs.astype(int) @ weights)
"""


@pytest.mark.parametrize("features", ["avx2", "avx2 avx512f avx512vnni"])
def test_each_instruction_set_multiplies_bytes_exactly(features):
    if not all(map(llvm.get_host_cpu_features().get, features.split())):
        pytest.skip("this processor lacks them")
    processor = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ",".join(f"+{name}" for name in features.split())}
    subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | processor, check=True)
