#!/usr/bin/env bats
# Options that take a share of the total, as a percentage or in millionths.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	records 'f ir h0000000000000001 - 9000' 'g ir h0000000000000002 - 950' \
		'h ir h0000000000000003 - 49' 'i ir h0000000000000004 - 1' >in
}

@test "a percentage means what its millionths do" {
	prof-trim-cold --cold-cutoff 99% in | same_as prof-trim-cold --cold-cutoff 990000 in
	lacks "$(prof-trim-cold --cold-cutoff 99% in)" 49
	contains "$(prof-trim-cold --cold-cutoff 99.99% in)" 49
	prof-fmt --detailed-summary --cutoffs 50%,99.9999%,100% in |
		same_as prof-fmt --detailed-summary --cutoffs 500000,999999,1000000 in
	prof-fmt --hot-functions --hot-cutoff 80% in |
		same_as prof-fmt --hot-functions --hot-cutoff 800000 in
	run -0 prof-overlap --similarity-cutoff 90% --hot-cutoff 90% --fail-under 99% in in
	run -0 prof-llvm show --explain --profile-summary-cutoff-hot=80% in
	contains "$output" "--hot-cutoff 800000"
}

@test "a number that looks like a percentage is refused" {
	run -2 prof-trim-cold --cold-cutoff 99 in
	contains "$output" 99%
	for bad in 100% 0.99 % -1% 99%%; do
		run -2 prof-trim-cold --cold-cutoff "$bad" in
		contains "$output" "expected a percentage from 0% to 99.9999%"
	done
}
