#!/usr/bin/env bats
# prof-run, with real instrumented programs.
# shellcheck disable=SC2016,SC2154

load ../lib/common

setup_file() {
	command -v clang-22 >/dev/null || return 0
	clang-22 -O1 -fprofile-generate -o "$BATS_FILE_TMPDIR/actor" "$DATA/run/actor.c"
	cat >"$BATS_FILE_TMPDIR/count" <<-'END'
		#!/bin/sh
		awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++) print i }'
	END
	# poll CONDITION: waits up to a minute for that shell command to succeed. Its status is often
	# out of the test's sight, so it also leaves a file that teardown looks for.
	cat >"$BATS_FILE_TMPDIR/poll" <<-'END'
		#!/bin/sh
		tries=0
		until eval "$1"; do
			if [ $((tries += 1)) -gt 1200 ]; then
				echo "$1" >>"$BATS_TEST_TMPDIR/never-true"
				exit 1
			fi
			sleep 0.05
		done
	END
	chmod +x "$BATS_FILE_TMPDIR"/{count,poll}
}

setup() {
	need clang-22
	cd "$BATS_TEST_TMPDIR" || return
	PATH=$BATS_FILE_TMPDIR:$PATH
}

teardown() {
	cd "$BATS_TEST_TMPDIR" || return
	touch go
	[ ! -e never-true ] || fail "never true: $(cat never-true)"
}

build() {
	"${CLANG:-clang-22}" -O1 "$DATA/run/actor.c" "$@"
}

# calls [STREAM]: how often work ran.
calls() {
	awk '$1 == "work" { n += $4 } END { print n + 0 }' "${1:-default.prof}"
}

left() {
	prof-parse --allow-empty prof-spool.*/counts | prof-merge | calls -
}

no_spool() {
	equal "$(find . -name 'prof-spool.*' -o -name '.prof-tmp-*')" ""
}

@test "the sum equals a merge afterwards, and the command keeps its input and output" {
	local script='count 30 | xargs -P 2 -n 1 actor; cat; echo err >&2'
	LLVM_PROFILE_FILE=raw/%p.profraw sh -c "$script" </dev/null
	for batch in 1 32M; do
		run -0 --separate-stderr prof-run -v --batch $batch -o sum.prof sh -c "$script" <<<in
		equal "$output" in
		equal "$stderr" $'err\nprof-run: 30 files merged, 0 left out'
		prof-parse raw | prof-merge | cmp - sum.prof
		no_spool
	done
	equal "$(calls sum.prof)" 465
}

@test "older runtimes" {
	need clang-14 clang-19
	for version in 14 19; do
		CLANG=clang-$version build -fprofile-instr-generate -o old
		prof-run sh -c './old 3; ./old fork 4'
		equal "$(calls)" 11
	done
}

@test "the output may be a pipe, and the command may change directory" {
	TMPDIR=$PWD prof-run -o - sh -c 'cd /; actor 7' | prof-merge --strict -o piped
	equal "$(calls piped)" 7
	no_spool
}

@test "exit statuses" {
	run -3 prof-run sh -c 'actor 2; exit 3'
	equal "$(calls)" 2
	run -137 prof-run sh -c 'actor 4; kill -9 $$'
	equal "$(calls)" 4
	run -127 prof-run ./absent
	run -126 prof-run "$DATA/run/actor.c"
	equal "$(calls)" 4
	run -2 prof-run
	run -1 prof-run -o absent/out touch ran
	mkdir 100%
	run -1 prof-run --spool 100% touch ran
	[ ! -e ran ]
	no_spool
}

@test "a signal is passed on, and the counts so far are written" {
	run -9 prof-run sh -c 'trap "actor 1; exit 9" TERM; actor 5; kill $PPID
		while [ $((i += 1)) -le 200 ]; do sleep 0.1; done'
	equal "$(calls)" 6
}

