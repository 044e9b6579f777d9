"""Work on 32 bytes at once. LLVM lowers these to whatever the processor has.

None checks bounds: an array needs `SPAN` spare bytes after the last one in use. numba's cache
does not see a change here, so clear it after one.
"""

from typing import Any

from llvmlite import ir

from ...compiled.kernels import intrinsic

SPAN = 32
_BYTE, _INT, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_BYTES = ir.VectorType(_BYTE, SPAN)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of `array[at]`, for an intrinsic whose first two arguments are these."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(data, [arguments[1]])


def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _BYTES.as_pointer()), align=1)


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, SPAN)(None))


@intrinsic
def bytes_before(_context: Any, data: Any, _at: Any, _first: Any, _second: Any) -> Any:
    """How many bytes from `data[at]` on precede a line end or either given byte; at most SPAN."""
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        span = _load(builder, _address(context, builder, signature, arguments))
        hits = ir.IntType(SPAN)(0)
        for byte in (*arguments[2:], _WORD(ord("\n")), _WORD(ord("\r"))):
            equal = builder.icmp_unsigned("==", span, _repeated(builder, byte))
            hits = builder.or_(hits, builder.bitcast(equal, hits.type))
        return builder.zext(builder.cttz(hits, ir.IntType(1)(0)), _WORD)

    return types.int64(data, types.int64, types.int64, types.int64), emit


@intrinsic
def words_at(_context: Any, data: Any, _at: Any, _count: Any) -> Any:
    """`count` bytes from `data[at]` on, at most SPAN, padded with zeros to four words."""
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        span = _load(builder, _address(context, builder, signature, arguments))
        places = _BYTES([_BYTE(place) for place in range(SPAN)])
        wanted = builder.icmp_unsigned("<", places, _repeated(builder, arguments[2]))
        words = builder.bitcast(builder.select(wanted, span, _BYTES(None)), ir.VectorType(_WORD, 4))
        parts = [builder.extract_element(words, _INT(place)) for place in range(4)]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(types.uint64, 4)(data, types.int64, types.int64), emit


@intrinsic
def copy_span(_context: Any, target: Any, _to: Any, source: Any, _at: Any) -> Any:
    """Copy SPAN bytes from `source[at]` on to `target[to]` on."""
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        span = _load(builder, _address(context, builder, signature, arguments[2:]))
        address = _address(context, builder, signature, arguments)
        builder.store(span, builder.bitcast(address, _BYTES.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.void(target, types.int64, source, types.int64), emit


@intrinsic
def prefetch(_context: Any, array: Any, _at: Any) -> Any:
    """Start to bring `array[at]` into the cache."""
    from numba import types

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        address = builder.bitcast(address, _BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])  # to read, keep, as data
        return context.get_dummy_value()

    return types.void(array, types.int64), emit
