#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Counts that decay to nothing, and counts that are too large to hold.
load ../lib/common
load ../lib/instr

MAX=18446744073709551615

@test "rounding down applies to every kind of count" {
	records "f ir $H1 - 5,1 sites:icall:1 icall:0:5:g" | prof-scale -d -w 0.9 |
		is_records "f ir $H1 4 4,0 sites:icall:1 icall:0:4:g"
	records 'f sample . 15 1:5 head:5 call:1:5:g type:1:5:v' | prof-scale --round-down -w 0.9 |
		is_records 'f sample . 13 1:4 head:4 call:1:4:g type:1:4:v'
	records '- trace a,b times:5' '- traces-dropped . times:5' '- mem-data v accesses:5' |
		prof-scale -d -w 0.9 |
		is_records '- mem-data v accesses:4' '- trace a,b weight:1 times:4' '- traces-dropped . times:4'
}

@test "a heap block that is rounded down keeps its means" {
	records 'f mem ^1:f 505 5,505,5000,50' | prof-scale -d -w 0.9 |
		is_records 'f mem ^1:f 454 4,454,4000,40 times:1'
}

@test "repeated decay forgets everything if it rounds down" {
	records "f ir $H1 - 20" '- trace a,b times:20' '- traces-dropped . times:20' \
		'f mem ^1:f 2400 4,800,4000,40 times:3' 'g mem ^1:g 8 0,8' >total
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		prof-scale -d -w 0.75 -o total total
	done
	is_records "f ir $H1 0 0" <total
}

@test "rounding down stays within --total" {
	records "f ir $H1 - 1,1,1" | prof-scale -d --total 5 | is_records "f ir $H1 1 1,1,1"
}

@test "--total fails if the sum of the counts overflows" {
	records "f ir $H1 - 1e19,1e19" >in
	run -1 --separate-stderr prof-scale --total 100 in
	contains "$stderr" 'the sum of the counts overflows'
}

@test "a value that a line repeats can overflow in scaling" {
	records "f ir $H1 - 1 sites:icall:1 icall:0:9e18:g icall:0:9e18:g" >in
	run -0 --separate-stderr prof-scale -w 2 in
	contains "$output" "icall:0:$MAX:g"
	contains "$stderr" 'f: counter overflow'
}

@test "--first warns of an overflow in the part of a later shape that it adds" {
	records "f ir $H1 - 1e19" "f ir $H1 - 1e19 sites:icall:1" >in
	run -0 --separate-stderr prof-merge --first in
	contains "$output" "$FULL"
	contains "$stderr" 'f: counter overflow'
}

@test "a count that cannot be held becomes the maximum, with a warning" {
	for count in 1e30 18446744073709551616 99999999999999999999999 18446744073709551616.5; do
		for line in 'f sample . @ 1:1' 'f sample . 1 1:@' 'f sample . 1 1:1 call:1:@:g' \
			'- traces-dropped . times:@'; do
			records '# first' "${line/@/$count}" >in
			prof-merge in 2>errors | is_records "${line/@/$MAX}"
			contains "$(cat errors)" 'in: line 2: a count is too large'
		done
	done
}

@test "a first counter stops short of the pseudo counts, with a warning" {
	records "f ir $H1 - $MAX" | prof-merge 2>errors | is_records "f ir $H1 $FULL $FULL"
	contains "$(cat errors)" 'line 1: a count is too large'
}

@test "the largest counts draw no warning" {
	records "f sample . $MAX 1:$MAX" | prof-merge 2>&1 | is_records "f sample . $MAX 1:$MAX"
	records "f ir $H1 - $FULL" | prof-merge 2>&1 | is_records "f ir $H1 $FULL $FULL"
}

@test "an inlinee that a file repeats can overflow" {
	printf '%s\n' 'f:1:0' " 1: g:$MAX" '  1: 1' ' 1: g:1' '  2: 1' >in
	run -0 --separate-stderr prof-parse in
	contains "$output" "$MAX"
	contains "$stderr" 'in: counter overflow'
}