@test "a command that writes no profile" {
	run -1 prof-run true
	[ ! -e default.prof ]
	run -0 prof-run --failure-mode warn true
	contains "$output" "no profile was written"
	equal "$(cat default.prof)" $'#prof-1{\n#prof-1}'
	no_spool
}

@test "a killed process is counted" {
	# As if an instrumented program had started us.
	export __LLVM_PROFILE_RT_INIT_ONCE=1
	run -0 prof-run --failure-mode all sh -c 'actor 9 kill; actor 9 kill; actor 1'
	contains "$output" "2 processes wrote no profile"
	equal "$(calls)" 1
	no_spool
}

@test "a cut file is reported, counted and kept, not merged" {
	need prlimit
	run -0 prof-run --failure-mode all sh -c 'prlimit --core=0 --fsize=200 actor 9; actor 1'
	contains "$output" "cut short"
	contains "$output" "1 file merged, 1 left out"
	equal "$(calls)" 1
	[ "$(cat prof-spool.*/counts/*.profraw | wc -c)" -eq 200 ]
}

@test "a call into a library keeps its target's name, in every run" {
	echo 'int inlib(int n) { return n + 1; }' >lib.c
	echo 'int inlib(int); int (*volatile call)(int) = inlib; int main(void) { return call(1) != 2; }' >app.c
	clang-22 -fprofile-generate -fPIC -shared lib.c -o lib.so
	clang-22 -fprofile-generate app.c ./lib.so -o app
	prof-run --batch 1 sh -c 'count 20 | xargs -P 2 -n 1 ./app'
	grep -q 'icall:0:20:inlib$' default.prof
}

@test "when counts are missing, nothing is written, and the others are kept" {
	run -1 prof-run sh -c 'actor kill; actor 3'
	equal "$(left)" 3
	run -4 prof-run --failure-mode any sh -c 'actor 3; exit 4'
	[ ! -e default.prof ]
}

@test "profiles that cannot be mixed stay in the spool" {
	build -fprofile-instr-generate -o front
	run -1 prof-run sh -c './front 1; actor 2'
	[ ! -e default.prof ]
	equal "$(cat prof-spool.*/counts/sum/*.prof | calls -)" 3
}

@test "forked children share a file, and may outlive its owner" {
	run -0 prof-run --wait 20 --batch 1 actor fork fork fork detach nap 5
	equal "$output" ""
	equal "$(calls)" 40
	no_spool
}

@test "a writer that had opened a file before it was merged loses nothing" {
	LLVM_PROFILE_FILE=late.profraw actor 20
	run -0 prof-run --batch 1 sh -c 'actor 1 & pid=$!; wait
		poll "[ -e */counts/sum/recent.prof ]"
		poll "[ -e */counts/$pid-1.profraw ]"
		cat late.profraw >>"$(echo */counts/$pid-1.profraw)"'
	equal "$(calls)" 21
	no_spool
}

@test "instrumented libraries" {
	echo 'int in_library; __attribute__((constructor)) void library(void) { in_library++; }' >l.c
	clang-22 -fprofile-generate -shared -fPIC -o l.so l.c
	build -fprofile-generate -o linked -Wl,--no-as-needed "$PWD/l.so"
	prof-run sh -c './linked 1; ./linked 2'
	equal "$(awk '$1 == "library" { print $4 }' default.prof) $(calls)" "2 3"
}

@test "processes with one id in several namespaces" {
	unshare -Urpf true || skip_without "process namespaces"
	prof-run sh -c 'count 10 | xargs -P 4 -n 1 unshare -Urpf actor'
	equal "$(calls)" 55
}

@test "a daemon is reported, and a later run finds what it wrote" {
	run -0 prof-run --failure-mode all --wait 0 sh -c 'actor close ready await 8 &
		poll "[ -e ready ]"; actor 1'
	contains "$output" "processes outlive the command"
	equal "$(calls)" 1
	touch go
	poll 'prof-parse --allow-empty prof-spool.*/counts | grep -q ^work'
	equal "$(left)" 8
	run -0 prof-run actor 1
	contains "$output" "an earlier run left counts in"
}

