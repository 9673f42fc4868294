#!/usr/bin/env bats
# Line and function records in the other filters.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

OBJECTS=$DATA/coverage/objects

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	records 'a.c line 1 10 5.0:7,5.1:3 fn:10:f' 'a.c line 2 0 -' 'b.c line 1 4 - fn:4:g' >a
	records 'a.c line 1 6 5.0:6,5.1:0 fn:6:f' 'a.c line 2 1 -' >b
	records 'f function h0000000000000001 4 4,1,1,1,3,0,1 files:a.c,m.h map:1.1-3.2,x2.1-2.4:1,@1,1.1-1.9;@1,c1.1-1.2,c1.3-1.4T;@1,d1.1-1.4:0:1 vector:0:F-=F' >f
}

@test "lines add, with their branches and functions" {
	prof-merge a b | is_records 'a.c line 1 16 5.0:13,5.1:3 fn:16:f' 'a.c line 2 1 -' \
		'b.c line 1 4 - fn:4:g'
	records 'a.c line 007 1 3:1' 'a.c line 7 1 4.1:1' | prof-merge |
		is_records 'a.c line 7 2 3.0:1,4.1:1'
}

@test "a line's key is a number" {
	run -1 prof-merge <<<'a.c line x 1 -'
	contains "$output" 'expected a line number'
}

@test "functions add, and unite their test vectors" {
	sed 's/vector:0:F-=F/vector:0.1:TF=F/' f | prof-merge f - >sum
	equal "$(sed '/^#/d' sum | cut -f 5,8-)" "$(records '8,2,2,2,6,0,2 vector:0:F-=F vector:0.1:TF=F')"
}

@test "functions of one name in different files stay apart, with no warning" {
	sed 's/a\.c/b.c/' f >other
	run -0 --separate-stderr prof-merge --first f other
	equal "$stderr" ''
	equal "$(grep -c function <<<"$output")" 2
}

@test "the sum of two runs' functions is the functions of their sum" {
	prof-cov --functions -p "$OBJECTS/elf64.proftext" "$OBJECTS/elf64.obj" >once
	prof-parse "$OBJECTS"/elf64.proftext{,} | prof-cov --functions "$OBJECTS/elf64.obj" | prof-merge >twice
	prof-merge once once | cmp - twice
	grep -q '^pick	function	h[0-9a-f]*	12	' twice
}

@test "--sparse keeps the coverage of what never ran" {
	prof-cov --functions --empty-profile "$OBJECTS/elf64.obj" | prof-merge --sparse | grep -q ^idle
}

@test "coverage does not mix with counters" {
	run -1 prof-merge a - <<<'f fe h0000000000000001 - 1'
	contains "$output" 'coverage and instrumentation profiles cannot be mixed'
}

@test "prof-grep selects lines and functions by file, and functions by name" {
	prof-grep '^b' a | sed '/^-/d' | is_records 'b.c line 1 4 - fn:4:g'
	prof-grep --deep -x g a | sed '/^-/d' | is_records 'b.c line 1 4 - fn:4:g'
	prof-grep -v --deep '^[ag]' a | sed '/^-/d' | is_records 'b.c line 1 4 -'
	prof-grep -x a.c f | grep -q function
	prof-grep -x f f | grep -q function
	prof-grep -x m.h f | sed '/^-/d' | is_records
}

@test "prof-remap renames files and functions, but does not hash them" {
	printf '%s\n' 'b.c lib/b.c' 'g h' 'm.h n.h' >names
	prof-remap -r names a | grep lib/ | is_records 'lib/b.c line 1 4 - fn:4:h'
	prof-remap -r names f | grep -q 'files:a.c,n.h'
	run -1 prof-remap --md5 a
	contains "$output" 'found coverage records'
}

@test "prof-scale multiplies every count" {
	prof-scale -w 2 b | is_records 'a.c line 1 12 5.0:12,5.1:0 fn:12:f' 'a.c line 2 2 -'
	prof-scale --total 14 b | is_records 'a.c line 1 12 5.0:12,5.1:0 fn:12:f' 'a.c line 2 2 -'
	prof-scale -w 3 f | grep -q '	12	12,3,3,3,9,0,3	'
}

