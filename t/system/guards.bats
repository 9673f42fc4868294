#!/usr/bin/env bats
# Status 0 means that the result is whole and right, and nothing good is overwritten.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and awk has its own $

load ../lib/common

stream() {
	records "main ir h0000000000000001 - $2" | prof-merge -o "$1"
}

heat() {
	prof-parse "$1" | awk '$1 == "main" { n += $4 } END { print n }'
}

@test "every filter that fails on its options fails the next, even behind awk" {
	stream total.prof 1000
	stream today.prof 10
	for filter in parse merge scale grep remap trim-cold layout inline supplement cov diff; do
		run -1 sh -c "{ prof-$filter --nonsense; cat today.prof; } | awk '\$4 > 5' | prof-merge --partial -o total.prof"
		contains "$output" "writer, prof-$filter, failed"
	done
	equal "$(heat total.prof)" 1000
}

@test "so does one that fails on its input, or is told to stop" {
	stream a.prof 10
	run -1 sh -c "prof-parse --bare a.prof missing | awk '\$4 > 0' | prof-parse"
	contains "$output" 'writer, prof-parse, failed'
	mkfifo in out
	prof-grep main <in >out 3>&- &
	exec 5>in 4<out
	read -r _ <&4
	kill -TERM $!
	contains "$(awk '$4 > 0' <&4)" 'failed	prof-grep'
}

@test "the output's name chooses the type" {
	stream a.prof 10
	records 'f sample . 1 1:1' >samples
	records 'a.c line 1 1 -' >lines
	prof-fmt -o a.profdata a.prof
	prof-fmt -o a.proftext a.prof
	prof-fmt -o a.afdo samples
	prof-fmt -o a.gcov samples
	prof-fmt -o A.INFO lines
	prof-parse --info a.profdata a.proftext a.afdo a.gcov A.INFO | cut -f2 |
		same_as printf '%s\n' indexed instr-text extbinary gcc lcov
	prof-fmt -o a.svg a.prof && grep -q '<svg' a.svg
	prof-fmt -o one.html lines && grep -qi '<!doctype html' one.html
	prof-fmt -o a.txt a.prof && grep -q 'Total functions' a.txt
	run -1 prof-fmt -o counters.afdo a.prof
	run -2 prof-fmt -o b.prof a.prof
	prof-fmt -t gcc -o gcc.afdo samples
	run -2 prof-fmt -o gcc.afdo samples
}

@test "no report replaces a profile, an input or a profile's name" {
	stream keep 100
	prof-fmt -t text -o text keep
	for file in keep text; do
		for report in 'prof-fmt keep' 'prof-fmt -t top keep' 'prof-diff keep keep' 'prof-check keep' \
			'prof-overlap keep keep' 'prof-parse --info keep'; do
			run -1 sh -c "$report -o $file"
			contains "$output" 'will not replace a profile by a report'
			sh -c "$report -o report && $report -o report"
		done
		run -1 prof-parse --skipped $file keep
		equal "$(heat $file)" 100
	done
	run -1 prof-fmt -t top -o new.profdata keep
	prof-fmt -t top --force -o text keep
}

