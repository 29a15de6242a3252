"""A layer's matrix product, in which a row's result does not depend on the other rows, as it does in BLAS."""

from typing import Any

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.model.dot_products import GROUP, add_products, as_floats, in_reading_order, multiplies_bytes
from ner_features.model.lanes import (
    LANES,
    add,
    add_scaled,
    filled,
    larger,
    largest,
    load,
    rounded,
    smaller,
    smallest,
    store,
    times,
    zeros,
)
from ner_features.model.memory import aligned, aligned_empty

LARGEST_INT8, _LARGEST_UINT8 = 127, 255
TINY = np.float32(1e-9)  # in place of a 0 that would be divided by
_ROWS_AT_ONCE = 4  # they share each load of the weights, and their sums stay in registers


class Matrix:
    """[tap, input, output] weights and a bias. With `eight_bits`, both weights and inputs are rounded to that many."""

    def __init__(self, weights: np.ndarray, bias: np.ndarray, eight_bits: bool) -> None:
        self._eight_bits, self._bias = eight_bits, bias
        self._scales = np.ones_like(bias)
        if eight_bits:
            self._scales = np.maximum(np.abs(weights).max(axis=(0, 1)), TINY) / np.float32(LARGEST_INT8)
            weights = np.rint(weights / self._scales)
        self._totals = weights.sum(axis=1)
        in_bytes = eight_bits and multiplies_bytes()
        self._input_type, weight_type = ("uint8", "int8") if in_bytes else ("float32", "float32")
        self._weights = aligned(in_reading_order(weights.reshape(-1, len(bias)).astype(weight_type)))

    def apply(self, inputs: np.ndarray, sources: np.ndarray) -> np.ndarray:
        """bias + the sum over the taps of inputs[sources[:, tap]] @ weights[tap]"""
        floors, steps = np.zeros(len(inputs), np.float32), np.ones(len(inputs), np.float32)
        values = inputs
        if self._eight_bits:
            values = aligned_empty(inputs.shape, self._input_type)
            _round_rows(inputs, values, floors, steps)
        outputs = aligned_empty((len(sources), len(self._bias)), np.float32)
        _multiply(values, floors, steps, sources, self._weights, self._totals, self._scales, self._bias, outputs)
        return outputs


@loop
def _round_rows(inputs: np.ndarray, values: np.ndarray, floors: np.ndarray, steps: np.ndarray) -> None:
    """Find whole numbers from 0 to 255 such that inputs[row] is nearly floors[row] + steps[row] * values[row]."""
    width = inputs.shape[1]
    for row in range(len(inputs)):
        lowest = highest = zeros()
        for at in range(row * width, (row + 1) * width, LANES):
            lowest, highest = smaller(lowest, load(inputs, at)), larger(highest, load(inputs, at))
        floors[row] = smallest(lowest)
        steps[row] = max(largest(highest) - floors[row], TINY) / _LARGEST_UINT8
    # In a loop of its own, no row waits for its step.
    for row in range(len(inputs)):
        lowering, shrinking = filled(-floors[row]), filled(np.float32(1) / steps[row])
        for at in range(row * width, (row + 1) * width, LANES):
            store(values, at, rounded(times(add(load(inputs, at), lowering), shrinking)))


@loop
def _multiply(
    values: np.ndarray,
    floors: np.ndarray,
    steps: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    scales: np.ndarray,
    bias: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """`Matrix.apply`, for LANES outputs of four rows at a time. The last row stands in for those after it."""
    (count, taps), depth, width = sources.shape, values.shape[1], len(bias)
    for first in range(0, count, _ROWS_AT_ONCE):
        rows = first, min(first + 1, count - 1), min(first + 2, count - 1), min(first + 3, count - 1)
        for column in range(0, width, LANES):
            a = b = c = d = zeros()
            for tap in range(taps):
                tapped = sources[rows[0], tap], sources[rows[1], tap], sources[rows[2], tap], sources[rows[3], tap]
                sums = _dot_products(values, tapped, weights, (column * taps + tap * LANES) * depth)
                of_ones = load(totals, tap * width + column)
                a = add_scaled(add_scaled(a, steps[tapped[0]], sums[0]), floors[tapped[0]], of_ones)
                b = add_scaled(add_scaled(b, steps[tapped[1]], sums[1]), floors[tapped[1]], of_ones)
                c = add_scaled(add_scaled(c, steps[tapped[2]], sums[2]), floors[tapped[2]], of_ones)
                d = add_scaled(add_scaled(d, steps[tapped[3]], sums[3]), floors[tapped[3]], of_ones)
            scale, offset = load(scales, column), load(bias, column)
            store(outputs, rows[0] * width + column, add(offset, times(scale, a)))
            store(outputs, rows[1] * width + column, add(offset, times(scale, b)))
            store(outputs, rows[2] * width + column, add(offset, times(scale, c)))
            store(outputs, rows[3] * width + column, add(offset, times(scale, d)))


@inlined
def _dot_products(values: np.ndarray, rows: tuple[int, ...], weights: np.ndarray, first_weight: int) -> tuple[Any, ...]:
    """Of four rows of `values`, each with the weights of LANES outputs."""
    depth = values.shape[1]
    a = b = c = d = zeros()
    for index in range(0, depth, GROUP):
        at = first_weight + index * LANES
        a = add_products(a, values, rows[0] * depth + index, weights, at)
        b = add_products(b, values, rows[1] * depth + index, weights, at)
        c = add_products(c, values, rows[2] * depth + index, weights, at)
        d = add_products(d, values, rows[3] * depth + index, weights, at)
    return as_floats(a, values), as_floats(b, values), as_floats(c, values), as_floats(d, values)
