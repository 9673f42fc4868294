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
		grep -v format | is_records 'a.c line 1 3 1000000004.0:3,1000000004.1:0 fn:3:f' \
		'a.c line 2 0 -'
}

@test "the forms of lcov 2 and of coverage.py" {
	section VER:abc 'FN:1,9,f<a, b>' 'FNDA:2,f<a, b>' FNL:0,2,5 FNA:0,4,g FNA:0,1,h DA:1,2 DA:2,1e3 \
		'BRDA:1,0,jump to line 3,1' "BRDA:1,0,f(a, b) is true,0" BRDA:2,e1,0,7 BRDA:2,U1,1,0 |
		prof-parse | grep -v format |
		is_records 'a.c line 1 2 0.0:1,0.1:0 fn:2:f<a%2C%20b> extent:0:9:f<a%2C%20b>' \
			'a.c line 2 1000 1000000001.0:7 fn:4:g fn:1:h extents:0:5 throw:1000000001'
}

@test "described branches are numbered in their block, in whatever order the blocks come" {
	section DA:1,1 DA:2,1 BRDA:1,0,yes,1 BRDA:1,1,yes,2 BRDA:2,0,on,3 BRDA:1,0,no,0 BRDA:1,1,no,4 >a.info
	equal "$(prof-fmt -t lcov a.info | grep ^BRDA | xargs)" \
		'BRDA:1,0,0,1 BRDA:1,0,1,0 BRDA:1,1,0,2 BRDA:1,1,1,4 BRDA:2,0,0,3'
}

@test "a block without a number keeps lcov's mark" {
	section DA:1,1 BRDA:1,-1,0,1 BRDA:1,4294967295,0,2 >a.info
	equal "$(prof-fmt -t lcov a.info | grep ^BRDA)" BRDA:1,4294967295,0,3
}

@test "functions of one name pair with their counts in order, and stay two" {
	section FN:1,init FN:5,init FNDA:2,init FNDA:0,init DA:1,1 DA:5,1 >a.info
	equal "$(prof-fmt -t lcov a.info | grep ^FN | xargs)" \
		'FN:1,init FN:5,4,init FNDA:2,init FNDA:0,init FNF:2 FNH:1'
}

