#!/usr/bin/env bats
# MC/DC conditions from clang, GCC and tracefiles, on their way to the reports.
# shellcheck disable=SC2086 # a command is split into its words

load ../lib/common

# total [OPTION...]: the covered and total conditions of the stream on standard input.
total() {
	prof-fmt -t table "$@" | awk 'END { print $7 }'
}

# Two runs of "a && b" on line 2, neither of which covers a condition alone.
write_runs() {
	records 'a.c line 2 1 - decision:7:1.1;2.5-2.6,2.10-2.11 vector:7:TT=T' >one
	records 'a.c line 2 2 - decision:7:1.1;2.5-2.6,2.10-2.11 vector:7:F-=F' >two
}

@test "a pair of test vectors may come from two runs" {
	write_runs
	equal "$(total one) $(total two)" '0/2 0/2'
	equal "$(total one two) $(prof-merge two one | total)" '1/2 1/2'
}

@test "vectors of two instantiations make no pair" {
	write_runs
	equal "$(sed 's/:7:/:8:/g' two | cat one - | total)" 0/2
}

@test "every report has the conditions, and the gate judges them" {
	write_runs
	printf '%s\n' 'f()' 'if (a && b)' >a.c
	contains "$(prof-fmt -t markdown one two)" '| Conditions | 50.00% | 1 | 1 | 2 |'
	contains "$(prof-fmt -t markdown one two)" '| - | 50.00% (1/2) |  |'
	contains "$(prof-fmt -t source one two)" '~ 2  3  c1/2  | if (a && b)'
	contains "$(prof-fmt -t html one two)" '<th><code>a</code></th><td>F</td><td>T</td><td>covered by'
	equal "$(prof-fmt -t lcov one two | grep ^MC | xargs)" \
		'MCDC:2,2,t,1,0,0 MCDC:2,2,f,1,0,0 MCDC:2,2,t,0,1,1 MCDC:2,2,f,0,1,1 MCF:4 MCH:2'
	run -0 prof-fmt -t table --fail-under-conditions 50 one two
	run -3 prof-fmt -t table --fail-under-conditions 50.1 one two
	contains "$output" '50.00% of conditions are covered (1 of 2)'
	records 'a.c line 1 1 -' >plain
	run -3 prof-fmt -t table --fail-under-conditions 0 plain
	contains "$output" 'there are no conditions to judge'
	lacks "$(prof-fmt -t table plain)" conditions
}

@test "a tracefile's conditions add up, and come back with their texts" {
	printf '%s\n' SF:a.c DA:1,1 "MCDC:1,2,t,1,0,'f(a, b)' in 'f(a, b) || c'" \
		"MCDC:1,2,f,0,0,'f(a, b)' in 'f(a, b) || c'" MCDC:1,2,t,0,1,1 MCDC:1,2,f,0,1,1 \
		MCDC:9,1,t,2,0,0 MCDC:9,1,f,0,0,0 MCF:6 MCH:2 end_of_record >a.info
	printf '%s\r\n' SF:a.c DA:1,1 'MCDC:1, 2, F, 3, 1, 1' MCDC:5,U1,t,0,0,0 end_of_record >b.info
	run -0 --separate-stderr prof-parse a.info
	equal "${stderr-}" ''
	equal "$(prof-fmt -t lcov <<<"$output" | grep ^MC)" "$(grep ^MC a.info)"
	equal "$(prof-parse a.info b.info | total)" 3/6
	printf '%s\n' SF:a.c DA:1,1 MCDC:1,2,x,0,0,0 end_of_record >odd.info
	run -0 prof-parse odd.info
	contains "$output" "line 3: skipped 'MCDC:1,2,x,0,0,0': expected t or f"
}

@test "a file with clang's conditions and GCC's shows those that cover more" {
	write_runs
	records 'a.c line 2 1 - condition:2:1:5 condition:2.1:0:5 condition:2.2:0:5 condition:2.3:0:5' >gcc
	equal "$(total one gcc) $(total one two gcc)" '1/4 1/2'
}

@test "a decision or a vector that is not well formed is an error" {
	for field in decision:1:nonsense 'decision:1:1.1;' 'decision:1:1.1;2.1-2.2,2.3' vector:1:TX=T; do
		records 'a.c line 1 1 -' "a.c line 2 1 - $field" >bad
		for command in 'prof-fmt -t table' prof-check; do
			run -1 $command bad
			contains "$output" "expected a ${field%%:*} such as"
		done
	done
}

@test "clang: the totals are llvm-cov's by every route, and exclusions apply" {
	need clang++-22 llvm-profdata-22 llvm-cov-22
	cat >a.cc <<-'END'
		#define BOTH(a, b) ((a) && (b))
		template <class T> int pick(T a, T b) {
			if constexpr (sizeof(T) == 1)
				return a && b;
			else
				return (a > 1 || b > 1) && sizeof(T) > 2 && a != b;
		}
		int main(int n, char **) {
			pick<char>(0, 0), pick<char>(1, n - 1), pick<int>(n, 0), pick<long>(2, n);
			int both = BOTH(n > 1, n < 9);
			return both && BOTH(n, n > 5); // LCOV_EXCL_BR_LINE
		}
	END
	clang++-22 -std=c++17 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc a.cc -o app
	LLVM_PROFILE_FILE=1.profraw ./app
	LLVM_PROFILE_FILE=2.profraw ./app 2
	llvm-profdata-22 merge ./*.profraw -o all.profdata
	wanted=$(llvm-cov-22 report -show-mcdc-summary app -instr-profile all.profdata |
		awk '$1 == "TOTAL" { print $(NF - 2) - $(NF - 1) "/" $(NF - 2) }')
	for run in 1 2; do
		prof-parse $run.profraw | prof-cov app >$run.lines
	done
	prof-parse ./*.profraw | prof-cov --functions app >functions
	equal "$(total 1.lines 2.lines) $(total functions)" "$wanted $wanted"
	equal "$(prof-fmt -t lcov 1.lines 2.lines)" "$(prof-fmt -t lcov functions)"
	excluded=$(prof-grep --exclusions 1.lines 2.lines | total)
	equal "${excluded#*/}" $((${wanted#*/} - 3))
	equal "$(prof-grep --exclusions functions | total)" "$excluded"
}

@test "GCC: the totals are gcov's, for summed runs and through a tracefile" {
	need gcc-16 gcov-16
	cat >a.c <<-'END'
		#define MAKE(name) static int name(int a, int b) { return a && b; }
		MAKE(first) MAKE(second)
		int main(int n, char **v) {
			if ((n > 1 && n < 5) ? n == 2 || !v : 0)
				return first(n, 0);
			return second(n, 0); }
	END
	gcc-16 --coverage -fcondition-coverage -c a.c && gcc-16 --coverage a.o -o app
	./app
	prof-parse a.gcda | prof-cov a.gcno >one
	./app 2
	prof-parse a.gcda | prof-cov a.gcno >both
	wanted=$(gcov-16 -n --conditions a.gcda |
		awk -F '[:% ]+' '/^Condition outcomes/ { printf "%.0f/%d", $4 * $6 / 100, $6 }')
	equal "$(total both) $(total one both)" "$wanted $wanted"
	prof-fmt -t lcov -o both.info both
	equal "$(prof-parse both.info | total) $(prof-parse both.info | total - one)" "$wanted $wanted"
}
