#!/usr/bin/env bats
load ../lib/common

drifted() {
	records 'main sample . 80 1:40,2:20' 'main sample 3:leaf 20 1:20' 'old sample . 20 1:20' >base
	records 'main sample . 160 1:80' 'main sample 3:leaf 40 1:40' 'main sample 3:other 40 1:40' \
		'new sample . 40 1:40' >later
}

@test "lines match by inline path, and functions are weighted" {
	drifted
	prof-overlap --hot-count 40 --value-cutoff 0 base later | diff - <(
		cat <<-'EOF'
			Profile overlap information for base_profile: base and test_profile: later
			Program level:
			  Whole program profile similarity: 60.000%
			  Whole program sample overlap: 25.000%
			    percentage of samples unique in base profile: 40.000%
			    percentage of samples unique in test profile: 40.000%
			    total samples in base profile: 100
			    total samples in test profile: 200
			  Function overlap: 33.333%
			    overlap functions: 1
			    functions unique in base profile: 1
			    functions unique in test profile: 1
			  Hot-function overlap: 50.000%
			    overlap hot functions: 1
			    hot functions unique in base profile: 0
			    hot functions unique in test profile: 1
			  Hot-block overlap: 25.000%
			    overlap hot blocks: 1
			    hot blocks unique in base profile: 0
			    hot blocks unique in test profile: 3
			Function-level details:
			Base weight    Test weight    Similarity   Overlap   Base unique   Test unique   Base samples   Test samples   Function name
			80.00%         80.00%         75.00%       33.33%    25.00%        25.00%        80             160            main
			0.00%          20.00%         0.00%        0.00%     0.00%         100.00%       0              40             new
		EOF
	)
}

@test "the cutoff lists the functions that differ, and the gate tests similarity" {
	drifted
	contains "$(prof-overlap --similarity-cutoff 750001 base later)" main
	run -0 prof-overlap --similarity-cutoff 750000 base later
	lacks "$output" main
	run -0 prof-overlap --fail-under 60 base later
	run -1 prof-overlap --fail-under 61 base later
}

@test "contexts are matched and named whole" {
	records 'bar context ^2:foo,^3.1:main 10 1:10' 'bar context ^4:main 10 1:10' >base
	records 'bar context ^2:foo,^3.1:main 10 1:10' 'bar context ^5:main 10 1:10' >later
	run -0 prof-overlap --function '@ foo' base later
	contains "$output" 'similarity: 50.000%'
	contains "${lines[${#lines[@]} - 1]}" ' main:3.1 @ foo:2 @ bar'
	prof-overlap -t tsv --function foo base later | grep similarity | is_records \
		'- program . samples.similarity 50.000' 'bar context ^2:foo,^3.1:main samples.similarity 100.000'
}

@test "the hot threshold is found from summed contexts, unless --context-summary" {
	records 'f context ^1:a 500 1:500' 'f context ^1:b 500 1:500' >contexts
	contains "$(prof-overlap contexts contexts)" 'overlap hot blocks: 0'
	contains "$(prof-overlap --context-summary contexts contexts)" 'overlap hot blocks: 2'
}

@test "sums saturate, or under --first wrap" {
	records 'f sample . 1 1:18446744073709551615,2:3' >huge
	contains "$(prof-overlap huge huge)" 'base profile: 18446744073709551615'
	contains "$(prof-overlap --first huge huge)" 'samples in base profile: 2'
}

@test "checksums do not matter, and a name matches its MD5 unless --first" {
	records 'main sample+probe . 5 1:5 cfg:h0000000000000001' >base
	records '%hdb956436e78dd5fa sample+probe . 5 1:5 cfg:h0000000000000002' >later
	run -0 prof-overlap --fail-under 100 base later
	contains "$(prof-overlap --first base later)" 'similarity: 0.000%'
}

@test "profiles of different sorts are refused, and empty ones named" {
	records 'f sample . 1 1:1' >lines
	run -1 prof-overlap lines - <<<'f context . 1 1:1'
	contains "$output" 'cannot compare CS profile with non-CS profile'
	run -1 prof-overlap lines - <<<'f sample+probe . 1 1:1'
	contains "$output" 'cannot compare probe-based'
	run -0 prof-overlap --test-label idle lines - <<<'f sample . 0 1:0'
	equal "$output" 'Sum of sample counts for profile idle is 0.'
}

@test "prof-llvm overlap --sample prints what llvm-profdata does" {
	need llvm-profdata-22
	drifted
	prof-fmt -t text base -o base.txt
	prof-fmt -t text later -o later.txt
	for option in --function=ai --value-cutoff=0 --similarity-cutoff=800000 \
		--profile-summary-hot-count=30 --profile-summary-cutoff-hot=400000; do
		prof-llvm overlap --sample $option base.txt later.txt |
			same_as llvm-profdata-22 overlap --sample $option base.txt later.txt
	done
}
