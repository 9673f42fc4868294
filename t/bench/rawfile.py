"""Raw IR profiles of version 10, written without a compiler."""

import struct
import zlib
from hashlib import md5
from random import Random

from streams import COPY, MODULE, NAMES, counters

MAGIC = 0xFF6C70726F667281
VERSION = 10 | 1 << 56
HEADER = struct.Struct("<16Q")
# Name's MD5, hash, counters, bitmap, address, values; counters, sites of three kinds, bitmap bytes.
FUNCTION = struct.Struct("<QQqqQQI3H2xI")
# Size, kinds; the kind, its sites, the values at its one site; a target's address and count.
ONE_CALL = struct.Struct("<IIIIB7xQQ")
CALLS_EVERY = 12  # functions


def leb128(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + leb128(number >> 7)


def address(index: int) -> int:
    return 0x400000 + 16 * index


def names_section(modules: list[list[bytes]]) -> bytes:
    texts = [b"\1".join(names) for names in modules]
    packed = ((text, zlib.compress(text, 1)) for text in texts)
    return b"".join(leb128(len(text)) + leb128(len(data)) + data for text, data in packed)


def function_records(names: list[bytes], lengths: list[int]) -> bytes:
    records, offset = bytearray(), 0
    for index, (name, length) in enumerate(zip(names, lengths, strict=True)):
        name_id = int.from_bytes(md5(name).digest()[:8], "little")
        sites = int(index % CALLS_EVERY == 0)
        relative = offset - len(records)
        records += FUNCTION.pack(
            name_id, name_id >> 4, relative, 0, address(index), 0, length, sites, 0, 0, 0
        )
        offset += 8 * length
    return bytes(records)


def profile(functions: int, seed: int) -> bytes:
    """Another seed gives another run of the same program."""
    shape, noise = Random(1), Random(seed)
    copies = max(1, functions // MODULE)
    counts = [counters(shape, noise) for _ in NAMES]
    modules = [[n.replace(COPY, f"{copy:05}").encode() for n in NAMES] for copy in range(copies)]
    names = [name for module in modules for name in module]

    records = function_records(names, [len(each) for each in counts] * copies)
    numbers = b"".join(struct.pack(f"<{len(each)}Q", *each) for each in counts) * copies
    text = names_section(modules)
    values = b"".join(
        ONE_CALL.pack(ONE_CALL.size, 1, 0, 1, 1, address(shape.randrange(len(names))), 1 + seed)
        for _ in range(0, len(names), CALLS_EVERY)
    )
    sizes = (0, len(names), 0, len(numbers) // 8, 0, 0, 0, len(text))
    header = HEADER.pack(MAGIC, VERSION, *sizes, 0, 0, 0, 0, 0, 2)
    return header + records + numbers + text + bytes(-len(text) % 8) + values


def rebuilt(data: bytes, build: int) -> bytes:
    """As if from another binary: the first function has another hash."""
    at = HEADER.size + 8
    return data[:at] + struct.pack("<Q", build) + data[at + 8 :]
