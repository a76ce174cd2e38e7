"""Write a kernel's inner step on vectors of 16 floats.

Numba's own loops use half of a wide register and keep few sums in registers. The steps are
therefore emitted as LLVM code on `<16 x float>`, which LLVM compiles to one AVX-512 register, two
of AVX2 or four of NEON. Python loops in an emitter run at compile time, so they come out unrolled.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from kbvec.parallel.intrinsics import INT32, call_llvm, emit_prefetch

LANES = 16

_FLOAT = ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, LANES)
_INDICES = ir.VectorType(INT32, LANES)
_ADDRESS = ir.IntType(64)
_LINE_BYTES = 4 * LANES


def padded(dim: int) -> int:
    """`dim` rounded up to whole vectors."""
    return -(-dim // LANES) * LANES


def aligned_zeros(*shape: int) -> np.ndarray:
    """A float32 array that starts on a cache line, as `Row` needs."""
    size = math.prod(shape)
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data % _LINE_BYTES // 4
    return spare[start : start + size].reshape(shape)


@dataclass(frozen=True)
class Vector:
    """A value of 16 floats in the code being emitted. Arithmetic on it emits instructions."""

    builder: Any
    value: Any

    @classmethod
    def of(cls, builder: Any, number: Any) -> "Vector":
        """A Python number, or an emitted float, in every lane."""
        if isinstance(number, int | float):
            return cls(builder, _VECTOR([float(number)] * LANES))
        return cls(builder, builder.insert_element(_VECTOR(None), number, INT32(0))).spread(0)

    def _operand(self, other: "Vector | float") -> Any:
        return (other if isinstance(other, Vector) else Vector.of(self.builder, other)).value

    def _apply(self, operation: Any, other: "Vector | float") -> "Vector":
        return Vector(self.builder, operation(self.value, self._operand(other), flags=["contract"]))

    def __add__(self, other: "Vector | float") -> "Vector":
        return self._apply(self.builder.fadd, other)

    def __sub__(self, other: "Vector | float") -> "Vector":
        return self._apply(self.builder.fsub, other)

    def __mul__(self, other: "Vector | float") -> "Vector":
        return self._apply(self.builder.fmul, other)

    def __truediv__(self, other: "Vector | float") -> "Vector":
        return self._apply(self.builder.fdiv, other)

    def sqrt(self) -> "Vector":
        """Each lane's square root."""
        return Vector(
            self.builder, call_llvm(self.builder, "llvm.sqrt.v16f32", _VECTOR, self.value)
        )

    def clip(self, limit: float) -> "Vector":
        """Each lane held within ±`limit`. NaN stays NaN."""
        value = self.value
        for comparison, bound in ((">", self._operand(limit)), ("<", self._operand(-limit))):
            beyond = self.builder.fcmp_ordered(comparison, value, bound)
            value = self.builder.select(beyond, bound, value)
        return Vector(self.builder, value)

    def within(self, limit: float) -> Any:
        """An emitted integer with a bit set for each lane that is within ±`limit`."""
        inside = self.builder.fcmp_ordered("<", (self * self).value, self._operand(limit**2))
        return self.builder.zext(self.builder.bitcast(inside, ir.IntType(LANES)), _ADDRESS)

    def only(self, bits: Any) -> "Vector":
        """Zero in the lanes whose bit is clear in the emitted integer `bits`."""
        builder = self.builder
        mask = builder.bitcast(
            builder.trunc(bits, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES)
        )
        return Vector(builder, builder.select(mask, self.value, self._operand(0)))

    def pick(self, lanes: Sequence[int], other: "Vector | None" = None) -> "Vector":
        """The given lanes, repeated to fill a vector. Lanes from 16 on are `other`'s."""
        indices = _INDICES([lanes[lane % len(lanes)] for lane in range(LANES)])
        second = (other or self).value
        return Vector(self.builder, self.builder.shuffle_vector(self.value, second, indices))

    def spread(self, lane: int) -> "Vector":
        """One lane's value in every lane."""
        return self.pick([lane])


def lane_sums(vectors: Sequence[Vector]) -> Vector:
    """A vector whose lane `i` is the sum of `vectors[i]`, in about one addition for each."""
    level = list(vectors)
    for step in (1, 2, 4, 8):
        # Each round halves the partial sums of two vectors and interleaves them in one.
        own = [lane + LANES * bool(lane & step) for lane in range(LANES)]
        partner = [index ^ step for index in own]
        pairs = zip(level[::2], [*level[1::2], level[-1]], strict=False)
        level = [left.pick(own, right) + left.pick(partner, right) for left, right in pairs]
    return level[0]


@dataclass(frozen=True)
class Row:
    """Floats at an emitted address that is a multiple of 64, indexed by whole vectors."""

    builder: Any
    address: Any

    def _pointer(self, index: Any, element: Any = _VECTOR) -> Any:
        start = self.builder.inttoptr(self.address, element.as_pointer())
        return self.builder.gep(start, [_ADDRESS(index) if isinstance(index, int) else index])

    def __getitem__(self, index: Any) -> Vector:
        return Vector(self.builder, self.builder.load(self._pointer(index), align=_LINE_BYTES))

    def __setitem__(self, index: Any, vector: Vector) -> None:
        self.builder.store(vector.value, self._pointer(index), align=_LINE_BYTES)

    def spread(self, lane: int) -> Vector:
        """One float of the row in every lane."""
        return Vector.of(self.builder, self.builder.load(self._pointer(lane, _FLOAT)))

    def prefetch(self, index: Any) -> None:
        """Start to load one vector."""
        emit_prefetch(self.builder, self._pointer(index))


def rows_at(builder: Any, address: Any, count: int) -> list[Row]:
    """The rows whose int64 addresses are listed at `address`."""
    start = builder.inttoptr(address, _ADDRESS.as_pointer())
    return [Row(builder, builder.load(builder.gep(start, [INT32(at)]))) for at in range(count)]


class Total:
    """A running sum, which stays in a register across a loop."""

    def __init__(self, builder: Any) -> None:
        self._builder = builder
        self._place = cgutils.alloca_once_value(builder, Vector.of(builder, 0).value)

    @property
    def value(self) -> Vector:
        """The sum so far."""
        return Vector(self._builder, self._builder.load(self._place))

    def add(self, vector: Vector) -> None:
        """Add `vector`, lane by lane."""
        self._builder.store((self.value + vector).value, self._place)


@contextmanager
def each_vector(builder: Any, count: Any) -> Iterator[Any]:
    """Emit a loop over a row's `count` vectors, and give its index."""
    builder.assume(builder.icmp_signed(">", count, count.type(0)))
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
