"""forge-map.py CASE FILE: writes an object with a coverage map that no compiler would write.

The object is a WebAssembly module, the simplest container. It has two functions in /src/f.c:
"good", on lines 1 to 3, and "odd", whose map is the one that CASE names. Both have the hash 1.
"""
import hashlib
import struct
import sys
import zlib


def uleb(*numbers):
    out = bytearray()
    for number in numbers:
        while number >= 128:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def md5(data):
    return hashlib.md5(data).digest()[:8]


def padded(data):
    return data + bytes(-len(data) % 8)


def counter(index):
    return index << 2 | 1


def minus(index):
    return index << 2 | 2


def plus(index):
    return index << 2 | 3


def expansion(file):
    return file << 3 | 4


def region(*header, line=10, lines=1):
    return uleb(*header, line, 1, lines, 2)


def mapping(*files, expressions=()):
    """Each of the files is a list of regions."""
    return (uleb(len(files), *[1] * len(files), len(expressions))
            + b"".join(uleb(*pair) for pair in expressions)
            + b"".join(uleb(len(regions)) + b"".join(regions) for regions in files))


def chain(depth):
    """Counter 0, added up depth + 1 times."""
    links = [(plus(i + 1), counter(0)) for i in range(depth - 1)]
    return mapping([region(plus(0))], expressions=links + [(counter(0), counter(0))])


def doubling(depth):
    links = [(plus(i + 1), plus(i + 1)) for i in range(depth - 1)]
    return mapping([region(plus(0))], expressions=links + [(counter(0), counter(0))])


def nested(depth):
    return mapping(*([region(expansion(i + 1))] for i in range(depth)), [region(counter(0))])


def decision(*conditions, index=3):
    """Each condition is its ID, the next if true and the next if false, all counted from 1."""
    branches = [region(6 << 3, counter(0), counter(1), *ids, line=0) for ids in conditions]
    return mapping([region(counter(0)), region(5 << 3, index, len(conditions), line=0), *branches])


CASES = {
    "sound": lambda: mapping([region(counter(0))]),
    "negative": lambda: mapping([region(counter(0)), region(minus(0), line=5)],
                                expressions=[(counter(0), counter(1))]),
    "few-counters": lambda: mapping([region(counter(9))]),
    "deep": lambda: chain(50000),
    "doubling": lambda: doubling(60),
    "too-deep": lambda: chain(1000000),
    "expression-loop": lambda: mapping([region(plus(0))], expressions=[(plus(1), 0), (0, plus(0))]),
    "no-expression": lambda: mapping([region(plus(7))]),
    "expansion-loop": lambda: mapping([region(counter(0))], [region(expansion(2))], [region(expansion(1))]),
    "expanded-twice": lambda: mapping([region(expansion(1))] * 2, [region(counter(0))]),
    "expansion-deep": lambda: nested(5000),
    "no-file": lambda: mapping([region(expansion(1 << 40))]),
    "long-region": lambda: mapping([region(counter(0), lines=4000000000)]),
    "many-regions": lambda: uleb(1, 1, 0, 1 << 40),
    "unknown-kind": lambda: mapping([region(7 << 3)]),
    "cut": lambda: mapping([region(counter(0))])[:-2],
    "condition-loop": lambda: decision((1, 2, 0), (2, 2, 0)),
    "condition-twice": lambda: decision((1, 2, 0), (1, 0, 0)),
    "no-room": lambda: decision((1, 2, 0), (2, 0, 0), index=1),
}


def module(case):
    version = int(case[len("version-"):]) if case.startswith("version-") else 7
    paths = uleb(4) + b"/src" + uleb(3) + b"f.c"
    table = uleb(2, len(paths), 0) + paths
    if case == "long-paths":
        paths = uleb(30000) + b"/d" * 15000 + (uleb(3) + b"f.c") * 1000000
        packed = zlib.compress(paths)
        table = uleb(1000001, len(paths), len(packed)) + packed
    names = b"good" if case == "no-name" else b"good\1odd"
    maps = {b"odd": CASES.get(case, CASES["sound"])(),
            b"good": mapping([region(counter(0), line=1, lines=2)])}
    sections = {
        b"__llvm_covmap": padded(struct.pack("<4I", 0, len(table), 0, version - 1) + table),
        b"__llvm_covfun": b"".join(padded(md5(name) + struct.pack("<IQ", len(data), 1) + md5(table) + data)
                                   for name, data in maps.items()),
        b"__llvm_prf_names": uleb(len(names), 0) + names,
    }
    bodies = (uleb(len(name)) + name + data for name, data in sections.items())
    return b"\0asm\1\0\0\0" + b"".join(b"\0" + uleb(len(body)) + body for body in bodies)


with open(sys.argv[2], "wb") as file:
    file.write(module(sys.argv[1]))