@test "the spellings of one path are one file" {
	mkdir src && touch src/a.c && ln -s src link
	printf 'SF:%s\nDA:1,1\nend_of_record\n' src/a.c ./src/a.c src//a.c 'src\a.c' link/a.c "$PWD/src/a.c" >a.info
	equal "$(prof-fmt -t lcov a.info | grep -E '^(SF|DA)' | xargs)" 'SF:src/a.c DA:1,6'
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

@test "lines that end in a lone CR are named as the cause" {
	{ section DA:1,1 && section DA:2,1 | tr '\n' '\r'; } >a.info
	run -1 prof-parse a.info
	contains "$output" 'line 5: the lines end in a lone CR'
}

@test "a negative count is 0, with a warning" {
	run -0 --separate-stderr prof-parse <<<"$(section DA:1,-5)"
	contains "$output" "$(records 'a.c line 1 0 -')"
	contains "$stderr" 'line 3: negative counts are taken as 0'
}

@test "an odd line is named and skipped" {
	for line in DA:1 DA:x,1 DA:1,NaN DA:undefined,1 BRDA:1,0,1 BRDA:1,None,0,- BRDA:1,0,1,NaN BA:1,2 \
		FN:1 FNDA:undefined,f FNA:7,1,f 'make: done'; do
		section "$line" DA:2,1 >odd.info
		prof-parse odd.info 2>warnings | grep -v format | is_records 'a.c line 2 1 -'
		contains "$(<warnings)" "odd.info: line 3: skipped '$line': expected "
	done
}

@test "a file of nothing but odd lines is no tracefile" {
	run -1 prof-parse <<<$'TN:\nsome words'
	contains "$output" 'no SF line'
}

@test "a source may have millions of lines, up to a limit" {
	section DA:4300003,1 | prof-parse | grep -v format | is_records 'a.c line 4300003 1 -'
	run -1 prof-parse <<<"$(section DA:99999999,1)"
	contains "$output" 'line 3: a line number of 99999999 is above the limit'
}

@test "a file that ends inside a section is cut short" {
	section DA:1,1 | sed '$d' >cut.info
	run -1 prof-parse cut.info
	contains "$output" 'cut.info: line 3: the file is cut short: a.c has no end_of_record'
}

@test "a cut section is noticed when a whole one follows, and salvaging leaves it out" {
	printf '%s\n' SF:a.c DA:1,1 TN: SF:b.c DA:1,5 end_of_record >joined.info
	run -1 prof-parse joined.info
	contains "$output" 'line 4: the file is cut short: a.c has no end_of_record'
	prof-parse --failure-mode salvage joined.info | grep -v format | is_records 'b.c line 1 5 -'
	printf '%s\n' SF:a.c DA:1,1 end_of_recordSF:b.c DA:1,5 end_of_record >joined.info
	prof-parse --failure-mode salvage joined.info | grep -v format | is_records 'a.c line 1 1 -'
}

@test "a file that is cut in mid-line does not get the lines of the next" {
	printf '%s\n' SF:a.c DA:1,1 DA:2SF:b.c DA:1,5 end_of_record >joined.info
	run -1 prof-parse joined.info
	contains "$output" 'line 3: the file is cut short: a.c has no end_of_record'
}

# starts OPTION...: the FN lines that are written for in.info.
starts() {
	prof-fmt -t lcov "$@" in.info | grep ^FN: | xargs
}

@test "a function gets its last line if lcov 2 would guess it wrongly" {
	section FN:2,9,main FN:3,5,lambda FN:11,12,idle FNDA:1,main DA:2,1 DA:3,0 DA:4,0 DA:6,1 DA:11,0 >in.info
	equal "$(starts)" 'FN:2,main FN:3,5,lambda FN:11,idle'
	equal "$(starts --last-lines all)" 'FN:2,9,main FN:3,5,lambda FN:11,12,idle'
	equal "$(starts --last-lines none)" 'FN:2,main FN:3,lambda FN:11,idle'
}

@test "a function that was never called ends before the first line that ran" {
	section FN:2,9,main FN:3,5,_Z1av FN:3,3,_Z1bv FN:7,7,c FNDA:1,main DA:2,1 DA:3,0 DA:4,0 DA:5,1 DA:7,1 >in.info
	equal "$(starts)" 'FN:2,main FN:3,4,_Z1av FN:3,4,_Z1bv FN:7,6,c'
	prof-fmt -t lcov in.info -o out.info
	prof-fmt -t lcov out.info | same_as cat out.info
}

@test "so it does if its last line is not known" {
	section FN:2,main FN:4,lambda FN:9,idle FNDA:1,main DA:2,1 DA:4,1 DA:5,0 DA:7,1 DA:9,0 >in.info
	equal "$(starts)" 'FN:2,main FN:4,3,lambda FN:9,idle'
}

@test "lcov 1 reads a tracefile that has last lines" {
	need lcov
	section FN:2,9,main FN:3,5,lambda FNDA:1,main FNDA:0,lambda DA:2,1 DA:3,0 DA:4,0 DA:6,1 >in.info
	prof-fmt -t lcov in.info -o out.info
	contains "$(lcov --summary out.info 2>&1)" '(2 of 4 lines)'
}

@test "a lone CR ends a line of source" {
	printf 'one\rtwo\r\nthree\r\rfive\n' >a.c
	equal "$(records 'a.c line 2 1 -' 'a.c line 5 0 -' | prof-fmt -t source | sed 1d | tr -d ' ' | xargs)" \
		'1|one 21|two 3|three 4| !50|five'
}

@test "a gate below 1 needs its percent sign, since it could be meant as a fraction" {
	section DA:1,1 DA:2,0 >a.info
	run -2 prof-fmt -t table --fail-under 0.8 a.info
	contains "$output" '0.8%'
	prof-fmt -t table --fail-under 0.8% a.info
}

@test "a failure line is no odd line to skip" {
	section DA:1,1 >a.info
	run -1 sh -c '{ cat a.info; prof-fmt -t lcov missing; } | prof-parse'
	contains "$output" 'the tracefile is incomplete: its writer failed'
}
