#!/usr/bin/env bats
# prof-fmt writes several reports of coverage from one reading.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export SOURCE_DATE_EPOCH=1
	printf 'a\nb\n' >a.c
	records 'a.c line 1 3 -' 'a.c line 2 0 -' >cov
}

@test "each output is what it would be alone, and a failed gate still writes them" {
	run -3 --separate-stderr prof-fmt -o out/a.info -o out/a.xml -t source -o listing -o out/ -o - \
		--uncovered --title Mine --fail-under 60 <cov
	# shellcheck disable=SC2154
	equal "$stderr" "prof-fmt: error: 50.00% of lines are covered (1 of 2), which is under 60%"
	equal "$output" "$(prof-fmt -t table --uncovered cov)"
	same_as prof-fmt -t lcov cov <out/a.info
	same_as prof-fmt -t cobertura cov <out/a.xml
	same_as prof-fmt -t source cov <listing
	prof-fmt -t html --title Mine -o alone cov
	diff -r -x '.written*' -x 'a.info' -x 'a.xml' alone out
}

@test "any failure leaves all the old outputs, and makes no new one" {
	prof-fmt -o a.info -o a.md -o html/ cov
	prof-fmt -t indexed "$DATA/demo/clang22.profraw" -o profile
	records 'a.c line 1 4 -' >new
	{ echo '#prof-1{' && cat new; } >short
	printf '#prof-1{\n#prof-1}\n' >empty
	mkdir ../before.$$ && cp -R . ../before.$$
	failures=(short empty 'new -o missing/a.xml' 'new -t table -o profile' 'new -t table -o new')
	[ ! -c /dev/full ] || failures+=('new -t table -o /dev/full')
	for words in "${failures[@]}"; do
		# shellcheck disable=SC2086
		run -1 prof-fmt -o a.md -o html/ -o fresh/ -o a.info -o a.xml $words
		diff -r . ../before.$$
	done
}

@test "what is unclear is refused" {
	run -2 prof-fmt -o a.info -t lcov -o b.txt -t table cov
	contains "$output" "each -t must come before its -o"
	run -2 prof-fmt -o a.info -o report cov
	contains "$output" "the name report does not say what to write"
	run -2 prof-fmt -o a.info -o ./a.info cov
	contains "$output" "are the same output"
	run -2 prof-fmt -o a.info -o a.profdata cov
	contains "$output" "only reports of coverage"
	[ ! -e a.info ]
}

@test "a single output still takes the last -t, on either side" {
	prof-fmt -t table -o report -o report -t lcov cov
	same_as prof-fmt -t lcov cov <report
}

@test "alone, a slash means pages, and a gate means the table" {
	prof-fmt -o pages/ cov
	[ -s pages/index.html ]
	prof-fmt --fail-under 50 cov | same_as prof-fmt -t table cov
}

@test "an option that no output takes draws a warning" {
	run -0 prof-fmt -o a.info -o a.md --title Mine cov
	contains "$output" "all of the outputs ignore --title"
}
