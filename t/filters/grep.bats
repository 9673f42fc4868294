#!/usr/bin/env bats
# prof-grep on instrumentation records.
load ../lib/common
load ../lib/instr

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	marked "- format ir" "main ir $H1 9 9 sites:icall:1 icall:0:5:read icall:0:4:Write" \
		"read ir $H1 5 5" "a.c;reader ir $H1 1 1" "Write ir $H1 4 4" "%2D[A%20b] ir $H1 2 2" >in
}

# names OPTION...: the functions selected.
names() {
	{ prof-grep "$@" in || echo failed; } | functions | cut -f 1 | xargs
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
	equal "$(names -Fi .)" "a.c;reader"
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

@test "--deep -v reaches the call sites of a heap profile" {
	records '- mem-call ^1.1:f,^2.2:g' '- mem-call ^1.1:k callee:0:f callee:1:z' |
		prof-grep --deep -v -x f | is_records '- mem-call ^1.1:k callee:1:z'
}

@test "--deep -v takes a frame from its own ancestors only" {
	records 'f sample . 100 1:10' 'f sample 1:g 90 1:50' 'f sample 1:g,2:h 40 1:40' \
		'f sample+partial . 10 1:1' 'f sample+partial 1:g,2:h 9 1:9' | prof-grep --deep -v -x h |
		is_records 'f sample . 60 1:10' 'f sample 1:g 50 1:50' 'f sample+partial . 1 1:1'
}

@test "--first matches a context's text, and its inlined frames go with it" {
	records 'f context ^2:g,^3.1:main 9 1:4' 'f context ^2:g,^3.1:main,5:h 5 1:5' 'f context . 1 1:1' |
		prof-grep --first '^main:3.1 @ g:2 @ f$' 2>errors | cut -f 3 |
		is_records ^2:g,^3.1:main ^2:g,^3.1:main,5:h
	contains "$(cat errors)" '1 of 2 functions'
}
