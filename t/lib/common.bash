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
unset PROF_LLVM MAKEFLAGS MFLAGS MAKELEVEL

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# need PROGRAM...: skips the test without them, except in CI, where nothing may be skipped.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null && continue
		[ -z "${PROF_NO_SKIP-}" ] || fail "$program is not installed"
		skip "needs $program"
	done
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
