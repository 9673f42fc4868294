#!/usr/bin/env bats
# The branches of a line that several tools covered.

load ../lib/common

MAPS=(-fprofile-instr-generate -fcoverage-mapping)

# taken FILE...: the taken and the total outcomes of the sum of some coverage.
taken() {
	prof-merge "$@" | prof-fmt -t lcov |
		awk -F: '$1 == "BRH" { hit += $2 } $1 == "BRF" { all += $2 } END { print hit "/" all }'
}

# write_source CONDITION: a program in which n is 1 more than the number of its arguments.
write_source() {
	printf '%s\n' 'int main(int n, char **v)' '{' "	if ($1)" '		n++;' '	return 0;' '}' >a.c
}

# with_notes COMPILER NAME ARGUMENT...: runs it, and leaves NAME.prof and NAME.info.
with_notes() {
	"$1" --coverage -c a.c -o "$2.o" && "$1" --coverage "$2.o" -o "$2" && "./$2" "${@:3}"
	prof-parse "$2.gcda" | prof-cov "$2.gcno" -o "$2.prof"
	prof-fmt -t lcov "$2.prof" -o "$2.info"
}

# with_map NAME ARGUMENT...: the same, and llvm-cov's tracefile is NAME-llvm.info.
with_map() {
	clang-22 "${MAPS[@]}" a.c -o "$1" && LLVM_PROFILE_FILE=$1.profraw "./$1" "${@:2}"
	prof-cov -p "$1.profraw" "$1" -o "$1.prof"
	prof-fmt -t lcov "$1.prof" -o "$1.info"
	llvm-profdata-22 merge "$1.profraw" -o "$1.profdata"
	llvm-cov-22 export -format=lcov -instr-profile "$1.profdata" "$1" >"$1-llvm.info"
}

@test "compilers that took the same outcomes cover no more together, though their orders differ" {
	need gcc-12 clang-22 llvm-cov-22 llvm-profdata-22
	write_source 'n == 1 || n == 5'
	with_notes gcc-12 gcc && with_notes clang-22 notes && with_map map
	equal "$(taken gcc.prof notes.prof)" 1/4
	for ours in gcc.prof gcc.info notes.prof; do
		for other in map.prof map.info map-llvm.info; do
			equal "$(taken "$ours" "$other")" 1/4
		done
	done
}

@test "a line has the branches of the compiler whose runs took the most" {
	records 'a.c line 1 2 0.0:1,0.1:1' 'a.c line 2 1 0.0:0,0.1:1' >gcc.prof
	records 'a.c line 1 1 5.0:1,5.1:0' 'a.c line 2 1 5.0:1,5.1:0' >clang.prof
	equal "$(cat gcc.prof clang.prof | prof-fmt -t lcov | grep ^BRDA | xargs)" \
		'BRDA:1,0,0,1 BRDA:1,0,1,1 BRDA:2,5,0,1 BRDA:2,5,1,0'
}

@test "llvm-cov's tracefile adds to our coverage of another run" {
	need clang-22 llvm-cov-22 llvm-profdata-22
	write_source 'n > 1 && n < 3'
	with_map none && with_map one x
	equal "$(taken none.prof one-llvm.info)" 3/4
	equal "$(taken none.info one-llvm.info)" 3/4
	equal "$(taken none.info one.prof)" 3/4
	equal "$(taken none-llvm.info one-llvm.info)" 3/4
}

@test "conditions that llvm-cov lists in another order are not added to the wrong ones" {
	records 'a.c line 1 1 25.0:1,25.1:0,34.0:0,34.1:1' >ours.prof
	printf '%s\n' SF:a.c FNF:0 DA:1,1 BRDA:1,0,0,0 BRDA:1,0,1,1 BRDA:1,1,2,1 BRDA:1,1,3,0 end_of_record >llvm.info
	equal "$(taken ours.prof llvm.info)" 2/4
}

@test "an outcome that cannot be taken does not come back from llvm-cov's tracefile" {
	records 'a.c line 1 1 2.0:0' >ours.prof
	printf '%s\n' SF:a.c FNF:0 DA:1,1 BRDA:1,0,0,1 BRDA:1,0,1,0 end_of_record >llvm.info
	equal "$(taken ours.prof llvm.info)" 1/1
}

