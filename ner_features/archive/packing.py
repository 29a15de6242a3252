"""Rows of numbers as a column of bytes, which Parquet reads and writes far faster than lists."""

import numpy as np
import pyarrow as pa


def packed(rows: np.ndarray) -> pa.Array:
    width = rows.nbytes // len(rows)
    return pa.Array.from_buffers(pa.binary(width), len(rows), [None, pa.py_buffer(rows)]).cast(pa.binary())


def unpacked(column: pa.ChunkedArray, kind: type, width: int) -> np.ndarray:
    """[row, width]"""
    values = column.combine_chunks().cast(pa.binary(np.dtype(kind).itemsize * width))
    numbers: np.ndarray = np.frombuffer(values.buffers()[1] or b"", kind)
    return numbers[values.offset * width : (values.offset + len(values)) * width].reshape(-1, width)
