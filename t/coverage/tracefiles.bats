#!/usr/bin/env bats
# lcov's tracefiles as input.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

TRACEFILE=$DATA/coverage/patch/sample.info

# section LINE...: a tracefile of one source, a.c.
section() {
	printf '%s\n' TN: SF:a.c "$@" end_of_record
}

# counts FILE: what a tracefile says, in an order of its own.
counts() {
	awk '/^SF:/ { file = $0 } /^BR[FH]:0/ { next }
		/^(DA|BRDA|FN|FNDA|[LBRFN]*[FH]):/ { sub(/,-$/, ",0"); print file, $0 }' "$1" | sort
}

@test "lines, branches and functions become line records, in any order" {
	section FNDA:3,f DA:2,0,c2hlY2s BRDA:1,4,1,- BRDA:1,4,0,3 DA:1,3 FN:1,f LF:99 | prof-parse |
		grep -v format | is_records 'a.c line 1 3 4.0:3,4.1:0 fn:3:f' 'a.c line 2 0 -'
}

@test "the forms of lcov 2 and of coverage.py" {
	section VER:abc 'FN:1,9,f<a, b>' 'FNDA:2,f<a, b>' FNL:0,2,5 FNA:0,4,g FNA:0,1,h DA:1,2 DA:2,1e3 \
		'BRDA:1,0,jump to line 3,1' "BRDA:1,0,f(a, b) is true,0" BRDA:2,e1,0,7 BRDA:2,U1,1,0 |
		prof-parse | grep -v format | is_records 'a.c line 1 2 0.0:1,0.1:0 fn:2:f<a%2C%20b>' \
		'a.c line 2 1000 1.0:7 fn:4:g fn:1:h'
}

@test "functions of one name pair with their counts in order" {
	section FN:1,init FN:5,init FNDA:2,init FNDA:0,init DA:1,1 DA:5,1 | prof-parse | grep -v format |
		is_records 'a.c line 1 1 - fn:2:init' 'a.c line 5 1 - fn:0:init'
}

@test "functions and branches on a line without a count change no total" {
	section FN:1,f FNDA:1,f DA:2,1 BRDA:3,0,0,1 BRDA:3,0,1,0 >a.info
	prof-parse a.info | grep -v format | is_records 'a.c uncounted 1 0 - fn:1:f' 'a.c line 2 1 -' \
		'a.c uncounted 3 0 0.0:1,0.1:0'
	equal "$(prof-fmt -t lcov a.info | grep -E '^(L|BR|FN)[FH]:' | xargs)" 'FNF:1 FNH:1 BRF:2 BRH:1 LF:1 LH:1'
}

@test "a sum has the counts of lcov -a" {
	need lcov
	section FN:1,f FNDA:1,f DA:1,1 DA:9,0 BRDA:1,0,0,1 BRDA:1,0,1,- BRDA:1,2,0,5 >b.info
	lcov -q --rc lcov_branch_coverage=1 -a "$TRACEFILE" -a b.info -a b.info -o theirs.info
	prof-parse "$TRACEFILE" b.info b.info | prof-merge | prof-fmt -t lcov -o ours.info
	counts ours.info | same_as counts theirs.info
}

@test "CRLF, a byte order mark, comments and blanks change nothing" {
	{ printf '\357\273\277# made by a test\n\n' && sed 's/^DA:/ DA: /; s/$/@/' "$TRACEFILE" | tr @ '\r'; } >saved.info
	prof-merge saved.info | same_as prof-merge "$TRACEFILE"
}

@test "a negative count is 0, with a warning" {
	run -0 --separate-stderr prof-parse <<<"$(section DA:1,-5)"
	contains "$output" "$(records 'a.c line 1 0 -')"
	contains "$stderr" 'line 3: negative counts are taken as 0'
}

@test "a bad line is named, and salvaging loses only that line" {
	for line in DA:1 DA:x,1 DA:1,NaN DA:99999999,1 BRDA:1,0,1 BRDA:1,x,0,1 FN:1 FNA:7,1,f 'make: done'; do
		section "$line" DA:2,1 >bad.info
		run -1 prof-parse bad.info
		contains "$output" 'bad.info: line 3: '
		prof-parse --failure-mode salvage bad.info | grep -v format | is_records 'a.c line 2 1 -'
	done
}

@test "a file that ends inside a section is cut short" {
	section DA:1,1 | sed '$d' >cut.info
	run -1 prof-parse cut.info
	contains "$output" 'cut.info: line 3: the file is cut short: a.c has no end_of_record'
}

@test "a cut section is noticed when a whole one follows, and its lines stay its own" {
	printf '%s\n' SF:a.c DA:1,1 TN: SF:b.c DA:1,5 end_of_record >joined.info
	run -1 prof-parse joined.info
	contains "$output" 'line 4: the file is cut short: a.c has no end_of_record'
	prof-parse --failure-mode salvage joined.info | grep -v format |
		is_records 'a.c line 1 1 -' 'b.c line 1 5 -'
	printf '%s\n' SF:a.c DA:1,1 end_of_recordSF:b.c DA:1,5 end_of_record >joined.info
	prof-parse --failure-mode salvage joined.info | grep -v format | is_records 'a.c line 1 1 -'
}
