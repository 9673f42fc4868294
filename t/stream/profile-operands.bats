#!/usr/bin/env bats
# Wherever a filter takes a stream it takes a profile file; and a cut stream never passes for whole.

load ../lib/common

RAW=$DATA/demo/clang22.profraw

@test "a filter reads a profile file as it would its stream" {
	prof-parse "$RAW" >stream
	for command in prof-merge 'prof-fmt -t top' 'prof-grep -v main' \
		'prof-scale -w 3' 'prof-remap --md5' prof-trim-cold 'prof-layout flat'; do
		$command stream >expected
		$command "$RAW" | cmp expected -
		grep -q '[0-9]' expected
	done
}

@test "a filter that compares takes a profile file on either side" {
	prof-parse "$RAW" >stream
	prof-diff --intersect stream stream >expected
	prof-diff --intersect "$RAW" stream | cmp expected -
	prof-overlap stream stream | sed 1d >expected
	prof-overlap stream "$RAW" | sed 1d | cmp expected -
	contains "$(cat expected)" 100.000%
}

@test "a profile may come on standard input, from a pipe, gzipped, or in a directory" {
	mkdir runs
	cp "$RAW" runs
	gzip <"$RAW" >packed
	prof-parse "$RAW" | prof-merge >expected
	prof-merge <"$RAW" | cmp expected -
	gzip -dc packed | prof-merge | cmp expected -
	prof-merge packed | cmp expected -
	prof-merge runs | cmp expected -
}

@test "text profiles and streams may be mixed" {
	printf '%s\n' '# made by hand' 'f(int, char):5:0' ' 1: 5' >text
	records 'g sample . 2 1:2' >stream
	prof-merge text stream | grep -v '^-' |
		is_records 'f(int%2C%20char) sample . 5 1:5' 'g sample . 2 1:2'
}

@test "a damaged profile fails the filter, even with --partial" {
	dd if="$RAW" of=cut bs=200 count=1 2>/dev/null
	run -1 prof-merge --partial -o out cut
	contains "$output" 'prof-parse: error: cut: '
	contains "$output" 'cut: the stream is incomplete: its writer, prof-parse, failed'
	[ ! -e out ]
}

@test "a mistake in a stream's first line is blamed on the stream" {
	run -1 prof-merge <<<'f sample . 1 1:x'
	lacks "$output" prof-parse
	run -1 prof-merge <<<'f smaple . 1 1:1'
	contains "$output" "line 1: "
	contains "$output" smaple
	lacks "$output" prof-parse
}

@test "a file that is often taken for a profile is named" {
	printf 'SIMPLEPERF\1\0\0\0' >samples
	run -1 prof-parse samples
	contains "$output" 'a report of simpleperf'
}

@test "a stream cut at any byte is caught when a whole one follows it" {
	printf '#prof-1{\n#source a\nf sample . 5 1:5 call:1:5:foo\n#prof-1}\n' >whole
	for ((size = 1; size < $(wc -c <whole); size++)); do
		{ dd if=whole bs=$size count=1 2>/dev/null && cat whole; } >joined
		run -1 prof-merge joined
		contains "$output" 'the stream is incomplete'
	done
}

@test "--partial drops only the line that was cut" {
	printf '#prof-1{\nf sample . 5 1:5 call:1:5:fo#prof-1{\ng sample . 1 1:1\n#prof-1}\n' >joined
	prof-merge --partial joined 2>errors | is_records 'g sample . 1 1:1'
	contains "$(cat errors)" 'line 2 is cut off'
}
