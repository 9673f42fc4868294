#!/usr/bin/env bats
# .gcda files that libgcov's usual path did not write, and damaged ones.

load ../lib/common
load lib

# words NUMBER...: prints each as 32 little-endian bits.
words() {
	local n
	for n; do
		printf '%b' "$(printf '\\0%o' $((n & 255)) $((n >> 8 & 255)) $((n >> 16 & 255)) $((n >> 24 & 255)))"
	done
}

# without_summary FILE: a file of GCC 12 or later, as firmware sends it.
without_summary() {
	head -c 16 "$1" && tail -c +33 "$1"
}

functions_of() {
	prof-parse "$@" | prof-merge | grep '	gcov	'
}

@test "a file without a summary is read, with or without its closing zero" {
	mkdir firmware kernel
	without_summary "$GCOV_DATA/gcc12/1/work.gcda" >firmware/work.gcda
	cut_short 4 firmware/work.gcda >kernel/work.gcda
	for tree in firmware kernel; do
		functions_of $tree | same_as functions_of "$GCOV_DATA/gcc12/1/work.gcda"
		merge_trees out $tree
		prof-parse out | grep gcov-file | grep -v runs: | grep -q flag:no-summary
		functions_of out | same_as functions_of $tree
	done
}

@test "the stream that gcov-tool merge-stream reads has a file for each path" {
	for run in 1 2; do
		for name in main work; do
			words 0x6763666e 0x4236322a 15 && printf '/obj/%s.gcda\0' $name
			without_summary "$GCOV_DATA/gcc16/$run/$name.gcda"
		done
	done >serial
	merge_trees out serial
	merge_trees expected "$GCOV_DATA"/gcc16/[12]
	functions_of out/obj | same_as functions_of expected
	for size in 4 9 40; do
		cut_short $size serial >short
		run -1 prof-parse short
		contains "$output" 'at offset'
	done
}

@test "conditions without arcs come back as they were" {
	mkdir in
	words 0x67636461 0x4236322a 1 2 0xa1000000 8 1 0 0x01000000 12 7 8 9 0x01b10000 16 1 0 3 0 0 >in/a.gcda
	contains "$(prof-parse in)" $'\tsizes:-,-,-,-,-,-,-,2\tconditions:0:1\tconditions:1:3'
	merge_trees out in
	cmp in/a.gcda out/a.gcda
}

@test "clang's file for a source that has only data comes back as it was" {
	mkdir in
	words 0x67636461 0x3430382a 1 0xa3000000 3 0 0 1 0 0 >in/old.gcda
	words 0x67636461 0x4231312a 1 0xa1000000 2 1 0 0 0 >in/new.gcda
	merge_trees out in
	cmp in/old.gcda out/old.gcda
	cmp in/new.gcda out/new.gcda
}

@test "a file whose end is zeros is damaged" {
	for release in gcc8 gcc12 clang22; do
		file=$GCOV_DATA/$release/1/work.gcda
		size=$(wc -c <"$file")
		for lost in $(numbers 60 80); do
			{ head -c $((size - 4 * lost)) "$file" && head -c $((4 * lost)) /dev/zero; } >"zeros-$release-$lost.gcda"
		done
	done
	run -0 prof-parse -v --failure-mode warn zeros-*.gcda
	contains "$output" '63 of 63 inputs are left out'
}

@test "two million arcs that never ran are read, and the limit is kept" {
	for n in 4 40; do
		{
			words 0x67636461 0x4232322a 1 2 0xa1000000 8 1 1
			for i in $(numbers 1 $n); do words 0x01000000 12 "$i" 3 4 0x01a10000 $((-8 * 500000)); done
			words 0
		} >$n.gcda
	done
	prof-parse 4.gcda -o out
	run -1 prof-parse 40.gcda -o out
	contains "$output" 'more counters than the limit of 16777216'
}
