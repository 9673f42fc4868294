#!/usr/bin/env bats
# Options that do nothing, and sums that would mean nothing.

load ../lib/common

two_rounds() {
	records "f ir h0000000000000001 - $1" "f cs h100000000000000$3 - $2"
}

@test "reports take one round of context-sensitive PGO, never the sum" {
	two_rounds 700 55 1 >both
	equal "$(prof-fmt -t folded both)" 'f 700'
	equal "$(prof-fmt -t folded --cs both)" 'f 55'
	equal "$(prof-fmt -t top both | sed 1d | cut -f 3)" 700
	equal "$(prof-fmt -t top --cs both | sed 1d | cut -f 3)" 55
	equal "$(grep cs both | prof-fmt -t folded)" 'f 55'
}

@test "prof-diff reports on one round, and gates on both" {
	two_rounds 700 55 1 >a
	two_rounds 700 55 2 >b
	equal "$(prof-diff --cs a b | sed 1d | cut -f 1,5)" $'stale\t55'
	prof-diff a b | is_records
	run -1 prof-diff --fail-stale 10 a b
	contains "$output" "100.00% of the other round's weight is stale"
}

@test "a gate that has nothing to judge fails" {
	records 'f sample . 30 1:30' >a
	run -1 prof-diff --fail-stale 0 a a
	contains "$output" '--fail-stale has nothing to judge'
	two_rounds 700 55 1 >b
	run -0 prof-diff --fail-stale 0 b b
	lacks "$output" warning
}

@test "an option that the output ignores draws a warning" {
	records 'f ir h0000000000000001 - 7' >counters
	records 'f sample . 30 1:30' >samples
	while read -r input type option value; do
		run -0 prof-fmt -t "$type" "$option" ${value:+"$value"} --force -o out "$input"
		contains "$output" "warning: -t $type ignores $option when it writes"
	done <<-END
		counters indexed --md5
		counters indexed --top 3
		counters text --indexed-version 9
		counters show --demangle
		counters folded --function f
		counters csv --cs
		samples extbinary --gcc-version 2
		samples gcc --compress
		samples show --counts
		samples json --demangle
		samples svg --llvm 19
	END
}

@test "an option that the output obeys draws none" {
	records 'f sample . 30 1:30' >samples
	run -0 prof-fmt -t auto --md5 --compress --llvm 19 --first -o out samples
	equal "$output" ''
	PROF_LLVM=19 run -0 prof-fmt -t top -n 1 -o report samples
	equal "$output" ''
}

@test "--first does not hide that data is lost" {
	records '- trace a,b times:3' 'a ir h0000000000000001 - 1' >in
	run -0 prof-fmt --first -t indexed --max-traces 1 --max-trace-length 1 -o out in
	contains "$output" --max-traces
	contains "$output" --max-trace-length
	records "f ir h0000000000000001 - 1 sites:memop:1 $(numbers 1 256 memop:0:1:%d | xargs)" >in
	run -0 prof-fmt --first -t indexed -o out in
	contains "$output" 'keeps the hottest 255 of its 256 values'
}
