# Loaded by every test file. PROF_BUILD names the build directory; the default is the source tree.
# shellcheck shell=bash disable=SC2034

bats_require_minimum_version 1.5.0
set -o pipefail

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
DATA=$TOP/t/data
BUILD=${PROF_BUILD:-$TOP}
PATH=$BUILD:$BUILD/t/bin:$PATH
export LC_ALL=C
# An outer make's jobserver means nothing to the tools that tests run, and rustc warns of it.
unset PROF_JOBS PROF_LLVM MAKEFLAGS MFLAGS MAKELEVEL

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# skip_without WHAT: skips the test, except in CI, where nothing may be skipped.
skip_without() {
	[ -z "${PROF_NO_SKIP-}" ] || fail "this system lacks $1" || return
	skip "needs $1"
}

# need PROGRAM...: the test cannot run without these programs.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip_without "$program"
	done
}

# The test runs a command on a terminal. The BSDs have a script(1) too, but with other options.
need_script() {
	script -qec true /dev/null </dev/null >/dev/null 2>&1 || skip_without "util-linux's script"
}

fail() {
	echo "$*" >&2
	return 1
}

# contains TEXT PART and lacks TEXT PART
contains() {
	[[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"
}

lacks() {
	[[ $1 != *"$2"* ]] || fail "did not expect '$2' in: $1"
}

equal() {
	[ "$1" = "$2" ] || fail "expected '$2', found '$1'"
}

# same_as COMMAND...: standard input is exactly what the command prints. Unlike diff <(a) <(b),
# it fails if the command fails, or prints nothing but the marks of an empty stream.
same_as() {
	local expected
	expected=$(mktemp "$BATS_FILE_TMPDIR/expected.XXXXXX") || return
	"$@" </dev/null >"$expected" || fail "status $? from: $*" || return
	grep -qv '^#prof-1[{}]$' "$expected" || fail "no output from: $*" || return
	diff "$expected" -
}

# records LINE...: prints a stream's lines, with tabs where the arguments have spaces.
records() {
	printf '%s\n' "$@" | tr ' ' '\t'
}

# is_records LINE...: standard input, less marks and comments, is exactly these records.
is_records() {
	diff <(records "$@" | sed '/^$/d') <(sed '/^#/d')
}

# poke FILE OFFSET BYTES: overwrites part of a file; BYTES has printf's escapes.
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# The helpers below stand in for options that only GNU's tools have.

# count_lines: of standard input. Some systems' wc pads its numbers with blanks.
count_lines() {
	echo $(($(wc -l)))
}

# numbers FIRST LAST [FORMAT]: prints each on a line, by printf's FORMAT.
numbers() {
	awk -v first="$1" -v last="$2" -v format="${3-%d}" \
		'BEGIN { for (n = first; n <= last; n++) printf format "\n", n }'
}

# cut_short N FILE: prints the file without its last N bytes.
cut_short() {
	head -c $(($(wc -c <"$2") - $1)) "$2"
}

# mode_of FILE: its permissions, as in "rw-r--r--".
mode_of() {
	# shellcheck disable=SC2012 # only ls prints them on every system
	ls -ld "$1" | cut -c 2-10
}
