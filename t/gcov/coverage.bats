#!/usr/bin/env bats
# prof-cov on .gcno files.

load ../lib/common
load lib

# The records, without what the expected lines lack: extents, conditions and the branches' compiler.
lines_of() {
	prof-cov --bare --compilation-dir . "$@" |
		sed -E -e 's/	(extents?|condition):[^	]*//g' -e 's/300000000[0-2]/0/g'
}

# any_order RELEASE: llvm-cov lists outcomes in the file's order, so clang's are sorted by count.
any_order() {
	awk -F'\t' -v OFS='\t' -v release="$1" 'release ~ /^clang/ && $5 != "-" {
		n = split($5, counts, /,?0\.[0-9]+:/)
		for (i = 2; i <= n; i++) print $1, $3, counts[i]
		$5 = ""
	} { print }' | sort
}

@test "lines, branches and functions are those of each release's gcov" {
	for release in $(releases); do
		prof-parse "$GCOV_DATA/$release"/[123] | lines_of "$GCOV_DATA/$release/all" |
			any_order "$release" >found
		any_order "$release" <"$GCOV_DATA/$release/lines" | cmp - found
	done
}

@test "runs that went one way cover one outcome, whichever compilers made them" {
	need gcc-12 clang-16 clang-22
	printf '%s\n' 'int f(int a)' '{' 'if (!a)' 'return 2;' 'return 0;' '}' 'int main(void) { f(0); }' >a.c
	for cc in gcc-12 clang-16 clang-22; do
		$cc --coverage -c a.c -o $cc.o && $cc --coverage $cc.o -o $cc && ./$cc
		prof-cov -p $cc.gcda $cc.gcno -o $cc.prof
		prof-fmt -t lcov $cc.prof -o $cc.info
	done
	records "$PWD/a.c line 3 1 0.0:0,0.1:1" >unknown.prof
	for pair in 'clang-16.prof clang-22.prof' 'gcc-12.info clang-22.info' 'unknown.prof gcc-12.prof'; do
		# shellcheck disable=SC2086
		equal "$(prof-merge $pair | prof-fmt -t lcov | grep '^BR[FH]' | xargs)" 'BRF:2 BRH:1'
	done
}

@test "trees are matched from any depth, and need not be summed" {
	copy_release gcc12
	mkdir runs && mv 1 2 3 runs
	prof-parse runs | lines_of all/main.gcno all/work.gcno | same_as cat lines
	prof-parse runs/* | lines_of . | same_as cat lines
	mv all/work.gcda 'all/#home#me#work.gcda'
	lines_of -p all all | same_as cat lines
}

@test "a unit without a .gcda file never ran" {
	copy_release gcc12
	lines_of -p all/main.gcda all >found
	grep '^main' found | same_as grep '^main' lines
	equal "$(grep '^work' found | cut -f 3,4 | xargs)" "$(awk '/^work/ { print $3, 0 }' lines | xargs)"
}

@test "objects of one name and stamp are told apart by their directories" {
	copy_release gcc12
	mkdir -p obj/sub && cp all/main.gcno obj && cp all/main.gcno all/main.gcda obj/sub
	prof-parse obj | lines_of obj | grep fn: | is_records 'main.c line 12 3 - fn:3:main'
}

@test "stale counters are named, and follow --failure-mode" {
	copy_release gcc12
	poke all/work.gcda 8 AAAA
	run -1 lines_of -p all all
	contains "$output" 'all/work.gcno: stamp mismatch: all/work.gcda is of another build'
	lines_of --failure-mode warn -p all all | same_as grep '^main' lines
}

@test "counters of another program are an error" {
	cp "$GCOV_DATA/gcc12/1/main.gcda" other.gcda
	run -1 lines_of -p other.gcda "$GCOV_DATA/gcc12/all"
	contains "$output" 'nothing matched'
	run -1 lines_of -p "$DATA/demo/clang22.profraw" "$GCOV_DATA/gcc12/all"
	contains "$output" 'nothing matched'
}

@test "a cut or foreign .gcno file gets an error with its name and an offset" {
	copy_release gcc16
	prof-parse all -o stream
	for size in 6 30 101 1000; do
		head -c $size "$GCOV_DATA/gcc16/all/work.gcno" >all/work.gcno
		run -1 lines_of all <stream
		[[ $output == *all/work.gcno:*offset\ [0-9]* ]]
	done
	echo 'some notes' >all/work.gcno
	run -1 lines_of all <stream
	contains "$output" 'all/work.gcno: header at offset 0: expected the magic number of a .gcno'
}

@test "a .gcno file that is cut between a function's arcs and its lines is an error" {
	copy_release gcc11
	# The records of GCC 11 are whole words, so od shows the first tag of lines as one.
	word=$(od -An -v -tx1 all/main.gcno |
		awk '{ for (i = 1; i < NF; i += 4) if (++n && !at && $i $(i+1) $(i+2) $(i+3) == "00004501") at = n }
			END { print at }')
	head -c $((4 * (word - 1))) all/main.gcno >main.gcno
	run -1 lines_of --empty-profile main.gcno
	contains "$output" 'cut short: the file ends before the lines of'
}
