#!/usr/bin/env bats
# prof-llvm merge and show: the command lines of real callers, and the outcomes that they assume.
# shellcheck disable=SC2154,SC2086
load ../lib/common
load ../lib/instr

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	text :ir f 1 2 1 2 '' idle 1 1 0 >a
	text :ir f 1 2 10 20 >b
	text :ir f 1 2 1 >bad
	printf 'a\nb' >list
	mkdir -p runs/more
	cp a runs/a.profclangr
	cp b runs/more/b
}

# merges RECORD...: each line of arguments on standard input silently writes them to "out".
merges() {
	local arguments
	while read -r arguments; do
		echo "$arguments"
		rm -f out
		run -0 prof-llvm merge $arguments <list
		equal "$output" ""
		contents out | is_records "$@"
	done
}

@test "the ways to name inputs and the output" {
	echo '-o out a "b"' >arguments
	merges "f ir $H1 22 11,22" "idle ir $H1 0 0" <<-EOF
		-o out a b
		-o out -f list
		-o out runs
		-output=out runs/a.profclangr b
		-output out a b
		--output=out --input-files=list --instr --binary
		a -j 1 b -o=out -sparse=false
		@arguments
	EOF
}

@test "the ways to ask for a sparse profile" {
	merges "f ir $H1 22 11,22" <<-EOF
		-o out --sparse a b
		-o out -sparse=true -f list
		-sparse -f list -o out -failure-mode=all
		-f - -sparse -o out
		-j=1 -sparse a b -o out
		-sparse -failure-mode=any a b -o out
	EOF
}

@test "weights" {
	text 3,a b >weights
	merges "f ir $H1 26 13,26" <<-EOF
		-sparse -o out -weighted-input=3,a b
		-sparse -o out -f weights
	EOF
	run -1 prof-llvm merge -o out -weighted-input=0,a
	contains "$output" "positive integer"
}

@test "--function, --no-function and --remapping-file" {
	prof-llvm merge --function='^i' a -o out
	contents out | is_records "idle ir $H1 0 0"
	prof-llvm merge --no-function='^i' a -o out
	contents out | is_records "f ir $H1 2 1,2"
	echo 'f g' >map
	prof-llvm merge --remapping-file=map b -o out
	contents out | is_records "g ir $H1 20 10,20"
}

@test "the output may be an input, named or in a directory" {
	prof-llvm merge -sparse a -o out
	prof-llvm merge -sparse b out -o out
	contents out | is_records "f ir $H1 22 11,22"
	prof-llvm merge -sparse -o runs/out runs
	prof-llvm merge -sparse -o runs/out runs
	contents runs/out | is_records "f ir $H1 22 11,22"
	cp a runs/later
	prof-llvm merge -sparse -o runs/out runs
	prof-llvm merge -sparse -o all a a b
	cmp all runs/out
	rm runs/later
	run -1 prof-llvm merge -sparse -o runs/out runs
	cmp all runs/out
}

