#!/usr/bin/env bats
# Reading, summing and writing .gcda files.

load ../lib/common
load lib

@test "three trees sum to the very bytes that libgcov accumulates, for every release of GCC" {
	equal "$(releases gcc | count_lines)" 10
	for release in $(releases gcc); do
		merge_trees "$release" "$GCOV_DATA/$release"/[123]
		same_counters "$release" "$GCOV_DATA/$release/all"
	done
}

@test "prof-merge sums them just as prof-parse does" {
	for release in $(releases gcc); do
		for run in 1 2 3; do
			prof-parse "$GCOV_DATA/$release/$run"
		done | prof-merge | prof-fmt -t gcda -o "$release"
		same_counters "$release" "$GCOV_DATA/$release/all"
	done
}

@test "the samples hold every kind of counter, and sites that lose values" {
	prof-parse "$GCOV_DATA/gcc16/all" >stream
	for tag in interval pow2 topn topn-lost indirect average ior time conditions paths; do
		grep -q "	$tag:" stream || fail "no $tag"
	done
	prof-parse "$GCOV_DATA/gcc12-s390x/all" >stream
	grep -q 'flag:big-endian' stream
}

@test "every file comes back from the stream unchanged" {
	for release in $(releases); do
		merge_trees "$release" "$GCOV_DATA/$release/all"
		same_counters "$release" "$GCOV_DATA/$release/all"
	done
}

@test "clang's counters add, and every file counts every run" {
	for release in $(releases clang); do
		prof-parse "$GCOV_DATA/$release"/[123] --gcno "$GCOV_DATA/$release/all" >sum
		prof-parse "$GCOV_DATA/$release/all" | grep '	gcov	' | same_as grep '	gcov	' sum
		equal "$(grep -c 'gcov-file.*runs:3' sum)" 2
	done
}

@test "a weight is as many runs" {
	for release in gcc8 gcc9 gcc12 gcc16 clang22; do
		one=$GCOV_DATA/$release/1
		merge_trees "weighted-$release" -w "3,$one"
		merge_trees "repeated-$release" "$one" "$one" "$one"
		same_counters "weighted-$release" "repeated-$release"
	done
}

@test "a file is named by its path below the operand, or by its own name" {
	copy_release gcc12
	mkdir -p tree/sub && cp 1/main.gcda tree/sub
	contains "$(prof-parse tree/)" $'\nsub/main.gcda:108032747\tgcov\t'
	contains "$(prof-parse tree/sub/main.gcda)" $'\nmain.gcda:108032747\tgcov\t'
	gzip tree/sub/main.gcda
	merge_trees out tree
	cmp out/sub/main.gcda 1/main.gcda
	contains "$(prof-parse --info 1/main.gcda)" $'gcda\t12\tgcov'
}

@test "a function that was left out keeps its position, and sums with a file that has it" {
	copy_release gcc12
	prof-parse --gcno all 1 | prof-grep -v square | prof-fmt -t gcda -o some
	prof-parse --gcno all some 2 >sum
	prof-parse --gcno all 2 | grep square | cut -f 1-6 >expected
	grep square sum | cut -f 1-6 | same_as cat expected
	grep -q 'work.gcda.*functions:7	runs:2' sum
}

@test "a file of another build is named, and left out under --failure-mode" {
	copy_release gcc12
	cp -R 1 old && poke old/work.gcda 8 'AAAA' && rm old/main.gcda
	run -1 prof-parse old 1 2 3
	contains "$output" 'old/work.gcda: it is of another build than 1/work.gcda'
	run -0 merge_trees out --failure-mode warn --skipped bad old 1 2 3
	equal "$(cat bad)" old/work.gcda
	same_counters out all
}

@test "so is one whose functions have other checksums" {
	copy_release gcc11
	poke 2/main.gcda 44 'AAAA'
	run -1 prof-parse 1 2
	contains "$output" "2/main.gcda: it is of another build than 1/main.gcda: the functions' checksums"
}

@test "streams of two builds stay apart, and a file gets the one that ran most" {
	copy_release gcc12
	prof-parse "$GCOV_DATA/gcc11/1" -o other.prof
	prof-parse 1 2 3 -o ours.prof
	run -0 prof-merge other.prof ours.prof -o both.prof
	contains "$output" 'work.gcda: another build, B22*'
	equal "$(grep -c '^main.gcda' both.prof)" 2
	run -0 prof-fmt -t gcda -o out both.prof
	contains "$output" 'keeps the build that ran most often'
	same_counters out all
}

