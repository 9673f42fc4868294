"""Sums profiles on Apache Spark. Run it with spark-submit; see prof-cluster(7)."""

import argparse
import os
import shlex
import subprocess
import sys
import zlib
from collections.abc import Iterable, Iterator

from pyspark import RDD, SparkContext, StorageLevel

MERGE = "prof-merge --strict"


def is_record(line: str) -> bool:
    return not line.startswith("#")


def column_1(line: str) -> str:
    """Only a tab ends it: a name may hold what Unicode calls a space."""
    return line.partition("\t")[0]


def stable_hash(name: str) -> int:
    return zlib.crc32(name.encode())


def marked(records: Iterable[str]) -> Iterator[str]:
    """A whole stream, even of no records. It stays unclosed if they end in an exception."""
    yield "#prof-1{"
    yield from records
    yield "#prof-1}"


def through(lines: "RDD[str]", pipeline: str) -> "RDD[str]":
    """The records that a shell pipeline makes of each partition.

    Spark ignores the exit status unless told, and gives a command an empty environment. Marks
    would not survive a shuffle in pairs, so they go, once the last filter has checked its own.
    """
    command = shlex.join(["sh", "-c", f"cd {shlex.quote(os.getcwd())} && {pipeline}"])
    return lines.pipe(command, {"PATH": os.environ["PATH"]}, checkCode=True).filter(is_record)


def sum_by_name(inputs: "RDD[str]", parse_options: str, reducers: int) -> "RDD[str]":
    combined = through(inputs, f"prof-parse {parse_options} -f - | {MERGE}")
    shuffled = combined.keyBy(column_1).partitionBy(reducers, stable_hash).values()
    return through(shuffled.mapPartitions(marked), MERGE)


def gather(sums: "RDD[str]", output: str) -> int:
    """Not prof-merge -m: the name for an MD5 in one partition may be in any other."""
    # The iterator alone would run the reducers one at a time.
    sums.persist(StorageLevel.DISK_ONLY).count()
    with subprocess.Popen([*MERGE.split(), "-o", output], stdin=subprocess.PIPE) as merge:
        assert merge.stdin
        merge.stdin.writelines(f"{line}\n".encode() for line in marked(sums.toLocalIterator()))
    return merge.returncode


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    # spark-submit mixes the driver's standard error into its standard output.
    parser.add_argument("-o", dest="output", metavar="file", required=True, help="the sum")
    parser.add_argument(
        "-n", dest="batch", metavar="files", type=positive, default=200, help="for each mapper"
    )
    parser.add_argument("-r", dest="reducers", metavar="reducers", type=positive)
    parser.add_argument("-p", dest="options", metavar="options", default="", help="of prof-parse")
    parser.add_argument("inputs", metavar="input", nargs="+", help="as for prof-parse")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    listing = subprocess.run(["prof-parse", "--list", *args.inputs], stdout=subprocess.PIPE)
    if listing.returncode:
        return listing.returncode
    files = [line.decode() for line in listing.stdout.splitlines()]
    with SparkContext(appName="prof") as spark:
        inputs = spark.parallelize(files, -(-len(files) // args.batch))
        reducers = args.reducers or spark.defaultParallelism
        return gather(sum_by_name(inputs, args.options, reducers), args.output)


if __name__ == "__main__":
    sys.exit(main())
