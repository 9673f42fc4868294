#!/usr/bin/env bats
# The versions of GCC's AutoFDO format. What the compilers make of them is in sample-compilers.bats.

load ../lib/common

version_of() {
	prof-parse --info "$1" | cut -f3
}

# words NUMBER...: prints each as 32 little-endian bits.
words() {
	local n
	for n; do
		printf '%b' "$(printf '\\0%o' $((n & 255)) $((n >> 8 & 255)) $((n >> 16 & 255)) $((n >> 24)))"
	done
}

# version_3 FILE-NUMBER FILE-NUMBER: two functions named f, each first sampled at time 7.
version_3() {
	printf adcg && words 3 0 0xa8000000 0 0 0 0 0 0 0 0 0 0 0 0
	words 0xaa000000 0 2 4 && printf 'a.c\0' && words 4 && printf 'b.c\0'
	words 3 1 && printf '\0' && words 0xffffffff
	words 2 && printf 'f\0' && words "$1" 2 && printf 'f\0' && words "$2"
	words 0xac000000 0 2
	words 1 0 7 0 1 1 0 0x10000 0 30 0
	words 2 0 7 0 2 1 0 0x10000 0 400 0
}

@test "a file keeps its version, through prof-fmt and through prof-llvm" {
	for version in 1 2 3; do
		records 'f sample . 30 0:30' | prof-fmt -t gcc --gcc-version $version -o "v$version"
		equal "$(version_of "v$version")" $version
		prof-parse "v$version" | prof-merge | prof-fmt -t gcc | cmp - "v$version"
		prof-llvm merge --sample --gcc "v$version" "v$version" -o out
		equal "$(version_of out)" $version
		contains "$(prof-parse out)" 0:60
	done
	run -0 prof-llvm merge --sample --gcc v3 v1 -o out
	contains "$output" 'the newest, 3, is written'
	equal "$(version_of out)" 3
	run -1 prof-fmt -t gcc --gcc-version 4 -o out v1
	contains "$output" 'expected 1, 2, 3 or 704'
}

@test "version 2 may count its strings in words, as older releases of create_gcov do" {
	records 'main sample . 9 1:4 call:1:4:four' 'main sample 2:leaf 5 1:5' >in
	prof-fmt -t gcc --gcc-version 1 -o file in
	poke file 4 '\x02'
	equal "$(version_of file)" 2
	prof-parse file | grep '^main' | diff in -
}

@test "version 3 keeps source files and times, and other formats say that they do not" {
	version_3 1 1 >file
	prof-parse file | prof-fmt -t gcc | prof-parse | prof-merge | is_records \
		'- format sample flag:gcc-3' \
		'- source f file:b.c first-sampled:7' \
		'f sample . 30 1:30 head:3'
	for type in text binary extbinary 'gcc --gcc-version 2'; do
		read -ra options <<<"$type"
		run -0 prof-fmt -t "${options[@]}" -o out file
		contains "$output" 'will not hold source files'
	done
}

@test "functions of one name from two source files are no aliases, and add" {
	version_3 0 1 >file
	prof-parse file | prof-merge | grep '^f' | is_records 'f sample . 430 1:430 head:3'
	run -0 prof-fmt -t gcc -o out file
	contains "$output" 'f: functions in 2 source files have this name'
}

@test "a bad file number, and a cut anywhere in version 3, are errors" {
	version_3 0 2 >file
	run -1 prof-parse file
	contains "$output" 'expected one of the 2 source files, found number 2'
	version_3 0 1 >file
	for ((size = 12; size < $(wc -c <file); size += 7)); do
		dd if=file of=part bs=$size count=1 2>/dev/null
		run -1 prof-parse part
	done
}

@test "the copies of an inlinee on one line add, in the versions whose readers look by line" {
	records 'f sample 2.1:g 900 -' 'f sample 2.1:g,1.4:h 900 1:900' 'f sample 2.2:g 5 1:5' >in
	for version in 1 2; do
		prof-fmt -t gcc --gcc-version $version in | prof-parse | prof-merge | grep '^f' |
			is_records 'f sample . 905 -' 'f sample 2:g 905 1:5' 'f sample 2:g,1:h 900 1:900'
	done
	contains "$(prof-fmt -t gcc --gcc-version 3 in | prof-parse)" 2.1:g,1.4:h
}

@test "GCC 12 sees a frame that was inlined at a discriminator" {
	need gcc-12
	printf '%s\n' 'int g(int);' 'static inline int h(int i) {' 'return g(i) + 1;' '}' 'int f(int n) {' \
		'int s = 0;' 'for (int i = 0; i < n; i++) s += h(i);' 'return s; }' >f.c
	records 'f sample . 100020 1:10,3:10 head:10' 'f sample 2.3:h 100000 1:100000' |
		prof-fmt -t gcc -o f.afdo
	gcc-12 -O2 -g -fauto-profile=f.afdo -fdump-tree-optimized=dump -c f.c
	grep -q 'count: 100000' dump
}

@test "a .gcda file is not taken for a damaged profile" {
	mkdir dir
	{ printf 'adcg*704' && words 0x1234 0x01000000 0; } >dir/a.gcda
	run -1 prof-parse dir/a.gcda
	contains "$output" '.gcda file, which gcov reads'
	run -1 --separate-stderr prof-check -lp dir
	equal "$output" ''
}

@test "a total that overflows as it is added up draws a warning" {
	records 'f sample . 1 1:18446744073709551615,2:5' | prof-fmt -t gcc -o file
	run -0 prof-parse -o out file
	contains "$output" overflow
}
