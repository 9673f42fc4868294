#!/usr/bin/env bats
# Reading, summing and writing .gcda files.

load ../lib/common
load lib

# without_lists TREE: its records, less the values of sites and GCC 8's histogram.
without_lists() {
	prof-parse "$1" | prof-merge |
		awk '{ for (i = 1; i <= NF; i++) if ($i !~ /^(topn|indirect|bucket-min|bucket-sum|name):/) print $i }'
}

# commonest TREE: each value that makes up most of its site, which is all that GCC acts on.
commonest() {
	prof-parse "$1" | prof-merge | awk '{
		for (i = 6; i <= NF; i++) if (split($i, f, ":") == 3 && sub(/-total$/, "", f[1])) total[f[1], f[2]] = f[3]
		for (i = 6; i <= NF; i++) if (split($i, f, ":") == 4 && 2 * f[3] > total[f[1], int(f[2])])
			print $1, f[1], int(f[2]), f[4]
	}'
}

@test "three trees sum to what libgcov accumulates, for every release of GCC" {
	equal "$(releases gcc | count_lines)" 10
	for release in $(releases gcc); do
		merge_trees "$release" "$GCOV_DATA/$release"/[123]
		without_lists "$release" | same_as without_lists "$GCOV_DATA/$release/all"
		[ "$release" = gcc10 ] || commonest "$release" | same_as commonest "$GCOV_DATA/$release/all"
	done
}

@test "a sum has the same bytes in any order, at once or in stages" {
	for release in $(releases); do
		from=$GCOV_DATA/$release
		prof-parse "$from"/[123] | prof-merge -o sum
		prof-parse "$from"/{3,1,2} | prof-merge | cmp - sum
		prof-parse "$from"/{3,2} | prof-merge | prof-merge <(prof-parse "$from/1") - | cmp - sum
	done
}

@test "a sum keeps every value, and its file the commonest" {
	file='- gcov-file a.gcda build:B22*,00000001,00000001 functions:1 runs:1'
	for n in $(numbers 1 40); do
		records "$file" "a.gcda:1 gcov h0000000100000001 - $n build:B22*,00000001,00000001 sizes:-,-,1 topn:0:$n:$n topn-total:0:$n"
	done | prof-merge -o sum
	equal "$(tr '\t' '\n' <sum | grep -c ^topn:)" 40
	prof-fmt -t gcda -o out sum
	run -0 prof-parse out
	contains "$output" $'topn:0:40:40\ttopn:0.1:39:39'
	contains "$output" $'topn:0.31:9:9\ttopn-total:0:820\ttopn-lost:0'
}

@test "the histogram of a sum of GCC 8 accounts for all its arcs" {
	merge_trees out "$GCOV_DATA"/gcc8/[123]
	prof-parse out/main.gcda | tr '\t' '\n' >fields
	equal "$(awk -F: '$1 == "bucket-sum" { n += $3 } END { print "sum-all:" n }' fields)" "$(grep sum-all fields)"
	contains "$(prof-parse "$GCOV_DATA/gcc8/all")" "$(grep sum-all fields)"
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

@test "the odd file is named, wherever it stands, and left out under --failure-mode" {
	copy_release gcc11
	cp -R 1 old && poke old/work.gcda 44 'AAAA' && rm old/main.gcda
	run -1 prof-parse old 1 2 3
	contains "$output" "old/work.gcda: it is of another build than 1/work.gcda: the functions' checksums"
	merge_trees good 1 2 3
	for trees in 'old 1 2 3' '1 2 old 3'; do
		# shellcheck disable=SC2086 # several trees
		run -0 merge_trees out --failure-mode warn --skipped bad $trees
		equal "$(cat bad)" old/work.gcda
		same_counters out good
	done
	prof-parse --failure-mode warn old 2 | prof-merge -o sum
	prof-parse --failure-mode warn 2 old | prof-merge | cmp - sum
}

@test "runs of two compilations add, but their sum is no compilation's coverage" {
	copy_release gcc12
	merge_trees one 1 2 3
	poke 2/work.gcda 8 'AAAA'
	run -0 merge_trees two 1 2 3
	equal "$output" ''
	cmp <(tail -c +13 one/work.gcda) <(tail -c +13 two/work.gcda)
	contains "$(prof-parse two/work.gcda)" 'build:B22*,00000000,'
	run -1 prof-cov -p two all
	run -1 prof-cov all < <(prof-parse 1 2 3)
}

@test "a tree is not written of two releases, or of two versions of a function" {
	copy_release gcc12
	prof-parse "$GCOV_DATA/gcc11/1" -o other.prof
	poke 2/main.gcda 48 'AAAA'
	prof-parse 2 -o changed.prof
	run -1 prof-fmt -t gcda -o out 1 other.prof
	contains "$output" 'different releases of the compiler'
	run -1 prof-fmt -t gcda -o out 1 changed.prof
	contains "$output" 'different versions of this function'
	[ ! -e out ]
}

@test "a directory that holds a tree for each run is not written as one tree" {
	copy_release gcc12
	mkdir runs && mv 1 2 runs
	run -1 merge_trees out runs
	contains "$output" 'runs of one object; to sum them, name the top of each tree'
	poke runs/2/main.gcda 8 'AAAA' && poke runs/2/work.gcda 8 'AAAA'
	run -1 merge_trees out runs
	# As when a library is compiled twice.
	rm runs/2/main.gcda
	merge_trees out runs
}

@test "a file that is cut anywhere gets an error with its name and an offset" {
	for release in gcc8 gcc16 clang14; do
		file=$GCOV_DATA/$release/1/main.gcda
		for size in $(numbers 2 $(($(wc -c <"$file") / 4 - 1))); do
			head -c $((size * 4)) "$file" >"cut-$release-$size.gcda"
		done
	done
	# Between its functions, clang's file cannot be told from the kernel's, which has no summary.
	for file in cut-clang14-*; do
		[[ $(prof-parse "$file" 2>&1) != *flag:no-summary* ]] || mv "$file" "whole-$file"
	done
	equal "$(printf '%s\n' whole-* | count_lines)" 2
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
	merge_trees out 1
	same_counters out "$GCOV_DATA/gcc12/1"
}
