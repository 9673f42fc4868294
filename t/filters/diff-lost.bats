#!/usr/bin/env bats
# prof-diff --stale-first, --fail-lost and --remap-rules, and the prof-remap rules that they write.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

H=h000000000000000

# losses A B: the status, lost share, line and name of each row that is a loss.
losses() {
	prof-diff --stale-first --remap-rules rules "$@" |
		awk -F '\t' '$1 ~ /^(stale|gone|moved|shifted)$/ { print $1, $2, $6, $7 }'
}

# sampled FILE LINE...: writes a sample profile in the text format.
sampled() {
	printf '%s\n' "${@:2}" >"$1"
}

@test "--fail-lost counts the renamed and moved functions that --fail-stale passes" {
	records "f ir ${H}1 - 50" "g ir ${H}2 - 20" "a.c;h ir ${H}3 - 30" >a
	records "f ir ${H}1 - 50" "g2 ir ${H}2 - 20" "b.c;h ir ${H}3 - 30" >b
	run -0 prof-diff --fail-stale 0% a b
	lacks "$output" moved
	run -0 prof-diff --fail-lost 50 a b
	run -1 --separate-stderr prof-diff --fail-lost 49.9% a b
	contains "$stderr" "50.00% of the weight is lost, more than --fail-lost allows"
	contains "$stderr" "prof-remap repairs it with the rule: a.c; b.c;"
	run -0 prof-diff --fail-lost 0 a a
	run -2 prof-diff --fail-lost 101 a b
	run -2 prof-diff --fail-lost 1 --subtract a b
	run -2 prof-diff --remap-rules - a b
}

@test "a stale function whose share did not change still comes first" {
	records "f ir ${H}1 - 90" "g ir ${H}2 - 9" "h ir ${H}3 - 1" >a
	records "f ir ${H}1 - 9" "g ir ${H}2 - 90" "h ir ${H}4 - 1" >b
	equal "$(prof-diff a b | cut -f 1 | xargs)" "#status colder hotter stale"
	equal "$(prof-diff --stale-first a b | cut -f 1 | xargs)" "#status stale colder hotter"
}

@test "each round of counters is tested, but only if B has it" {
	records "f ir ${H}1 - 5" "f cs h1000000000000001 - 5" >a
	records "f ir ${H}1 - 5" "g cs h1000000000000001 - 5" >b
	run -1 prof-diff --fail-lost 0 a b
	contains "$output" "100.00% of the other round's weight is lost"
	for round in "ir ${H}1" "cs h1000000000000001"; do
		records "f $round - 5" >b
		run -0 prof-diff --fail-lost 0 a b
		lacks "$output" 'nothing to judge'
	done
	records "g cs h1000000000000001 - 5" >b
	run -1 prof-diff --fail-lost 0 a b
}

@test "--fail-lost fails when it has nothing to judge" {
	records "f cs h1000000000000001 - 5" >a
	records "f ir ${H}1 - 5" >b
	run -1 prof-diff --fail-lost 0 a b
	contains "$output" 'nothing to judge'
	records "f ir ${H}1 - 0" >a
	run -1 prof-diff --fail-lost 5 a b
	run -1 prof-diff --fail-stale 5 a b
}

@test "a move is found in a path that has a semicolon or a bracket, or no dot" {
	records "src/a;b/x.c;f ir ${H}1 - 1" "app/[id]/y.c:g ir ${H}2 - 1" "one;h ir ${H}3 - 1" >a
	records "src/a;c/x.c;f ir ${H}1 - 1" "lib/[id]/y.c:g ir ${H}2 - 1" "two;h ir ${H}3 - 1" >b
	equal "$(losses a b | cut -d ' ' -f 1 | xargs)" 'moved moved moved'
	prof-remap --map rules a | prof-merge | same_as prof-merge b
}

@test "files that move with their directory are told apart by their paths" {
	records "x/u.c;init ir ${H}1 - 1" "y/u.c;init ir ${H}1 - 2" "y/u.c;run ir ${H}2 - 1" >a
	records "src/x/u.c;init ir ${H}1 - 1" "src/y/u.c;init ir ${H}1 - 2" \
		"src/y/u.c;run ir ${H}2 - 1" >b
	equal "$(losses a b | cut -d ' ' -f 1 | uniq)" moved
	equal "$(sort rules)" $'x/u.c; src/x/u.c;\ny/u.c; src/y/u.c;'
	prof-remap --map rules a | prof-merge | same_as prof-merge b
}

@test "a renamed file is found by its hashes, and takes its edited functions along" {
	records "a.c:f fe ${H}1 - 1" "a.c:g fe ${H}2 - 1" "c.c:init fe ${H}3 - 2" >a
	records "b.c:f fe ${H}1 - 1" "b.c:g fe ${H}7 - 1" "d.c:init fe ${H}8 - 2" >b
	equal "$(losses a b)" $'gone 50.00 - c.c:init\nmoved 25.00 - a.c:f\nmoved 25.00 - a.c:g'
	equal "$(cat rules)" "a.c: b.c:"
}

