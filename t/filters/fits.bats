#!/usr/bin/env bats
# prof-grep --fits drops what the current build cannot use.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

ONE=h0000000000000001
TWO=h0000000000000002

@test "counters stay if the build has their name, hash and number" {
	records "same ir $ONE - 0" "changed ir $TWO - 0" "longer ir $ONE - 0,0" "new ir $ONE - 1" >current
	records '- binary-id ab' "same ir $ONE 5 5" "same cs h1000000000000001 4 4" "changed ir $ONE 6 6" \
		"changed ir $TWO 7 7" "longer ir $ONE 8 8" "dead ir $ONE 9 9" "dead cs h1000000000000001 9 9" >total
	run -0 --separate-stderr prof-grep --fits current total
	is_records '- binary-id ab' "same ir $ONE 5 5" "same cs h1000000000000001 4 4" "changed ir $TWO 7 7" <<<"$output"
	contains "$stderr" 'dropped 4 of 7 records'
}

@test "the current build's profile may be a raw file, or have MD5s for names" {
	prof-parse "$DATA"/demo/*.profraw | prof-merge >total
	set -- "$DATA"/demo/*.profraw
	prof-grep --fits "$1" total | prof-merge | same_as cat total
	prof-remap --md5 total | prof-grep --fits - total | prof-merge | same_as cat total
}

@test "a frame goes if a checksum on its path is stale, and its samples leave the totals" {
	records "main sample+probe . 1 1:1 cfg:$ONE" "f sample+probe . 1 1:1 cfg:$TWO" >current
	records "main sample+probe . 100 1:30 cfg:$ONE" "main sample+probe 2:f 70 1:50 cfg:$ONE,$ONE" \
		"main sample+probe 2:f,3:g 20 1:20 cfg:$ONE,$ONE,$ONE" "f sample+probe . 9 1:9 cfg:$ONE" \
		"unsampled sample+probe . 4 1:4 cfg:$ONE" >total
	prof-grep --fits current total |
		is_records "main sample+probe . 30 1:30 cfg:$ONE" "unsampled sample+probe . 4 1:4 cfg:$ONE"
}

@test "a symbol list tells a function that is gone from one that has no samples" {
	records 'main sample . 1 1:1' '- symbol idle' >current
	records 'main sample . 5 1:5' 'idle sample . 6 1:6' 'dead sample . 7 1:7' >total
	prof-grep --fits current total | is_records 'idle sample . 6 1:6' 'main sample . 5 1:5'
}

@test "GCC accepts what fits after a function has moved, one has changed and one is gone" {
	need gcc-12
	night() {
		printf '%s\n' "${@:2}" >a.c
		gcc-12 -O2 -fno-inline -fprofile-generate -c a.c && gcc-12 -fprofile-generate a.o -o app && ./app
		mkdir "$1" && mv a.gcda "$1"
	}
	main='int main(void) { for (int i = 0; i < 9; i++) v += f(i); return 0; }'
	night old 'volatile int v;' 'int dead(void) { return v; }' 'int f(int x) { return v += x; }' "$main"
	night new 'volatile int v;' '' '' 'int f(int x) { if (x > 2) v++; return v += x; }' "$main"
	prof-grep --fits new old new | prof-merge -o total
	equal "$(awk '$2 == "gcov" { print $4 }' total | sort -n | xargs)" '9 18'
	prof-fmt -t gcda -o . total
	gcc-12 -O2 -fno-inline -fprofile-use -Wall -Werror -c a.c
	prof-grep --fits new old | prof-fmt -t gcda -o .
	gcc-12 -O2 -fno-inline -fprofile-use -Werror=coverage-mismatch -c a.c
}

@test "it refuses to judge without evidence, or to drop everything" {
	records "f ir $ONE 1 1" >counters
	records "g ir $ONE 1 1" >other
	records "f fe $ONE 1 1" >front
	records 'f sample . 1 1:1' >samples
	run -1 prof-grep --fits other counters
	contains "$output" 'no record fits other'
	run -1 prof-grep --fits front counters
	contains "$output" 'cannot tell which ir records fit, since front has none'
	run -1 prof-grep --fits samples samples
	contains "$output" 'cannot tell which samples fit'
	run -1 prof-grep --fits missing counters
	run -2 prof-grep --fits - <counters
	run -2 prof-grep -v --fits counters counters
}
