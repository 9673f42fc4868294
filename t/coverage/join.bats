#!/usr/bin/env bats
# How prof-cov joins counters to maps, and what it does about those that are damaged or do not fit.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

OBJECTS=$DATA/coverage/objects
COVER=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=.)

# forge CASE: makes the object "forged", and "counters" for it. See forge-map.py.
forge() {
	need python3
	python3 "$TOP/t/coverage/forge-map.py" "$1" forged
	records 'good fe h0000000000000001 - 3' 'odd fe h0000000000000001 - 1,2' >counters
}

# refuses CASE MESSAGE: the map is an error whether it ran or not, or else loses only itself.
refuses() {
	forge "$1"
	run -1 --separate-stderr prof-cov forged <counters
	contains "$stderr" 'error: forged: odd: its map at offset'
	contains "$stderr" "$2"
	lacks "$output" '#prof-1}'
	run -1 prof-cov --empty-profile --functions forged
	prof-cov --failure-mode warn forged <counters 2>warnings |
		is_records '/src/f.c line 1 3 - fn:3:good extent:0.1:3:good' '/src/f.c line 2 3 -' '/src/f.c line 3 3 -'
	contains "$(cat warnings)" "$2"
}

@test "counters need not be summed" {
	prof-parse "$OBJECTS/elf64.proftext" >once
	cat once once | prof-cov "$OBJECTS/elf64.obj" >twice
	prof-cov "$OBJECTS/elf64.obj" <once | prof-scale -w 2 | cmp - twice
	grep -q fn:12:pick twice
}

@test "--empty-profile gives every line the count 0" {
	prof-cov --empty-profile "$OBJECTS/elf64.obj" >lines
	equal "$(awk '$2 == "line" { n++; sum += $4 } END { print n, sum }' lines)" '15 0'
}

@test "a mismatched function never ran as it is now, and the stale profile is named" {
	prof-parse "$OBJECTS/elf64.proftext" | sed '/^pick/s/	h[0-9a-f]*/	h0000000000000bad/' >stale
	run -0 --separate-stderr prof-cov "$OBJECTS/elf64.obj" <stale
	contains "$stderr" 'elf64.proftext: pick: mismatch'
	contains "$stderr" 'rebuilt after that run'
	contains "$output" fn:0:pick
	contains "$output" fn:1:main
	run -0 --separate-stderr prof-cov --as-llvm "$OBJECTS/elf64.obj" <stale
	equal "$stderr" 'prof-cov: warning: 1 functions have mismatched data'
}

@test "a record with too few counters is of another version too" {
	forge few-counters
	run -0 --separate-stderr prof-cov forged <counters
	contains "$stderr" 'forged: odd: mismatch: the profile has too few counters'
	contains "$output" fn:0:odd
}

@test "an unused inline copy draws no warning, and does not hide the used one" {
	need clang++-22
	printf 'inline int f(int n)\n{\nif (n)\nreturn 1;\nreturn 0;\n}\n' >f.h
	printf '#include "f.h"\nint main() { return 0; }\n' >unused.cc
	printf '#include "f.h"\nint main(int n, char **) { return n ? f(0) : 1; }\n' >used.cc
	for name in unused used; do
		clang++-22 "${COVER[@]}" $name.cc -o $name
		LLVM_PROFILE_FILE=runs/$name.profraw ./$name
	done
	run -0 --separate-stderr prof-cov -p runs unused used
	equal "$stderr" ''
	grep '^f\.h' <<<"$output" | is_records 'f.h line 2 1 - fn:1:_Z1fi extent:0.1:6:_Z1fi' \
		'f.h line 3 1 5.0:0,5.1:1' 'f.h line 4 0 -' 'f.h line 5 1 -' 'f.h line 6 1 -'

	# The main of a program that did not run is no mismatch either.
	run -0 --separate-stderr prof-cov -p runs/unused.profraw unused used
	equal "$stderr" ''
	contains "$output" "$(records 'used.cc line 2 0')"
	contains "$output" "$(records 'f.h line 3 0 5.0:0,5.1:0')"
}

@test "of records that differ only in their number of counters, one that ran is counted" {
	forge sound
	records 'odd fe h0000000000000001 - 0,0' 'odd fe h0000000000000001 - 5,6,7' >counters
	run -0 --separate-stderr prof-cov forged <counters
	contains "$output" fn:5:odd
	equal "$stderr" ''
	records 'odd fe h0000000000000001 - 1' >>counters
	run -1 --separate-stderr prof-cov forged <counters
	contains "$stderr" 'forged: odd: the profile does not say which'
}

@test "a small file table cannot resolve to gigabytes of paths" {
	forge long-paths
	run -1 prof-cov forged <counters
	contains "$output" 'the paths pass the limit of 1024 times their stored size'
}

@test "show does not pad its way to a region far past the end of its line" {
	echo 'int f;' >f.c
	records 'f function h0000000000000001 - 1,5,2 files:f.c map:1.1-2.1,1.3-1.4,1.400000000-1.400000002' |
		prof-llvm-cov show --records - -show-regions >listing
	equal "$(grep '\^' listing)" '      ^1'
}