@test "prof-diff's set operations work on lines" {
	prof-diff --subtract a b | is_records 'a.c line 1 4 5.0:1,5.1:3 fn:4:f' 'a.c line 2 0 -' \
		'b.c line 1 4 - fn:4:g'
	prof-diff --only a b | is_records 'a.c line 1 0 5.0:0,5.1:3 fn:0:f' 'a.c line 2 0 -' \
		'b.c line 1 4 - fn:4:g'
	prof-diff --intersect a b | is_records 'a.c line 1 6 5.0:6,5.1:0 fn:6:f' 'a.c line 2 0 -'
}

@test "and on functions, where a test vector counts as 1" {
	prof-diff --intersect f f | sed '/^#/d' | cmp - f
	prof-diff --subtract f f >difference
	equal "$(sed '/^#/d' difference | cut -f 5,8-)" 0,0,0,0,0,0,0
}

@test "prof-check reads a function's map" {
	run -0 prof-check a f
	for damage in 's/:1,@1/:0,@1/' 's/:1,@1/:2,@1/' 's/,0,1	/,0	/' 's/3\.2/4000000000.2/' \
		's/F-=F/F=F/' 's/4:0:1/4:0:2/' 's/map:1/map:9/' 's/	files:[^	]*//'; do
		sed "$damage" f >damaged
		run -1 prof-check damaged
		contains "$output" "$(printf 'damaged\tbad\tstream\t1\tf: ')"
	done
}

@test "csv has a row for each line and function" {
	cat a f | prof-fmt -t csv >sheet
	diff - sheet <<-'END'
		function,type,file,line,count,branches,taken
		"f",line,"a.c",1,10,2,2
		,line,"a.c",2,0,0,0
		"g",line,"b.c",1,4,0,0
		"f",function,"a.c",1,4,3,3
	END
}

@test "json holds all of a record" {
	need python3
	cat b f | prof-fmt -t json >out.json
	python3 - <<-'END'
		import json
		first, _, function = json.load(open("out.json"))
		assert first == {"type": "line", "name": "a.c", "line": 1, "heat": 6, "fn": [{"count": 6, "name": "f"}],
		    "counts": [{"column": 5, "outcome": 0, "count": 6}, {"column": 5, "outcome": 1, "count": 0}]}, first
		assert function["files"] == ["a.c", "m.h"] and function["vector"][0]["values"] == "F-=F", function
	END
}

@test "top lists the hottest lines" {
	equal "$(prof-fmt -t top a | awk '/\.c:/ { print $3, $4 }' | head -n 2 | xargs)" '10 a.c:1 4 b.c:1'
}

@test "the filters that are only for profiles refuse coverage in one line" {
	for command in 'prof-layout flat' 'prof-trim-cold' 'prof-order' 'prof-overlap a' \
		'prof-supplement --samples a' 'prof-fmt -t indexed' 'prof-fmt -t extbinary'; do
		for input in a f; do
			# shellcheck disable=SC2086
			run -1 --separate-stderr $command $input
			equal "${#stderr_lines[@]}" 1
			contains "$stderr" coverage
		done
	done
}

@test "prof-parse --include picks files in a directory, and not those that are named" {
	mkdir -p runs/one runs/two
	touch runs/notes.txt runs/one/a.profraw runs/two/b.profraw runs/two/c.profdata
	equal "$(prof-parse --list --include '*.profraw' runs a | xargs)" \
		'1,runs/one/a.profraw 1,runs/two/b.profraw 1,a'
	equal "$(prof-parse --list --include 'one/*' --include 'c.*' runs/ | xargs)" \
		'1,runs/one/a.profraw 1,runs/two/c.profdata'
	run -1 prof-parse --include '*.gcda' runs
	contains "$output" "no file in the directories matches --include '*.gcda'"
}
