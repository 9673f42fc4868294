#!/usr/bin/env bats
# Reading and writing the formats of sample profiles.

load ../lib/common

LINES=$DATA/sample/lines.txt
CONTEXTS=$DATA/sample/contexts.txt

# convert FILE OPTION...
convert() {
	prof-parse "$1" | prof-fmt "${@:2}"
}

@test "text becomes a line for each frame" {
	prof-parse "$LINES" | prof-merge | is_records \
		'- format sample' \
		'leaf sample . 5 0:5 head:5' \
		'main sample . 9000 1:1,2.1:400 head:1 call:2.1:300:walk call:2.1:100:run type:2.1:300:_ZTV4Walk' \
		'main sample 10:step 8 1:8' \
		'main sample 4:step 3000 1:1000' \
		'main sample 4:step,2:leaf 20 0:20' \
		'walk sample . 700 1:300,3:400 head:300 call:3:5:leaf'
}

@test "a context lists its callers from the innermost out" {
	prof-parse "$CONTEXTS" | grep '^g.*main' | is_records \
		'g context+probe+preinlined ^3.1:f,^2:main 60 1:30 head:30 cfg:h0000000000000021'
}

@test "text is read as people save it" {
	{ echo "# Zoë's run" && awk '{ printf "%s \t\r\n\n", $0 }' "$LINES"; } >saved
	convert saved -t text | cmp - "$LINES"
}

@test "bad text is refused by line, and salvage keeps the other functions" {
	printf 'a:1:1\n 1: 1\nb:2:2\n 1: -2\n 2: 2\nc:3:3\n 1: 3\n' >bad
	run -1 prof-parse bad
	contains "$output" "line 4: expected a count, or NAME:TOTAL, found '-2'"
	prof-parse --failure-mode salvage bad | grep -v '^-' |
		is_records 'a sample . 1 1:1 head:1' 'c sample . 3 1:3 head:3'
}

@test "a missing parent gets the sum of its children's totals" {
	records 'f sample 1:g,2:h 7 1:7' 'f sample 3:k 5 -' | prof-fmt -t text >out
	printf 'f:12:0\n 1: g:7\n  2: h:7\n   1: 7\n 3: k:5\n' | cmp - out
}

@test "flags and the symbol list survive a re-merge" {
	printf 'zeta\nalpha\n' >symbols
	convert "$LINES" -t extbinary --compress --md5 --split --mark-partial --symbols symbols -o a
	prof-parse a | prof-merge | tee stream | prof-fmt -t extbinary -o b
	grep '^-' stream | is_records \
		'- format sample+partial flag:compressed flag:md5 flag:split' \
		'- symbol alpha' '- symbol zeta'
	prof-parse b | prof-merge | cmp - stream
	prof-llvm merge --sample a -o c
	run -0 prof-llvm show --sample --show-sec-info-only c
	contains "$output" '{partial}'
	contains "$output" '{fixlenmd5}'
}

@test "MD5 names read back from text" {
	convert "$LINES" -t extbinary --md5 -o hashed
	convert hashed -t text -o text
	equal "$(head -n 1 text)" 15822663052811949562:9000:1
	prof-parse hashed | prof-merge | grep -v '^-' >compared
	prof-parse text | prof-merge | grep -v '^-' | same_as cat compared
}

@test "a format warns of what it cannot hold, and refuses what it would garble" {
	run -0 convert "$CONTEXTS" -t binary -o out
	contains "$output" 'will not hold calling contexts'
	prof-parse out | grep '^g' | is_records 'g sample . 110 1:55 head:55'
	run -1 prof-fmt -t text <<<'a%0Ab sample . 1 1:1'
	contains "$output" 'cannot hold the name a%0Ab'
	run -1 prof-fmt -t extbinary -o out <<<'f sample . 1 65536:1'
	contains "$output" 'line offset below 65536'
}

@test "discriminators are cut to a flow-sensitive pass" {
	printf 'f:7:0\n 1.1: 3\n 1.257: 4\n' >fs
	prof-parse --fs --fs-pass base fs | prof-merge | grep '^f' | is_records 'f sample+fs . 7 1.1:7'
}

