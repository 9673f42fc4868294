#!/usr/bin/env python3
"""Writes the stream on standard input as a raw or indexed profile of any version.

It follows LLVM's definitions of the formats and shares nothing with prof's readers. It knows only
as much of the stream as the tests use, and takes names as they are spelled.
"""
import argparse
import hashlib
import struct
import sys
import zlib

FLAG_BITS = {"fe": [], "ir": [56], "cs": [56, 57], "loop": [55], "entry": [58], "byte": [60],
             "entry-only": [61]}
CS, BYTE, TEMPORAL = 1 << 57, 1 << 60, 1 << 63
VALUE_KINDS = ["icall", "memop", "vtable"]
PSEUDO = {"hot": 2**64 - 1, "warm": 2**64 - 2}
VTABLE_SIZE = 48


class Function:
    def __init__(self, name, key, counts, fields):
        self.name, self.hash = name, int(key[1:], 16)
        self.counts = [int(count) for count in counts.split(",")]
        self.bitmap, self.sites = b"", [[], [], []]
        for tag, rest in (field.split(":", 1) for field in fields):
            if tag == "bitmap":
                self.bitmap = bytes.fromhex(rest)
            elif tag == "pseudo":
                self.counts[0] = PSEUDO[rest]
            elif tag == "sites":
                kind, number = rest.split(":")
                self.sites[VALUE_KINDS.index(kind)] = [[] for _ in range(int(number))]
            else:
                site, count, value = rest.split(":", 2)
                self.sites[VALUE_KINDS.index(tag)][int(site)].append((value, int(count)))


class Profile:
    def __init__(self, lines):
        self.flags, self.functions, self.ids, self.vtables, self.traces = 0, [], [], [], []
        for name, kind, key, *rest in (line.split() for line in lines if line[0] != "#"):
            if kind == "binary-id":
                self.ids.append(bytes.fromhex(key))
            elif kind == "vtable":
                self.vtables.append(key)
            elif kind == "trace":
                self.flags |= TEMPORAL
                self.traces.append(key.split(","))
            elif name != "-":
                for word in kind.split("+"):
                    self.flags |= sum(1 << bit for bit in FLAG_BITS[word])
                self.functions.append(Function(name, key, rest[1], rest[2:]))


def pack(form, *numbers):
    return struct.pack((">" if args.big_endian else "<") + form, *numbers)


def words(*numbers):
    return pack("%dQ" % len(numbers), *numbers)


def padded(data):
    return data + bytes(-len(data) % 8)


def md5(name):
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")


def uleb(n):
    return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + uleb(n >> 7)


def name_section(names):
    plain = "\x01".join(names).encode()
    if not plain:
        return b""
    packed = zlib.compress(plain) if args.compress else b""
    return uleb(len(plain)) + uleb(len(packed)) + (packed or plain)


def id_section(ids):
    return b"".join(words(len(one)) + padded(one) for one in ids)


def value_data(function, number_of):
    """number_of(kind, name) is what stands for a call target or a vtable."""
    records = []
    for kind, sites in enumerate(function.sites):
        if sites:
            record = padded(pack("II", kind, len(sites)) + bytes(map(len, sites)))
            for value, count in sum(sites, []):
                record += words(int(value) if kind == 1 else number_of(kind, value), count)
            records.append(record)
    return pack("II", 8 + sum(map(len, records)), len(records)) + b"".join(records)


def raw_counters(profile, function):
    stamp = b""
    if profile.traces:
        trace = profile.traces[0]
        never = 2**64 - 1 if profile.flags & BYTE else 0  # coverage bytes start as all ones
        stamp = words(trace.index(function.name) + 1 if function.name in trace else never)
    if profile.flags & BYTE:
        return stamp + bytes(0 if count else 255 for count in function.counts)
    return stamp + words(*function.counts)


