#!/usr/bin/env bats
# prof-grep on instrumentation records.
load lib
load instr

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	marked "- format ir" "main ir $H1 9 9 sites:icall:1 icall:0:5:read icall:0:4:Write" \
		"read ir $H1 5 5" "a.c;reader ir $H1 1 1" "Write ir $H1 4 4" "%2D[A%20b] ir $H1 2 2" >in
}

# names OPTION...: the functions selected.
names() {
	prof-grep "$@" in | functions | cut -f 1 | xargs
}

@test "a pattern is an extended regular expression on the name alone" {
	equal "$(names read)" "read a.c;reader"
	equal "$(names '^(main|W.+e)$')" "main Write"
	equal "$(names ir)" ""
}

@test "-v, -x, -i, -F, -e and -f" {
	equal "$(names -v 'a|A')" Write
	equal "$(names -x 'read|mai')" read
	equal "$(names -i wRITE)" Write
	equal "$(names -F .)" "a.c;reader"
	equal "$(names -e main -e Write)" "main Write"
	equal "$(names -f <(text main Write))" "main Write"
}

@test "names are matched unescaped" {
	equal "$(names -xF -e '-[A b]')" "%2D[A%20b]"
	equal "$(names %20)" ""
}

@test "facts and marks stay, even when nothing matches" {
	prof-grep nothing in | cmp - <(marked "- format ir")
}

@test "--deep looks at call targets" {
	equal "$(names --deep Write)" "main Write"
	prof-grep --deep -v Write in >out
	lacks "$(cat out)" Write
	grep ^main out | is_records "main ir $H1 9 9 sites:icall:1 icall:0:5:read"
}

@test "a pattern that is missing or bad is misuse" {
	run -2 prof-grep
	run -2 prof-grep '(' in
	contains "$output" "bad pattern '('"
}
