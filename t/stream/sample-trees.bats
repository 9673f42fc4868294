#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Sample records are summed in trees. The results must be those of the general table, which takes
# them when they outgrow a bound on memory.
load ../lib/common
load ../lib/tangled

# same_as_table OPTION...: prof-merge gives the same for "in" with trees and without.
same_as_table() {
	prof-merge "$@" in >trees 2>/dev/null
	prof-merge "$@" -S 1 in >table 2>/dev/null
	[ "$(wc -l <trees)" -gt 50 ]
	cmp trees table
}

@test "trees come out in the order of their lines' bytes" {
	for type in sample context sample+probe context+probe; do
		tangled 1 $type >in
		same_as_table
		same_as_table --first
		prof-merge --bare in | LC_ALL=C sort -c
	done
}

@test "a conflict of checksums or suffixes, or an MD5 among names, loses nothing" {
	CONFLICT=1 tangled 2 sample+probe >in
	same_as_table
	same_as_table --first
	{ tangled 3 sample && tangled 4 sample+fs; } >in
	same_as_table
	same_as_table --first
	echo 'f sample . 1 1:1' | prof-remap --md5 --bare >hashed
	echo 'f sample . 2 1:2' | cat - hashed | prof-merge | is_records 'f sample . 3 1:3'
}

@test "a path is checked beyond the steps that it shares with the line before" {
	printf '%s\n' 'f sample 1:g,2:h 1 -' 'f sample 1:g,2:hh 2 -' 'f sample 1:g,02.0:h 4 -' \
		'f sample 1:g 8 -' | prof-merge |
		is_records 'f sample 1:g 8 -' 'f sample 1:g,2:h 5 -' 'f sample 1:g,2:hh 2 -'
	printf '%s\n' 'f context ^1:g,2:h 1 -' 'f context ^1:g,2:h,^3:i 1 -' >in
	run -1 --separate-stderr prof-merge in
	[[ $stderr == *"line 2: expected '.' or a step such as 4:callee"* ]]
	printf '%s\n' 'f context ^1:g 1 -' 'f sample ^1:g 1 -' >in
	run -1 --separate-stderr prof-scale -w 2 in
	[[ $stderr == *"line 2: expected '.' or a step such as 4:callee"* ]]
}

@test "prof-parse sums many files as prof-merge does, even if their checksums conflict" {
	for conflict in 0 1; do
		for seed in 1 2 3 4 5 6; do
			CONFLICT=$conflict tangled $seed sample+probe |
				prof-fmt -t extbinary -o $seed.afdo 2>/dev/null
		done
		prof-parse --each ./*.afdo | prof-merge --first >expected 2>/dev/null
		[ "$(wc -l <expected)" -gt 50 ]
		prof-parse ./*.afdo | prof-merge --first >summed 2>/dev/null
		cmp summed expected
	done
}

@test "prof-parse holds the first input, and of later ones only the names that it has seen" {
	for seed in 1 2 3 4 5; do
		printf '%s\n' 'f sample . 1 1:1' "g$seed sample . 1 1:1" | prof-fmt -t extbinary -o $seed.afdo
	done
	prof-parse ./*.afdo | awk '$2 == "sample" { print $1, $4 }' >order
	equal "$(xargs <order)" 'g2 1 g3 1 g4 1 g5 1 f 5 g1 1'
}

@test "prof-parse writes a sum in order of arrival, each frame under the first file that had it" {
	for seed in 1 2 3 4 5; do
		printf '%s\n' 'f sample . 1 1:1' "f sample $((9 - seed)):g 1 1:1" |
			prof-fmt -t extbinary -o $seed.afdo
	done
	prof-parse [1-5].afdo | awk '$1 == "#source" { file = $3 } $2 == "sample" { print file, $3 }' >order
	equal "$(xargs <order)" '1.afdo . 1.afdo 8:g 2.afdo 7:g 3.afdo 6:g 4.afdo 5:g 5.afdo 4:g'
}

@test "a few rivals among many functions are judged as the table judges them" {
	{ echo '#source a' && tangled 5 sample+probe; } >in
	echo '#source b' >>in
	grep '^ff ' in | sed 's/h0000000000000005/h0000000000000009/' >rivals
	cat rivals >>in
	same_as_table
	same_as_table --first
	run -0 --separate-stderr prof-merge in
	contains "$stderr" 'warning: b: ff: '
	prof-merge --first in 2>/dev/null | prof-fmt -t text >expected
	prof-fmt --first -t text in 2>/dev/null | cmp - expected
}

@test "prof-parse multiplies trees, and writes its sums before a stream's rival frames" {
	records "f sample+probe . 9 1:2 head:1 call:1:2:g cfg:h0000000000000001" |
		prof-fmt -t extbinary -o one
	records "f sample+probe . 99 1:99 cfg:h0000000000000002" | prof-merge -o other
	prof-parse -w 3 one one other | prof-merge --first 2>/dev/null | grep -v '^-' |
		is_records 'f sample+probe . 54 1:12 head:6 call:1:12:g cfg:h0000000000000001'
}