def raw(profile, version):
    pointer, mask = ("I", 2**32 - 1) if args.bits == 32 else ("Q", 2**64 - 1)
    width = 1 if profile.flags & BYTE else 8
    code_at, vtables_at, counters_at, bitmaps_at, data_at, names_at = (
        args.base + n * 0x100000 for n in range(6))
    names = [function.name for function in profile.functions]
    places = {name: place for place, name in reversed(list(enumerate(names)))}

    def address(kind, name):
        if kind == 2 and name in profile.vtables:  # an object points past the start of its vtable
            return vtables_at + VTABLE_SIZE * profile.vtables.index(name) + 16
        if name.startswith("@"):  # an address, in some other module
            return int(name[1:])
        return code_at + 16 * places.get(name, -1)

    data, counters, bitmaps, values = (bytearray() for _ in range(4))
    for function in profile.functions:
        own = raw_counters(profile, function)
        if args.share:
            counters.clear()
        origin = data_at + len(data) if version >= 8 else 0
        pointers = [counters_at + len(counters) - origin]
        if version >= 11:
            pointers.append(0)  # uniform counters
        if version >= 9:
            pointers.append(bitmaps_at + len(bitmaps) - origin if function.bitmap else 0)
        pointers += [0 if args.no_addresses else address(0, function.name), 0]
        record = words(md5(function.name), function.hash)
        record += b"".join(pack(pointer, p & mask) for p in pointers)
        record += pack("IHH", len(own) // width, *map(len, function.sites[:2]))
        if version >= 10:
            record += pack("HH", len(function.sites[2]), 0)
        if version >= 9:
            record += pack("I", len(function.bitmap))
        data += padded(record)
        counters += own
        bitmaps += function.bitmap
        if any(function.sites) and not args.no_values:
            values += value_data(function, address)

    ids, name_bytes, vtable_names = (
        id_section(profile.ids), name_section(names), name_section(profile.vtables))
    vtables = b"".join(
        padded(words(md5(name)) + pack(pointer + "I", address(2, name) - 16, VTABLE_SIZE))
        for name in profile.vtables)
    origin = data_at if version >= 8 else 0
    gap = args.padding if version >= 5 else 0
    after_counters, after_bitmaps = gap + -len(counters) % 8, gap + -len(bitmaps) % 8
    fields = [  # in the header: the first version to have it, the last, and its value
        (4, 11, 0xFF6C70726F667281 if args.bits == 64 else 0xFF6C70726F665281),
        (4, 11, version | profile.flags),
        (7, 11, len(ids)),
        (4, 11, len(names)), (5, 11, gap), (4, 11, len(counters) // width), (5, 11, after_counters),
        (9, 11, len(bitmaps)), (9, 11, after_bitmaps),
        (11, 11, 0), (11, 11, 0), (11, 11, 0),  # uniform counters: number, padding, delta
        (4, 11, len(name_bytes)),
        (4, 11, counters_at - origin & mask), (9, 11, bitmaps_at - origin & mask),
        (4, 11, names_at),
        (10, 11, len(profile.vtables)), (10, 11, len(vtable_names)),
        (4, 11, 2 if version >= 10 else 1),
        (6, 6, len(ids)),
    ]
    return b"".join([
        words(*(value for first, last, value in fields if first <= version <= last)),
        ids, data, bytes(gap), counters, bytes(after_counters),
        bitmaps + bytes(after_bitmaps) if version >= 9 else b"",
        padded(name_bytes), vtables, padded(vtable_names), values])


def summary(functions):
    rows = [function.counts for function in functions]
    every = sum(rows, [])
    return words(6, 0, len(rows), len(every), max([0] + [row[0] for row in rows]),
                 max([0] + every), max([0] + sum((row[1:] for row in rows), [])),
                 sum(every) % 2**64)


def indexed_record(function, version):
    record = words(function.hash)
    if version >= 2:
        record += words(len(function.counts))
    record += words(*function.counts)
    if version >= 11:
        record += words(len(function.bitmap), *function.bitmap)
    if version >= 3:
        record += value_data(function, lambda kind, name: md5(name))
    return record


def indexed(profile, version):
    sections = [  # after the table: the first version to have it, and its bytes
        (8, b""),  # heap profile
        (9, words(len(id_section(profile.ids))) + id_section(profile.ids)),
        (10, profile.traces and words(len(profile.traces), len(profile.traces)) + b"".join(
            words(1, len(trace), *map(md5, trace)) for trace in profile.traces)),
        (12, words(len(name_section(profile.vtables))) + padded(name_section(profile.vtables))),
    ]
    sections = [section for first, section in sections if version >= first]
    out = bytes(8 * (5 + len(sections)))
    if version >= 4 and profile.flags & CS:
        for is_cs in 0, 1:
            out += summary([f for f in profile.functions if f.hash >> 60 & 1 == is_cs])
    elif version >= 4:
        out += summary(profile.functions)

    items = {}
    for function in profile.functions:
        items[function.name] = items.get(function.name, b"") + indexed_record(function, version)
    buckets = []
    for bucket in range(4):
        names = [name for name in items if md5(name) % 4 == bucket]
        buckets.append(len(out) if names else 0)
        if names:
            out += pack("H", len(names))
        for name in names:
            out += words(md5(name), len(name.encode()), len(items[name]))
            out += name.encode() + items[name]
    out = padded(out)
    offsets = [len(out)]
    out += words(len(buckets), len(items), *buckets)
    for section in sections:
        offsets.append(len(out) if section else 0)
        out += section or b""
    header = words(0x8169666F72706CFF, version | profile.flags, 0, 0, *offsets)
    return header + out[len(header):]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("format", choices=["raw", "indexed"])
parser.add_argument("version", type=int)
parser.add_argument("--bits", type=int, choices=[32, 64], default=64)
parser.add_argument("--big-endian", action="store_true")
parser.add_argument("--compress", action="store_true", help="deflate the names")
parser.add_argument("--padding", type=int, default=0, help="as in continuous mode")
parser.add_argument("--no-values", action="store_true", help="as in continuous mode")
parser.add_argument("--no-addresses", action="store_true", help="as without value profiling")
parser.add_argument("--share", action="store_true", help="give all the last one's counters")
parser.add_argument("--base", type=int, default=0x400000, help="the load address")
args = parser.parse_args()
write = raw if args.format == "raw" else indexed
sys.stdout.buffer.write(write(Profile(sys.stdin), args.version))
