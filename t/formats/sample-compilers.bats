#!/usr/bin/env bats
# Compilers take the sample profiles that we write.

load ../lib/common

SOURCE=$DATA/sample/branch.c

# same_object OPTION...: from the profile in "text", by way of either tool's extbinary
same_object() {
	local compile=(clang-22 -O2 -gline-tables-only -ffunction-sections "$@" -c "$SOURCE")

	prof-parse text | prof-merge | prof-fmt -t extbinary -o ours
	llvm-profdata-22 merge --sample --extbinary text -o theirs
	"${compile[@]}" -o none.o
	"${compile[@]}" -fprofile-sample-use=ours -o ours.o
	"${compile[@]}" -fprofile-sample-use=theirs -o theirs.o
	cmp ours.o theirs.o
	grep -q '\.text\.hot\.' ours.o
	run -1 grep -q '\.text\.hot\.' none.o
}

checksum() {
	clang-22 -O2 -fpseudo-probe-for-profiling -S -emit-llvm "$SOURCE" -o - |
		sed -n "s/.*, i64 \([0-9]*\), !\"$1\"}/\1/p"
}

@test "clang compiles the same object from a line profile" {
	need clang-22 llvm-profdata-22
	printf '%s\n' pick:20010:10000 ' 2: 10000' ' 3: 10 cold:10' ' 5: 9990 hot:9990' >text
	same_object
}

@test "clang compiles the same object from a probe profile" {
	need clang-22 llvm-profdata-22
	printf '%s\n' pick:20000:10000 ' 1: 10000' ' 2: 10' ' 4: 9990' \
		" !CFGChecksum: $(checksum pick)" >text
	same_object -fpseudo-probe-for-profiling
}

@test "clang compiles the same object from a context profile" {
	need clang-22 llvm-profdata-22
	printf '%s\n' '[outer]:20000:10000' ' 1: 10000' ' 2: 10000 pick:10000' \
		" !CFGChecksum: $(checksum outer)" \
		'[outer:2 @ pick]:20000:10000' ' 1: 10000' ' 2: 10' ' 4: 9990' \
		" !CFGChecksum: $(checksum pick)" >text
	same_object -fpseudo-probe-for-profiling
}

@test "gcc sees the counts" {
	need gcc-12
	records 'pick sample . 24690 2:12345,3:11,5:12334 head:12345' | prof-fmt -t gcc -o afdo
	gcc-12 -O2 -g -fauto-profile=afdo -fdump-ipa-afdo-blocks-details=dump -c "$SOURCE" -o out.o
	grep -qF 'count 12334 (auto FDO)' dump
	grep -qF 'count 11 (auto FDO)' dump
}

# loop_counts COMPILER VERSION RECORD...: the block counts that it gives a loop on line offset 2.
loop_counts() {
	printf '%s\n' 'int g(int);' 'int f(int n) {' 'int s = 0;' \
		'for (int i = 0; i < n; i++) s += g(i);' 'return s; }' >f.c
	records "${@:3}" | prof-fmt -t gcc --gcc-version "$2" -o afdo
	"$1" -O2 -g -fauto-profile=afdo -fdump-tree-optimized=dump -c f.c
	sed -n 's/.*count: \([0-9]*\).*/\1/p' dump | sort -n
}

LOOP='f sample . 100037 1:10,2:10,2.1:100000,2.2:7,3:10 head:10'

@test "GCC 12 sees a line's hottest count, whatever its discriminator" {
	need gcc-12
	equal "$(loop_counts gcc-12 2 "$LOOP" | tail -n 1)" 100000
}

@test "GCC 11 does too, from version 1" {
	need gcc-11
	equal "$(loop_counts gcc-11 1 "$LOOP" | tail -n 1)" 100000
}

# GCC 16 scales every count, so only their ratio shows that it used the profile.
@test "GCC 16 reads version 3, and applies a function's counts only in its source file" {
	need gcc-16
	local counts='f sample . 100020 1:10,2:100000,3:10 head:10'
	turns() {
		loop_counts gcc-16 3 "$counts" "$@" | awk 'NR == 1 { low = $1 } END { print int($1 / low) }'
	}
	[ "$(turns)" -gt 5000 ]
	[ "$(turns '- source f file:f.c first-sampled:7')" -gt 5000 ]
	[ "$(turns '- source f file:f.c file:other.c')" -gt 5000 ]
	[ "$(turns '- source f file:other.c')" -lt 100 ]
}

@test "llvm-profdata reads the *704 flavour of gcc's format" {
	need llvm-profdata-22
	printf 'f:9:1\n 1.2: 4 g:4\n 2: h:5\n  1: 5\n' >text
	prof-llvm merge --sample --gcc text -o afdo
	llvm-profdata-22 merge --sample --text afdo | cmp - text
}
