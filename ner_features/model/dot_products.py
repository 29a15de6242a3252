"""The step that a matrix product repeats: GROUP inputs, each times its LANES weights, added to LANES sums.

On bytes this is one instruction of AVX-512 VNNI, which does the work of four on floats. Other processors hold the same
whole numbers in floats, where their sums are exact too.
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
_REGISTER = ir.VectorType(_INTEGER, LANES // 2)


@cache
def multiplies_bytes() -> bool:
    """Whether the processor that numba compiles for has that instruction."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx512vnni" in features.split(",")


def in_reading_order(weights: np.ndarray) -> np.ndarray:
    """[input, output] weights as [output // LANES, input, LANES]. Of bytes, an output's GROUP lie together."""
    grouped = weights.reshape(-1, GROUP, weights.shape[1] // LANES, LANES)
    axes = (2, 0, 3, 1) if weights.dtype == np.int8 else (2, 0, 1, 3)
    return grouped.transpose(axes).reshape(-1, len(weights), LANES)


@intrinsic
def add_products(typing: Any, sums: Any, inputs: Any, first_input: Any, weights: Any, first_weight: Any) -> Any:
    """For float32 arrays, or for uint8 inputs and int8 weights. Sums begin as `zeros`, and are read by `as_floats`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def read(kind: Any, array: Any, position: Any, skipped: int, target: Any) -> Any:
            start = builder.add(position, position.type(skipped))
            return builder.load(pointer(context, builder, kind, array, start, target), align=1, typ=target)

        sums, at_inputs, at_weights = arguments[0], (inputs, *arguments[1:3]), (weights, *arguments[3:])
        if inputs.dtype == types.uint8:
            group = repeated(builder, read(*at_inputs, 0, _INTEGER), _REGISTER.count)
            return _add_byte_products(builder, sums, group, read(*at_weights, 0, _INTEGERS))
        for step in range(GROUP):
            value = repeated(builder, read(*at_inputs, step, FLOATS.element), LANES)
            products = builder.fmul(value, read(*at_weights, step * LANES, FLOATS), flags=["contract"])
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
    """LANES sums fill two registers."""
    sums, halves = builder.bitcast(sums, _INTEGERS), []
    for first in (0, _REGISTER.count):
        places = _REGISTER(list(range(first, first + _REGISTER.count)))
        own_sums, own_weights = (builder.shuffle_vector(whole, whole, places) for whole in (sums, weights))
        halves.append(call(builder, "x86.avx512.vpdpbusd.512", _REGISTER, own_sums, group, own_weights))
    return builder.bitcast(builder.shuffle_vector(*halves, _INTEGERS(list(range(LANES)))), FLOATS)
