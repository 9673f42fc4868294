#!/usr/bin/env bats
# The report of prof-diff.

load ../lib/common

H=h000000000000000
R=$DATA/report
HEADING='#status change% A% B% A B function'

@test "each function has a status, and the largest change comes first" {
	records "up ir ${H}1 - 10,10" "down ir ${H}1 - 50" "old ir ${H}1 - 5" "same ir ${H}1 - 10" \
		"edited ir ${H}1 - 15" >a
	records "up ir ${H}1 - 100,20" "down ir ${H}1 - 30" "added ir ${H}1 - 2" "same ir ${H}1 - 20" \
		"edited ir ${H}2 - 28" >b
	prof-diff a b | diff - <(records "$HEADING" \
		'hotter +40.00 20.00 60.00 20 120 up' \
		'colder -35.00 50.00 15.00 50 30 down' \
		'gone -5.00 5.00 0.00 5 0 old' \
		'new +1.00 0.00 1.00 0 2 added' \
		'stale -1.00 15.00 14.00 15 28 edited')
	run -0 --separate-stderr prof-diff -v -n 1 a - <b
	equal "${#lines[@]}" 2
	contains "${stderr?}" '1 new, 1 gone, 1 stale (15.00% of A), 1 hotter, 1 colder, 1 same'
}

@test "--fail-stale gates on the weight of A, exactly, and still writes the report" {
	records "f ir ${H}1 - 25" "g ir ${H}1 - 70" "gone ir ${H}1 - 5" >a
	records "f ir ${H}1 - 1,1" "g ir ${H}1 - 7000" >b
	run -0 prof-diff --fail-stale 25 a b
	run -1 prof-diff --fail-stale 24.9 -o out a b
	contains "$output" '25.00% of the weight is stale'
	grep -q '^stale.*f$' out
	run -0 prof-diff --fail-stale 0 a a
}

@test "a function is not stale for lacking its context-sensitive record" {
	records "f ir ${H}1 - 5" "f cs h1000000000000002 - 5" >a
	records "f ir ${H}1 - 5" >b
	run -0 prof-diff --fail-stale 0 a b
}

@test "an edit makes stale just the functions whose hashes it changes" {
	prof-parse "$R"/ir-1.profraw | prof-merge --bare >a
	prof-parse "$R"/edited-1.profraw | prof-merge --bare >b
	join -o 0,1.3,2.3 a b | awk '$1 != "-" && $2 != $3 { print $1 }' >expected
	[ -s expected ]
	prof-diff a b | awk '$1 == "stale" { print $7 }' | sort | diff - expected
	run -1 prof-diff --fail-stale 0 a b
}

@test "samples count for the function that they are in, and checksums tell what is stale" {
	records "main sample+probe . 100 1:40 cfg:${H}1" "main sample+probe 2:f 60 1:60 cfg:${H}1,${H}2" >a
	records "main sample+probe . 50 1:50 cfg:${H}1" "f sample+probe . 50 1:50 cfg:${H}3" >b
	prof-diff a b | is_records 'stale -10.00 60.00 50.00 60 50 f' 'hotter +10.00 40.00 50.00 40 50 main'
}

@test "a profile does not differ from its MD5 form" {
	prof-parse "$R"/line-1.proftext >a
	prof-remap --md5 a | prof-diff a - | is_records
	prof-remap --md5 a | prof-diff - a | is_records
}

@test "heap profiles are compared by bytes" {
	for n in 1 2; do
		prof-parse --binary "$DATA"/heap/heap22-prog.elf "$DATA"/heap/heap22-$n.memprofraw >$n
	done
	prof-diff 1 2 >out
	grep -q '^hotter' out
	equal "$(awk '{ a += $5; b += $6 } END { print a, b }' out)" \
		"$(awk '$2 == "mem" { s[FILENAME] += $4 } END { print s[1], s[2] }' 1 2)"
}

@test "unlike profiles, cut streams and misuse are refused" {
	records "f ir ${H}1 - 5" >ir
	records "f fe ${H}1 - 5" >fe
	records 'f sample . 5 1:5' >sample
	run -1 prof-diff ir fe
	contains "$output" 'ir and fe: types ir and fe cannot be mixed'
	run -1 prof-diff --only ir sample
	run -1 prof-diff --kind memory ir ir
	run -1 prof-diff ir <(echo '#prof-1{')
	run -2 prof-diff ir
	run -2 prof-diff - -
	run -2 prof-diff --fail-stale 101 ir ir
	run -2 prof-diff --only --fail-stale 1 ir ir
}