@test "files are deleted while the command runs, and SIGKILL then loses nothing" {
	run -137 prof-run --batch 1 sh -c 'count 10 | xargs -n 1 actor
		poll "[ -e */counts/sum/recent.prof ]"
		actor 100; kill -9 $PPID; actor 1000'
	contains "$output" "ended without writing the output"
	contains "$output" "prof-parse --allow-empty --failure-mode warn"
	[ ! -e default.prof ]
	[ "$(find -L prof-spool.*/counts/ -name '*.profraw' -size +0 | wc -l)" -lt 12 ]
	(cd prof-spool.* && grep '^ ' README | sh)
	equal "$(calls rest.prof)" 1155
}

@test "a writer that waits for the lock on a finished file gets it, however far off the batch is" {
	LLVM_PROFILE_FILE=late.profraw actor 20
	for batch in 1 1G; do
		rm -f ready go
		run -0 prof-run --batch $batch sh -c 'new=${LLVM_PROFILE_FILE%/%p/*}
			LLVM_PROFILE_FILE=first.profraw actor 1
			true & pid=$!; wait
			OPENED=first.profraw actor late &
			poll "[ -e ready ]"
			mkdir "$new/$pid" && mv first.profraw "$new/$pid"
			file=$new/$pid/first.profraw poll "[ ! -e \"\$file\" ]"
			sleep 0.1; touch go; wait'
		equal "$output" ""
		equal "$(calls)" 21
		no_spool
	done
}

@test "many workers that outlive their parent are all counted" {
	for batch in 1 1G; do
		prof-run --batch $batch sh -c 'actor fork fork fork fork fork detach 1 | cat'
		equal "$(calls)" 32
	done
}

@test "no process is sent a signal to hold it back" {
	need strace
	ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 strace -qq -o trace -e trace=kill -e signal=none \
		prof-run --batch 1 bash -c 'set -m; for _ in {1..40}; do actor fork 1 || exit; done'
	equal "$(calls)" 80
	run -1 grep SIG trace
}

@test "few descriptors are enough, and too few are refused before the command runs" {
	local limit status refused=0
	for limit in 64 24 {14..10}; do
		rm -f ran default.prof
		status=0
		bash -c 'for fd in {3..30}; do eval "exec $fd>&-"; done; ulimit -Sn "$0"; exec "$@"' "$limit" \
			prof-run --batch 1G sh -c 'ulimit -Sn 64; touch ran; i=0
				while [ $((i += 1)) -le $0 ]; do actor 1; done' $((limit + 6)) \
			2>message || status=$?
		if [ -e ran ]; then
			equal "$status $(calls) $(cat message)" "0 $((limit + 6)) "
		else
			equal "$status" 1
			grep -Eq 'ulimit -n|Too many open files' message
			[ "$limit" -lt 16 ]
			refused=$((refused + 1))
		fi
		no_spool
	done
	[ "$refused" -gt 0 ]
}

# on_small_disk SIZE COMMAND...: runs it with a file system of that size at ./small.
on_small_disk() {
	unshare -Urm sh -c 'mount -t tmpfs -o "size=$0" none small && exec "$@"' "$@"
}

need_small_disk() {
	mkdir small
	on_small_disk 4k true || skip_without "mount namespaces"
}

@test "a disk far smaller than a batch is enough" {
	need_small_disk
	# The disk holds 64 files. The command keeps no more than 20 ahead of the folds.
	run -0 on_small_disk 256k prof-run --spool small --failure-mode any sh -c '
		while [ $((i += 1)) -le 100 ]; do
			actor 1
			poll "[ \$(find small -name \*.profraw -size +0 | wc -l) -lt 20 ]" || exit
		done'
	equal "$(calls)" 100
}

