#!/usr/bin/env python3
"""Writes the lines on standard input as perf.data. It shares nothing with prof's reader.

    event NAME [BRANCH_TYPE]        the events come first, and are numbered from 0
    mmap TIME PID START SIZE OFFSET PATH [BUILD_ID]
    fork TIME PID TID PARENT        exit TIME PID TID        exec TIME PID
    sample TIME PID IP [event=N] [stack=A,B...] [branches=FROM>TO[!],...]
    lost COUNT                      round
    id PATH BUILD_ID                an entry of the list of build ids
    raw TYPE BYTES                  any other record

Addresses, sizes and bytes are hexadecimal. A "!" marks a branch on a wrong path. The kernel's pid is -1.
"""
import argparse
import struct
import subprocess
import sys

# IP, TID, TIME, READ, CALLCHAIN, ID, CPU, PERIOD, RAW and BRANCH_STACK
FIELDS = 0xDF7
GROUP_WITH_IDS, ANY_BRANCH, HW_INDEX, SAMPLE_ID_ALL = 12, 8, 1 << 17, 18
USER_MARKER = 2**64 - 512
ATTRIBUTE_BYTES = 128


class Forge:
    def __init__(self, big_endian: bool) -> None:
        self.big_endian = big_endian
        self.events: list[tuple[str, int]] = []
        self.records: list[bytes] = []
        self.ids: list[bytes] = []

    def pack(self, form: str, *values: int) -> bytes:
        return struct.pack((">" if self.big_endian else "<") + form, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def bit_field(self, value: int, position: int, width: int) -> int:
        return value << (64 - position - width if self.big_endian else position)

    def record(self, kind: int, misc: int, body: bytes) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def side_record(self, kind: int, misc: int, body: bytes, time: str, pid: str) -> None:
        trailer = self.pack("ii", int(pid), int(pid)) + self.words(int(time), 100, 0)
        self.records.append(self.record(kind, misc, body + trailer))

    def event(self, name: str, branch_type: str = f"{ANY_BRANCH:x}") -> None:
        self.events.append((name, int(branch_type, 16)))

    def mmap(self, time: str, pid: str, start: str, size: str, offset: str, path: str, build: str = "") -> None:
        identity = bytes([len(build) // 2, 0, 0, 0]) + bytes.fromhex(build).ljust(20, b"\0")
        body = self.pack("ii", int(pid), int(pid)) + self.words(*(int(n, 16) for n in (start, size, offset)))
        misc = (1 if pid == "-1" else 2) | (1 << 14 if build else 0)
        self.side_record(10, misc, body + identity + self.pack("II", 5, 2) + padded(path), time, pid)

    def fork(self, time: str, pid: str, tid: str, parent: str, kind: int = 7) -> None:
        self.side_record(kind, 0, self.pack("4iQ", int(pid), int(parent), int(tid), 0, int(time)), time, pid)

    def exit(self, time: str, pid: str, tid: str) -> None:
        self.fork(time, pid, tid, pid, 4)

    def exec(self, time: str, pid: str) -> None:
        self.side_record(3, 1 << 13, self.pack("ii", int(pid), int(pid)) + padded("new"), time, pid)

    def sample(self, time: str, pid: str, ip: str, *more: str) -> None:
        options = dict(word.split("=") for word in more)
        event = int(options.get("event", 0))
        frames = [int(frame, 16) for frame in options.get("stack", "").split(",") if frame]
        chain = [USER_MARKER, *frames] if frames else []
        branches = [branch for branch in options.get("branches", "").split(",") if branch]
        body = self.words(int(ip, 16)) + self.pack("ii", int(pid), int(pid))
        body += self.words(int(time), 100 + event, 0, 1000, 1, 7, 100 + event, len(chain), *chain)
        body += self.pack("II", 4, 0) + self.words(len(branches))
        if event < len(self.events) and self.events[event][1] & HW_INDEX:
            body += self.words(31)
        for branch in branches:
            source, target = (int(end, 16) for end in branch.rstrip("!").split(">"))
            body += self.words(source, target, self.bit_field(1 if "!" in branch else 3, 24, 2))
        self.records.append(self.record(9, 2, body))

    def lost(self, count: str) -> None:
        self.side_record(2, 0, self.words(100, int(count)), "0", "0")

    def round(self) -> None:
        self.raw("68", "")

    def raw(self, kind: str, body: str) -> None:
        self.records.append(self.record(int(kind), 0, bytes.fromhex(body)))

    def id(self, path: str, build: str) -> None:
        body = self.pack("i", -1) + bytes.fromhex(build).ljust(24, b"\0") + padded(path)
        self.ids.append(self.record(67, 1 if "kernel" in path or "vmlinux" in path else 2, body))

    def attributes(self, number: int) -> bytes:
        flags = self.bit_field(1, SAMPLE_ID_ALL, 1)
        words = self.words(number, 1000, FIELDS, GROUP_WITH_IDS, flags, 0, 0, 0, self.events[number][1])
        return (self.pack("II", 1, ATTRIBUTE_BYTES) + words).ljust(ATTRIBUTE_BYTES, b"\0")

    def names(self) -> bytes:
        return self.pack("II", len(self.events), ATTRIBUTE_BYTES) + b"".join(
            self.attributes(n) + self.pack("II", 1, len(padded(name))) + padded(name) + self.words(100 + n)
            for n, (name, _) in enumerate(self.events))

    def compress(self) -> None:
        """The pieces are so small that blocks span several."""
        data = subprocess.run(["zstd", "-c"], input=b"".join(self.records), capture_output=True, check=True).stdout
        self.records = [self.record(81, 0, data[at:at + 50]) for at in range(0, len(data), 50)]

    def pipe(self) -> bytes:
        events = [self.record(64, 0, self.attributes(n) + self.words(100 + n)) for n in range(len(self.events))]
        names = self.record(80, 0, self.words(12) + self.names())
        return self.words(0x32454C4946524550, 16) + b"".join([*events, names, *self.records, *self.ids])

    def file(self, is_finished: bool) -> bytes:
        count, data = len(self.events), b"".join(self.records)
        ids = self.words(*range(100, 100 + count))
        events = b"".join(self.attributes(n) + self.words(104 + 8 * n, 8) for n in range(count))
        start = 104 + len(ids) + len(events)
        header = self.words(0x32454C4946524550, 104, ATTRIBUTE_BYTES + 16, 104 + len(ids), len(events),
                            start, len(data) * is_finished, 0, 0, 1 << 2 | 1 << 3 | 1 << 12, 0, 0, 0)
        features, table = [b"".join(self.ids), self.pack("I", 8) + padded("host"), self.names()], b""
        at = start + len(data) + 16 * len(features)
        for feature in features:
            table += self.words(at, len(feature))
            at += len(feature)
        return header + ids + events + data + (table + b"".join(features) if is_finished else b"")


def padded(text: str) -> bytes:
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def main() -> None:
    parser = argparse.ArgumentParser()
    for flag in ("--big-endian", "--pipe", "--killed", "--zstd"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    forge = Forge(options.big_endian)
    for words in filter(None, map(str.split, sys.stdin)):
        getattr(forge, words[0])(*words[1:])
    if options.zstd:
        forge.compress()
    sys.stdout.buffer.write(forge.pipe() if options.pipe else forge.file(not options.killed))


main()
