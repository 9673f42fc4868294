#!/usr/bin/env bats
# The stream's syntax, its marks and its comments.
# shellcheck disable=SC2154,SC2016
load ../lib/common
load ../lib/instr

# rejects LINE PART: the line is an error that names its place.
rejects() {
	records "ok ir $H1 1 1" "$1" >in
	run -1 --separate-stderr prof-merge in
	contains "$stderr" "in: line 2"
	contains "$stderr" "$2"
	lacks "$output" '#prof-1}'
}

@test "version 1 streams keep reading to the same bytes" {
	cd "$DATA/instr"
	prof-merge version-1.stream 2>/dev/null | cmp - version-1.canonical
	prof-merge version-1.canonical 2>/dev/null | cmp - version-1.canonical
	prof-merge -m version-1.canonical 2>/dev/null | cmp - version-1.canonical
	sed '/^#/d' version-1.canonical | sort -c
}

@test "version 1 types keep their spelling" {
	for kind in fe ir; do
		for suffixes in '' +entry +loop +byte +byte+entry-only +entry+loop+byte+entry-only; do
			records "f $kind$suffixes $H1 1 1" | prof-merge | is_records "f $kind$suffixes $H1 1 1"
		done
	done
	records "f cs+loop+entry $CS 1 1" | prof-merge | is_records "f cs+entry+loop $CS 1 1"
}

@test "any blanks, CRLF, a BOM and a missing last newline are read" {
	printf '\357\273\277#prof-1{\r\n  f  ir\t \t%s 3 3,1 \r\n\r\n#prof-1}' "$H1" | prof-merge --strict |
		is_records "f ir $H1 3 3,1"
}

@test "counts are read as awk prints them" {
	records "f ir $H1 - 12.5,12.4,6e+10,1.5e3,0.0" | prof-merge |
		is_records "f ir $H1 60000000000 13,12,60000000000,1500,0"
}

@test "a wrong heat draws one warning, which names prof-scale" {
	records "f ir $H1 9 3" "g ir $H1 9 4" "h ir $H1 - 5" | prof-merge 2>errors |
		is_records "f ir $H1 3 3" "g ir $H1 4 4" "h ir $H1 5 5"
	equal "$(grep -c prof-scale errors)" 1
}

@test "a name has one spelling" {
	records "%61%2c ir $H1 1 1" "a%2C ir $H1 2 2" $'\xff'" ir $H1 1 1" "%C3%A9 ir $H1 1 1" \
		"a%2D%23 ir $H1 1 1" | prof-merge |
		is_records "%FF ir $H1 1 1" "a%2C ir $H1 3 3" "a-# ir $H1 1 1" "é ir $H1 1 1"
}

@test "odd bytes in a file's names are escaped" {
	text 'a b,c%' 1 1 1 '' '-[View draw:]' 1 1 1 '' $'\xc3(\x7f' 1 1 1 >in
	contents in | is_records "%2D[View%20draw:] fe $H1 1 1" "%C3(%7F fe $H1 1 1" \
		"a%20b%2Cc%25 fe $H1 1 1"
}

@test "a bad line is named, with what was expected and found" {
	rejects "f ir $H1 1 -1" "found '-1'"
	rejects "f ir $H1 1 1,,2" expected
	rejects "f ir $H1 1 nan" "found 'nan'"
	rejects "f ir $H1 1" expected
	rejects "f ir 12345 1 1" "found '12345'"
	rejects "f ir h12 1 1" "found 'h12'"
	rejects "f rr $H1 1 1" "found 'rr'"
	rejects "f ir+probe $H1 1 1" "found 'ir+probe'"
	rejects "f%zz ir $H1 1 1" "found 'f%zz'"
	rejects "f ir $H1 1 1 colour:red" colour
	rejects "f ir $H1 1 1 head:3" head
	rejects "f ir $H1 1 1 bitmap:abc" abc
	rejects "f ir $H1 1 1 pseudo:tepid" tepid
	rejects "f ir $H1 1 1 sites:icall:1 icall:1:5:g" sites:icall
	rejects "f binary-id 00" "column 1"
}

@test "a stream that is cut or empty is refused, unless --partial" {
	records '#prof-1{' "f ir $H1 1 1" >open
	records "f ir $H1 1 1" '#prof-1}' >closed
	: >empty
	for file in open closed empty; do
		run -1 prof-merge $file
		contains "$output" --partial
		run -0 prof-merge --partial $file
	done
	cat closed open | prof-merge | is_records "f ir $H1 2 2"
}

@test "marks may be absent, unless --strict; --bare writes none" {
	marked "f ir $H1 1 1" | prof-merge --bare >bare
	records "f ir $H1 1 1" | cmp - bare
	prof-merge bare | cmp - <(marked "f ir $H1 1 1")
	run -1 prof-merge --strict bare
	contains "$output" --strict
}

@test "a mark is known by its first field, and another version is refused by name" {
	records '#prof-1{ 0' "f ir $H1 1 1" '#prof-1} 0' | prof-merge --strict | is_records "f ir $H1 1 1"
	run -1 prof-merge <(records '#prof-2{' '#prof-2}')
	contains "$output" "version 2"
}

@test "a failure upstream fails every later filter" {
	echo old >out
	run -0 bash -c 'prof-parse "$1" missing | prof-scale -w 2 | sort | prof-merge |
		prof-fmt -t indexed -o out; echo "statuses ${PIPESTATUS[*]}"' - "$REAL/ir-22.profraw"
	contains "$output" "statuses 1 1 0 1 1"
	equal "$(cat out)" old
}

@test "the opening mark is written before any input is opened" {
	mkfifo in out
	for filter in prof-parse prof-merge; do
		$filter in >out &
		{
			read -r -t 60 mark
			marked >in
			cat >/dev/null
		} <out
		wait $!
		equal "$mark" '#prof-1{'
	done
}

@test "a selection with awk can keep the marks" {
	marked "- format ir" "f ir $H1 500 500" "g ir $H1 5 5" | awk '/^[#-]/ || $4 > 100' |
		prof-merge --strict | is_records "- format ir" "f ir $H1 500 500"
}

@test "prof-merge drops comments, but names the #source in a warning" {
	marked '# a note' "f ir $H1 1 1" '#source second.profraw' "f ir $H1 1 1,1" |
		sed 's/^#source./#source /' | prof-merge 2>errors >out
	marked "f ir $H1 1 1" "f ir $H1 1 1,1" | cmp - out
	contains "$(cat errors)" "second.profraw: f: "
}
