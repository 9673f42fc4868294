#!/usr/bin/env bats
# prof.mk, under GNU make and bmake.
# shellcheck disable=SC2030,SC2031

load ../lib/common

# in_each_make FUNCTION: runs it in a fresh copy of the example, with $make set.
in_each_make() {
	need make bmake clang-22
	unset MAKEFLAGS MFLAGS MAKELEVEL
	for make in make bmake; do
		mkdir "$BATS_TEST_TMPDIR/$make"
		cd "$BATS_TEST_TMPDIR/$make" || return
		cp "$DATA/make/app.c" "$TOP/filters/prof.mk" .
		cp "$DATA/make/pgo.mk" Makefile
		"$1"
	done
}

calls() {
	prof-parse "$1" | awk '$1 == "work" { print $4 }'
}

# bmake compares whole seconds.
age() {
	touch -t 202001010000 ./*
}

whole_build() {
	run -0 "$make" -j4 app app-trimmed.profdata
	lacks "$output" warning
	./app 3
	equal "$(calls app.profdata)" 1013
	contains "$(prof-parse app.profdata)" never
	lacks "$(prof-parse app-trimmed.profdata)" never
	equal "$(calls app-trimmed.profdata)" 1013
	"$make" prof-clean
	equal "$(echo ./*)" \
		"./Makefile ./app ./app.c ./long.profraw ./prof.mk ./short.profraw ./suite.prof ./trainer"
}

@test "a whole PGO build, in parallel" {
	in_each_make whole_build
}

incremental() {
	"$make" app.profdata
	age
	run -0 "$make" app.profdata
	lacks "$output" prof-
	run -0 "$make" -j2 app.profdata
	lacks "$output" " -o "

	LLVM_PROFILE_FILE=short.profraw ./trainer 20
	run -0 "$make" app.profdata
	contains "$output" short.profraw
	lacks "$output" long.profraw
	equal "$(calls app.profdata)" 1023

	age
	run -0 "$make" app.profdata PROF_RAW=short.profraw
	lacks "$output" prof-parse
	equal "$(calls app.profdata)" 23

	age
	"$make" -j2 app.profdata PROF_RAW=short.profraw PROF_PARSE_FLAGS='-w 2'
	equal "$(calls app.profdata)" 43

	age
	"$make" app.profdata PROF_RAW=
	equal "$(calls app.profdata)" 3
}

@test "only what has changed is done again: a file, the list, a flag" {
	in_each_make incremental
}

# fails ARGUMENT...: GNU make fails with 2, and bmake with 1 or 2.
fails() {
	run "$make" "$@"
	[[ $status == [12] ]] || fail "$make: status $status: $output"
}

failures() {
	"$make" app.profdata
	cp app.profdata before
	age
	head -c 200 short.profraw >cut.profraw
	fails app.profdata PROF_RAW=cut.profraw
	contains "$output" "cut short"
	fails -j2 app.profdata PROF_RAW=cut.profraw PROF_PARSE=false
	[ ! -e cut.prof ]

	records 'work ir h0000000000000001 5 5' >bare.prof
	fails app.profdata PROF_STREAMS=bare.prof
	fails app.profdata PROF_STREAMS= PROF_RAW=
	cmp app.profdata before

	printf '%s\n\t%s\n' 'bad.profraw:' 'LLVM_PROFILE_FILE=$@ ./trainer' \
		'worse.prof:' "\$(PROF_RUN) -o \$@ ./trainer" >>Makefile
	fails bad.profraw
	fails worse.prof
	[ ! -e bad.profraw ]
	[ ! -e worse.prof ]
	equal "$(find . -name '.prof-tmp-*')" ""
}

@test "a failed stage fails the rule, and leaves no partial target" {
	in_each_make failures
}

@test "the manual shows the example that is tested" {
	diff "$DATA/make/pgo.mk" <(sed -n '/^This one adds/q; /^CC = /,/^include /p' "$TOP/man/prof.mk.5")
}

@test "PROF_GCC_RUN names its tree so that a program may change its directory" {
	need make
	mkdir tests
	# shellcheck disable=SC2016 # make and the script expand these
	printf '%s\n' 'suite.gcda:' '	$(PROF_GCC_RUN) sh train.sh' "include $TOP/filters/prof.mk" >Makefile
	# shellcheck disable=SC2016
	echo 'cd tests && mkdir "$GCOV_PREFIX"' >train.sh
	make -f Makefile suite.gcda
	[ -d suite.gcda ]
}
