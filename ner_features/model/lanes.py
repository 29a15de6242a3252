"""LANES floats as one value inside kernels.

numba keeps an array's running sums in memory. These few operations let the networks keep theirs in
vector registers, on any processor that LLVM knows. Positions count elements of a C-ordered array, unchecked.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_jitable, register_model

LANES = 32
FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


intrinsic: Any = extending.intrinsic  # its own annotation does not know that callers leave out `typing`
lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def pointer(context: Any, builder: Any, target: Any, kind: Any, array: Any, position: Any) -> Any:
    """In LLVM's terms, to a value of the type `target` that begins at an array's element."""
    element = builder.gep(context.make_array(kind)(context, builder, array).data, [position])
    return builder.bitcast(element, target.as_pointer())


def repeated(builder: Any, value: Any, count: int) -> Any:
    """In LLVM's terms, a vector that is one value throughout."""
    first = builder.insert_element(ir.Constant(ir.VectorType(value.type, count), None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), count), None))


def call(builder: Any, name: str, result: Any, *arguments: Any, fastmath: Any = ()) -> Any:
    """One of LLVM's own functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments, fastmath=fastmath)


@intrinsic
def zeros(typing: Any) -> Any:
    return lanes(), lambda *_: ir.Constant(FLOATS, [0.0] * LANES)


@intrinsic
def filled(typing: Any, value: Any) -> Any:
    return lanes(types.float32), lambda context, builder, signature, arguments: repeated(builder, arguments[0], LANES)


@intrinsic
def load(typing: Any, array: Any, position: Any) -> Any:
    """From a float32 or int8 array."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(context.get_data_type(array.dtype), LANES)
        values = builder.load(pointer(context, builder, vector, array, *arguments), align=1, typ=vector)
        return values if array.dtype == types.float32 else builder.sitofp(values, FLOATS)

    return lanes(array, types.int64), build


@intrinsic
def store(typing: Any, array: Any, position: Any, values: Any) -> Any:
    """Into a float32 array, or into one of bytes if they are whole numbers that fit."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, stored = ir.VectorType(context.get_data_type(array.dtype), LANES), arguments[2]
        if array.dtype != types.float32:
            stored = builder.trunc(builder.fptosi(stored, ir.VectorType(ir.IntType(32), LANES)), vector)
        builder.store(stored, pointer(context, builder, vector, array, *arguments[:2]), align=1)

    return types.void(array, types.int64, lanes), build


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start fetching a cache line that will soon be read."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte = pointer(context, builder, ir.IntType(8), array, *arguments)
        for_reading, keep_closest, is_data = map(ir.IntType(32), (0, 3, 1))
        call(builder, "prefetch.p0", ir.VoidType(), byte, for_reading, keep_closest, is_data)

    return types.void(array, types.int64), build


@intrinsic
def add(typing: Any, some: Any, others: Any) -> Any:
    return lanes(lanes, lanes), lambda context, builder, signature, pair: builder.fadd(*pair, flags=["contract"])


@intrinsic
def times(typing: Any, some: Any, others: Any) -> Any:
    return lanes(lanes, lanes), lambda context, builder, signature, pair: builder.fmul(*pair, flags=["contract"])


@intrinsic
def if_above(typing: Any, values: Any, limits: Any, then: Any, otherwise: Any) -> Any:
    """np.where(values > limits, then, otherwise)"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return lanes(lanes, lanes, lanes, lanes), build


def _of_lanes(name: str, result: Any, *flags: str) -> Any:
    """The operation that LLVM has under this name."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return call(builder, f"{name}.v{LANES}f32", context.get_value_type(result), *arguments, fastmath=flags)

    return intrinsic(lambda typing, values: (result(lanes), build))


rounded = _of_lanes("rint", lanes)
absolute = _of_lanes("fabs", lanes)
largest = _of_lanes("vector.reduce.fmax", types.float32, "nnan")
smallest = _of_lanes("vector.reduce.fmin", types.float32, "nnan")


@intrinsic
def total(typing: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name, number = f"vector.reduce.fadd.v{LANES}f32", ir.FloatType()
        return call(builder, name, number, number(0), *arguments, fastmath=["reassoc", "nsz"])

    return types.float32(lanes), build


@register_jitable
def add_scaled(sums: Any, scale: float, values: Any) -> Any:
    return add(sums, times(filled(scale), values))


@register_jitable
def larger(some: Any, others: Any) -> Any:
    return if_above(some, others, some, others)


@register_jitable
def smaller(some: Any, others: Any) -> Any:
    return if_above(some, others, others, some)
