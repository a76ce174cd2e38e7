"""Machine operations that Numba has no name for. LLVM lowers each for the processor at hand."""

from typing import Any

from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils

# Kernels release the interpreter's lock, so that plain threads run them side by side.
kernel: Any = njit(nogil=True, cache=True, error_model="numpy")
# Reordering lets a sum of floats vectorise. Full fastmath would also make NaN undetectable.
float_kernel: Any = njit(nogil=True, cache=True, fastmath={"reassoc", "contract"})
inline: Any = njit(inline="always")
intrinsic: Any = extending.intrinsic

INT32 = ir.IntType(32)
COMPARED = 32


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Emit a call to one of LLVM's own functions."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def item_pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    """Emit the address of item `index` of a contiguous array, counted as if it were flat."""
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def emit_prefetch(builder: Any, pointer: Any) -> None:
    """Emit a hint to bring the line at `pointer` into the cache. Any address is harmless."""
    address = builder.bitcast(pointer, cgutils.voidptr_t)
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT32(0), INT32(3), INT32(1))


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to load `array.flat[index]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        emit_prefetch(builder, item_pointer(context, builder, array, *values))

    return types.void(array, types.intp), emit


@intrinsic
def eight_bytes(typing: Any, data: Any, start: Any) -> Any:
    """`data[start:start + 8]` as a little-endian uint64."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = item_pointer(context, builder, data, *values)
        return builder.load(builder.bitcast(pointer, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(data, types.intp), emit


@intrinsic
def at_most(typing: Any, values: Any, start: Any, limit: Any) -> Any:
    """A uint64 whose bit `i` says whether the int32 `values[start + i] <= limit`, for 32 values."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(INT32, COMPARED)
        pointer = item_pointer(context, builder, values, *arguments[:2])
        loaded = builder.load(builder.bitcast(pointer, vector.as_pointer()), align=4)
        first = builder.insert_element(vector(None), arguments[2], INT32(0))
        limits = builder.shuffle_vector(first, first, vector(None))
        bits = builder.bitcast(builder.icmp_signed("<=", loaded, limits), ir.IntType(COMPARED))
        return builder.zext(bits, ir.IntType(64))

    return types.uint64(values, types.intp, types.int32), emit


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest set bit of a uint64 that is not 0."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.uint64(types.uint64), emit