@test "a full disk is an error that names the cause" {
	need_small_disk
	run -1 on_small_disk 64k prof-run --spool small sh -c 'cat /dev/zero >small/fill; actor 1'
	contains "$output" "file system was full"
	contains "$output" "error: no space was left for the spool"
	run -1 on_small_disk 64k sh -c 'cat /dev/zero >small/fill 2>&-; prof-run --spool small touch ran'
	contains "$output" "No space left"
	[ ! -e ran ]
	[ ! -e default.prof ]
}

@test "--failure-mode any notices a killed process whose id had written before" {
	run -1 prof-run --failure-mode any sh -c 'actor 1 & pid=$!; wait
		export directory=${LLVM_PROFILE_FILE%/%p/*}/$pid
		poll "[ ! -e \"\$directory\" ]"
		mkdir "$directory"'
	contains "$output" "1 process wrote no profile"
	equal "$(left)" 1
}

@test "an interrupt that was not typed is passed on" {
	sh -c 'trap "exit 0" INT; kill -s INT $$; exit 1' || skip "interrupts are ignored here"
	run -9 prof-run sh -c 'trap "actor 1; exit 9" INT; kill -s INT $PPID
		while [ $((i += 1)) -le 200 ]; do sleep 0.1; done'
	equal "$(calls)" 1
}

@test "a run that is alive is not taken for stale" {
	[ -z "${PROF_INSTRUMENTED-}" ] || skip "the inner prof-run would write a profile of its own"
	run -0 prof-run -o outer sh -c 'actor 1; prof-run -o inner actor 2'
	equal "$output" ""
	equal "$(calls outer) $(calls inner)" "1 2"
}

@test "continuous mode keeps the counts of a killed process" {
	build -fprofile-generate -fprofile-continuous -o steady
	prof-run --continuous sh -c './steady 3 kill; ./steady 4' 2>errors
	lacks "$(cat errors)" 'no value data'
	equal "$(calls)" 7
	no_spool
}

@test "temporal traces" {
	build -fprofile-generate -mllvm -pgo-temporal-instrumentation -o timed
	prof-run --batch 1 sh -c './timed 1; ./timed 1; ./timed'
	LLVM_PROFILE_FILE=raw/%p.profraw sh -c './timed 1; ./timed 1; ./timed'
	prof-parse raw | prof-merge | cmp - default.prof
	grep -q main,work default.prof
}

@test "correlated profiles need --binary, and are kept without it" {
	build -g -fprofile-generate -mllvm -profile-correlate=debug-info -o lean
	prof-run --binary lean sh -c './lean 2; ./lean 3'
	equal "$(calls)" 5
	run -1 prof-run ./lean 6
	contains "$output" "0 files merged, 1 left out"
	equal "$(prof-parse --binary lean prof-spool.*/counts | calls -)" 6
}

@test "in continuous mode, a process that outlives the command is not harmed" {
	build -fprofile-generate -fprofile-continuous -o steady
	prof-run --continuous --failure-mode all --wait 0 sh -c '{ ./steady 3 ready await 4; echo $? >status; } 3>&- &
		poll "[ -e ready ]"' 2>errors
	contains "$(cat errors)" 'their further counts are lost'
	equal "$(calls)" 3
	touch go
	poll 'test -s status'
	equal "$(cat status)" 0
	no_spool
}

@test "a USR1 that the command has survived does not cancel the wait" {
	# A shell runs its trap during "wait", but not during a command in the foreground.
	prof-run --wait 20 sh -c 'trap "touch seen" USR1; poll "[ -e seen ]" & kill -USR1 $PPID
		wait || wait; actor nap 5 &'
	equal "$(calls)" 5
}

@test "the command that merges a spool can be pasted, whatever its path" {
	mkdir "it's"
	run -1 prof-run --failure-mode any --spool "it's" sh -c 'actor 5; actor kill; true'
	sed -n 's/.*to merge them: //p' <<<"$output" | sh
	equal "$(calls rest.prof)" 5
}
