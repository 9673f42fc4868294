#!/usr/bin/env bats
# The battery by which "make check-ports" compares builds must reach everything, and be steady.
load ../lib/common

setup_file() {
	export RESULTS=$BATS_FILE_TMPDIR/results
	"$TOP/t/port/battery" "$BUILD" "$RESULTS"
}

succeeded() {
	grep -q "^[0-9]* 0 $1 " "$RESULTS/log" || fail "the battery has no successful $1"
}

@test "each command of the battery succeeds or refuses its input" {
	run -1 grep -v '^[0-9]* [01] ' "$RESULTS/log"
}

@test "the battery runs every filter" {
	for page in "$TOP"/man/prof-*.1; do
		succeeded "$(basename "$page" .1)"
	done
}

@test "the battery writes every type" {
	types=$(prof-fmt --help | tr -s '\n ' '  ' | sed 's/.*--type TYPE[^(]*(//; s/).*//; s/,//g')
	contains "$types" indexed
	for type in $types; do
		succeeded "prof-fmt -t $type"
	done
}

@test "the bytes do not depend on the run, the directory, the time zone, the shell or the awk" {
	need dash mawk
	TZ=XXX-9 AWK=mawk dash "$TOP/t/port/battery" "$BUILD" elsewhere
	diff -r "$RESULTS" elsewhere
}
