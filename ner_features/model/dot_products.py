"""The step that a matrix product repeats: GROUP inputs, each times its LANES weights, added to LANES sums.

On bytes, AVX-512 VNNI does this four times as fast as on floats, and AVX2 twice. Other processors hold the same whole
numbers in floats, where their sums are exact too, so all give one result.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from ner_features.model.lanes import FLOATS, LANES, call, intrinsic, lanes, pointer, repeated

GROUP = 4
_INTEGER = ir.IntType(32)
_INTEGERS = ir.VectorType(_INTEGER, LANES)


def multiplies_bytes() -> bool:
    """Whether the processor that numba compiles for is one of those two kinds."""
    return "+avx2" in _features()


def in_reading_order(weights: np.ndarray) -> np.ndarray:
    """[input, output] weights as [output // LANES, input, LANES]. Of bytes, an output's GROUP lie together."""
    grouped = weights.reshape(-1, GROUP, weights.shape[1] // LANES, LANES)
    axes = (2, 0, 3, 1) if weights.dtype == np.int8 else (2, 0, 1, 3)
    return grouped.transpose(axes).reshape(-1, len(weights), LANES)


@intrinsic
def add_products(typing: Any, sums: Any, inputs: Any, first_input: Any, weights: Any, first_weight: Any) -> Any:
    """For float32 arrays, or for uint8 inputs and int8 weights. Sums begin as `zeros`, and are read by `as_floats`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def read(target: Any, skipped: int, kind: Any, array: Any, position: Any) -> Any:
            start = builder.add(position, position.type(skipped))
            return builder.load(pointer(context, builder, target, kind, array, start), align=1, typ=target)

        sums, at_inputs, at_weights = arguments[0], (inputs, *arguments[1:3]), (weights, *arguments[3:])
        if inputs.dtype == types.uint8:
            return _add_byte_products(builder, sums, read(_INTEGER, 0, *at_inputs), read(_INTEGERS, 0, *at_weights))
        for step in range(GROUP):
            value = repeated(builder, read(FLOATS.element, step, *at_inputs), LANES)
            products = builder.fmul(value, read(FLOATS, step * LANES, *at_weights), flags=["contract"])
            sums = builder.fadd(sums, products, flags=["contract"])
        return sums

    return lanes(lanes, inputs, types.int64, weights, types.int64), build


@intrinsic
def as_floats(typing: Any, sums: Any, inputs: Any) -> Any:
    """The sums of bytes are integers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if inputs.dtype == types.uint8:
            return builder.sitofp(builder.bitcast(arguments[0], _INTEGERS), FLOATS)
        return arguments[0]

    return lanes(lanes, inputs), build


def _add_byte_products(builder: Any, sums: Any, group: Any, weights: Any) -> Any:
    """A register at a time. Each integer of `group` and `weights` is GROUP bytes."""
    size, add_to_register = (16, _with_vnni) if "+avx512vnni" in _features() else (8, _with_avx2)
    sums, group, parts = builder.bitcast(sums, _INTEGERS), repeated(builder, group, size), []
    for first in range(0, LANES, size):
        own_sums, own_weights = (_taken(builder, whole, whole, first, size) for whole in (sums, weights))
        parts.append(add_to_register(builder, own_sums, group, own_weights))
    while len(parts) > 1:
        parts = [
            _taken(builder, low, high, 0, 2 * low.type.count) for low, high in zip(parts[::2], parts[1::2], strict=True)
        ]
    return builder.bitcast(parts[0], FLOATS)


def _with_vnni(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    return call(builder, "x86.avx512.vpdpbusd.512", sums.type, sums, inputs, weights)


def _with_avx2(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """It multiplies numbers of 16 bits, so the high bytes and then the low ones are widened to that."""
    shorts = ir.VectorType(ir.IntType(16), 16)
    inputs, weights, byte = builder.bitcast(inputs, shorts), builder.bitcast(weights, shorts), shorts([8] * 16)
    for some_inputs, some_weights in ((inputs, weights), (builder.shl(inputs, byte), builder.shl(weights, byte))):
        widened = builder.lshr(some_inputs, byte), builder.ashr(some_weights, byte)
        sums = builder.add(sums, call(builder, "x86.avx2.pmadd.wd", sums.type, *widened))
    return sums


def _taken(builder: Any, low: Any, high: Any, first: int, count: int) -> Any:
    """A stretch of two vectors, end to end."""
    return builder.shuffle_vector(low, high, ir.VectorType(_INTEGER, count)(list(range(first, first + count))))


@cache
def _features() -> list[str]:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return features.split(",")