@test "a file that is cut anywhere gets an error with its name and an offset" {
	for release in gcc8 gcc16 clang14; do
		file=$GCOV_DATA/$release/1/main.gcda
		for size in $(numbers 2 $(($(wc -c <"$file") / 4 - 1))); do
			head -c $((size * 4)) "$file" >"cut-$release-$size.gcda"
		done
	done
	run -0 prof-parse -v --failure-mode warn cut-*.gcda
	equal "$(grep -c 'cut-.*\.gcda: .* at offset [0-9]' <<<"$output")" "$(printf '%s\n' cut-* | count_lines)"
}

@test "salvage keeps the functions before a cut" {
	cut_short 30 "$GCOV_DATA/gcc12/1/work.gcda" >work.gcda
	run -0 prof-parse --failure-mode salvage work.gcda
	equal "$(grep -c '^work.gcda:' <<<"$output")" 6
}

@test "other versions and other files are refused by name" {
	copy_release gcc12
	poke 1/main.gcda 4 '*19B' && poke 2/main.gcda 4 '*57A'
	run -1 prof-parse 1
	contains "$output" '1/main.gcda: header at offset 4: unsupported version: expected GCC 8 to 16, found GCC 19'
	run -1 prof-parse 2
	contains "$output" 'found GCC 7'
	run -1 prof-parse all/main.gcno
	contains "$output" 'a .gcno file, which has no counts'
	run -1 prof-merge <(prof-parse 3) <(prof-parse "$DATA/demo/clang22.profraw")
	contains "$output" 'cannot be mixed'
}

@test "no path in a stream leads out of the directory" {
	mkdir -p elsewhere out && ln -s ../elsewhere out/link
	prof-parse "$GCOV_DATA/gcc12/1" >stream
	for path in ../work.gcda a/../../work.gcda "$PWD/elsewhere/work.gcda" link/work.gcda %2e%2e/work.gcda; do
		sed "s,work.gcda,$path," stream >moved
		run -1 prof-fmt -t gcda -o out moved
		contains "$output" 'will not write'
	done
	equal "$(find . -type f | sort | xargs)" './moved ./stream'
}

@test "a link in the place of a file is replaced, not followed" {
	mkdir out && echo precious >target && ln -s ../target out/main.gcda
	merge_trees out "$GCOV_DATA/gcc12/all"
	same_counters out "$GCOV_DATA/gcc12/all"
	equal "$(cat target)" precious
}

@test "a failed write leaves the old tree as it was" {
	copy_release gcc16
	prof-parse all -o stream
	cp -R 1 out
	run -1 bash -c 'ulimit -f 1 && prof-fmt -t gcda -o out stream'
	contains "$output" 'out/work.gcda: File too large'
	diff -r 1 out
	run -1 bash -c 'sed 5q stream | prof-fmt -t gcda -o new/tree'
	[ ! -e new ]
}

@test "-t gcda needs a directory, and whole records" {
	prof-parse "$GCOV_DATA/gcc12/1" -o stream
	run -2 prof-fmt -t gcda stream
	contains "$output" 'name its directory with -o'
	run -1 prof-fmt -t gcda -o out <(grep -v gcov-file stream)
	contains "$output" 'need a gcov-file record'
	run -1 prof-fmt -t gcda -o out <(sed 's/	sizes:[^	]*//' stream)
	contains "$output" 'main.gcda:108032747: its sizes field has no room for time:0'
}

@test "top, grep, diff and overlap show functions by name when the .gcno files are at hand" {
	copy_release gcc12
	contains "$(prof-fmt -t top 1)" 'work.gcda:1766846873'
	contains "$(prof-fmt -t top all)" $'\twork\n'
	prof-parse --gcno all 1 | prof-grep -x square | cut -f 1,2 | grep -c '	gcov$' | same_as echo 1
	contains "$(prof-diff 1 all)" $'\tsquare'
	contains "$(prof-overlap --function square 1 all)" 'Function: square'
}

@test "static functions of one name are told apart by their files" {
	run -0 prof-fmt -t top "$GCOV_DATA/clang22/all"
	contains "$output" main.gcda:helper
	contains "$output" work.gcda:helper
}

@test "two files joined by cat are refused, but the end of an older file is passed over" {
	copy_release gcc12
	cat 1/main.gcda 2/main.gcda >main.gcda
	run -1 prof-parse main.gcda
	contains "$output" 'another .gcda file starts here'
	tail -c 20 2/main.gcda >>1/main.gcda
	merge_trees out 1 2 3
	same_counters out all
}
