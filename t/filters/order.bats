#!/usr/bin/env bats
load ../lib/common

# features TRACES FUNCTIONS: runs that each use some groups of 40 functions, scattered by name.
features() {
	awk -v traces="$1" -v n="$2" '
	function draw() { return (seed = (seed * 75 + 74) % 65537) % 100 }
	BEGIN {
		for (t = 0; t < traces; t++) {
			printf "- trace main"
			for (group = 0; group < n / 40; group++)
				if (draw() < 30)
					for (i = 0; i < 40; i++)
						if (draw() < 90)
							printf ",f%d", (group * 40 + i) * 7919 % n
			print ""
		}
	}'
}

# series PREFIX N: the names PREFIX1 to PREFIXN, with commas between them.
series() {
	numbers 1 "$2" "$1%d" | paste -sd , -
}

symbols() {
	grep -v '^#' | paste -sd ' ' -
}

@test "one trace gives its own order, and a static function its file" {
	run -0 prof-order <<<'- trace main,a.c;load,two%20words,main'
	equal "$output" $'# Ordered 3 functions\nmain\n# a.c\nload\ntwo words'
}

@test "weights and repeats decide between traces, but --first ignores weights" {
	records '- trace a,b' '- trace b,a weight:3' >weighted
	equal "$(prof-order weighted | symbols)" 'b a'
	equal "$(prof-order --first weighted | symbols)" 'a b'
	equal "$(records '- trace a,b' '- trace b,a times:2' | prof-order --first | symbols)" 'b a'
	records '- trace a,b weight:0' '- trace c weight:18446744073709551615 times:9' >extreme
	equal "$(prof-order extreme | symbols)" 'c a b'
}

@test "functions that are called together share a page" {
	echo "- trace $(series a 32)" "- trace $(series b 32)" | xargs -n3 >in
	run -0 prof-order in
	equal "$(sed 1d <<<"$output" | cut -c1 | uniq -c | xargs)" '32 a 32 b'
}

@test "test traces are scored and not ordered" {
	records "- trace $(series f 64)" '- trace f1,new,f64,f2 weight:10' >in
	run -0 prof-order --test-traces 1 in
	equal "${lines[0]}" '# Ordered 64 functions'
	equal "${lines[1]}" '# Total area under the page fault curve: 50'
	lacks "$output" new
	run -0 prof-order --first --test-traces 1 in
	equal "${lines[1]}" '# Total area under the page fault curve: 5.000000e+00'
}

@test "a repeated trace can be held out in part, but one must remain" {
	run -0 prof-order --test-traces 2 <<<'- trace a,b times:3'
	equal "${lines[1]}" '# Total area under the page fault curve: 4'
	run -1 prof-order --test-traces 3 -o out <<<'- trace a,b times:3'
	contains "$output" 'expected fewer than 3, found 3'
	[ ! -e out ]
}

@test "an MD5 is its name, and one that has none is left out" {
	records '- trace %hdb956436e78dd5fa,%h0000000000000001' '- trace main' '- trace -' >in
	run -0 --separate-stderr prof-order in
	equal "$(symbols <<<"$output")" main
	# shellcheck disable=SC2154
	contains "$stderr" '%h0000000000000001: not a name'
}

@test "no traces are an error, except to LLVM, and so is a cut stream" {
	run -1 prof-order <<<'f ir h0000000000000001 - 1'
	contains "$output" 'no temporal traces'
	run -0 prof-order --first <<<'f ir h0000000000000001 - 1'
	contains "$output" '# Ordered 0 functions'
	run -1 prof-order <<<$'#prof-1{\n- trace a'
	contains "$output" --partial
}

@test "the order is the same on every machine" {
	equal "$(features 30 2000 | prof-order | cksum)" '1869640034 10920'
}

@test "a large program too keeps together what is called together" {
	for name in a b c; do echo "- trace $(series $name 3200)"; done >in
	equal "$(prof-order in | sed 1d | cut -c1 | tr -d '\n' | fold -w 32 | tr -s abc |
		sort | uniq -c | xargs)" '100 a 100 b 100 c'
}

@test "the order faults no more than llvm-profdata's" {
	need llvm-profdata-22
	features 60 4000 | cut -d' ' -f3 >traces
	{
		printf '%s\n' :ir :temporal_prof_traces 60 60
		awk '{ print 1; print }' traces
		tr , '\n' <traces | sort -u | awk '{ print $0 "\n1\n1\n1" }'
	} >in.proftext
	prof-llvm order --num-test-traces=10 in.proftext -o ours
	llvm-profdata-22 order --num-test-traces=10 in.proftext -o theirs
	grep -v 'Total area' ours | sort >compared
	grep -v 'Total area' theirs | sort | same_as cat compared
	awk '/Total area/ { area[n++] = $NF + 0 } END { exit !(n == 2 && area[0] < area[1]) }' ours theirs
}

@test "lld lays a program out in the order of its run" {
	need clang-22 ld.lld-22 nm
	clang-22 -fprofile-generate -mllvm -pgo-temporal-instrumentation "$DATA/analysis/startup.c" -o traced
	LLVM_PROFILE_FILE=run.profraw ./traced
	prof-parse run.profraw | prof-order -o order
	clang-22 -ffunction-sections --ld-path="$(command -v ld.lld-22)" "$DATA/analysis/startup.c" \
		-Wl,--symbol-ordering-file=order,--fatal-warnings -o ordered
	./ordered
	equal "$(nm -n ordered | cut -d' ' -f3 | grep -Ex 'main|first|second|third|never' | xargs)" \
		'main first second third never'
}

@test "prof-llvm order takes one profile" {
	run -1 prof-llvm order
	contains "$output" 'takes one profile'
	run -1 prof-llvm order missing
	contains "$output" 'No such file or directory'
}
