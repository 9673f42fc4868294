#!/usr/bin/env bats
# The text format of instrumentation profiles.
# shellcheck disable=SC2154,SC2016
load ../lib/common
load ../lib/instr

@test "every header flag is read and written" {
	while read -r type flags; do
		# shellcheck disable=SC2086
		text '# a comment' $flags f 1 1 1 >in
		contents in | is_records "f $type $H1 1 1"
		prof-parse in | prof-fmt -t text | contents | is_records "f $type $H1 1 1"
	done <<-EOF
		fe
		fe :fe
		ir :ir
		ir :IR
		ir :csir
		ir+entry :ir :entry_first
		ir :ir :not_entry_first
		ir :ir :entry_first :not_entry_first
		ir+loop :ir :instrument_loop_entries
		fe+byte :single_byte_coverage
		ir+entry+loop+byte :ir :single_byte_coverage :instrument_loop_entries :entry_first
	EOF
}

@test "real files are written as llvm-profdata 22 writes them" {
	for raw in "$REAL"/*-22.profraw; do
		prof-llvm merge --text --keep-vtable-symbols "$raw" | diff - "${raw%raw}text"
		prof-parse "${raw%raw}text" | prof-fmt -t text | diff - "${raw%raw}text"
	done
}

@test "bitmaps, values and traces are read" {
	text :ir :temporal_prof_traces 1 4 7 f,a.c:g, '' \
		f 0x10 2 5 6 '$2' 0x81 3 3 0 2 0 2 a.c:g:4 '** External Symbol **:1' 1 1 1 8:9 2 1 1 _ZTV1A:2 '' \
		a.c:g 2 1 4 >in
	contents in | grep -v '^-	vtable' | is_records "- trace f,a.c:g weight:7 times:1" \
		"- traces-dropped . times:3" "a.c:g ir $H2 4 4" \
		"f ir h0000000000000010 6 5,6 bitmap:8103 sites:icall:2 sites:memop:1 sites:vtable:1 icall:1:4:a.c:g icall:1:1:%h0000000000000000 memop:0:9:8 vtable:0:2:_ZTV1A"
}

@test "pseudo counts are spelled out, and are not added" {
	text :ir f 1 2 18446744073709551615 0 '' g 1 1 18446744073709551614 >in
	contents in in | is_records "f ir $H1 0 0,0 pseudo:hot" "g ir $H1 0 0 pseudo:warm"
	prof-parse in | prof-fmt -t text | grep -v '^#' | xargs | diff - <(xargs <in)
}

@test "CRLF is read" {
	text :ir f 1 2 5 6 | sed $'s/$/\r/' | contents | is_records "f ir $H1 6 5,6"
}

@test "a value listed twice at a site stays two fields" {
	text :ir f 1 1 1 1 1 1 2 8:4 8:2 >in
	contents in | is_records "f ir $H1 1 1 sites:memop:1 memop:0:4:8 memop:0.1:2:8"
}

@test "a name that text cannot hold is refused" {
	for name in a%0Ab %23a; do
		run -1 prof-fmt -t text <(records "$name ir $H1 1 1")
		contains "$output" "-t indexed"
	done
}

@test "records with another number of counters: a warning, and one function" {
	text sum 77 4 2 4 8 16 '' sum 77 4 3 6 12 24 '' sum 77 2 1 1 >in
	run -0 prof-llvm merge in -o out
	contains "$output" "in: sum: function basic block count change detected (counter mismatch)"
	prof-parse in | prof-merge | prof-fmt -t indexed -o piped
	for file in out piped; do
		run -0 prof-llvm show --all-functions --counts $file
		contains "$output" "Function count: 5"
		contains "$output" "Block counts: [10, 20, 40]"
		contains "$output" "Total functions: 1"
	done
}

@test "CS and plain records of one name stay apart, each with its own summary" {
	text :csir f 2 2 10 20 '' f $((1 << 60 | 2)) 3 300 400 5 '' g 1 1 7 >in
	contents in | is_records "f cs $CS 400 300,400,5" "f ir $H2 20 10,20" "g ir $H1 7 7"
	prof-llvm merge in -o out
	run -0 prof-llvm show out
	contains "$output" $'Total functions: 2\nMaximum function count: 10\nMaximum internal block count: 20'
	run -0 prof-llvm show --showcs out
	contains "$output" $'Total functions: 1\nMaximum function count: 300\nMaximum internal block count: 400'
}

@test "a stray README is the only file that a pipeline blames" {
	text 'Some notes' 'on these runs.' >README
	text :ir f 1 1 5 >sound
	run -1 sh -c 'prof-parse README sound | prof-merge'
	contains "$output" 'README: unrecognized format'
	lacks "$output" 'cannot be mixed'
}

@test "a report that starts with a rule or a row is not taken for a damaged profile" {
	text ------ 'GCC Code Coverage Report' >report.txt
	text filename,line_total a.c,3 >report.csv
	for file in report.*; do
		run -1 prof-parse "$file"
		contains "$output" 'unrecognized format'
	done
}
