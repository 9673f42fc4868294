#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# A long stream is parsed on two threads, and prof-parse -j 1 on one. Nothing else may differ.
load ../lib/common

# long_stream [NUMBER LINE]...: 30,000 ordinary lines, but with each LINE as that line.
long_stream() {
	awk 'BEGIN {
		for (i = 1; i < ARGC; i += 2) odd[ARGV[i]] = ARGV[i + 1]
		for (n = 1; n <= 30000; n++)
			print (n in odd) ? odd[n] : sprintf("f%d\tir\th%016d\t%d\t%d,0\tsites:icall:1\ticall:0:1:g", n, n, n, n)
	}' "$@"
}

@test "odd lines among many give the records and warnings that one thread gives" {
	long_stream 1 '#prof-1{' 30000 '#prof-1}' 5000 '# a comment' 6000 '' 7000 '  f ir h0000000000000001 1 1' \
		8000 $'f ir h0000000000000002 1 1\r' 9000 '%66 ir h00000000000000AB - 1e3 bitmap:0A' \
		10000 'f ir h0000000000000003 7 1' 11000 'f ir h0000000000000004 - 99999999999999999999' \
		12000 'f mem ^1:g 8 1,8,0,0' 13000 "long ir h0000000000000005 - 1$(numbers 1 9000 ,%d | tr -d '\n')" >in
	prof-parse -j 1 in >expected 2>expected.err
	prof-parse -j 2 in >found 2>found.err
	cmp expected found
	cmp expected.err found.err
	contains "$(cat found.err)" 'line 10000: the heat is not the largest counter'
	contains "$(cat found.err)" 'line 11000: a count is too large'
	grep -q '^f	ir	h00000000000000ab	1000	1000	bitmap:0a$' found
}

@test "the first bad line among many is the one that is named" {
	long_stream 20000 'f ir h0000000000000001 1 oops' 20001 'f oops' >in
	run -1 --separate-stderr prof-merge in
	contains "$stderr" "in: line 20000: expected a count, found 'oops'"
	long_stream 20000 'a.c line 1 1 -' >in
	run -1 --separate-stderr prof-trim-cold in
	contains "$stderr" 'in: line 20000: expected a profile, found coverage records'
}

@test "lines that pass through a filter are unchanged, and references among them are resolved" {
	long_stream >in
	prof-grep --bare '' in | cmp - in
	long_stream 1 '#prof-1-abbreviated{' 15000 '%+1 main' 15001 '%=1 ir h0000000000000001 1 1' 30000 '#prof-1}' >in
	prof-grep -e '^main$' -e '^f15002$' in |
		is_records 'main ir h0000000000000001 1 1' 'f15002 ir h0000000000015002 15002 15002,0 sites:icall:1 icall:0:1:g'
}

@test "a record of another type ends a path, whichever thread parsed it" {
	long_stream 1 '#prof-1-abbreviated{' 2 'f sample 1:g 1 -' 20000 'f sample =1,2:h 1 -' 30000 '#prof-1}' >in
	for jobs in 1 2; do
		PROF_JOBS=$jobs run -1 --separate-stderr prof-grep '' in
		contains "$stderr" 'line 20000: expected a number of steps'
	done
}