@test "a negative count is 0, with one warning" {
	forge negative
	run -0 --separate-stderr prof-cov forged <counters
	contains "$output" "$(records '/src/f.c line 15 0 -')"
	contains "$stderr" 'forged: odd: a negative count is taken as 0'
	equal "${#stderr_lines[@]}" 1
	prof-cov --as-llvm forged <counters | grep -q '	15	18446744073709551615	'
}

@test "a profile that matches nothing says so" {
	records 'other fe h0000000000000001 - 3' >foreign
	run -1 prof-cov -p foreign "$OBJECTS/elf64.obj"
	contains "$output" 'foreign: nothing matched'
	run -0 prof-cov --failure-mode warn -p foreign "$OBJECTS/elf64.obj"
	contains "$output" 'warning: foreign: nothing matched'
	run -0 --separate-stderr prof-llvm cov report -instr-profile foreign "$OBJECTS/elf64.obj"
	contains "$stderr" 'nothing matched'
	contains "$output" TOTAL
}

@test "samples and coverage records are not counters" {
	run -1 prof-cov "$OBJECTS/elf64.obj" <<<'main sample . 5 1:5'
	contains "$output" 'line 1: expected the counters of an instrumented program, found a sample'
	run -1 prof-cov "$OBJECTS/elf64.obj" <<<'a.c line 1 1 -'
}

@test "a stream that was cut gives no coverage" {
	prof-parse "$OBJECTS/elf64.proftext" | sed '$d' >short
	run -1 prof-cov -o lines "$OBJECTS/elf64.obj" <short
	[ ! -e lines ]
}

@test "deep expressions, and those that share their parts, are evaluated" {
	forge deep
	prof-cov forged <counters | grep -q fn:50001:odd
	forge doubling
	prof-cov forged <counters | grep -q fn:1152921504606846976:odd
}

@test "unsound expressions are refused" {
	refuses too-deep 'expressions nest deeper than the limit'
	refuses expression-loop 'contains itself'
	refuses no-expression 'expected one of 0 expressions'
}

@test "unsound expansions are refused" {
	refuses expansion-loop 'expansions loop'
	refuses expanded-twice 'two of them show file 1'
	refuses expansion-deep 'nest deeper than the limit of 1000'
	refuses no-file 'a file that the function does not have'
}

@test "unsound regions are refused" {
	refuses long-region 'a region ends on line 4000000010, past the limit'
	refuses many-regions regions
	refuses unknown-kind 'expected a known kind of region, found 7'
	refuses cut regions
}

@test "unsound MC/DC decisions are refused" {
	refuses condition-loop 'do not fit together'
	refuses condition-twice 'do not fit together'
	refuses no-room 'no room in the bitmap'
}

@test "a pack expansion has a decision for each of its elements" {
	need clang++-22
	printf '%s\n' 'template <class... T> bool any(T... a) { bool e = false;' \
		'bool d[] = {(e = e || a == 2)...};' 'return e; }' 'int main() { return !any(1, 2, 3); }' >a.cc
	clang++-22 "${COVER[@]}" -fcoverage-mcdc a.cc -o a && ./a
	equal "$(prof-cov --functions -p default.profraw a | grep -o 'vector:[^	]*' | xargs)" \
		'vector:0.1:FF=F vector:1.2:FT=T vector:2:T-=T'
}

@test "a function without a name loses only itself" {
	forge no-name
	run -1 prof-cov forged <counters
	contains "$output" 'the object does not list its name'
	run -0 prof-cov --failure-mode salvage forged <counters
	contains "$output" fn:3:good
}

@test "an older or a newer map is refused by its version" {
	forge version-3
	run -1 prof-cov forged <counters
	contains "$output" 'forged: __llvm_covmap at offset'
	contains "$output" 'a coverage map of version 3 is from LLVM 10 or older'
	forge version-8
	run -1 prof-cov forged <counters
	contains "$output" 'a coverage map of version 8 is too new'
}

@test "the output does not depend on the number of threads" {
	need clang-22
	echo '#define POSITIVE(n) ((n) > 0 ? 1 : 0)' >macro.h
	for unit in 1 2 3; do
		awk -v unit=$unit 'BEGIN { print "#include \"macro.h\""
			for (i = 0; i < 300; i++) print "int f" unit "_" i "(int n) { return POSITIVE(n); }" }' >u$unit.c
	done
	echo 'int f1_0(int), f3_299(int); int main(void) { return f1_0(0) + f3_299(0); }' >main.c
	clang-22 "${COVER[@]}" ./*.c -o program
	./program
	for option in --bare --functions; do
		prof-cov $option -j 1 -p default.profraw program >one
		prof-cov $option -j 4 -p default.profraw program | cmp - one
	done
	prof-cov -j 4 -p default.profraw program | grep '^macro' | is_records 'macro.h line 1 2 -'
}