@test "an ambiguous move is not guessed" {
	records "a.c;f ir ${H}1 - 1" >a
	records "b.c;f ir ${H}1 - 1" "c.c;f ir ${H}1 - 1" >b
	equal "$(losses a b)" "gone 100.00 - a.c;f"
	[ ! -s rules ]
}

@test "a function that leaves its file, or has a unique suffix, gets its own rule" {
	records "a.c;f ir ${H}1 - 1" "a.c;stays ir ${H}2 - 1" >a
	records "b.c;f ir ${H}1 - 1" "a.c;stays ir ${H}2 - 1" >b
	losses a b
	equal "$(cat rules)" "a.c;f b.c;f"
	sampled a 'f.__uniq.12:5:0' ' 1: 5'
	sampled b 'f.__uniq.34:5:0' ' 1: 5'
	losses a b
	equal "$(cat rules)" "f.__uniq.12 f.__uniq.34"
}

@test "a rule for a path with blanks and quotes repairs it, call targets included" {
	records "it's%20here/a.c;f ir ${H}1 - 1" \
		"m ir ${H}2 - 1 sites:icall:1 icall:0:1:it's%20here/a.c;f" >a
	records "lib/a.c;f ir ${H}1 - 1" "m ir ${H}2 - 1 sites:icall:1 icall:0:1:lib/a.c;f" >b
	losses a b
	prof-remap --map rules a | prof-merge | same_as prof-merge b
}

@test "lines that shift up or down are found without any call" {
	sampled a 'f:2200:0' ' 1: 100' ' 2: 100' ' 3: 1900' ' 4: 100'
	sampled b 'f:2300:0' ' 1: 100' ' 2: 100' ' 3: 100' ' 4: 1900' ' 5: 100'
	equal "$(losses a b)" "shifted 90.91 3 f"
	equal "$(losses b a | cut -d ' ' -f 1,3)" "shifted 4"
}

@test "a call site that moves loses all that was inlined at it" {
	sampled a 'f:1000:0' ' 1: 400' ' 2: g:600' '  1: 400' '  2: h:200' '   1: 200'
	sampled b 'f:1000:0' ' 1: 400' ' 3: g:600' '  1: 400' '  2: h:200' '   1: 200'
	equal "$(losses a b)" "shifted 60.00 2 f"
}

@test "another workload, other inlining, other discriminators and noise are no shift" {
	sampled a 'f:1900:0' ' 1: 100' ' 2.1: 900' ' 3: 100' ' 7: 200' ' 4: g:600' '  1: 600' \
		'rare:3:0' ' 1: 3'
	sampled b 'f:1000:0' ' 1: 100' ' 2.5: 400' ' 3: 300' ' 4: 200 g:200' 'g:600:200' ' 1: 600' \
		'rare:3:0' ' 5: 3'
	equal "$(losses a b)" ""
	run -0 prof-diff --fail-lost 0 a b
}

@test "clang loses the function of a moved file, and finds it after the repair" {
	need clang-22
	mkdir lib
	printf '%s\n' 'volatile int sink;' \
		'__attribute__((noinline)) static void step(int i) { if (i & 1) sink++; }' \
		'int main(void) { for (int i = 0; i < 1000; i++) step(i); return 0; }' >app.c
	cp app.c lib
	for source in app.c lib/app.c; do
		clang-22 -O1 -fprofile-generate -o app "$source"
		LLVM_PROFILE_FILE=$source.profraw ./app
	done
	equal "$(losses app.c.profraw lib/app.c.profraw | cut -d ' ' -f 1,4)" "moved app.c;step"
	prof-fmt -t indexed -o old.profdata app.c.profraw
	prof-remap --map rules app.c.profraw | prof-fmt -t indexed -o repaired.profdata
	run -0 clang-22 -O1 -fprofile-use=old.profdata -mllvm -pgo-warn-missing-function -c lib/app.c
	contains "$output" "no profile data available for function step"
	run -0 clang-22 -O1 -fprofile-use=repaired.profdata -mllvm -pgo-warn-missing-function \
		-c lib/app.c
	equal "$output" ""
}

@test "prof-remap names each rule that matched nothing, but prof-llvm does not" {
	printf '%s\n' 'f g' 'nope x' 'other.c; new.c;' >rules
	records "f ir ${H}1 - 1" >a
	run -0 --separate-stderr prof-remap --map rules a
	equal "$stderr" "prof-remap: warning: rules: the rule 'nope x' matched nothing
prof-remap: warning: rules: the rule 'other.c; new.c;' matched nothing"
	prof-fmt -t indexed -o a.profdata a
	run -0 prof-llvm merge -r rules -o b.profdata a.profdata
	equal "$output" ""
}
