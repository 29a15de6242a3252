"""LANES floats as one value inside kernels.

numba keeps an array's running sums in memory. These few operations let the networks keep theirs in
vector registers, on any processor that LLVM knows. Positions count elements of a C-ordered array, unchecked.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 32
CACHE_LINE = 64
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


intrinsic: Any = extending.intrinsic  # its own annotation does not know that callers leave out `typing`
_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, position: Any) -> tuple[Any, Any]:
    vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    element = builder.gep(context.make_array(kind)(context, builder, array).data, [position])
    return builder.bitcast(element, vector.as_pointer()), vector


def _call(builder: Any, name: str, result: Any, values: Any) -> Any:
    kind = ir.FunctionType(result, [_FLOATS])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32"), [values], fastmath=["nnan"]
    )


def aligned(array: np.ndarray) -> np.ndarray:
    """The array, or a copy, in which no LANES values lie astride more cache lines than they must."""
    if array.flags.c_contiguous and array.ctypes.data % CACHE_LINE == 0:
        return array
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


@intrinsic
def zeros(typing: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_FLOATS, [0.0] * LANES)


@intrinsic
def load(typing: Any, array: Any, position: Any) -> Any:
    """From a float32 or int8 array."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, vector = _pointer(context, builder, array, *arguments)
        values = builder.load(pointer, align=1, typ=vector)
        return values if array.dtype == types.float32 else builder.sitofp(values, _FLOATS)

    return _lanes(array, types.int64), build


@intrinsic
def store(typing: Any, array: Any, position: Any, values: Any) -> Any:
    """Into a float32 array, or rounded into an int8 one."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, vector = _pointer(context, builder, array, *arguments[:2])
        stored = arguments[2]
        if array.dtype != types.float32:
            stored = builder.fptosi(_call(builder, "rint", _FLOATS, stored), vector)
        builder.store(stored, pointer, align=1)

    return types.void(array, types.int64, _lanes), build


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start fetching a cache line that will soon be read."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element, _ = _pointer(context, builder, array, *arguments)
        pointer, integer = builder.bitcast(element, cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, integer, integer, integer])
        for_reading, keep_closest, is_data = integer(0), integer(3), integer(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, for_reading, keep_closest, is_data])

    return types.void(array, types.int64), build


@intrinsic
def add_scaled(typing: Any, sums: Any, scale: Any, values: Any) -> Any:
    """sums + scale * values"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(ir.Constant(_FLOATS, None), arguments[1], ir.IntType(32)(0))
        scales = builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))
        product = builder.fmul(scales, arguments[2], flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return _lanes(_lanes, types.float32, _lanes), build


@intrinsic
def rectify(typing: Any, values: Any) -> Any:
    """Negative values become 0."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        nothing = ir.Constant(_FLOATS, None)
        return builder.select(builder.fcmp_ordered(">", arguments[0], nothing), arguments[0], nothing)

    return _lanes(_lanes), build


@intrinsic
def magnitude(typing: Any, values: Any) -> Any:
    """The largest absolute value."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.fmax", ir.FloatType(), _call(builder, "fabs", _FLOATS, arguments[0]))

    return types.float32(_lanes), build


@intrinsic
def nonzero_bits(typing: Any, values: Any) -> Any:
    """An integer with bit i set where lane i is not 0."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.fcmp_ordered("!=", arguments[0], ir.Constant(_FLOATS, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_lanes), build


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        never_zero = ir.IntType(1)(1)
        return builder.cttz(arguments[0], never_zero)

    return types.int64(types.int64), build