@test "equal input gives equal bytes, in ten processes at once, and merging again changes nothing" {
	local pids=() pid
	for i in {1..10}; do
		prof-llvm merge -o "out$i" "$DATA"/demo/*.profraw &
		pids+=($!)
	done
	for pid in "${pids[@]}"; do wait "$pid"; done
	prof-llvm merge -o again out1
	for i in {1..10}; do cmp again "out$i"; done
}

@test "a profile may come on standard input" {
	prof-llvm merge - -o out <b
	contents out | is_records "f ir $H1 20 10,20"
}

@test "show -topn has the line that Chromium reads" {
	prof-llvm merge -o out a b
	prof-llvm show -topn 1000 out >report
	grep -qx 'Maximum internal block count: 22' report
	prof-llvm show -topn 1000 out -o written
	cmp report written
}

@test "the kind of profile is worked out" {
	text main:10:1 ' 1: 10' >sample.profraw
	prof-llvm merge -o guessed sample.profraw
	prof-llvm merge -o told --sample sample.profraw
	cmp guessed told
}

@test "one bad input: a warning, an error, and no output" {
	run -1 prof-llvm merge a bad -o out
	[[ ${lines[0]} == "warning: bad"* ]] || fail "found: $output"
	equal "${lines[1]}" "error: no profile can be merged"
	[ ! -e out ]
}

@test "modes all and warn pass over a bad input" {
	for mode in all warn; do
		run -0 prof-llvm merge -failure-mode=$mode bad b -o out
		[[ $output == "warning: bad"* ]] || fail "found: $output"
		contents out | is_records "f ir $H1 20 10,20"
	done
	run -1 prof-llvm merge -failure-mode=all bad -o out
	run -0 prof-llvm merge -failure-mode=warn bad -o out
	contents out | is_records
}

@test "a zero-length input gives an empty profile that any release reads" {
	: >empty
	run -0 prof-llvm merge empty -o out
	equal "$output" ""
	equal "$(version_of out)" 7
	prof-llvm --llvm 22 merge empty -o out
	[ "$(wc -c <out)" -eq 560 ]
}

@test "a missing input and an empty list are errors" {
	for mode in any warn; do
		run -1 prof-llvm merge -failure-mode=$mode a missing -o out
		equal "$output" "error: missing: No such file or directory"
	done
	: >list
	run -1 prof-llvm merge -f list -o out
	equal "$output" "error: no input files specified. See prof-llvm merge -help"
	[ ! -e out ]
}

@test "an overflow is reported in lower case, with status 0" {
	text :ir f 1 2 18446744073709551610 0 >big
	run -0 prof-llvm merge b big -o out
	equal "${lines[0]}" "big: f: counter overflow"
}

@test "of two shapes the earlier stays, with a warning and a hint" {
	text :ir f 1 1 999 >other
	run -0 prof-llvm merge b other -o out
	equal "${lines[0]}" "other: f: function basic block count change detected (counter mismatch)"
	equal "${#lines[@]}" 2
	contents out | is_records "f ir $H1 20 10,20"
}

@test "a size repeated at a memop site is an 'invalid profile created', and is written" {
	text :ir f 1 1 1 1 1 1 2 8:4 8:2 >twice
	run -0 prof-llvm merge twice -o out
	contains "$output" "warning: "
	contains "$output" "invalid profile created"
	[ -s out ]
}

@test "front-end and IR profiles do not merge" {
	run -1 prof-llvm merge "$REAL"/{fe,ir}-22.profraw -o out
	[ ! -e out ]
}

@test "misuse has status 1" {
	for arguments in '' frobnicate 'merge -j1 a -o out' 'merge --bogus a -o out' 'merge a -o' \
		'merge -failure-mode=some a -o out' show 'show a b' 'show missing'; do
		run -1 prof-llvm $arguments </dev/null
	done
}

@test "--version names an LLVM version, which the program's name may choose" {
	ln -s "$BUILD/prof-llvm" llvm-profdata-19
	for arguments in --version -version 'merge --version'; do
		run -0 --separate-stderr prof-llvm $arguments
		contains "$output" "LLVM version 22"
		run -0 --separate-stderr ./llvm-profdata-19 $arguments
		contains "$output" "LLVM version 19"
	done
}

@test "as llvm-profdata-N it writes for LLVM N, and finds its filters without PATH" {
	for pair in :7 -14:7 -16:9 -19:12 -22:13; do
		ln -s "$BUILD/prof-llvm" "llvm-profdata${pair%:*}"
		env PATH=/nonexistent "./llvm-profdata${pair%:*}" merge a -o out
		equal "$(version_of out)" "${pair#*:}"
	done
}

@test "no shell sees the file names" {
	# shellcheck disable=SC2016
	local name='a $(b); "c" *'
	cp b "$name"
	prof-llvm merge "$name" -o "$name.out"
	contents "$name.out" | is_records "f ir $H1 20 10,20"
}

@test "--explain prints a pipeline that does the same" {
	cp b "it's b"
	prof-llvm merge --explain -sparse a -weighted-input="2,it's b" -o out >script
	[ ! -e out ]
	sh script
	prof-llvm merge -sparse a -weighted-input="2,it's b" -o direct
	cmp out direct
}

@test "it fails if a filter fails or is missing" {
	mkdir bin
	cp "$BUILD"/prof-{llvm,parse,grep,fmt} bin
	run -1 bin/prof-llvm merge --function=f a -o out
	contains "$output" prof-merge
	text '#!/bin/sh' 'cat >/dev/null' 'exit 3' >bin/prof-merge
	chmod +x bin/prof-merge
	run -1 bin/prof-llvm merge --function=f a -o out
	[ ! -e out ]
}

@test "each option of llvm-profdata is taken, or is refused by name and listed in the manual" {
	need llvm-profdata-22
	local unknown='Unknown command line argument'
	run -1 prof-llvm merge --explain --no-such-option
	contains "$output" "$unknown"
	for command in merge show overlap order; do
		llvm-profdata-22 $command --help-hidden | sed -n 's/^  *--\([a-z][a-z0-9-]*\).*/\1/p' >options
		grep -qx output options
		while read -r option; do
			run prof-llvm $command --explain "--$option" </dev/null
			[[ $status == [01] && -n $output ]] || fail "$command --$option: status $status: $output"
			[[ $output != *"$unknown"* ]] ||
				{ contains "$output" "'--$option'" && grep -Eq "^.Fl -$option( |$)" "$TOP/man/prof-llvm.1"; }
		done <options
	done
}

@test "a change of layout keeps the first of two versions of a function" {
	printf 'f:200:200\n 1: 200\n !CFGChecksum: 2\n' >first
	printf 'f:10:1\n 1: 10\n !CFGChecksum: 1\n' >second
	for layout in nest flat; do
		prof-llvm merge --sample --text --convert-sample-profile-layout=$layout first second |
			diff first -
	done
}
