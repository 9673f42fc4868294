#!/usr/bin/env bats
# prof-total: each run counts once, whatever happens to the job.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

# run_file FILE COUNT
run_file() {
	mkdir -p "$(dirname "$1")"
	records "main ir h0000000000000001 - $2" | prof-merge >"$1"
}

heat() {
	awk '$1 == "main" { print $4 }' "${1-total.prof}"
}

@test "the first night creates the total, and later ones decay it once" {
	run_file 1/a 1000
	run_file 2/a 10
	prof-total --decay 0.5 total.prof 1
	equal "$(heat)" 1000
	prof-total --decay 0.5 total.prof 2
	cp total.prof before
	run -0 prof-total --decay 0.5 total.prof 2
	contains "$output" 'holds 1 of the 1 inputs already'
	cmp before total.prof
	equal "$(heat)" 510
}

@test "runs with the same bytes all count" {
	for name in 1/a 1/b 2/a; do run_file $name 10; done
	ln 1/a 1/c
	prof-total total.prof 1
	prof-total total.prof 2
	prof-total total.prof 1 2 2/a
	equal "$(heat)" 40
}

@test "a directory that grows gives only its new files, and may hold the total" {
	run_file runs/a 1
	prof-total runs/total.prof runs
	run_file runs/b 10
	prof-total runs/total.prof runs/*
	equal "$(heat runs/total.prof)" 11
}

@test "a file that is renamed, touched or fetched again is still held" {
	run_file 1/a 1
	run_file 1/b 10
	prof-total total.prof 1
	mv 1 moved
	prof-total total.prof moved
	cp -R moved 1
	run_file 1/c 100
	prof-total total.prof ./1/
	equal "$(heat)" 111
}

@test "when names are reused, a run that repeats itself counts beside one that changed" {
	run_file runs/steady 1
	run_file runs/varying 10
	prof-total total.prof runs
	rm runs/*
	run_file runs/steady 1
	run_file runs/varying 100
	touch -t 203001010000 runs/*
	prof-total total.prof runs
	equal "$(heat)" 112
}

@test "a raw file that the program has added to is refused" {
	need clang-22
	grep -q HAVE_STATX "$BUILD/Makefile" && [ "$(stat -c %W .)" != 0 ] || skip_without 'times of birth'
	echo 'int main(void) { return 0; }' >a.c
	clang-22 -fprofile-generate=runs a.c -o a
	./a && prof-total total.prof runs
	./a
	run -1 prof-total total.prof runs
	contains "$output" 'has since added a run'
	rm -r runs && ./a && ./a && prof-total total.prof runs
	equal "$(heat)" 3
}

@test "standard input is added once" {
	run_file a 10
	prof-parse a | prof-total total.prof -
	prof-parse a | prof-total total.prof -
	equal "$(heat)" 10
}

@test "a bad night leaves the total alone" {
	run_file a 1000
	prof-total total.prof a
	cp total.prof before
	mkdir nothing
	: >killed.profraw
	: | prof-merge --partial -o empty.prof
	records 'f sample . 1 1:1' >samples
	for input in nothing missing killed.profraw empty.prof samples; do
		run -1 prof-total --decay 0.5 total.prof $input
	done
	run -1 sh -c 'prof-scale -w x a | prof-total total.prof -'
	for decay in nonsense 0 90; do
		run -2 prof-total --decay $decay total.prof a
	done
	run -2 prof-total total.prof
	run -2 prof-total total.profdata a
	cmp before total.prof
}

@test "a total that is cut short is not added to" {
	run_file a 1
	run_file b 2
	prof-total total.prof a
	cut_short 9 total.prof >cut.prof
	run -1 prof-total cut.prof b
}

@test "jobs take turns" {
	for n in 1 2 3 4 5 6 7 8; do run_file $n 1; done
	printf '%s\n' 1 2 3 4 5 6 7 8 1 2 | xargs -P 10 -n 1 prof-total total.prof
	equal "$(heat)" 8
}

@test "a job that is killed leaves the old total, and its rerun leaves no litter" {
	run_file old 100
	run_file new 1
	mkdir out
	prof-total out/total.prof old
	mkfifo pipe
	prof-total --decay 0.5 out/total.prof new pipe 3>&- &
	exec 4>pipe
	kill -KILL $!
	wait $! || true
	exec 4>&-
	equal "$(heat out/total.prof)" 100
	prof-total --decay 0.5 out/total.prof new
	equal "$(heat out/total.prof)" 51
	equal "$(ls -A out)" total.prof
}

@test "a total that filters have edited still knows its inputs" {
	run_file a 10
	prof-total total.prof a
	prof-grep --fits a total.prof | prof-merge -o total.prof
	prof-total total.prof a
	equal "$(heat)" 10
}

@test "samples decay too" {
	printf '%s\n' main:100:10 ' 1: 100' >1.txt
	printf '%s\n' main:8:2 ' 1: 8' >2.txt
	prof-total total.prof 1.txt
	prof-total --decay 1/2 total.prof 2.txt
	prof-fmt -t text total.prof | same_as printf '%s\n' main:58:7 ' 1: 58'
}

@test "so do GCC's trees" {
	need gcc-12
	mkdir sub
	echo 'int main(void) { return 0; }' >sub/a.c
	gcc-12 -fprofile-generate -c sub/a.c -o sub/a.o && gcc-12 -fprofile-generate sub/a.o -o a
	for night in 1 1 1 1 2; do GCOV_PREFIX=$night ./a; done
	for night in 1 2 2; do prof-total --decay 0.5 total.prof $night; done
	prof-fmt -t gcda -o out total.prof
	equal "$(prof-parse out | awk '$2 == "gcov" { print $4 }')" 3
	[ -f "out$PWD/sub/a.gcda" ]
}

@test "a file that is compressed, or copied with its time, is still held" {
	run_file 1/a 1
	touch -d 2020-01-01T00:00:00.5 1/a
	prof-total total.prof 1
	gzip <1/a >1/a.gz && cp -p 1/a elsewhere && rm 1/a
	prof-total total.prof 1
	equal "$(heat)" 1
	grep -q HAVE_STATX "$BUILD/Makefile" || return 0
	prof-total total.prof elsewhere
	equal "$(heat)" 1
}

@test "nothing that was made of the total is added to it" {
	run_file runs/a 100
	prof-total runs/total.prof runs
	run -1 sh -c 'prof-parse runs | prof-total runs/total.prof -'
	contains "$output" 'counted twice'
	run -1 prof-total runs/total.prof <(prof-scale -w 2 runs/total.prof)
	prof-fmt -o runs/app.profdata runs/total.prof
	run -1 prof-total runs/total.prof runs
	contains "$output" 'may have been made from the total'
	equal "$(heat runs/total.prof)" 100
}

@test "a directory of GCC's trees is refused, and so is the tree that was made of them" {
	mkdir runs
	records '- gcov-file a.gcda build:B22*,00000001,00000002 functions:1 runs:1' \
		'a.gcda:1 gcov h0000000000000001 - 5 order:0 build:B22*,00000001,00000002' >one
	for tree in 1 2; do prof-fmt -t gcda -o runs/$tree one && rm runs/$tree/.written*; done
	run -1 prof-total total.prof runs
	contains "$output" 'runs/*/'
	prof-total total.prof runs/*/
	prof-fmt -t gcda -o runs/merged total.prof
	run -1 prof-total total.prof runs/*/
	run -1 sh -c 'prof-parse runs/*/ | prof-fmt -t gcda -o runs/merged'
	equal "$(prof-parse runs/merged | awk '$2 == "gcov" { print $4 }')" 10
}

@test "--allow-empty passes over what a killed process left" {
	run_file runs/a 5
	: >runs/killed.profraw
	prof-total --allow-empty total.prof runs
	equal "$(heat)" 5
}

@test "decay neither holds a rare count down, nor keeps a dead one alive" {
	records 'dead ir h0000000000000001 - 3' >first
	prof-total total.prof first
	for night in $(numbers 1 40); do
		run_file "$night" 1
		prof-total --decay 0.9 total.prof "$night"
	done
	(($(heat) >= 8 && $(heat) <= 12))
	equal "$(awk '$1 == "dead" { print $4 }' total.prof)" 0
}