@test "our tracefile adds to GCC's coverage of another run, and lcov's adds to lcov's" {
	need gcc-12 gcov-12 lcov
	write_source 'n > 1'
	with_notes gcc-12 one x
	lcov -q --rc lcov_branch_coverage=1 --gcov-tool gcov-12 -c -d . -o lcov.info
	with_notes gcc-12 none
	equal "$(taken none.prof one.info)" 2/2
	equal "$(taken none.info one.info)" 2/2
	rm one.gcda
	lcov -q --rc lcov_branch_coverage=1 --gcov-tool gcov-12 -c -d . -o lcov-none.info
	equal "$(taken lcov-none.info lcov.info)" 2/2
	lcov -q --rc lcov_branch_coverage=1 -a none.info -a one.info -o sum.info
	equal "$(grep -E '^(TN|BRH)' sum.info | xargs)" 'TN: BRH:2'
}

@test "arcs whose compiler is not known add to no compiler's" {
	records 'a.c line 1 1 3000000000.0:1,3000000000.1:0' >clang.prof
	records 'a.c line 1 1 3000000001.0:1,3000000001.1:0' >gcc.prof
	records 'a.c line 1 1 0.0:0,0.1:1' >older.prof
	printf '%s\n' TN: SF:a.c DA:1,1 BRDA:1,0,0,0 BRDA:1,0,1,1 end_of_record >lcov.info
	for known in clang.prof gcc.prof; do
		equal "$(taken "$known" older.prof)" 1/2
		equal "$(taken "$known" lcov.info)" 1/2
	done
}

@test "our tracefile keeps the compiler of each line's arcs" {
	records 'a.c line 1 1 3000000001.0:1,3000000001.1:0' 'a.c line 2 1 3000000001.0:1,3000000001.1:0' \
		'a.c line 3 1 0.0:0,0.1:1' 'a.c line 4 1 3000000000.0:0,3000000000.1:1' >mixed.prof
	prof-fmt -t lcov mixed.prof -o mixed.info
	equal "$(head -1 mixed.info)" TN:,1=gcc,3=other,4=clang
	equal "$(grep -c '^BRDA:.,0,' mixed.info)" 8
	prof-parse mixed.info | grep ^a.c | same_as grep ^a.c mixed.prof
}

@test "another tool's block is not the column of the same number" {
	records 'a.c line 1 1 5.0:1,5.1:0' >clang.prof
	records 'a.c line 1 1 0.0:1,0.1:0' >gcc.prof
	printf '%s\n' TN: SF:a.c DA:1,1 BRDA:1,5,0,0 BRDA:1,5,1,1 end_of_record >other.info
	equal "$(taken clang.prof other.info)" 1/2
	equal "$(taken clang.prof gcc.prof other.info)" 1/2
}

@test "one tool's tracefiles add, though only one has a second block" {
	printf '%s\n' TN: SF:a.c DA:1,1 BRDA:1,0,0,1 BRDA:1,0,1,0 end_of_record >one.info
	printf '%s\n' TN: SF:a.c DA:1,1 BRDA:1,0,0,0 BRDA:1,0,1,1 BRDA:1,1,0,1 BRDA:1,1,1,0 end_of_record >two.info
	equal "$(taken one.info two.info)" 3/4
}

@test "older streams of tracefiles add to new tracefiles" {
	records '- format line flag:blocks' 'a.c line 1 1 0.0:1,0.1:0,7.0:1,7.1:0' >old.prof
	equal "$(taken old.prof)" 2/4
	printf '%s\n' TN: SF:a.c DA:1,1 BRDA:1,7,0,0 BRDA:1,7,1,1 end_of_record >new.info
	equal "$(taken old.prof new.info)" 3/4
	equal "$(records 'a.c line 1 1 3000000000.0:0,3000000000.1:1' | taken old.prof -)" 2/4
}

@test "the stream says which of GCC's outcomes only an exception takes" {
	need g++-12
	printf '%s\n' 'struct Guard { ~Guard() {} }; void call(int n) { if (n > 5) throw n; }' \
		'int main(int n, char **) { Guard guard;' 'call(n);' '}' >a.cc
	g++-12 --coverage -c a.cc && g++-12 --coverage a.o -o a && ./a
	prof-parse a.gcda | prof-cov a.gcno | awk '$3 == 3 { print $5, $6 }' | sed 's/3000000001/0/g' | same_as echo 0.0:1,0.1:0 throw:0.1
}

