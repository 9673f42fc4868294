#!/usr/bin/env bats
# Compilers take the sample profiles that we write.

load lib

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

@test "llvm-profdata reads the *704 flavour of gcc's format" {
	need llvm-profdata-22
	printf 'f:9:1\n 1.2: 4 g:4\n 2: h:5\n  1: 5\n' >text
	prof-llvm merge --sample --gcc text -o afdo
	llvm-profdata-22 merge --sample --text afdo | cmp - text
}
