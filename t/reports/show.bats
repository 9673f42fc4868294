#!/usr/bin/env bats
# The show report of instrumentation profiles.
# shellcheck disable=SC2154,SC2086
load ../lib/common
load ../lib/instr

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	marked "- format ir" "- binary-id 0a0b" "- trace main,f" \
		"main ir $H1 90 1,90 sites:icall:1 sites:memop:1 icall:0:30:f icall:0:10:g memop:0:5:8" \
		"f ir $H2 30 30" "g ir $H2 0 0,0" >in
}

# same_as_llvm FILE...: for each line of options on standard input.
same_as_llvm() {
	need llvm-profdata-22
	local options file
	while read -r options; do
		for file; do
			echo "$options $file"
			prof-llvm show $options "$file" | same_as llvm-profdata-22 show $options "$file"
		done
	done
}

@test "the summary is the default" {
	prof-fmt in | diff - <(text \
		"Instrumentation level: IR  entry_first = 0  instrument_loop_entries = 0" \
		"Total functions: 3" "Maximum function count: 30" "Maximum internal block count: 90" \
		"Total number of blocks: 5" "Total count: 121")
}

@test "functions, counts and values" {
	run -0 prof-fmt --function ai --counts --call-targets --memop-sizes in
	contains "$output" $'  main:\n    Hash: 0x0000000000000001\n    Counters: 2'
	contains "$output" "Block counts: [1, 90]"
	contains "$output" "[  0, f,         30 ] (75.00%)"
	contains "$output" "[  0,    8,          5 ] (100.00%)"
	contains "$output" "Functions shown: 1"
}

@test "the hottest, the covered and those below a cutoff" {
	run -0 prof-fmt --top 2 in
	contains "$output" $'  main, max count = 90\n  f, max count = 30'
	equal "$(prof-fmt --covered in | xargs)" "main f"
	run -0 prof-fmt --value-cutoff 31 --below-cutoff in
	contains "$output" "  f: (Max = 30 Sum = 30)"
	lacks "$output" main
}

@test "traces, binary ids and the detailed summary" {
	run -0 prof-fmt --traces --binary-ids --detailed-summary --cutoffs 500000 in
	contains "$output" $'Binary IDs: \n0a0b'
	contains "$output" $'(weight=1 count=2):\n    main\n    f'
	contains "$output" "with count >= 90 account for 50% of the total counts"
}

@test "records are shown as they arrive, unsummed" {
	run -0 prof-fmt in in
	contains "$output" "Total functions: 6"
}

@test "a profile of CS records alone says so" {
	prof-parse "$REAL/cs-22.profraw" >in
	run -0 prof-fmt in
	contains "$output" --cs
	run -0 prof-fmt --cs in
	lacks "$output" "Total functions: 0"
}

@test "every mode is shown as llvm-profdata shows it" {
	same_as_llvm "$REAL"/*-22.profraw <<-EOF
		--all-functions --counts --ic-targets --memop-sizes --show-vtables --binary-ids
		--showcs --all-functions --detailed-summary --temporal-profile-traces
	EOF
}

@test "every option shows what llvm-profdata shows" {
	need llvm-profdata-22
	llvm-profdata-22 merge "$REAL"/{ir,cs}-22.profraw -o indexed
	same_as_llvm indexed "$REAL/fe-22.proftext" <<-EOF
		--function=op_ --counts
		--topn=3
		--value-cutoff=1000 --all-functions
		--value-cutoff=1000 --list-below-cutoff
		--detailed-summary --detailed-summary-cutoffs=100000,999999
		--showcs --detailed-summary --topn=2
		--covered
		--all-functions --counts --text
		--profile-version --binary-ids
	EOF
}
