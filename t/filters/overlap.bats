#!/usr/bin/env bats
load ../lib/common

H=h0000000000000001
CS=h1000000000000001

# figures ARGUMENT...: the whole program's MEASURE=VALUE, on one line.
figures() {
	prof-overlap -t tsv "$@" | awk '$1 == "-" { print $4 "=" $5 }' | xargs
}

drifted() {
	records "f ir $H - 60,20 sites:icall:1 icall:0:30:x icall:0:10:y" "g ir $H - 15" \
		"gone ir $H - 5" >base
	records "f ir $H - 40,100 sites:icall:1 icall:0:5:y icall:0:5:z" "g ir $H - 20,20" \
		"new ir $H - 20" >later
}

@test "the report counts matched, mismatched and new functions" {
	drifted
	prof-overlap --function f base later | diff - <(
		cat <<-'EOF'
			Function level:
			  Function: f (Hash=1)
			  # of edge counters overlap: 2
			  Edge profile overlap: 53.571%
			  Edge profile base count sum: 80
			  Edge profile test count sum: 140
			  IndirectCall profile overlap: 25.000%
			  IndirectCall profile base count sum: 40
			  IndirectCall profile test count sum: 10
			Profile overlap information for base_profile: base and test_profile: later
			Program level:
			  # of functions overlap: 1
			  # of functions mismatch: 1
			  # of functions only in test_profile: 1
			  Edge profile overlap: 40.000%
			  Mismatched count percentage (Edge): 20.000%
			  Percentage of Edge profile only in test_profile: 10.000%
			  Edge profile base count sum: 100
			  Edge profile test count sum: 200
			  IndirectCall profile overlap: 25.000%
			  Mismatched count percentage (IndirectCall): 0.000%
			  Percentage of IndirectCall profile only in test_profile: 0.000%
			  IndirectCall profile base count sum: 40
			  IndirectCall profile test count sum: 10
		EOF
	)
}

@test "the table has five columns, and names functions as the stream does" {
	records "a%20b ir $H - 1,3" >base
	records "a%20b ir $H - 5,5" | prof-overlap -t tsv --value-cutoff 5 base - | is_records \
		"a%20b ir $H edge.counters 2" "a%20b ir $H edge.overlap 75.000" \
		"a%20b ir $H edge.base-sum 4" "a%20b ir $H edge.test-sum 10" \
		'- program . functions.both 1' '- program . edge.overlap 75.000' \
		'- program . edge.base-sum 4' '- program . edge.test-sum 10'
	run -0 prof-overlap --value-cutoff 4 base base
	lacks "$output" 'Function level'
}

@test "--fail-under sets the status, and the report is still written" {
	drifted
	run -0 prof-overlap --fail-under 40 base later
	run -1 prof-overlap --fail-under 40.001 base later -o report
	contains "$output" 'agree to 40.000%, which is under 40.001%'
	contains "$(cat report)" 'overlap: 40.000%'
	records "f ir $H - 1,1,1,1,1,1,1,1,1,1" >tenths
	run -0 prof-overlap --fail-under 100 tenths tenths
}

@test "streams are summed, except the test under --first" {
	records "f ir $H - 1,1" >base
	records "f ir $H - 3,0" "f ir $H - 0,3" >later
	contains "$(figures base later)" 'functions.both=1 edge.overlap=100.000'
	contains "$(figures later base)" 'functions.both=1 edge.overlap=100.000'
	contains "$(figures --first base later)" 'functions.both=2 '
	contains "$(figures --first later base)" 'functions.both=1 edge.overlap=100.000'
}

@test "of two shapes the hottest is compared, or the first" {
	records "f ir $H - 1" "f ir $H - 5,5" >base
	records "f ir $H - 1,1" >later
	run -0 figures base later
	contains "$output" 'counter mismatch'
	contains "$output" edge.overlap=100.000
	run -0 figures --first base later
	contains "$output" 'counter mismatch'
	contains "$output" functions.mismatched=1
}

@test "--cs chooses the records, and only --first scores the others too" {
	records "f ir $H - 1,1" "f cs $CS - 4,0" >base
	records "f ir $H - 1,1" "f cs $CS - 1,3" >later
	contains "$(figures base later)" edge.overlap=100.000
	contains "$(figures --cs base later)" edge.overlap=25.000
	contains "$(figures --cs --first base later)" edge.overlap=75.000
}

@test "functions and targets match their MD5s, and sites and kinds stay apart" {
	local sites='sites:icall:2 sites:memop:1'
	records "main ir $H - 1 $sites icall:0:1:main icall:1:3:x memop:0:1:8 memop:0:1:16" >base
	records "%hdb956436e78dd5fa ir $H - 1 $sites icall:0:1:%hdb956436e78dd5fa icall:0:1:x memop:0:7:8" >later
	run -0 figures base later
	contains "$output" edge.overlap=100.000
	contains "$output" icall.overlap=25.000
	contains "$output" memop.overlap=50.000
}

@test "a profile without counts has no overlap" {
	records "f ir $H - 0" >zero
	records "f ir $H - 1" >one
	run -0 prof-overlap one zero
	equal "$output" 'Sum of edge counts for profile zero is 0.'
	run -1 prof-overlap --fail-under 1 zero one
}

@test "bad operands are refused" {
	records "f ir $H - 1" >instr
	records 'f sample . 1 1:1' >sample
	run -2 prof-overlap instr
	run -2 prof-overlap - -
	run -1 prof-overlap instr missing
	run -1 prof-overlap instr sample
	contains "$output" 'sample: expected instrumentation records, found sample records'
	run -1 prof-overlap --first instr sample
	run -1 prof-overlap --kind sample instr instr
	run -1 prof-overlap instr - -o out <<<'#prof-1{'
	[ ! -e out ]
}

@test "prof-llvm overlap prints what llvm-profdata does" {
	need llvm-profdata-22
	drifted
	prof-fmt -t text base -o base.proftext
	prof-fmt -t indexed later -o later.profdata
	for option in --instr --function=f --value-cutoff=0 --value-cutoff=101; do
		prof-llvm overlap $option base.proftext later.profdata |
			same_as llvm-profdata-22 overlap $option base.proftext later.profdata
	done
	run -1 prof-llvm overlap base.proftext
}

@test "--kind takes pgo, as in the other filters" {
	records 'f ir h0000000000000001 - 6,4' >in
	prof-overlap --kind pgo in in | same_as prof-overlap in in
}