@test "a template's conditions, which llvm-cov 19 lists for each instantiation, count once" {
	records 'a.cc line 1 2 - fn:1:_Z1fIdEvv fn:1:_Z1fIiEvv extents:0.1:3' 'a.cc line 2 2 7.0:2,7.1:0' \
		'a.cc line 3 2 7.0:2,7.1:0,9.0:2,9.1:0' 'a.cc line 5 1 7.0:1,7.1:0 fn:1:g extent:0.1:5:g' >ours.prof
	for line in 2 3 5; do
		printf '%s\n' SF:a.cc FNF:0 "DA:$line,2" "BRDA:$line,0,0,1" "BRDA:$line,0,1,0" \
			"BRDA:$line,1,2,0" "BRDA:$line,1,3,1" end_of_record >$line.info
	done
	equal "$(taken ours.prof 2.info)" 5/8
	# Two conditions are not copies of one where we have two as well, or outside the template.
	equal "$(taken ours.prof 3.info)" 5/8
	equal "$(taken ours.prof 5.info)" 5/10
}

@test "a row of -t csv has one tool's branches too" {
	records 'a.c line 9 2 5.0:1,5.1:0,3000000001.0:1,3000000001.1:1' 'a.c line 10 1 -' \
		'b.c uncounted 9 0 0.0:0,0.1:1' >sum.prof
	equal "$(prof-fmt -t csv sum.prof | sed 1d | sort | xargs)" ',line,a.c,10,1,0,0 ,line,a.c,9,2,2,2 ,uncounted,b.c,9,0,2,1'
}

@test "a switch and a condition of two lines have one compiler's outcomes, however they arrive" {
	need gcc-12 clang-22 llvm-cov-22 llvm-profdata-22
	printf '%s\n' 'int main(int n, char **v)' '{' 'switch (n) {' '' 'case 1: return 0;' 'case 2: break;' \
		'default: n++;' '}' 'if (n > 2 &&' 'n < 9)' 'n++;' 'return 0;' '}' >a.c
	with_notes gcc-12 gcc x && with_map map
	equal "$(taken gcc.prof) $(taken map.prof)" '2/7 3/10'
	for files in 'gcc.prof map.prof' 'gcc.info map.info' 'gcc.prof map-llvm.info'; do
		# shellcheck disable=SC2086
		equal "$(taken $files)" 3/10
	done
	./gcc && ./gcc x x && prof-cov -p gcc.gcda gcc.gcno -o gcc.prof
	equal "$(taken gcc.prof) $(taken gcc.prof map.prof)" '6/7 6/7'
	prof-merge gcc.prof map.prof | prof-fmt -o sum.info
	equal "$(taken sum.info)" 6/7
}

@test "the branches on either side of an #else both stay, though each compiler has only one" {
	records 'a.c line 1 1 - fn:1:f' 'a.c line 3 1 3000000001.0:1,3000000001.1:0' >gcc.prof
	records 'a.c line 1 1 - fn:1:f' 'a.c line 5 1 5.0:1,5.1:0' >clang.prof
	equal "$(taken gcc.prof clang.prof)" 2/4
}

@test "a macro's branches count once, though llvm-cov also lists them where it is defined" {
	need clang-22 llvm-cov-22 llvm-profdata-22
	echo '#define ODD(n) ((n) % 2 ? 1 : 0)' >a.h
	printf '%s\n' '#include "a.h"' '#define FEW(n) ((n) > 0 && (n) < 2)' 'int main(int n, char **v)' '{' \
		'n = ODD(n);' 'return FEW(n) * 0;' '}' >a.c
	with_map one && with_map two x
	equal "$(taken one.prof) $(taken one.prof one-llvm.info) $(taken one.info one-llvm.info)" '3/6 3/6 3/6'
	equal "$(taken one.prof two-llvm.info)" 4/6
	prof-cov --empty-profile one -o none.prof
	equal "$(taken none.prof two-llvm.info)" 2/6
	equal "$(prof-fmt -t lcov one-llvm.info | grep -c ^BRDA)" "$(grep -c ^BRDA one-llvm.info)"
}