@test "a binary file that is cut anywhere is an error" {
	printf 'f:3:1\n 1: 3 g:2\n 2: h:1\n  1: 1\ng:2:2\n 1: 2\n' >small
	for type in binary extbinary; do
		convert small -t $type -o whole
		for ((size = $(wc -c <whole) - 1; size > 0; size -= size > 100 && size < 300 ? 13 : 2)); do
			head -c $size whole >part
			status=0
			prof-parse part >/dev/null 2>&1 || status=$?
			equal "$type $size $status" "$type $size 1"
		done
	done
}

@test "an unknown section is skipped, version 104 is read, and 105 is refused by name" {
	convert "$LINES" -t extbinary -o file
	poke file $((18 + 2 * 32)) '\x1f'
	poke file 9 '\x68'
	convert file -t text | cmp - "$LINES"
	poke file 9 '\x69'
	run -1 prof-parse file
	contains "$output" 'found 105, which has composite profiles'
}

@test "frames nest 1000 deep in every format, and no deeper" {
	nested() {
		awk -v n="$1" 'BEGIN { print "f:1:1"; while (i++ < n) print (s = s " ") "1: f:1"; print s " 1: 1" }'
	}
	nested 1000 >deep
	for type in binary extbinary gcc; do
		convert deep -t $type -o file
		convert file -t text | cmp - deep
	done
	nested 1001 >deeper
	run -1 prof-parse deeper
	contains "$output" 'deeper than the limit of 1000'
}

@test "reports and files agree with llvm-profdata's" {
	need llvm-profdata-22
	for input in "$LINES" "$CONTEXTS"; do
		for options in '' '--compress-all-sections --use-md5' --extbinary-write-vtable-type-prof; do
			read -ra words <<<"$options"
			prof-llvm merge --sample "${words[@]}" "$input" -o ours
			llvm-profdata-22 merge --sample --extbinary "${words[@]}" "$input" -o theirs
			llvm-profdata-22 show --sample --detailed-summary --hot-func-list theirs >want
			llvm-profdata-22 show --sample --detailed-summary --hot-func-list ours | cmp - want
			prof-llvm show --sample --detailed-summary --hot-func-list theirs | cmp - want
		done
		for option in --json --show-sec-info-only --function=walk; do
			prof-llvm show --sample $option theirs |
				same_as llvm-profdata-22 show --sample $option theirs
		done
	done
}

@test "a file that drops a flag says so" {
	for pair in fs:flow-sensitive preinlined:preinlined partial:partial probe:probe; do
		flag=${pair%:*}
		records "f sample+$flag . 5 1:5" >in
		for type in text binary gcc; do
			run -0 prof-fmt -t $type -o out in
			contains "$output" "the $type format will not hold"
			contains "$output" "${pair#*:}"
		done
		run -0 prof-fmt -t extbinary -o out in
		equal "$output" ''
		contains "$(prof-parse out)" "sample+$flag"
	done
	run -0 prof-fmt -t text -o out <(records 'f sample+preinlined . 5 1:5 attr:2')
	equal "$output" ''
	run -0 prof-fmt -t extbinary --first -o out <(records 'f sample . 5 1:5 attr:1')
	contains "$output" 'will not hold the attributes'
}

@test "no file holds an inlinee's head count, and each says so" {
	for type in text binary extbinary gcc; do
		run -0 prof-fmt -t $type -o out <(records 'f sample . 5 -' 'f sample 1:g 5 1:5 head:2')
		contains "$output" "the $type format will not hold the head counts of inlinees"
	done
}

@test "MD5 names keep the mark of unique suffixes, except in prof-llvm, which does as LLVM" {
	printf 'f.__uniq.1:1:1\n 1: 1\n' >in
	convert in -t extbinary --md5 -o ours
	contains "$(prof-parse --each ours | prof-fmt --sections)" ',uniq}'
	prof-llvm merge --sample --extbinary --use-md5 in -o as-llvm
	contains "$(prof-llvm show --sample --show-sec-info-only as-llvm)" '{fixlenmd5}'
}
