#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Sample records are summed in trees. The results must be those of the general table, which a tiny
# bound on memory selects.
load ../lib/common

# tangled SEED TYPE: 400 lines over few names, some of which begin with others. With a probe type,
# a frame's checksum follows from its name, and CONFLICT=1 changes one in fifty.
tangled() {
	awk -v seed="$1" -v type="$2" -v conflict="${CONFLICT-0}" '
	function pick() { picked = int(rand() * count) + 1; return names[picked] }
	function place() { return places[int(rand() * 4) + 1] }
	function checksum() { return sprintf("h%016d", picked + (conflict && rand() < 0.02)) }
	BEGIN {
		srand(seed)
		count = split("f f(int) f$ f%20g f.cold $a ff", names, " ")
		split("1 10 1.2 2", places, " ")
		for (line = 0; line < 400; line++) {
			name = pick(); cfg = checksum(); key = ""
			for (i = type ~ /^context/ ? int(rand() * 3) : 0; i; i--)
				key = key ",^1:" pick()
			for (i = int(rand() * 4); i; i--) {
				key = key "," place() ":" pick()
				cfg = cfg "," checksum()
			}
			printf "%s %s %s 9 %s:3,%s:4", name, type, key ? substr(key, 2) : ".", place(), place()
			for (i = int(rand() * 3); i; i--)
				printf " call:%s:%d:%s", place(), rand() * 3, pick()
			print (rand() < 0.2 ? " head:1 x-note" : "") (type ~ /probe/ ? " cfg:" cfg : "")
		}
		print "- symbol f"
	}'
}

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
		prof-parse ./*.afdo | prof-merge --first 2>/dev/null | cmp - expected
		prof-parse --write-early ./*.afdo | prof-merge --first 2>/dev/null | cmp - expected
	done
}

@test "--write-early holds only the functions that an earlier input had" {
	for seed in 1 2 3 4 5; do
		printf '%s\n' 'f sample . 1 1:1' "g$seed sample . 1 1:1" | prof-fmt -t extbinary -o $seed.afdo
	done
	prof-parse --write-early ./*.afdo | awk '$2 == "sample" { print $1, $4 }' >order
	equal "$(xargs <order)" 'f 1 g1 1 g2 1 g3 1 g4 1 g5 1 f 4'
}
