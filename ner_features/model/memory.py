"""Arrays that begin at a cache line."""

import math
from typing import Any

import numpy as np

CACHE_LINE = 64


def aligned(array: np.ndarray) -> np.ndarray:
    """The array, or a copy, in which no row lies astride more cache lines than it must."""
    if array.flags.c_contiguous and array.ctypes.data % CACHE_LINE == 0:
        return array
    copy = aligned_empty(array.shape, array.dtype)
    copy[...] = array
    return copy


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)
