"""What kernels need of the processor and the system, and numba does not offer."""

import mmap
from typing import Any

from .kernels import intrinsic

_LEAST_LARGE = 1 << 22  # bytes, as in NumPy


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a uint64, by the processor's own instruction."""
    from numba import int64, uint64

    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return int64(uint64), emit


@intrinsic
def lowest_bit(_context: Any, _word: Any) -> Any:
    """The place of the lowest set bit in a uint64, or 64."""
    from numba import int64, uint64
    from numba.core.cgutils import false_bit

    def emit(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], false_bit)

    return int64(uint64), emit


@intrinsic
def large(_context: Any, array: Any) -> Any:
    """A new array, in large pages where it pays: first touching it is then several times faster.

    NumPy asks Linux for them, but numba does not.
    """
    return array(array), _fresh(is_zeroed=False)


@intrinsic
def zeroed(_context: Any, array: Any) -> Any:
    """As `large`, and filled with zeros."""
    return array(array), _fresh(is_zeroed=True)


def _fresh(is_zeroed: bool) -> Any:
    from llvmlite import ir
    from numba.core import cgutils, imputils

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder, arguments[0])
        size, word, small = (
            builder.mul(array.nitems, array.itemsize),
            cgutils.intp_t,
            ir.IntType(32),
        )
        if advice := getattr(mmap, "MADV_HUGEPAGE", None):
            with builder.if_then(builder.icmp_signed(">=", size, word(_LEAST_LARGE))):
                page = builder.and_(builder.ptrtoint(array.data, word), word(-mmap.PAGESIZE))
                kind = ir.FunctionType(small, [word, word, small])
                madvise = cgutils.get_or_insert_function(builder.module, kind, "madvise")
                builder.call(madvise, [page, size, small(advice)])
        if is_zeroed:
            cgutils.memset(builder, array.data, size, 0)
        return imputils.impl_ret_borrowed(context, builder, signature.return_type, arguments[0])

    return emit
