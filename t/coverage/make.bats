#!/usr/bin/env bats
# The coverage rules of prof.mk, under GNU make and bmake.

load ../lib/common

@test "prof.mk makes a table and a tracefile, redoes nothing, and cleans up" {
	need make bmake clang-22
	for make in make bmake; do
		mkdir "$BATS_TEST_TMPDIR/$make"
		cd "$BATS_TEST_TMPDIR/$make"
		cp "$TOP/filters/prof.mk" .
		cp "$DATA/coverage/src/logic.c" app.c
		# The makefile is the example in the manual.
		awk '/^The coverage of a test/ { on = 1 } /^\.Ed/ { on = 0 } on && !/^(\.|The)/' \
			"$TOP/man/prof.mk.5" >Makefile
		run -0 "$make" -j4
		contains "$output" "app.c  17,23"
		grep -qx 'FNDA:1,main' tests.info
		run -0 "$make" tests.info
		lacks "$output" prof-cov
		"$make" prof-clean
		equal "$(echo ./*)" "./Makefile ./app.c ./prof.mk ./tests ./tests.profraw"
	done
}