@test "a stream goes under no other type's name, and the advice works" {
	stream 'a b' 100
	for option in '-o a.profdata' -oa.profdata --output=a.profdata '-so a.profdata'; do
		# shellcheck disable=SC2086
		run -2 --separate-stderr prof-merge 'a b' $option
		[ ! -e a.profdata ]
		advice=${stderr#*use: }
		sh -c "${advice%%$'\n'*}"
		equal "$(prof-parse --info a.profdata | cut -f2)" indexed
		mv a.profdata plain
	done
	run -2 prof-scale -w 2 -o plain plain
	run -2 prof-run -o a.profdata touch ran
	[ ! -e ran ]
}

@test "an empty profile replaces only another, unless forced" {
	stream a.prof 100
	prof-fmt -o a.profdata a.prof
	run -1 prof-grep nothing -o a.prof a.prof
	contains "$output" 'has no functions'
	run -1 sh -c 'prof-grep nothing a.prof | prof-fmt -o a.profdata'
	run -1 prof-run --failure-mode warn -o a.prof true
	contains "$output" GCOV_PREFIX
	: >killed.profraw
	run -1 prof-llvm merge killed.profraw -o a.profdata
	equal "$(heat a.prof) $(heat a.profdata)" '100 100'
	prof-grep nothing a.prof | prof-fmt --force -o a.profdata
	prof-grep nothing a.prof | prof-fmt -o a.profdata
	equal "$(heat a.profdata)" ''
}

@test "no stage adds an old output to itself" {
	for job in 'prof-parse runs -o runs/sum' 'prof-merge runs -o runs/sum' \
		'prof-parse runs | prof-merge | prof-scale -w 1 | prof-fmt -t auto -o runs/sum' \
		"prof-merge runs | awk '\$4 > 0' | prof-merge -o runs/sum"; do
		rm -rf runs && mkdir runs && stream runs/1 100
		sh -c "$job"
		run -1 sh -c "$job"
		contains "$output" 'would be counted again'
		equal "$(heat runs/sum)" 100
	done
	prof-parse --include 1 runs | prof-fmt -t auto -o runs/sum
	prof-parse runs | prof-merge -o elsewhere
	run -1 grep swept elsewhere
}

@test "nor a tree of .gcda files" {
	records '- gcov-file a.gcda build:B22*,00000001,00000002 functions:1 runs:1' \
		'a.gcda:1 gcov h0000000000000001 - 5 order:0 build:B22*,00000001,00000002' | prof-fmt -t gcda -o runs
	rm runs/.written*
	prof-parse runs | prof-fmt -t gcda -o runs/sum
	run -1 sh -c 'prof-parse runs | prof-fmt -t gcda -o runs/sum'
	[ ! -e runs/sum/sum ]
}

@test "a link beside its file is not a second run" {
	mkdir runs
	stream runs/1 100
	ln -s 1 runs/latest
	equal "$(heat runs)" 100
}

@test "the drop-in's total grows if the runs are deleted after each merge" {
	mkdir runs
	for _ in 1 2 3; do
		stream runs/run 100
		prof-llvm merge runs -o runs/total.profdata
		rm runs/run
	done
	equal "$(heat runs/total.profdata)" 300
}

@test "jobs that add to one file take turns" {
	stream total 0
	stream one 1
	numbers 1 10 | xargs -P 10 -I {} prof-merge -o total total one
	equal "$(heat total)" 10
}

@test "a new file is synced before it replaces the old" {
	need strace
	stream total 1
	ASAN_OPTIONS=detect_leaks=0 strace -o trace -e trace='fsync,/rename' prof-merge -o total total total
	equal "$(grep -oE '^(fsync|rename)' trace | xargs)" 'fsync rename'
	prof-fmt -o total.profdata total
	touch -t 202001010000 total.profdata
	prof-parse total.profdata total | prof-merge |
		ASAN_OPTIONS=detect_leaks=0 strace -o trace -e trace='fsync,/rename' prof-fmt -o total.profdata
	equal "$(grep -oE '^(fsync|rename)' trace | xargs)" 'fsync rename'
}

@test "llvm-profdata merge waits for the disk only if its output may be an input" {
	need strace
	syncs() {
		touch -m -t 202001010000 total.profdata # so that it has been read since
		ASAN_OPTIONS=detect_leaks=0 strace -f -o trace -e trace=fsync \
			prof-llvm merge "$@" -o total.profdata || return
		grep -c 'fsync(' trace || true
	}
	cp "$DATA/demo/clang22.profraw" run.profraw
	prof-llvm merge run.profraw -o total.profdata
	echo total.profdata >list
	equal "$(syncs run.profraw)" 0
	equal "$(syncs run.profraw total.profdata)" 1
	equal "$(syncs run.profraw -f list)" 1
	equal "$(syncs run.profraw -weighted-input=1,total.profdata)" 1
	equal "$(syncs run.profraw <(cat total.profdata))" 1
	equal "$(syncs run.profraw /proc/self/fd/7 7< <(cat total.profdata))" 1
}

@test "-o works on a file that is mounted by itself, even in a read-only directory" {
	unshare -rm true || skip_without 'mount namespaces'
	stream host 1
	mkdir in && : >in/total
	unshare -rm sh -ec 'mount --bind host in/total && prof-merge -o in/total in/total in/total
		umount in/total && mount --bind in in && mount -o remount,ro,bind in
		mount --bind host in/total && prof-total in/total "$0"' "$DATA/demo/clang22.profraw"
	equal "$(awk '$3 == "h0000000000000001" { print $4 }' host)" 2
	grep -q count_doubles host
	equal "$(ls -A in)" total
}

@test "a directory holds one job's files, and the user's" {
	records 'a.c line 1 1 -' 'sub/b.c line 1 1 -' 'c.c line 1 1 -' | prof-fmt -t html -o report
	chmod 600 report/index.html
	echo mine >report/coverage/notes.html
	echo edited >>report/coverage/c.c.html
	touch -t 203001010000 report/coverage/sub/b.c.html
	records 'a.c line 1 1 -' | prof-fmt -t html -o report
	equal "$(cd report/coverage && echo *)" 'a.c.html c.c.html notes.html'
	equal "$(mode_of report/index.html)" rw-------
}

@test "a signal, or the rerun of a killed job, leaves no temporary file in a directory" {
	numbers 1 3000 'd/%d.c line 1 1 -' >many
	for signal in TERM KILL; do
		PROF_JOBS=4 prof-fmt -t html -o report many 2>/dev/null 3>&- &
		until compgen -G 'report/.prof-tmp-*-9' || ! kill -0 $!; do :; done
		kill -$signal $! || true
		wait $! || true
		[ $signal = TERM ] || records 'a.c line 1 1 -' | prof-fmt -t html -o report
		equal "$(find . -name '.prof-*')" ''
	done
}

@test "a second job on a directory waits for the first" {
	mkfifo in messages
	prof-fmt -t html -o report <in 3>&- &
	exec 4>in
	until compgen -G 'report/.prof-tmp-*' || ! kill -0 $!; do :; done
	records 'second.c line 1 1 -' >second
	prof-fmt -t html -o report second 2>messages 3>&- 4>&- &
	exec 5<messages
	read -r message <&5
	contains "$message" 'waiting for another job'
	records 'first.c line 1 1 -' >&4
	exec 4>&-
	wait
	equal "$(ls report/coverage)" second.c.html
}

@test "a number that could mean two things is refused" {
	stream a 1
	run -2 prof-trim-cold --cold-cutoff 99 a
	run -2 prof-fmt --detailed-summary --cutoffs 990000,999 a
	run -2 prof-overlap --fail-under 0.9 a a
	run -2 prof-parse -w 10 a -w 2 a
	run -2 prof-parse a -w 2 a
	run -2 prof-scale -w 2 -w 2 a
	run -2 prof-merge -o x -o y a
	prof-parse -w 2 a a -w 3,a -w 4,a -o sum
	equal "$(heat sum)" 11
}

@test "--info gives build ids, and prof-check notices that they differ" {
	records '- binary-id ab' 'f ir h0000000000000001 - 1' >./1
	records '- binary-id ab' '- binary-id cd' 'f ir h0000000000000002 - 1' >./2
	stream 3 1
	prof-parse --info 1 2 3 | cut -f6 | same_as printf '%s\n' ab ab,cd -
	run -0 --separate-stderr prof-check 1 1 3
	equal "$stderr" ''
	run -0 --separate-stderr prof-check 1 2 3
	contains "$stderr" 'mixed builds: the files come from 2'
}

@test "a shell's pattern for a whole directory is swept too" {
	mkdir runs
	stream runs/1 100
	for job in 'prof-merge -o runs/sum runs/*' 'prof-parse runs/* | prof-merge | prof-fmt -t auto -o runs/sum'; do
		rm -f runs/sum
		sh -c "$job"
		run -1 sh -c "$job"
		equal "$(heat runs/sum)" 100
	done
	prof-llvm merge -o runs/sum runs/1
	chmod g+w runs/1
	prof-llvm merge -o runs/sum runs/*
	equal "$(heat runs/sum)" 100
}

@test "nothing replaces a raw profile or a program, and coverage replaces no counters" {
	cp "$DATA/demo/clang22.profraw" run
	cp "$DATA/heap/heap22-prog.elf" program
	stream counters 1
	run -1 prof-fmt -t indexed -o run counters
	run -1 prof-llvm merge -o run counters
	run -1 prof-merge -o program counters
	run -1 prof-merge -o counters <(records 'a.c line 1 1 -')
	run -2 prof-merge -o new.gcda counters
	run -2 prof-fmt -o new.profdata.gz counters
	cmp run "$DATA/demo/clang22.profraw"
	equal "$(heat counters)" 1
}

@test "a failed prof-fmt or prof-run fails the reader of what follows" {
	stream a 1
	for failing in 'prof-fmt -t text missing' 'prof-fmt --nonsense' 'prof-run --nonsense'; do
		run -1 sh -c "{ $failing; prof-fmt -t text a; } | prof-parse -o a"
	done
}

@test "a report may lie in the directory of the programs, or among files that are passed over" {
	need clang-22
	mkdir build
	echo 'int main(void) { return 0; }' >a.c
	clang-22 -fprofile-instr-generate -fcoverage-mapping a.c -o build/a
	LLVM_PROFILE_FILE=runs/1.profraw build/a
	for _ in 1 2; do
		prof-parse --include '*.profraw' runs | prof-cov build | prof-fmt -o build/lcov.info
		prof-cov -p runs/1.profraw build -o build/lines.prof
		prof-parse --failure-mode warn runs | prof-fmt -t top -o runs/top.txt
	done
	grep -qx DA:1,1 build/lcov.info
}
